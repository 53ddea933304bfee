//! Lint for characters that are not what they look like: invisible ones, homoglyphs, and full-width punctuation in
//! code.

use super::text::Class;
use super::{Doubt, DoubtKind};

/// Cyrillic and Greek letters, each followed by the Latin letter that it looks like.
const HOMOGLYPHS: &str = "аaеeоoрpсcуyхxіiјjѕsԁdһhАAВBЕEКKМMНHОOРPСCТTХXІIЈJЅSοoνvΑAΒBΕEΖZΗHΙIΚKΜMΝNΟOΡPΤTΥYΧX";

pub fn find(label: &str) -> Vec<Doubt> {
    if label.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\r' | b'\t')) {
        return Vec::new();
    }
    let is_code = looks_like_code(label);
    let is_latin = !label.chars().any(|c| is_greek_or_cyrillic(c) && latin_homoglyph(c).is_none());
    let mut findings: Vec<Doubt> = Vec::new();
    let mut line_start = 0;
    for line in label.split_inclusive('\n') {
        let chars: Vec<(usize, char)> = line.char_indices().collect();
        let in_code = if is_code { code_positions(line) } else { vec![false; chars.len()] };
        for (index, &(at, c)) in chars.iter().enumerate() {
            let [before, after] = [index.wrapping_sub(1), index + 1].map(|near| chars.get(near).map(|&(_, c)| c));
            let found = if let Some(plain) = invisible(c, before, after) {
                Some((DoubtKind::Invisible, plain.into(), 5.0))
            } else if let Some(homoglyph) = latin_homoglyph(c)
                && is_in_latin_word(&chars, index, is_latin && is_code)
            {
                Some((DoubtKind::LookAlike, homoglyph.into(), 5.0))
            } else if in_code[index] && !is_beside_chinese(&chars, index) {
                let typographic = plain_sign(c).map(|plain| (DoubtKind::LookAlike, plain.into(), 2.0));
                half_width(c).map(|plain| (DoubtKind::FullWidth, String::from(plain), 4.0)).or(typographic)
            } else {
                None
            };
            let Some((kind, alternative, weight)) = found else { continue };
            let span = line_start + at..line_start + at + c.len_utf8();
            match findings.last_mut() {
                Some(last) if last.kind == kind && last.span.end == span.start => {
                    last.span.end = span.end;
                    last.alternative += &alternative;
                }
                _ => findings.push(Doubt::new(kind, span, alternative, weight)),
            }
        }
        line_start += line.len();
    }
    findings
}

/// Whether a character leaves no mark, or cannot be told from a space, wherever it stands.
pub fn is_invisible(c: char) -> bool {
    invisible(c, None, None).is_some()
}

/// What to write for a character that cannot be seen, or told from a space.
fn invisible(c: char, before: Option<char>, after: Option<char>) -> Option<&'static str> {
    let is_plain = |near: Option<char>| near.is_none_or(|c| c < '\u{600}' || Class::of(c) == Class::Ideograph);
    match c {
        '\t' | '\n' | '\r' => None,
        // Emoji and the Arabic and Indic scripts are spelled with joiners and direction marks.
        '\u{200c}'..='\u{200f}' => (is_plain(before) && is_plain(after)).then_some(""),
        '\u{ad}' | '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}' => Some(""),
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' => Some(" "),
        _ => c.is_control().then_some(""),
    }
}

fn is_greek_or_cyrillic(c: char) -> bool {
    matches!(c, '\u{370}'..='\u{52f}')
}

fn latin_homoglyph(c: char) -> Option<char> {
    if !is_greek_or_cyrillic(c) {
        return None;
    }
    HOMOGLYPHS.chars().skip_while(|&listed| listed != c).nth(1)
}

/// Whether the word around a letter has Latin letters, and no others that could not pass for them.
fn is_in_latin_word(chars: &[(usize, char)], index: usize, may_stand_alone: bool) -> bool {
    let in_word = |c: &char| c.is_ascii_alphabetic() || is_greek_or_cyrillic(*c);
    let before = chars[..index].iter().rev().map(|&(_, c)| c).take(20).take_while(in_word);
    let word: Vec<char> = before.chain(chars[index..].iter().map(|&(_, c)| c).take(20).take_while(in_word)).collect();
    (may_stand_alone || word.iter().any(char::is_ascii))
        && word.iter().all(|&c| c.is_ascii() || latin_homoglyph(c).is_some())
}

fn half_width(c: char) -> Option<char> {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0),
        '\u{3000}' => Some(' '),
        '。' => Some('.'),
        '【' => Some('['),
        '】' => Some(']'),
        _ => None,
    }
}

/// The ASCII form of a typographic quote or hyphen.
fn plain_sign(c: char) -> Option<char> {
    match c {
        '‘' | '’' => Some('\''),
        '“' | '”' => Some('"'),
        '\u{2010}' | '\u{2011}' | '\u{2212}' => Some('-'),
        _ => None,
    }
}

/// Whether at least a quarter of the lines have syntax that prose does not.
fn looks_like_code(label: &str) -> bool {
    let is_code = |line: &&str| {
        let plain: Vec<char> = line.trim_end().chars().map(|c| half_width(c).unwrap_or(c)).collect();
        let has_call =
            plain.windows(2).any(|pair| pair[0].is_ascii_alphanumeric() && matches!(pair[1], '(' | '[' | '_'));
        let has_key_and_value = line.starts_with([' ', '\t']) && plain.contains(&':');
        has_call
            || has_key_and_value
            || plain.iter().any(|c| matches!(c, '=' | '{' | '}'))
            || plain.last() == Some(&';')
            || line.starts_with("$ ")
    };
    let lines = || label.lines().filter(|line| !line.trim().is_empty());
    lines().filter(is_code).count() * 4 >= lines().count()
}

/// For each character of a line, whether it is outside strings and comments.
fn code_positions(line: &str) -> Vec<bool> {
    let mut quote = None;
    let mut is_escaped = false;
    let mut in_comment = line.trim_start().starts_with("* ");
    let position = |(at, c): (usize, char)| {
        let opens_comment = || ["#", "//", "/*", "-- ", "<!--"].iter().any(|opener| line[at..].starts_with(opener));
        match quote {
            Some(open) if c == open && !is_escaped => quote = None,
            None if matches!(c, '"' | '\'' | '`') => quote = Some(c),
            None => in_comment = in_comment || opens_comment(),
            Some(_) => {}
        }
        is_escaped = c == '\\' && !is_escaped;
        quote.is_none() && !in_comment
    };
    let positions: Vec<bool> = line.char_indices().map(position).collect();
    // Chinese outside any string or comment is prose, and so is the rest of its line.
    let is_prose =
        line.chars().zip(&positions).filter(|&(c, &in_code)| in_code && Class::of(c) == Class::Ideograph).count() >= 2;
    if is_prose { vec![false; positions.len()] } else { positions }
}

fn is_beside_chinese(chars: &[(usize, char)], index: usize) -> bool {
    chars[index.saturating_sub(1)..].iter().take(3).any(|&(_, c)| Class::of(c) == Class::Ideograph)
}
