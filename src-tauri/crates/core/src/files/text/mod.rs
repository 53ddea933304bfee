//! Reading users' text, JSON and JSONL files. No label is ever decoded lossily.

mod array;
mod encoding;
pub mod numbers;

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

pub use encoding::TextEncoding;
use serde_json::value::RawValue;

use crate::base::error::{AtPath, Error, Result, input_error};
use crate::base::limits::{FILE_BYTES, LINE_BYTES, check_text, check_values};
use crate::files::live_files::open_file;

/// The source as UTF-8 with no byte-order mark. UTF-16 that has a mark is converted.
pub fn decoded(source: impl Read) -> impl Read {
    TextEncoding::UNICODE.decode(source)
}

fn too_long(limit: u64) -> Error {
    let megabytes = limit >> 20;
    input_error!(
        "longer than the limit of {megabytes} MB. Check that it is the right file.",
        "超过 {megabytes} MB 的上限，请确认文件是否正确。"
    )
}

fn not_json(error: &serde_json::Error, json: &[u8]) -> Error {
    if error.is_eof() {
        return input_error!("the JSON is cut short. Complete or remove the line.", "JSON 不完整，请补全或删除该行。");
    }
    if error.to_string().starts_with("recursion limit") {
        return input_error!(
            "the JSON is nested over 127 deep, which is the limit. Check that it is the right file.",
            "JSON 嵌套超过了 127 层的上限，请确认文件是否正确。"
        );
    }
    let line = json.split(|&byte| byte == b'\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = String::from_utf8_lossy(line.get(error.column().saturating_sub(1)..).unwrap_or_default());
    let cause = without_position(error);
    let found: String = rest.chars().take(20).collect();
    input_error!(
        "not valid JSON ({cause} at `{found}`). Correct the line.",
        "不是有效的 JSON（`{found}` 处：{cause}），请修正该行。"
    )
}

/// The error's text without serde's line number, which counts from the record and not from the file.
pub fn without_position(error: &serde_json::Error) -> String {
    let text = error.to_string();
    text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause).to_owned()
}

/// The line that a byte is on, from 1.
fn line_of(bytes: &[u8], offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &bytes[..offset]).count() + 1
}

/// Opens a file of at most `limit` bytes, and returns it with its size.
fn open_up_to(path: &Path, limit: u64, encoding: TextEncoding) -> Result<(impl Read, usize)> {
    let file = open_file(path).at_path(path)?;
    let size = file.metadata().at_path(path)?.len();
    if size > limit {
        return Err(too_long(limit).at(path.display()));
    }
    Ok((encoding.decode(file.take(limit)), size as usize))
}

/// Reads a file of at most `limit` bytes.
pub fn read_up_to(path: &Path, limit: u64, encoding: TextEncoding) -> Result<String> {
    let (mut file, size) = open_up_to(path, limit, encoding)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size).map_err(std::io::Error::from).at_path(path)?;
    file.read_to_end(&mut bytes).at_path(path)?;
    let fault_at =
        |bytes: &[u8], offset| encoding.mismatch().at(format!("{}:{}", path.display(), line_of(bytes, offset)));
    if let Some(offset) = encoding.first_fault(&bytes) {
        return Err(fault_at(&bytes, offset));
    }
    String::from_utf8(bytes).map_err(|error| fault_at(error.as_bytes(), error.utf8_error().valid_up_to()))
}

/// Reads a small file: one that is within the limit for a line.
pub fn read_text(path: &Path) -> Result<String> {
    read_up_to(path, LINE_BYTES, TextEncoding::UNICODE)
}

