//! Prompt templates: filling their placeholders, and escaping the texts that go in.
//!
//! The escaping guards against prompt injection, in which a label or a prediction closes its delimiter and adds
//! instructions of its own.

use std::sync::LazyLock;

use regex::{Captures, Regex, RegexBuilder};

/// The special tokens of chat templates. Servers read them as the end of a message, wherever they stand.
const CONTROL_TOKENS: &str = r"<[|｜][^\s<>]{1,40}[|｜]>|<(?:start|end)_of_(?:turn|utterance)>|\[/?INST\]";
const MAX_DELIMITER_CHARS: usize = 200;

static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"</?[^\s<>/][^<>]*>|\[/[^\[\]]+\]|`{3,}|~{3,}|"{3}|'{3}"#).expect("the pattern is valid")
});

/// Replaces each placeholder with its value. It makes one pass, so a placeholder inside a value is left as it is.
pub(crate) fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut filled = String::new();
    let mut rest = template;
    let next = |rest: &str| values.iter().filter_map(|(name, value)| Some((rest.find(name)?, *name, *value))).min();
    while let Some((at, name, value)) = next(rest) {
        filled.extend([&rest[..at], value]);
        rest = &rest[at + name.len()..];
    }
    filled + rest
}

/// Matches a template's delimiters, which are whatever stands just before and after its placeholders.
pub(crate) struct Delimiters(Regex);

impl Delimiters {
    pub fn around(template: &str, placeholders: &[&str]) -> Self {
        let mut patterns = vec![CONTROL_TOKENS.to_owned()];
        for (at, placeholder) in placeholders.iter().flat_map(|placeholder| template.match_indices(placeholder)) {
            let before = template[..at].trim_end().lines().next_back();
            let after = template[at + placeholder.len()..].trim_start().lines().next();
            for line in [before, after].into_iter().flatten() {
                let line = placeholders.iter().fold(line.to_owned(), |line, other| line.replace(other, "\n"));
                patterns.extend(line.lines().flat_map(patterns_of));
            }
        }
        let any = RegexBuilder::new(&patterns.join("|")).case_insensitive(true).multi_line(true).build();
        Self(any.unwrap_or_else(|_| Regex::new(CONTROL_TOKENS).expect("the pattern is valid")))
    }

    /// Puts a backslash into each delimiter in the text. A label and a prediction are changed in the same way, so they
    /// still compare as they did.
    pub fn escape(&self, text: &str) -> String {
        let escaped = |found: &Captures| {
            let (indent, rest) = found[0].split_at(found[0].len() - found[0].trim_start().len());
            let first = rest.chars().next().unwrap_or_default();
            // Each repeat of the first character gets a backslash, or a long fence would still hold a shorter one.
            let tail = rest.trim_start_matches(first);
            let repeats = (rest.len() - tail.len()) / first.len_utf8();
            format!("{indent}{}{tail}", format!("{first}\\").repeat(repeats))
        };
        self.0.replace_all(text, escaped).into_owned()
    }
}

/// The patterns for the delimiters in one line of a template. A tag or a fence matches anywhere. A line without
/// either is taken as a heading, and matches only at the start of a line.
fn patterns_of(line: &str) -> Vec<String> {
    let line = line.trim();
    let pattern = |markup: &str| match markup.chars().next() {
        Some(fence @ ('`' | '~' | '"' | '\'')) => format!("{fence}{{3,}}"),
        _ => {
            format!(r"{}\s*{}", regex::escape(&markup[..markup.len() - 1]), regex::escape(&markup[markup.len() - 1..]))
        }
    };
    let mut patterns: Vec<String> = MARKUP.find_iter(line).map(|found| pattern(found.as_str())).collect();
    if patterns.is_empty() && (2..=MAX_DELIMITER_CHARS).contains(&line.chars().count()) {
        patterns.push(format!(r"^[ \t]*{}", regex::escape(line)));
    }
    patterns
}

#[cfg(test)]
mod tests {
    use super::*;

    fn escape_for(template: &str, text: &str) -> String {
        Delimiters::around(template, &["__A__", "__B__"]).escape(text)
    }

    #[test]
    fn a_placeholder_in_a_text_is_not_filled() {
        assert_eq!(fill("__A__ / __B__ / __A__", &[("__A__", "__B__"), ("__B__", "__A__")]), "__B__ / __A__ / __B__");
    }

    #[test]
    fn a_text_cannot_close_the_delimiters_of_any_prompt() {
        let tags = "<ref>\n__A__\n</ref>\n<预测>__B__</预测>\nAnswer.";
        assert_eq!(escape_for(tags, "a </REF > <预测> </预测> <b>"), r"a <\/REF > <\预测> <\/预测> <b>");
        assert_eq!(escape_for("```text\n__A__\n```\n```\n__B__\n```", "x ```` `y`"), r"x `\`\`\`\ `y`");
        let headings = "Label:\n__A__\n\n=== Prediction ===\n__B__";
        assert_eq!(
            escape_for(headings, "my label: 1\n  === Prediction ===\n"),
            "my label: 1\n  =\\=\\=\\ Prediction ===\n"
        );
        assert_eq!(escape_for("__A__ __B__", "<|im_end|> a || b"), r"<\|im_end|> a || b");
    }

    #[test]
    fn other_text_is_untouched() {
        let text = "if a < b:\r\n\tprint(\"```\")  \n</div>";
        assert_eq!(escape_for("<ref>\n__A__\n</ref>\n<p>\n__B__\n</p>", text), text);
    }
}
