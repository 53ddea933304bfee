//! Pasting a range of texts into a table.

use errata_metrics::document::Flaw;
use errata_metrics::document::table::{GridChange, change_grid, grid};

fn pasted(markup: &str, row: usize, column: usize, texts: &[&[&str]]) -> Result<String, Flaw> {
    let texts = texts.iter().map(|cells| cells.iter().map(|&text| text.to_owned()).collect()).collect();
    change_grid(markup, &GridChange::Paste { row, column, texts })
}

fn texts(markup: &str) -> Vec<String> {
    grid(markup).unwrap().cells.into_iter().map(|cell| cell.text).collect()
}

#[test]
fn the_table_grows_to_hold_the_range_and_text_stays_text() {
    let table = "<table><tr><td><b>a</b></td><td>b</td></tr></table>";
    let grown = pasted(table, 0, 0, &[&["a", "<i>x</i> &amp;", "c"], &["two\nlines"]]).unwrap();
    assert_eq!(texts(&grown), ["a", "<i>x</i> &amp;", "c", "two\nlines", "", ""]);
    assert!(grown.contains("<b>a</b>"), "a cell whose text stays keeps its markup: {grown}");
    assert_eq!(texts(&pasted("<fcel>a<fcel>b<nl>", 0, 1, &[&["x"], &["y"]]).unwrap()), ["a", "x", "", "y"]);
}

#[test]
fn text_is_never_lost_under_a_merged_cell() {
    let table = r#"<table><tr><td colspan="2">a</td></tr><tr><td>b</td><td>c</td></tr></table>"#;
    assert_eq!(texts(&pasted(table, 0, 0, &[&["x", ""], &["y", "z"]]).unwrap()), ["x", "y", "z"]);
    assert!(pasted(table, 0, 0, &[&["x", "lost"]]).unwrap_err().en.contains("merged cell"));
}
