//! Detecting from `prompt_tokens` that a server has truncated a prompt to fit its context, as Ollama silently does.

use super::task::Question;

/// The smallest context that a server is likely to have, in tokens.
const SMALLEST_CONTEXT: u64 = 1024;
/// How far the count of a cut prompt may lie from the size of the context.
const CONTEXT_MARGIN: u64 = 5;
/// Prose and code seldom have fewer bytes to a token than this.
const DENSE_BYTES_PER_TOKEN: u64 = 2;

/// True if the count is too low for the text in any tokeniser, or is a usual context size that the prompt could exceed.
pub(super) fn is_prompt_cut(question: &Question, prompt_tokens: u64) -> bool {
    let texts = || question.system.iter().chain([&question.text]);
    let fewest: u64 = texts().map(|text| fewest_tokens(text)).sum();
    let bytes: u64 = texts().map(|text| text.len() as u64).sum();
    let is_too_low = prompt_tokens > 0 && fewest > prompt_tokens.max(SMALLEST_CONTEXT);
    let context = prompt_tokens.saturating_sub(CONTEXT_MARGIN).checked_next_power_of_two().unwrap_or(0);
    let fills_a_context = context >= SMALLEST_CONTEXT && context.abs_diff(prompt_tokens) <= CONTEXT_MARGIN;
    let could_be_longer = !question.pictures.is_empty() || bytes / DENSE_BYTES_PER_TOKEN > prompt_tokens;
    is_too_low || (fills_a_context && could_be_longer)
}

/// A low estimate: a token for each word of a spaced script, and for three characters of an unspaced one.
fn fewest_tokens(text: &str) -> u64 {
    let is_unspaced = |character: &char| character.is_alphabetic() && character.len_utf8() >= 3;
    let words = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| (word.chars().filter(is_unspaced).count() as u64 / 3).max(1)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_cut(text: String, prompt_tokens: u64) -> bool {
        is_prompt_cut(&Question { text, ..Question::default() }, prompt_tokens)
    }

    #[test]
    fn a_count_that_is_too_low_for_the_text_shows_a_cut() {
        assert!(is_cut("one two ".repeat(3000), 3000));
        assert!(is_cut("文字识别".repeat(3000), 3000));
    }

    #[test]
    fn a_count_at_the_size_of_a_context_shows_a_cut() {
        for prompt_tokens in [4096, 4095, 2050] {
            assert!(is_cut("transcription ".repeat(2000), prompt_tokens), "{prompt_tokens}");
        }
    }

    #[test]
    fn a_likely_count_or_none_shows_no_cut() {
        for prompt_tokens in [0, 6100, 9000] {
            assert!(!is_cut("one two ".repeat(3000), prompt_tokens), "{prompt_tokens}");
        }
        assert!(!is_cut(" ".repeat(50_000), 500));
        assert!(!is_cut("short".into(), 4096));
    }
}
