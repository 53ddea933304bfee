//! Joining the words that an engine found into a line.

use std::sync::LazyLock;

use regex::Regex;

/// Adds a word to a line. Chinese and Japanese have no spaces between words, whatever an engine calls a word there.
pub(crate) fn add_word(line: &mut String, word: &str, has_gap: bool) {
    static UNSPACED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[\p{Han}\p{Hiragana}\p{Katakana}\u{3000}-\u{303F}\u{30FB}\u{30FC}\u{FF00}-\u{FF65}]")
            .expect("a valid pattern")
    });
    if let (Some(last), Some(first)) = (line.chars().next_back(), word.chars().next()) {
        let unspaced = [last, first].map(|c| UNSPACED.is_match(c.encode_utf8(&mut [0; 4])));
        // A gap that the file states is dropped only between two such characters.
        let is_joined = if has_gap { unspaced == [true; 2] } else { unspaced.contains(&true) };
        if !is_joined && !last.is_whitespace() && !first.is_whitespace() {
            line.push(' ');
        }
    }
    line.push_str(word);
}