/// Reads a label or a prediction that has a file to itself.
pub fn read_label(path: &Path, encoding: TextEncoding) -> Result<String> {
    let text = read_up_to(path, LINE_BYTES, encoding)?;
    check_text(&text).map_err(|error| error.at(path.display()))?;
    if text.contains('\0') {
        return Err(input_error!(
            "the text holds NUL characters, as UTF-16 with no byte-order mark does. Save the file as UTF-8.",
            "文本含有 NUL 字符，可能是不带 BOM 的 UTF-16。请将文件另存为 UTF-8。"
        )
        .at(path.display()));
    }
    Ok(text)
}

/// A text without its last line end, which starts no further line.
pub fn without_line_end(text: &str) -> &str {
    ["\r\n", "\n", "\r"].iter().find_map(|end| text.strip_suffix(end)).unwrap_or(text)
}

/// Reads enough of a file to tell what it is.
pub fn read_start(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    decoded(open_file(path).at_path(path)?).take(1 << 12).read_to_end(&mut bytes).at_path(path)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Reads a file that is within the limit for a whole file.
pub fn read_large_text(path: &Path) -> Result<String> {
    read_up_to(path, FILE_BYTES, TextEncoding::UNICODE)
}

/// Reads a large file in which no line is over the limit. That is checked before the whole file is in memory.
pub fn read_lined_text(path: &Path, encoding: TextEncoding) -> Result<String> {
    let file = open_file(path).at_path(path)?;
    if (LINE_BYTES..=FILE_BYTES).contains(&file.metadata().at_path(path)?.len()) {
        each_line(file, path, |_| Ok(()))?;
    }
    read_up_to(path, FILE_BYTES, encoding)
}

/// Reads a file that is one JSON object.
pub fn read_object(path: &Path) -> Result<serde_json::Map<String, serde_json::Value>> {
    let text = read_large_text(path)?;
    check_values(text.as_bytes()).map_err(|error| error.at(path.display()))?;
    numbers::parse(&text)
        .and_then(serde_json::from_value)
        .map_err(|error| not_json(&error, text.as_bytes()).at(format!("{}:{}", path.display(), error.line().max(1))))
}

/// One record of a JSONL file or a JSON array, not yet parsed.
pub struct Record<'a> {
    pub line: usize,
    pub bytes: &'a [u8],
}

impl Record<'_> {
    pub fn parse(&self) -> Result<serde_json::Map<String, serde_json::Value>> {
        self.parse_with(|json| serde_json::from_str(json))
    }

    /// As `parse`, but its [`numbers`] keep their digits. It is for a record that is imported.
    pub fn parse_exactly(&self) -> Result<serde_json::Map<String, serde_json::Value>> {
        self.parse_with(numbers::parse)
    }

    fn parse_with(
        &self,
        parse: fn(&str) -> serde_json::Result<serde_json::Value>,
    ) -> Result<serde_json::Map<String, serde_json::Value>> {
        check_values(self.bytes)?;
        let text = simdutf8::basic::from_utf8(self.bytes);
        match text.ok().map(parse) {
            Some(Ok(serde_json::Value::Object(fields))) => Ok(fields),
            Some(Err(error)) if !self.bytes.trim_ascii_start().starts_with(b"[") => Err(not_json(&error, self.bytes)),
            Some(_) => Err(input_error!(
                "expected one JSON object on each line, with no array around them.",
                "每行应当是一个 JSON 对象，外面不要套数组。"
            )),
            None if self.is_torn() => serde_json::from_slice(self.bytes).map_err(|error| not_json(&error, self.bytes)),
            None => Err(TextEncoding::UNICODE.mismatch()),
        }
    }

    /// Parses a record that Errata wrote. None if it has another shape.
    pub fn parse_as<T: serde::de::DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(self.bytes).ok()
    }

    /// Whether it stops in mid-record, as the last line does when its writer is killed.
    pub fn is_torn(&self) -> bool {
        serde_json::from_slice::<serde::de::IgnoredAny>(self.bytes).is_err_and(|error| error.is_eof())
    }
}

