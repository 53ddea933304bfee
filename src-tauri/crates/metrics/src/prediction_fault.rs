//! The ways in which a whole prediction can fail. Every result is tested as it is derived, so a cheap test of lengths
//! or of the distance comes before each dearer one.

use rustc_hash::FxHashSet;
use serde::Serialize;
use ts_rs::TS;

use crate::distance::edits;
use crate::judge::is_refusal;

/// A loop adds at least this many bytes to the label's length.
const SHORTEST_LOOP: usize = 200;
/// A prediction that is cut short lacks at least this many visible characters, and this fraction of the label's.
const LEAST_MISSING: usize = 20;
const LEAST_MISSING_FRACTION: f64 = 0.15;
/// How many characters at each text's end are compared.
const ENDING: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PredictionFault {
    /// It has no text, and the label is not empty.
    Empty,
    /// The model declined to transcribe.
    Refusal,
    /// It ends by repeating itself.
    Loop,
    /// It reads the start of the label, and stops.
    CutShort,
}

/// `ned` is the prediction's distance from the label, if there is a label.
pub fn prediction_fault(label: Option<&str>, prediction: &str, ned: Option<f64>) -> Option<PredictionFault> {
    if label.is_some_and(|label| label.trim().is_empty()) && prediction.len() < SHORTEST_LOOP {
        return None;
    }
    let (label, ned) = (label.unwrap_or_default(), ned.unwrap_or(1.0));
    if prediction.trim().is_empty() {
        Some(PredictionFault::Empty)
    } else if ned < 0.1 {
        None
    } else if ned > 0.5 && is_refusal(label, prediction) {
        Some(PredictionFault::Refusal)
    } else if loops(label, prediction) {
        Some(PredictionFault::Loop)
    } else {
        is_cut_short(label, prediction).then_some(PredictionFault::CutShort)
    }
}

/// Whether the end of a text has so few distinct stretches that it must repeat itself.
pub(crate) fn ends_in_a_loop(text: &[u8]) -> bool {
    let tail = &text[text.len().saturating_sub(8192)..];
    tail.windows(8).collect::<FxHashSet<_>>().len() * 3 < tail.len()
}

fn loops(label: &str, prediction: &str) -> bool {
    let surplus = prediction.as_bytes().get(label.len()..).unwrap_or_default();
    // A table's markup repeats itself too, but a model that loops never closes it.
    surplus.len() >= SHORTEST_LOOP.max(label.len() / 3)
        && !prediction.trim_end().ends_with("</table>")
        && ends_in_a_loop(surplus)
}

fn is_cut_short(label: &str, prediction: &str) -> bool {
    if prediction.len() + LEAST_MISSING > label.len() {
        return false;
    }
    let visible = |text: &str| Vec::from_iter(text.chars().filter(|c| !c.is_whitespace()));
    let (label, read) = (visible(label), visible(prediction));
    let missing = label.len().saturating_sub(read.len());
    if missing < LEAST_MISSING || (missing as f64) < LEAST_MISSING_FRACTION * label.len() as f64 {
        return false;
    }
    let ending = ENDING.min(read.len());
    let reaches_the_end = 2 * edits(&label[label.len() - ending..], &read[read.len() - ending..]) as usize <= ending;
    !reaches_the_end && 10 * edits(&label[..read.len()], &read) as usize <= 3 * read.len()
}

#[cfg(test)]
mod tests {
    use super::PredictionFault::{CutShort, Empty, Loop, Refusal};
    use super::*;
    use crate::distance::Distance;

    const LETTER: &str = "Dear Sir, I have the honour to enclose the returns for March. The river rose on the ninth, \
        and the lower mill has been idle since. We expect to resume by Friday, weather allowing. Your obedient servant.";

    fn fault(label: &str, prediction: &str) -> Option<PredictionFault> {
        prediction_fault(Some(label), prediction, Some(Distance::in_chars(label, prediction).ned()))
    }

    #[test]
    fn each_fault_is_told_from_the_others() {
        assert_eq!(fault(LETTER, " \n"), Some(Empty));
        assert_eq!(fault(LETTER, "I'm sorry, I can't assist with that."), Some(Refusal));
        assert_eq!(fault(LETTER, &format!("Dear Sir, {}", "I have the ".repeat(60))), Some(Loop));
        assert_eq!(fault(LETTER, &LETTER[..90].replace("honour", "honor")), Some(CutShort));
    }

    #[test]
    fn a_poor_reading_is_none_of_them() {
        assert_eq!(fault("", ""), None);
        assert_eq!(fault(LETTER, &LETTER.replace('e', "c")), None);
        assert_eq!(fault(LETTER, &format!("{}{}", &LETTER[..100], &LETTER[150..])), None);
        assert_eq!(fault(LETTER, &LETTER[90..]), None);
        assert_eq!(fault("I'm sorry, I can't come.", "I'm sorry, I can't"), None);
        let table = format!("<table>{}</table>", "<tr><td></td><td>0</td></tr>".repeat(40));
        assert_eq!(fault("| | 0 |", &table), None);
    }

    #[test]
    fn without_a_label_only_the_prediction_is_looked_at() {
        let fault = |prediction: &str| prediction_fault(None, prediction, None);
        assert_eq!(fault(""), Some(Empty));
        assert_eq!(fault("抱歉，我无法识别这张图片。"), Some(Refusal));
        assert_eq!(fault(&"第一行\n".repeat(80)), Some(Loop));
        assert_eq!(fault(LETTER), None);
    }
}
