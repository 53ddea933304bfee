//! Editing a table through its grid.

use errata_metrics::document::table::GridChange::{self, *};
use errata_metrics::document::table::{Grid, Notation, change_grid, grid, is_otsl, otsl_to_html};
use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::{BROKEN_PIECES, HTML_PIECES, OTSL_PIECES, random_pieces, seeded, table};

const STYLED: &str = "<div><table class=\"t\">
<caption>Stock</caption>
<thead>
<tr>
 <th COLSPAN='2' id=h>Fruit</th>
</tr>
</thead>
<tbody>
<tr class=odd>
 <td align=left>fig &amp; <b>date</b></td>
 <td>4</td>
</tr>
</tbody>
</table></div>
";

fn changed(markup: &str, change: GridChange) -> String {
    change_grid(markup, &change).unwrap()
}

fn set(row: usize, column: usize, content: &str) -> GridChange {
    SetContent { row, column, content: content.to_owned() }
}

fn shape(grid: &Grid) -> Vec<[usize; 4]> {
    grid.cells.iter().map(|cell| [cell.row, cell.column, cell.rows, cell.columns]).collect()
}

fn texts(grid: &Grid) -> Vec<&str> {
    grid.cells.iter().map(|cell| cell.text.as_str()).collect()
}

#[test]
fn a_grid_has_each_cell_s_place_content_and_text() {
    let read = grid(STYLED).unwrap();
    assert_eq!(shape(&read), [[0, 0, 1, 2], [1, 0, 1, 1], [1, 1, 1, 1]]);
    assert_eq!(read.cells[1].content, "fig &amp; <b>date</b>");
    assert_eq!(texts(&read), ["Fruit", "fig & date", "4"]);
    assert_eq!(grid(" \n").unwrap(), Grid::default());
    assert_eq!(grid(&table(&format!("{},b", table("1")))).unwrap().cells.len(), 2);
}

#[test]
fn markup_past_a_limit_has_no_grid() {
    let wide_and_long = format!("<table><td colspan=9000>{}", "<tr>".repeat(9000));
    for markup in ["prose", "<table><td colspan=1000000>", &wide_and_long, &"<table><td>".repeat(10_000)] {
        assert!(grid(markup).is_err());
    }
}

#[test]
fn setting_content_changes_those_bytes_alone() {
    assert_eq!(changed(STYLED, set(0, 1, "<i>Nuts</i>")), STYLED.replace("Fruit", "<i>Nuts</i>"));
    assert_eq!(changed("<fcel> a \n<ecel><nl>\n", set(0, 0, "b")), "<fcel> b \n<ecel><nl>\n");
    assert_eq!(changed("<fcel>a<ecel>", set(0, 1, "b")), "<fcel>a<fcel>b");
    assert_eq!(changed("<fcel>a<ecel>", set(0, 0, "")), "<ecel><ecel>");
    assert_eq!(changed("<table><td/></table>", set(0, 0, "a")), "<table><td>a</td></table>");
}

#[test]
fn a_ragged_row_gains_only_the_cells_that_it_needs() {
    assert_eq!(changed(&table("a,b,c,d;e;f"), set(1, 2, "x")), table("a,b,c,d;e,,x;f"));
    assert_eq!(changed(&table("a,b;e;f"), RemoveRows { from: 2, to: 2 }), table("a,b;e"));
    assert_eq!(
        changed("<ecel><ecel><ecel><nl><ecel><nl>", set(1, 2, "x")),
        "<ecel><ecel><ecel><nl><ecel><ecel><fcel>x<nl>"
    );
}

#[test]
fn content_cannot_break_out_of_its_cell() {
    let escaped = "<b>x</b>&lt;/td>&lt;td>y&lt;z";
    assert_eq!(changed(&table("a,b"), set(0, 0, "<b>x</b></td><td>y<z")), table("?,b").replace('?', escaped));
    assert!(change_grid("<fcel>a<nl>", &set(0, 0, "x<nl>")).unwrap_err().en.contains("<nl>"));
}

#[test]
fn new_rows_and_columns_look_like_their_neighbours() {
    let row = "<tbody>\n<tr>\n <td></td>\n <td></td>\n</tr>";
    assert_eq!(changed(STYLED, InsertRow { before: 1 }), STYLED.replace("<tbody>", row));
    let widened = STYLED.replace("'2'", "'3'").replace(" <td>4", " <td></td>\n <td>4");
    assert_eq!(changed(STYLED, InsertColumn { before: 1 }), widened);
    assert_eq!(changed("<fcel>a<nl>\n<fcel>b", InsertRow { before: 2 }), "<fcel>a<nl>\n<fcel>b<nl>\n<ecel>");
    for change in [InsertRow { before: 0 }, InsertColumn { before: 0 }] {
        assert_eq!(changed("", change), table(""));
    }
}

#[test]
fn splitting_and_removing_keep_the_other_attributes() {
    let narrow = STYLED.replace(" COLSPAN='2'", "");
    assert_eq!(changed(STYLED, Split { row: 0, column: 1 }), narrow.replace("Fruit</th>", "Fruit</th>\n <th></th>"));
    assert_eq!(changed(STYLED, RemoveColumns { from: 1, to: 1 }), narrow.replace("\n <td>4</td>", ""));
    let tall = r#"<table><tr><td rowspan="2">a</td><td>b</td></tr><tr><td>c</td></tr></table>"#;
    assert_eq!(changed(tall, RemoveRows { from: 0, to: 0 }), table("a,c"));
    assert!(change_grid(tall, &RemoveRows { from: 1, to: usize::MAX }).is_err());
}

