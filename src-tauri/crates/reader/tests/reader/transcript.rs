//! A reading, written out as text.

use errata_reader::Reading;
use errata_reader::transcript::{blocks, transcribe};

#[test]
fn code_keeps_its_indentation_and_blank_lines_and_loses_its_line_numbers() {
    let code = "def add(a, b):\n    if a:\n        return a + b\n\n    return b";
    let numbered = Vec::from_iter(code.lines().zip(11..).map(|(line, number)| format!("{number} {line}"))).join("\n");
    assert_eq!(transcribe(&Reading::from_monospace(&numbered)).text, code);
}

#[test]
fn columns_of_prose_are_read_one_after_the_other() {
    let page = "The ferry crossed the sound    A second boat came at noon\n\
                before the weather had tur-    and brought the mail along\n\
                ned, and nobody was late.      with a crate of oranges.";
    let texts = Vec::from_iter(blocks(&Reading::from_monospace(page)).into_iter().map(|block| block.transcript.text));
    let expected = [
        "The ferry crossed the sound before the weather had turned, and nobody was late.",
        "A second boat came at noon and brought the mail along with a crate of oranges.",
    ];
    assert_eq!(texts, expected);
}

#[test]
fn double_spaced_lines_get_no_blank_lines_between_them() {
    let text = "The ferry crossed the sound\nbefore the weather turned,\nand nobody was late.";
    assert_eq!(transcribe(&Reading::from_monospace(&text.replace('\n', "\n\n"))).text, text);
}

#[test]
fn a_table_is_read_row_by_row() {
    let table = "salt    12    kept\nbarley  40    sold\nlamps   7     lost";
    let text = transcribe(&Reading::from_monospace(table)).text;
    assert_eq!(Vec::from_iter(text.split_whitespace()), Vec::from_iter(table.split_whitespace()));
}

#[test]
fn an_image_with_no_text_gives_none() {
    assert_eq!(transcribe(&Reading::default()), Default::default());
}
