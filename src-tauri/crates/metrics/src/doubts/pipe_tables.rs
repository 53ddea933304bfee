//! Markdown tables in a prediction. Language models write a table with pipes, which are not on the image.

use std::borrow::Cow;

/// Fewer lines with pipes may be code, or one line that a label got wrong.
const FEWEST_ROWS: usize = 3;

/// The prediction without its tables' pipes and rules, unless the label has pipes too.
pub fn without_pipes<'a>(prediction: Cow<'a, str>, label: Option<&str>) -> Cow<'a, str> {
    let is_row = |line: &&str| line.matches('|').nth(1).is_some();
    if label.is_none_or(|label| label.contains('|')) || prediction.lines().filter(is_row).count() < FEWEST_ROWS {
        return prediction;
    }
    let is_rule = |line: &&str| {
        is_row(line) && line.contains('-') && line.chars().all(|c| c.is_whitespace() || "|-:".contains(c))
    };
    let plain = |line: &str| match is_row(&line) {
        true => Vec::from_iter(line.split('|').map(str::trim).filter(|cell| !cell.is_empty())).join(" "),
        false => line.to_owned(),
    };
    Vec::from_iter(prediction.lines().filter(|line| !is_rule(line)).map(plain)).join("\n").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TABLE: &str = "Roll\n| No. | Name |\n|---|:--|\n| 12 | | Ward |\n13 | Ware | D";

    #[test]
    fn a_table_loses_its_pipes_only_beside_a_label_that_has_none() {
        assert_eq!(without_pipes(TABLE.into(), Some("Roll")), "Roll\nNo. Name\n12 Ward\n13 Ware D");
        assert_eq!(without_pipes(TABLE.into(), Some("a | b")), TABLE);
        assert_eq!(without_pipes(TABLE.into(), None), TABLE);
        assert_eq!(without_pipes("if a || b".into(), Some("if a b")), "if a || b");
    }
}