#[test]
fn merging_grows_to_whole_cells_and_joins_their_contents() {
    let otsl = "<fcel>a<lcel><fcel>b<nl><fcel>c<ecel><fcel>d<nl>";
    assert_eq!(changed(otsl, Merge { from: [1, 1], to: [0, 1] }), "<fcel>a c<lcel><fcel>b<nl><ucel><xcel><fcel>d<nl>");
    let merged = r#"<table><tr><td colspan="2">a b</td></tr></table>"#;
    assert_eq!(changed(&table("a,b"), Merge { from: [0, 0], to: [0, 1] }), merged);
}

#[test]
fn converting_keeps_inline_tags_and_decodes_entities() {
    let otsl = changed(STYLED, Convert { to: Notation::Otsl });
    assert_eq!(otsl, "<fcel>Fruit<lcel><nl><fcel>fig & <b>date</b><fcel>4<nl>");
    assert!(changed(&otsl, Convert { to: Notation::Html }).contains("<td>fig &amp; <b>date</b></td>"));
    assert_eq!(changed(STYLED, Convert { to: Notation::Html }), STYLED);
}

fn random_change(rng: &mut ChaCha8Rng, grid: &Grid) -> GridChange {
    let mut slot = || [grid.rows, grid.columns].map(|count| rng.random_range(0..count.max(1)));
    let from @ [row, column] = slot();
    let to = slot();
    match rng.random_range(0..if grid.cells.is_empty() { 2 } else { 9 }) {
        0 => InsertRow { before: rng.random_range(0..=grid.rows) },
        1 => InsertColumn { before: rng.random_range(0..=grid.columns) },
        2 => RemoveRows { from: row, to: to[0] },
        3 => RemoveColumns { from: column, to: to[1] },
        4 => Merge { from, to },
        5 => Split { row, column },
        6 => Convert { to: if rng.random() { Notation::Html } else { Notation::Otsl } },
        _ => set(row, column, &random_pieces(rng, HTML_PIECES, 3)),
    }
}

fn assert_well_formed(grid: &Grid) {
    let mut covers = vec![vec![0; grid.columns]; grid.rows];
    for [row, column, rows, columns] in shape(grid) {
        assert!(rows > 0);
        assert!(columns > 0);
        covers[row..row + rows].iter_mut().flat_map(|row| &mut row[column..column + columns]).for_each(|n| *n += 1);
    }
    assert!(covers.concat().iter().all(|&count| count == 1));
    assert!(shape(grid).is_sorted());
}

fn random_markup(rng: &mut ChaCha8Rng) -> String {
    if rng.random() {
        format!("<table>{}</table>", random_pieces(rng, HTML_PIECES, 30))
    } else {
        format!("<ecel>{}", random_pieces(rng, OTSL_PIECES, 24))
    }
}

#[test]
fn any_change_leaves_a_well_formed_grid_of_the_right_size() {
    let mut rng = seeded();
    for _ in 0..1000 {
        let mut markup = random_markup(&mut rng);
        for _ in 0..5 {
            let before = grid(&markup).unwrap();
            let change = random_change(&mut rng, &before);
            let case = format!("{markup:?} {change:?}");
            markup = change_grid(&markup, &change).expect(&case);
            let after = grid(&markup).unwrap();
            assert_well_formed(&after);
            let size = match change {
                InsertRow { .. } | InsertColumn { .. } if before.cells.is_empty() => [1, 1],
                InsertRow { .. } => [before.rows + 1, before.columns],
                InsertColumn { .. } => [before.rows, before.columns + 1],
                RemoveRows { from, to } => [before.rows - 1 - from.abs_diff(to), before.columns],
                RemoveColumns { from, to } => [before.rows, before.columns - 1 - from.abs_diff(to)],
                _ => [before.rows, before.columns],
            };
            assert_eq!([after.rows, after.columns], if size.contains(&0) { [0, 0] } else { size }, "{case}");
            if let SetContent { .. } = change {
                assert_eq!(shape(&after), shape(&before), "{case}");
                let others = before.cells.iter().zip(&after.cells).filter(|(a, b)| a.text != b.text);
                assert!(others.count() <= 1, "{case}");
            }
        }
    }
}

#[test]
fn html_to_otsl_and_back_keeps_the_grid() {
    let mut rng = seeded();
    for _ in 0..1000 {
        let html = format!("<table><td>{}</table>", random_pieces(&mut rng, HTML_PIECES, 30));
        let otsl = changed(&html, Convert { to: Notation::Otsl });
        assert!(is_otsl(&otsl));
        let original = grid(&html).unwrap();
        assert_eq!(shape(&grid(&otsl_to_html(&otsl).unwrap()).unwrap()), shape(&original), "{html:?}");
        for markup in [changed(&otsl, Convert { to: Notation::Html }), otsl] {
            let converted = grid(&markup).unwrap();
            assert_eq!((shape(&converted), texts(&converted)), (shape(&original), texts(&original)), "{html:?}");
        }
    }
}

#[test]
fn broken_markup_is_changed_soundly_or_refused() {
    let mut rng = seeded();
    for _ in 0..3000 {
        let markup = format!("<table><td>{}", random_pieces(&mut rng, BROKEN_PIECES, 14));
        let before = grid(&markup).unwrap();
        let content = set(0, 0, &random_pieces(&mut rng, BROKEN_PIECES, 5));
        for change in [random_change(&mut rng, &before), content] {
            assert_well_formed(&grid(&change_grid(&markup, &change).unwrap_or(markup.clone())).unwrap());
        }
    }
}
