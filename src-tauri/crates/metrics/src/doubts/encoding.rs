//! Lint for text that a wrong encoding has damaged: UTF-8 that was decoded as Windows-1252, and characters that were lost.

use std::ops::Range;

use encoding_rs::WINDOWS_1252;

use super::{Doubt, DoubtKind};

/// Such damage is nearly never on the image.
const WEIGHT: f64 = 8.0;
/// What a lost character was is only guessed, so its doubt is less often right.
const LOST_WEIGHT: f64 = 2.0;
/// Text can have gone through the wrong encoding this many times.
const MOST_ROUNDS: usize = 3;

pub fn find(label: &str) -> Vec<Doubt> {
    if label.is_ascii() {
        return Vec::new();
    }
    let repaired = |(span, mut text): (Range<usize>, String)| {
        for _ in 1..MOST_ROUNDS {
            text = super::splice::apply(&text, repairs(&text));
        }
        Doubt::new(DoubtKind::Mojibake, span, text, WEIGHT)
    };
    let lost = |(at, found): (usize, &str)| {
        Doubt::new(DoubtKind::LostCharacter, at..at + found.len(), String::new(), LOST_WEIGHT)
    };
    let lost_characters = label.match_indices(char::REPLACEMENT_CHARACTER).map(lost);
    repairs(label).into_iter().map(repaired).chain(lost_characters).collect()
}

/// Each stretch that is UTF-8 in Windows-1252's characters, with the text that it encodes.
fn repairs(text: &str) -> Vec<(Range<usize>, String)> {
    let mut found: Vec<(Range<usize>, String)> = Vec::new();
    for (at, _) in text.char_indices() {
        let Some((length, character)) = encoded_at(&text[at..]) else { continue };
        match found.last_mut() {
            Some((span, decoded)) if span.end == at => {
                span.end += length;
                decoded.push(character);
            }
            _ => found.push((at..at + length, character.into())),
        }
    }
    found.retain(|(span, decoded)| !may_be_meant(text, span, decoded));
    found
}

/// The character whose UTF-8 bytes the text starts with, and how much of the text they take.
fn encoded_at(text: &str) -> Option<(usize, char)> {
    let mut bytes = Vec::new();
    for (at, character) in text.char_indices().take(4).take_while(|(_, character)| !character.is_ascii()) {
        bytes.push(byte_of(character)?);
        if let Ok(decoded) = str::from_utf8(&bytes) {
            return Some((at + character.len_utf8(), decoded.chars().next()?));
        }
    }
    None
}

/// A character's byte in Latin-1, or else in Windows-1252.
fn byte_of(character: char) -> Option<u8> {
    u8::try_from(character).ok().or_else(|| {
        let text = character.to_string();
        let (bytes, _, is_unmappable) = WINDOWS_1252.encode(&text);
        (!is_unmappable).then(|| bytes[0])
    })
}

/// Whether a stretch may be a word's last letter and the signs after it, as in `groß“`, `IRMÃ»` and `café\u{a0}»`.
fn may_be_meant(text: &str, span: &Range<usize>, decoded: &str) -> bool {
    if decoded.chars().count() > 1 {
        return false;
    }
    let ends_a_word_in_capitals = text[..span.start].ends_with(char::is_uppercase)
        && text[span.clone()].ends_with(['”', '“', '’', '»', '«', '…', '\u{a0}', '®', '™']);
    match text[span.clone()].chars().next() {
        Some('Â' | 'Ã' | 'Ä' | 'Å') => ends_a_word_in_capitals,
        // These start the signs, the ligatures and the emoji.
        Some('â' | 'ï' | 'ð') => false,
        _ => true,
    }
}