/// Visits each line that is not blank. `name` is for messages.
pub fn each_line(source: impl Read, name: &Path, mut visit: impl FnMut(Record) -> Result<()>) -> Result<()> {
    let mut reader = BufReader::with_capacity(1 << 16, decoded(source));
    let mut buffer = Vec::new();
    let mut line = 0;
    while (&mut reader).take(LINE_BYTES + 1).read_until(b'\n', &mut buffer).at_path(name)? > 0 {
        if buffer.len() as u64 > LINE_BYTES {
            return Err(too_long(LINE_BYTES).at(format!("{}:{}", name.display(), line + 1)));
        }
        // JSON has no bare CR inside a record, so one can only be a line end.
        let lines = buffer.trim_ascii_end();
        let mut start = 0;
        for end in memchr::memchr_iter(b'\r', lines).chain([lines.len()]) {
            let bytes = &lines[start..end];
            start = end + 1;
            line += 1;
            if !bytes.trim_ascii().is_empty() {
                visit(Record { line, bytes })?;
            }
        }
        buffer.clear();
    }
    Ok(())
}

/// Visits the records of a JSON array or of JSONL, whichever the file holds. One indented object is one record.
pub fn each_record(path: &Path, encoding: TextEncoding, mut visit: impl FnMut(Record) -> Result<()>) -> Result<()> {
    let open = || open_file(path).map(|file| encoding.decode(file)).at_path(path);
    let mut checked = |record: Record| match encoding.first_fault(record.bytes) {
        Some(_) => Err(encoding.mismatch().at(format!("{}:{}", path.display(), record.line))),
        None => visit(record),
    };
    let mut bytes = BufReader::new(open()?).bytes().map_while(Result::ok).skip_while(u8::is_ascii_whitespace);
    match (bytes.next(), bytes.next()) {
        (Some(b'['), _) => {
            array::each_item(open_up_to(path, FILE_BYTES, encoding)?.0, path, array::WINDOW_BYTES, checked)
        }
        (Some(b'{'), Some(b'\r' | b'\n'))
            if let Ok(text) = read_up_to(path, LINE_BYTES, encoding)
                && serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok() =>
        {
            checked(Record { line: 1, bytes: text.as_bytes() })
        }
        _ => each_line(open()?, path, checked),
    }
}

/// The members of a file that is one JSON object, each with its line. None for an array or for JSONL.
pub fn members(path: &Path, encoding: TextEncoding) -> Result<Option<Vec<(usize, String, serde_json::Value)>>> {
    let text = read_up_to(path, FILE_BYTES, encoding)?;
    let mut objects = serde_json::Deserializer::from_str(&text).into_iter::<Members>();
    if !text.trim_start().starts_with('{') {
        return Ok(None);
    }
    let Some(object) = objects.next() else { return Ok(None) };
    let fault =
        |error: serde_json::Error| not_json(&error, text.as_bytes()).at(format!("{}:{}", path.display(), error.line()));
    let Members(written) = object.map_err(fault)?;
    if objects.next().is_some() {
        return Ok(None);
    }
    let mut members = Vec::new();
    // `line` is the line of the byte at `counted`.
    let mut line = 1;
    let mut counted = 0;
    for (key, value) in written {
        let offset = value.get().as_ptr() as usize - text.as_ptr() as usize;
        line += line_of(&text.as_bytes()[counted..], offset - counted) - 1;
        counted = offset;
        check_values(value.get().as_bytes()).map_err(|error| error.at(format!("{}:{line}", path.display())))?;
        let parsed = numbers::parse(value.get());
        let fault = |error| not_json(&error, value.get().as_bytes()).at(format!("{}:{line}", path.display()));
        members.push((line, key, parsed.map_err(fault)?));
    }
    Ok(Some(members))
}

/// An object's members as a list, since a map would lose a key that is there twice.
pub struct Members<'a>(pub Vec<(String, &'a RawValue)>);

impl<'de> serde::Deserialize<'de> for Members<'de> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> serde::de::Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: serde::de::MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}
