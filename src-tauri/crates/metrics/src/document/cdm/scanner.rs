//! A LaTeX lexer: it cuts the source into commands and single characters.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    source: &'a str,
    pub at: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, at: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    pub fn since(&self, start: usize) -> &'a str {
        &self.source[start..self.at]
    }

    pub fn peek(&self) -> Option<&'a str> {
        let rest = self.rest();
        let mut characters = rest.chars();
        let length = match characters.next()? {
            '\\' => match rest[1..].bytes().take_while(u8::is_ascii_alphabetic).count() {
                0 => 1 + characters.next().map_or(0, char::len_utf8),
                letters => 1 + letters,
            },
            other => other.len_utf8(),
        };
        Some(&rest[..length])
    }

    pub fn skip_spaces(&mut self) {
        self.at = self.source.len() - self.rest().trim_start().len();
    }

    /// Takes `lexeme` if nothing but spaces comes before it.
    pub fn take_if(&mut self, lexeme: &str) -> bool {
        let mut ahead = *self;
        ahead.skip_spaces();
        let found = ahead.next() == Some(lexeme);
        if found {
            *self = ahead;
        }
        found
    }

    /// Takes the text in the next braces, or else the next lexeme, without parsing it.
    pub fn raw_argument(&mut self) -> &'a str {
        if !self.take_if("{") {
            self.skip_spaces();
            return self.next().unwrap_or("");
        }
        let start = self.at;
        let mut depth = 1;
        while let Some(lexeme) = self.next() {
            depth += i32::from(lexeme == "{") - i32::from(lexeme == "}");
            if depth == 0 {
                return &self.source[start..self.at - 1];
            }
        }
        self.since(start)
    }

    /// Skips an alignment or a length in brackets, such as `[t]` or `[2pt]`, but not mathematics in brackets.
    pub fn skip_layout_option(&mut self) {
        static LAYOUT_OPTION: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"^\s*\[\s*(?:[tbc]|[-+0-9. ]+[a-z]{2})\s*\]").unwrap());
        self.at += LAYOUT_OPTION.find(self.rest()).map_or(0, |found| found.end());
    }

    pub fn skip_option(&mut self) {
        if self.take_if("[") {
            self.find(|&lexeme| lexeme == "]");
        }
    }

    /// A length, in braces or bare, in em of 12 pt type.
    pub fn length(&mut self) -> Option<f64> {
        static LENGTH: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"^\s*([-+]?[0-9. ]+)(e ?m|e ?x|m ?u|p ?t|b ?p|p ?x|p ?c|m ?m|c ?m|i ?n)").unwrap()
        });
        let braced = self.rest().trim_start().starts_with('{');
        let found = LENGTH.captures(if braced { self.raw_argument() } else { self.rest() })?;
        if !braced {
            self.at += found[0].len();
        }
        let points = match found[2].replace(' ', "").as_str() {
            "em" | "pc" => 12.0,
            "ex" => 5.17,
            "mu" => 12.0 / 18.0,
            "mm" => 2.845,
            "cm" => 28.45,
            "in" => 72.27,
            _ => 1.0,
        };
        Some(found[1].replace(' ', "").parse::<f64>().ok()? * points / 12.0)
    }
}

impl<'a> Iterator for Scanner<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        self.peek().inspect(|lexeme| self.at += lexeme.len())
    }
}
