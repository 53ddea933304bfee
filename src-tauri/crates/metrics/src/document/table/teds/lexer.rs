//! An HTML lexer that reads as libxml2 2.9 does. That predates HTML5, and the two differ on a `<` in a cell's text.

use crate::document::table::tags::entity;

pub enum Piece<'a> {
    Start { name: String, colspan: Option<&'a str>, rowspan: Option<&'a str>, self_closing: bool },
    End(String),
    Text(&'a str),
    Character(char),
}

const LONGEST_NAME: usize = 100;

pub struct Lexer<'a> {
    rest: &'a str,
    /// The end tag that a script or a style sheet runs up to.
    raw_until: Option<&'static str>,
}

fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\n' | '\r')
}

impl<'a> Lexer<'a> {
    pub fn new(html: &'a str) -> Self {
        Self { rest: html, raw_until: None }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()))
    }

    fn take_through(&mut self, end: &str) -> &'a str {
        let (taken, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn is_at_tag_end(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with('>') || self.rest.starts_with("/>")
    }

    fn name(&mut self) -> Option<String> {
        self.rest.strip_prefix(|c: char| c.is_ascii_alphabetic() || "_:.".contains(c))?;
        let name = self.rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_:.-".contains(byte));
        Some(self.take(name.take(LONGEST_NAME).count()).to_ascii_lowercase())
    }

    fn value(&mut self) -> &'a str {
        self.take_while(is_blank);
        if !self.eat("=") {
            return "";
        }
        self.take_while(is_blank);
        match ["\"", "'"].into_iter().find(|quote| self.eat(quote)) {
            Some(quote) => self.take_through(quote),
            None => self.take_while(|c| c != '>' && !is_blank(c)),
        }
    }

    fn start_tag(&mut self, name: String) -> Piece<'a> {
        let mut colspan = None;
        let mut rowspan = None;
        self.take_while(is_blank);
        while !self.is_at_tag_end() {
            if let Some(key) = self.name() {
                let value = Some(self.value());
                match key.as_str() {
                    "colspan" => colspan = colspan.or(value),
                    "rowspan" => rowspan = rowspan.or(value),
                    _ => {}
                }
            } else {
                while !self.is_at_tag_end() && !self.rest.starts_with(is_blank) {
                    self.take(self.rest.ceil_char_boundary(1));
                }
            }
            self.take_while(is_blank);
        }
        let self_closing = !self.eat(">") && self.eat("/>");
        self.raw_until = ["</script", "</style"].into_iter().find(|end| !self_closing && end[2..] == name);
        Piece::Start { name, colspan, rowspan, self_closing }
    }

    /// Reads what follows a `<`. None for what is skipped, such as a comment.
    fn markup(&mut self) -> Option<Piece<'a>> {
        if self.rest.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return self.name().map(|name| self.start_tag(name));
        }
        if self.eat("/") {
            let name = self.name()?;
            self.take_through(">");
            return Some(Piece::End(name));
        }
        if self.eat("!--") {
            self.take_through("-->");
        } else if self.eat("?") {
            self.rest.strip_prefix(|c: char| c.is_alphabetic() || "_:".contains(c))?;
            self.take_through(">");
        } else if starts_caselessly(self.rest, "!doctype") {
            self.take_through(">");
        } else {
            return Some(Piece::Character('<'));
        }
        None
    }

    /// Reads what follows an `&`. A named reference needs its semicolon, and a numeric one does not.
    fn reference(&mut self) -> Option<Piece<'a>> {
        if self.eat("#") {
            let radix = if self.eat("x") || self.eat("X") { 16 } else { 10 };
            let digits = self.take_while(|c| c.is_digit(radix));
            self.eat(";");
            return u32::from_str_radix(digits, radix).ok().and_then(char::from_u32).map(Piece::Character);
        }
        let length = self.rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let named = if self.rest[length..].starts_with(';') { entity(&self.rest[..length]) } else { None };
        let Some(text) = named else {
            return Some(Piece::Character('&'));
        };
        self.take(length + 1);
        Some(Piece::Text(text))
    }
}

fn starts_caselessly(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Piece<'a>;

    fn next(&mut self) -> Option<Piece<'a>> {
        if let Some(end) = self.raw_until.take() {
            let mut starts = self.rest.match_indices('<').map(|(at, _)| at);
            let length = starts.find(|&at| starts_caselessly(&self.rest[at..], end)).unwrap_or(self.rest.len());
            return Some(Piece::Text(self.take(length)));
        }
        while !self.rest.is_empty() {
            let piece = if self.eat("<") {
                self.markup()
            } else if self.eat("&") {
                self.reference()
            } else {
                Some(Piece::Text(self.take_while(|c| c != '<' && c != '&')))
            };
            if piece.is_some() {
                return piece;
            }
        }
        None
    }
}
