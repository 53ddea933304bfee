//! Comparison rules: the differences between two texts that are only a labelling convention, and so are ignored.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::canonical::{Composed, composed};
use crate::diff::{Piece, diff};

static PUNCTUATION: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\p{P}+").expect("the pattern is valid"));

/// Which differences are ignored by diffs, by doubts and by the metrics that need no judge.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct ComparisonRules {
    pub case: bool,
    /// All white space, indentation and line breaks included.
    pub spacing: bool,
    /// What Unicode classes as punctuation. Symbols such as `+` and `=` are not.
    pub punctuation: bool,
    /// Full-width forms of ASCII characters.
    pub width: bool,
    /// Literal text, in which `*` stands for any stretch of one line.
    pub ignore: Vec<String>,
}

/// Comparison rules with their patterns compiled.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    pub rules: ComparisonRules,
    ignored: Option<Regex>,
}

impl Comparison {
    /// Compiles the rules. Fails only for patterns that are too large to compile.
    pub fn new(rules: ComparisonRules) -> Result<Self, regex::Error> {
        let translate = |pattern: &String| {
            let pattern = composed(pattern);
            let rest_of_line = if pattern.ends_with('*') { r"[^\r\n]*" } else { "" };
            // Within brackets or quotes a star stays inside one pair, or `[*note*]` would reach back to `a[0]`.
            let ends = [pattern.chars().next(), pattern.chars().next_back()].map(Option::unwrap_or_default);
            let is_enclosed = ends.iter().all(|&c| c != '*' && !c.is_alphanumeric() && !c.is_whitespace());
            let fences = if is_enclosed { regex::escape(&String::from_iter(ends)) } else { String::new() };
            pattern.split('*').map(regex::escape).collect::<Vec<_>>().join(&format!(r"[^\r\n{fences}]*?"))
                + rest_of_line
        };
        let patterns: Vec<String> = rules.ignore.iter().filter(|pattern| !pattern.is_empty()).map(translate).collect();
        let ignored = (!patterns.is_empty()).then(|| Regex::new(&patterns.join("|"))).transpose()?;
        Ok(Self { rules, ignored })
    }

    /// Whether no rule is on, so that every difference counts.
    pub fn is_exact(&self) -> bool {
        self.rules == ComparisonRules::default()
    }

    /// The characters that count, composed and folded, each with its byte offset in `source`.
    fn chars(&self, source: &str) -> Vec<(usize, char)> {
        let source = Composed::new(source);
        let chars = self.chars_as_written(source.text());
        chars.into_iter().map(|(at, c)| (source.source_offset(at), c)).collect()
    }

    /// Like `chars`, but without composing, so that each character has an offset of its own.
    pub(crate) fn chars_as_written(&self, text: &str) -> Vec<(usize, char)> {
        let mut dropped = vec![false; text.len()];
        for pattern in self.ignored.iter().chain(self.rules.punctuation.then(|| &*PUNCTUATION)) {
            pattern.find_iter(text).for_each(|found| dropped[found.range()].fill(true));
        }
        let counts = |&(at, c): &(usize, char)| !(dropped[at] || self.rules.spacing && c.is_whitespace());
        text.char_indices().filter(counts).map(|(at, c)| (at, self.fold_char(c))).collect()
    }

    /// The text as it is compared: in NFC, without what the rules ignore, and with case and width folded if they say
    /// so.
    pub fn fold<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.is_exact() { composed(text) } else { self.chars(text).into_iter().map(|(_, c)| c).collect() }
    }

    /// Like [`Self::fold`], but keeps white space, so that words can be counted.
    pub fn fold_words<'a>(&self, text: &'a str) -> Cow<'a, str> {
        Self { rules: ComparisonRules { spacing: false, ..self.rules.clone() }, ignored: self.ignored.clone() }
            .fold(text)
    }

    /// The plain [`diff`], with the hunks that these rules ignore marked as such. Canonically equal text is no hunk at
    /// all, and both of its sides are spelt as `left` spells it.
    pub fn diff(&self, left: &str, right: &str) -> Vec<Piece> {
        let is_same = |piece: &Piece| piece.ignored || piece.left == piece.right;
        let joined = |run: &[Piece]| {
            let left: String = run.iter().map(|piece| &*piece.left).collect();
            Piece { right: if is_same(&run[0]) { left.clone() } else { run[0].right.clone() }, left, ignored: false }
        };
        let mut pieces: Vec<Piece> = diff(left, right).chunk_by(|a, b| is_same(a) && is_same(b)).map(joined).collect();
        if self.is_exact() {
            return pieces;
        }
        let right: &str = &pieces.iter().map(|piece| &*piece.right).collect::<String>();
        let all_pass = self.fold(left) == self.fold(right);
        let mut sides = [left, right].map(|text| (self.chars(text).into_iter().peekable(), 0));
        for piece in &mut pieces {
            let mut counted = sides.iter_mut().zip([&piece.left, &piece.right]).map(|((chars, end), text)| {
                *end += text.len();
                std::iter::from_fn(|| chars.next_if(|(at, _)| at < end)).map(|(_, c)| c).collect::<String>()
            });
            let passes = counted.next() == counted.next();
            piece.ignored = piece.left != piece.right && (passes || all_pass);
        }
        pieces
    }

    fn fold_char(&self, c: char) -> char {
        let c = match c {
            '\u{ff01}'..='\u{ff5e}' if self.rules.width => char::from_u32(c as u32 - 0xfee0).unwrap_or(c),
            '\u{3000}' if self.rules.width => ' ',
            _ => c,
        };
        if self.rules.case { c.to_lowercase().next().unwrap_or(c) } else { c }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(change: impl FnOnce(&mut ComparisonRules)) -> Comparison {
        let mut rules = ComparisonRules::default();
        change(&mut rules);
        Comparison::new(rules).unwrap()
    }

    #[test]
    fn each_rule_folds_only_its_own() {
        let text = "Ａb, c+d [a note]。";
        assert_eq!(with(|rules| rules.case = true).fold(text), "ａb, c+d [a note]。");
        assert_eq!(with(|rules| rules.width = true).fold(text), "Ab, c+d [a note]。");
        assert_eq!(with(|rules| rules.spacing = true).fold(text), "Ａb,c+d[anote]。");
        assert_eq!(with(|rules| rules.punctuation = true).fold(text), "Ａb c+d a note");
    }

    #[test]
    fn a_pattern_is_literal_but_for_its_stars() {
        let comparison = with(|rules| rules.ignore = vec!["[*note*]".into(), "# *".into()]);
        assert_eq!(comparison.fold("one [*note*] two [my note] [x] # to the end\nnote"), "one  two  [x] \nnote");
        assert_eq!(comparison.fold("a[0] = b [note]"), "a[0] = b ");
    }

    #[test]
    fn a_diff_keeps_every_hunk_and_marks_those_that_pass() {
        let comparison = with(|rules| (rules.case, rules.ignore) = (true, vec!["[*]".into()]));
        let pieces = comparison.diff("Hello there[sic] wor1d", "hello there world");
        let hunks: Vec<_> = pieces
            .iter()
            .filter(|piece| piece.left != piece.right)
            .map(|piece| (&*piece.left, piece.ignored))
            .collect();
        assert_eq!(hunks, [("H", true), ("[sic]", true), ("1", false)]);
    }
}
