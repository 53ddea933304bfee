//! Marking the cells in which two tables differ.

use errata_metrics::document::table::CellFault::{self, Content, Structure};
use errata_metrics::document::table::{differing_cells, grid};

use super::{HTML_PIECES, random_pieces, seeded, table};

fn marks(gt: &str, pred: &str) -> [Vec<(String, CellFault)>; 2] {
    let grids = [gt, pred].map(|markup| grid(markup).unwrap());
    let marks = differing_cells(&grids[0], &grids[1]);
    [0, 1].map(|side| marks[side].iter().map(|mark| (grids[side].cells[mark.cell].text.clone(), mark.fault)).collect())
}

fn all(texts: &str, fault: CellFault) -> Vec<(String, CellFault)> {
    texts.split(',').map(|text| (text.to_owned(), fault)).collect()
}

const STOCK: &str = "item,kg,price;fig,12,3.50;pear,40,1.20;plum,7,2.75";

#[test]
fn a_missing_row_column_or_cell_is_all_that_is_marked() {
    for (pred, missing) in [
        ("item,kg,price;pear,40,1.20;plum,7,2.75", "fig,12,3.50"),
        ("item,price;fig,3.50;pear,1.20;plum,2.75", "kg,12,40,7"),
        ("kg,price;12,3.50;7,2.75", "item,fig,pear,40,1.20,plum"),
        ("item,kg,price;fig,3.50;pear,40,1.20;plum,7,2.75", "12"),
    ] {
        assert_eq!(marks(&table(STOCK), &table(pred)), [all(missing, Structure), vec![]]);
        assert_eq!(marks(&table(pred), &table(STOCK)), [vec![], all(missing, Structure)]);
    }
}

#[test]
fn misread_rows_still_find_their_partners() {
    let [ours, theirs] = marks(&table("apple,1250;melon,9876"), &table("me1on,9870"));
    assert_eq!(ours, [all("apple,1250", Structure), all("melon,9876", Content)].concat());
    assert_eq!(theirs, all("me1on,9870", Content));
}

#[test]
fn text_is_compared_as_teds_compares_it() {
    let pred = "<fcel>α<fcel>m2<fcel>p<q & r<fcel>bold<nl>";
    let gt = table("$\\alpha$, m<sup>2</sup>,?,<b>bold</b>").replace('?', "p&lt;q &amp; r");
    assert_eq!(marks(&gt, pred), [all("bold", Content), all("bold", Content)]);
}

#[test]
fn other_spans_are_a_fault_of_structure() {
    let merged = "<fcel>a<lcel><nl><fcel>c<fcel>d<nl>";
    assert_eq!(marks(merged, &table("a,b;c,d")), [all("a", Structure), all("a,b", Structure)]);
}

#[test]
fn partners_are_mutual_and_a_table_equals_itself() {
    let mut rng = seeded();
    for _ in 0..500 {
        let [gt, pred] =
            [(); 2].map(|()| grid(&format!("<table>{}", random_pieces(&mut rng, HTML_PIECES, 30))).unwrap());
        assert_eq!(differing_cells(&gt, &gt), [vec![], vec![]]);
        let [ours, theirs] = differing_cells(&gt, &pred);
        for mark in ours.iter().filter(|mark| mark.partner.is_some()) {
            let back = theirs.iter().find(|back| Some(back.cell) == mark.partner).unwrap();
            assert_eq!((back.partner, back.fault), (Some(mark.cell), mark.fault));
        }
    }
}
