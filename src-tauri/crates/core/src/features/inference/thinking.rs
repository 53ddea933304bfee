//! Finding and removing the reasoning that a model writes into its reply ahead of the answer.

/// Opening and closing tags. A chat template may put the opening one in the prompt, so a reply can lack it.
const TAGS: [[&str; 2]; 2] = [["<think>", "</think>"], ["<thought>", "</thought>"]];

/// Whether the text opens a block of reasoning that it never closes.
pub(super) fn is_unfinished(text: &str) -> bool {
    TAGS.iter().any(|[open, close]| text.trim_start().starts_with(open) && !text.contains(close))
}

/// Where each closing tag ends.
pub(super) fn closing_tag_ends(text: &str) -> Vec<usize> {
    TAGS.iter().flat_map(|[_, close]| text.match_indices(close)).map(|(at, tag)| at + tag.len()).collect()
}

/// The text after its reasoning. A pair of tags further on was read from the image, and stays.
pub(super) fn strip(text: &str) -> &str {
    let mut rest = text;
    while let Some(after) = TAGS.iter().find_map(|tags| after_first_block(rest, tags)) {
        rest = after;
    }
    rest
}

fn after_first_block<'a>(text: &'a str, [open, close]: &[&str; 2]) -> Option<&'a str> {
    let (before, after) = text.split_once(close)?;
    (before.trim_start().starts_with(open) || !before.contains(open)).then_some(after)
}

/// Whether the text holds some reasoning, and no answer after it.
pub(super) fn is_all_reasoning(text: &str) -> bool {
    let without_tags = || TAGS.as_flattened().iter().fold(text.to_owned(), |text, tag| text.replace(tag, ""));
    strip(text).trim().is_empty() && !without_tags().trim().is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reasoning_ahead_of_the_answer_is_stripped() {
        for text in ["<think>a</think>x", "<thought>a</thought>x", "a</thought>x", "<think>a</think>b</think>x", "x"] {
            assert_eq!(strip(text), "x", "{text}");
        }
    }

    #[test]
    fn tags_that_the_image_shows_stay() {
        let code = "prompt = \"<think>plan</think> <thought>act</thought>\"";
        assert_eq!(strip(code), code);
        assert_eq!(strip(&format!("<think>hm</think>{code}")), code);
    }

    #[test]
    fn an_empty_block_is_no_reasoning() {
        assert!(is_all_reasoning("<think>It says one.</think>\n"));
        assert!(!is_all_reasoning("<think>\n\n</think>\n"));
    }
}
