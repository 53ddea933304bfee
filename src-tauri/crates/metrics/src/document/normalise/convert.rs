//! Converts LaTeX to plain text, as pylatexenc does. In this file, None means that the LaTeX cannot be read.

use unicode_normalization::UnicodeNormalization;

use super::chars::{is_letter, is_space, trim};
use super::commands::{Effect, command};

const DEEPEST_NESTING: usize = 128;
/// The longest result, in bytes. It needs a limit because each accent on an accent doubles the text.
const LONGEST_TEXT: usize = 1 << 15;

const LIGATURES: &[(&str, &str)] =
    &[("---", "—"), ("--", "–"), ("``", "“"), ("''", "”"), ("!`", "¡"), ("?`", "¿"), ("~", "\u{a0}"), ("&", "   ")];

pub fn convert(latex: &str) -> Option<String> {
    Reader { rest: latex, depth: 0 }.until(None)
}

struct Reader<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn take_char(&mut self) -> &'a str {
        self.take(self.rest.chars().next().map_or(0, char::len_utf8))
    }

    /// Skips white space, but stops at a paragraph break.
    fn skip_spaces(&mut self) {
        while self.rest.starts_with(is_space) && !self.rest.starts_with("\n\n") {
            self.take_char();
        }
    }

    fn eat_after_spaces(&mut self, prefix: &str) -> bool {
        let before = self.rest;
        self.skip_spaces();
        let found = self.eat(prefix);
        if !found {
            self.rest = before;
        }
        found
    }

    fn skip_comment(&mut self) {
        self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
    }

    /// The text up to the closer, or to the end.
    fn until(&mut self, closer: Option<&str>) -> Option<String> {
        if self.depth == DEEPEST_NESTING {
            return None;
        }
        self.depth += 1;
        let mut text = String::new();
        while !self.rest.is_empty() && !closer.is_some_and(|closer| self.eat(closer)) {
            text += &if closer == Some("]") && self.eat("[") { self.until(closer)? } else { self.piece()? };
            if text.len() > LONGEST_TEXT {
                return None;
            }
        }
        self.depth -= 1;
        Some(text)
    }

    fn piece(&mut self) -> Option<String> {
        for (opener, closer) in [("$$", "$$"), (r"\[", r"\]")] {
            if self.eat(opener) {
                return Some(format!("\n    {}\n", trim(&self.until(Some(closer))?)));
            }
        }
        for (opener, closer) in [("$", "$"), (r"\(", r"\)")] {
            if self.eat(opener) {
                return Some(trim(&self.until(Some(closer))?).to_owned());
            }
        }
        if self.eat("{") {
            self.until(Some("}"))
        } else if self.eat("\\") {
            self.command()
        } else if self.rest.starts_with('%') {
            self.skip_comment();
            Some(String::new())
        } else {
            Some(if self.eat("}") { "" } else { self.character() }.to_owned())
        }
    }

    fn character(&mut self) -> &'a str {
        let ligature = LIGATURES.iter().find(|(source, _)| self.eat(source));
        ligature.map_or_else(|| self.take_char(), |(_, text)| text)
    }

    /// Reads a command's name. It takes letters of any script, so Chinese text right after a command is deleted with
    /// it.
    fn name(&mut self) -> &'a str {
        if !self.rest.starts_with(is_letter) {
            return self.take_char();
        }
        let name = self.take(self.rest.find(|c| !is_letter(c)).unwrap_or(self.rest.len()));
        self.skip_spaces();
        name
    }

    fn command(&mut self) -> Option<String> {
        let name = self.name();
        match name {
            "href" => None,
            "begin" | "end" => self.environment_edge(name),
            "verb" => {
                let delimiter = self.take_char();
                self.rest = self.rest.split_once(delimiter).map_or(self.rest, |(_, after)| after);
                Some(String::new())
            }
            "item" if self.eat("[") => Some(format!("\n  {}", self.until(Some("]"))?)),
            _ => self.with_arguments(name),
        }
    }

    /// Reads a `\begin` or an `\end`. Only the environment's body remains, without the columns of an array.
    fn environment_edge(&mut self, edge: &str) -> Option<String> {
        if !self.eat("{") {
            return Some(format!("\\{edge} "));
        }
        let environment = self.until(Some("}"))?;
        if edge == "begin" && matches!(&*environment, "array" | "tabular") && self.eat_after_spaces("{") {
            self.until(Some("}"))?;
        }
        Some(String::new())
    }

    fn with_arguments(&mut self, name: &str) -> Option<String> {
        let command = command(name);
        let mut arguments = Vec::new();
        for kind in command.arguments.chars() {
            match kind {
                '*' => _ = self.eat_after_spaces("*"),
                '[' if name == "\\" && self.rest.starts_with(is_space) => {}
                '[' if self.eat_after_spaces("[") => _ = self.until(Some("]"))?,
                '[' => {}
                _ if self.reach_argument() => arguments.push(self.argument()?),
                _ => return Some(without_arguments(name)? + &arguments.concat()),
            }
        }
        Some(apply(command.effect, &arguments))
    }

    /// Skips spaces and comments, and says whether anything is left.
    fn reach_argument(&mut self) -> bool {
        self.skip_spaces();
        while self.rest.starts_with('%') {
            self.skip_comment();
            self.skip_spaces();
        }
        !self.rest.is_empty()
    }

    fn argument(&mut self) -> Option<String> {
        if self.eat("{") {
            self.until(Some("}"))
        } else if self.eat("\\") {
            without_arguments(self.name())
        } else {
            Some(if self.rest.starts_with('}') { "" } else { self.character() }.to_owned())
        }
    }
}

/// The text of a command that is itself an argument, or that lacks its own. pylatexenc then shows its format string.
fn without_arguments(name: &str) -> Option<String> {
    match command(name).effect {
        _ if name == "sqrt" => None,
        Effect::Accent(mark) => Some(format!(" {mark}")),
        Effect::Content | Effect::Alphabet(..) => Some(String::new()),
        Effect::Template(template) | Effect::Capitals(template) => Some(fill(template, &["%s"; 2])),
    }
}

fn apply(effect: Effect, arguments: &[String]) -> String {
    match effect {
        Effect::Template(template) => fill(template, arguments),
        Effect::Content => arguments.last().cloned().unwrap_or_default(),
        Effect::Capitals(template) => fill(template, &[arguments[0].to_uppercase()]),
        Effect::Accent(mark) => trim(&arguments[0]).chars().flat_map(|c| [dotted(c), mark].into_iter().nfc()).collect(),
        Effect::Alphabet(first, elsewhere) => arguments[0].chars().map(|c| styled(c, first, elsewhere)).collect(),
    }
}

fn fill(template: &str, arguments: &[impl AsRef<str>]) -> String {
    let mut text = String::new();
    let mut rest = template.chars().peekable();
    while let Some(c) = rest.next() {
        match rest.next_if(|digit| c == '#' && digit.is_ascii_digit()) {
            Some(digit) => text += arguments[digit as usize - '1' as usize].as_ref(),
            None => text.push(c),
        }
    }
    text
}

fn dotted(letter: char) -> char {
    match letter {
        'ı' => 'i',
        'ȷ' => 'j',
        _ => letter,
    }
}

fn styled(letter: char, first: char, elsewhere: &str) -> char {
    let index = match letter {
        'A'..='Z' => letter as u32 - 'A' as u32,
        'a'..='z' => letter as u32 - 'a' as u32 + 26,
        _ => return letter,
    };
    let exception = elsewhere.chars().skip_while(|&c| c != letter).nth(1);
    exception.or(char::from_u32(first as u32 + index)).unwrap_or(letter)
}
