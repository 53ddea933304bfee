//! The probability of a text, given a stretch of frames. CTC is the recogniser's way of labelling frames: a character may
//! last several frames, and blanks may come between characters.

use crate::reading::{BLANK, FLOOR, Frame};

/// The log of the summed probability of every path that spells `text`, by the forward algorithm.
///
/// `class_of` maps a candidate to the character that it counts as, or to `BLANK`. So white space can be left out.
pub(super) fn log_probability(frames: &[Frame], text: &[char], class_of: &impl Fn(char) -> char) -> f64 {
    // Even states are the blanks around the characters, and odd states the characters.
    let mut forward = vec![0.0; 2 * text.len() + 1];
    forward[0] = 1.0;
    let mut log_scale = 0.0;
    for frame in frames {
        let candidates: Vec<(char, f32)> =
            frame.candidates.iter().map(|&(it, chance)| (class_of(it), chance)).collect();
        let probability = |class: char| {
            let of_class = candidates.iter().filter(|(candidate, _)| *candidate == class);
            f64::from(of_class.map(|(_, probability)| probability).sum::<f32>().max(FLOOR))
        };
        for state in (0..forward.len()).rev() {
            let is_blank = state % 2 == 0;
            let may_skip_blank = !is_blank && state >= 3 && text[state / 2] != text[state / 2 - 1];
            let earliest = state.saturating_sub(if may_skip_blank { 2 } else { 1 });
            let reached: f64 = forward[earliest..=state].iter().sum();
            forward[state] = reached * probability(if is_blank { BLANK } else { text[state / 2] });
        }
        let total: f64 = forward.iter().sum();
        forward.iter_mut().for_each(|value| *value /= total);
        log_scale += total.ln();
    }
    log_scale + forward.iter().rev().take(2).sum::<f64>().max(f64::MIN_POSITIVE).ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn probability_of(text: &str, frames: usize) -> f64 {
        let frame = Frame { candidates: vec![('a', 0.6), (BLANK, 0.4)] };
        log_probability(&vec![frame; frames], &text.chars().collect::<Vec<_>>(), &|class| class).exp()
    }

    #[test]
    fn it_sums_every_path_that_spells_the_text() {
        assert!((probability_of("a", 2) - (0.36 + 0.24 + 0.24)).abs() < 1e-6);
        assert!((probability_of("", 2) - 0.16).abs() < 1e-6);
    }

    #[test]
    fn a_doubled_letter_needs_a_blank_between() {
        assert!(probability_of("aa", 2) < 1e-100);
        assert!((probability_of("aa", 3) - 0.6 * 0.4 * 0.6).abs() < 1e-6);
    }
}
