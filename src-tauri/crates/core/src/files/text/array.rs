//! A streaming reader for the items of a JSON array. It holds one window of the file at a time, so memory does not grow
//! with the file.

use std::io::Read;
use std::path::Path;

use serde::Deserializer;
use serde_json::value::RawValue;

use super::{Record, TextEncoding, line_of, not_json};
use crate::base::error::{AtPath, Result};

pub(super) const WINDOW_BYTES: usize = 1 << 20;
/// Replaces the items that have been visited. So each window starts like an array, and serde checks all the syntax.
const VISITED: &[u8] = b"[[]";

pub(super) fn each_item(
    mut source: impl Read,
    name: &Path,
    window_bytes: usize,
    mut visit: impl FnMut(Record) -> Result<()>,
) -> Result<()> {
    let mut window = Vec::new();
    let mut first_line = 1;
    // Whether the window starts with `VISITED`.
    let mut is_resumed = false;
    loop {
        // The window grows to take in an item of any length.
        let wanted = window_bytes.max(window.len() / 2);
        window.try_reserve_exact(wanted).map_err(std::io::Error::from).at_path(name)?;
        let is_last = source.by_ref().take(wanted as u64).read_to_end(&mut window).at_path(name)? < wanted;
        // The window is parsed up to its last comma, so that no character, number or word is cut in two.
        let end = if is_last { window.len() } else { memchr::memrchr(b',', &window).map_or(0, |comma| comma + 1) };
        let place = move |line: usize| format!("{}:{}", name.display(), first_line + line - 1);
        let text = simdutf8::compat::from_utf8(&window[..end])
            .map_err(|error| TextEncoding::UNICODE.mismatch().at(place(line_of(&window, error.valid_up_to()))))?;

        let mut json = serde_json::Deserializer::from_str(text);
        // `taken` is where the last whole item ends, and `line` is the line there.
        let mut line = first_line;
        let mut taken = 0;
        let mut visited = Ok(());
        let read = json.deserialize_seq(Items(|item: &RawValue| {
            let bytes = item.get().as_bytes();
            let start = bytes.as_ptr() as usize - text.as_ptr() as usize;
            line += line_of(&window[taken..], start - taken) - 1;
            let is_placeholder = is_resumed && taken == 0;
            if !is_placeholder {
                visited = visit(Record { line, bytes });
            }
            line += line_of(bytes, bytes.len()) - 1;
            taken = start + bytes.len();
            visited.is_ok()
        }));
        visited?;
        match read.and_then(|()| json.end()) {
            Err(error) if error.is_eof() && !is_last => {}
            read => return read.map_err(|error| not_json(&error, &window).at(place(error.line()))),
        }
        if taken > 0 {
            window.splice(..taken, VISITED.iter().copied());
            first_line = line;
            is_resumed = true;
        }
    }
}

/// A visitor that passes each item of an array to a function, until that returns false.
struct Items<Take>(Take);

impl<'de, Take: FnMut(&RawValue) -> bool> serde::de::Visitor<'de> for Items<Take> {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: serde::de::SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        while items.next_element::<&RawValue>()?.is_some_and(&mut self.0) {}
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};

    use super::*;

    /// Each item with its line, and the error up to the text that it quotes.
    fn read(json: &[u8], window_bytes: usize) -> (Vec<(usize, String)>, Option<String>) {
        let mut items = Vec::new();
        let outcome = each_item(json, Path::new("set.json"), window_bytes, |Record { line, bytes }| {
            items.push((line, String::from_utf8_lossy(bytes).into_owned()));
            Ok(())
        });
        (items, outcome.err().and_then(|error| error.message.en.split(" at `").next().map(str::to_owned)))
    }

    #[test]
    fn items_and_faults_have_their_lines() {
        for window_bytes in [1, 7, WINDOW_BYTES] {
            let (items, error) = read("\n[1,\n{\"配,\":\n[]},\n\n-2.5e3 ]\n".as_bytes(), window_bytes);
            assert_eq!(
                (items, error),
                (vec![(2, "1".into()), (3, "{\"配,\":\n[]}".into()), (6, "-2.5e3".into())], None)
            );
            let error = read(b"[1,\n2,\n\"\xff\",\n4]", window_bytes).1.unwrap();
            assert!(error.starts_with("set.json:3: the text is neither UTF-8"), "{error}");
        }
    }

    #[test]
    fn the_size_of_the_window_changes_nothing() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let items = ["-1.5e3", "true", "[]", "\"配,\\u7f6e\\\",]\"", "{\"a\":[1,\n2],\r\n\"b\":null}"];
        let mut faults = 0;
        for _ in 0..2000 {
            let chosen = Vec::from_iter((0..random.random_range(0..9)).map(|_| *items.choose(&mut random).unwrap()));
            let mut json: Vec<char> =
                format!("[{} ]\n", chosen.join([",", " ,\n"].choose(&mut random).unwrap())).chars().collect();
            let at = random.random_range(1..json.len());
            match random.random_range(0..4) {
                0 => json.truncate(at),
                1 => json[at] = *[',', ']', '"', '.', 'x'].choose(&mut random).unwrap(),
                _ => {}
            }
            let json = String::from_iter(json);
            let whole = read(json.as_bytes(), WINDOW_BYTES);
            assert_eq!(whole.1.is_none(), serde_json::from_str::<Vec<&RawValue>>(&json).is_ok(), "{json}");
            assert_eq!(read(json.as_bytes(), random.random_range(1..30)), whole, "{json}");
            faults += usize::from(whole.1.is_some());
        }
        assert!((500..1000).contains(&faults));
    }
}
