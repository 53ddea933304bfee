//! JSON numbers that keep their digits.
//!
//! A `Value` holds a number in 64 bits, so `12.50` would come back as `12.5` and a 20-digit serial number rounded.
//! Such a number is read as a string of `MARK` and its digits, and is written as a number again by `restored`.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Number, Value};

/// The start of a string that stands for a number. It is stored with a source's fields, so it is part of the workspace
/// format. U+FDD0 is a Unicode noncharacter, which real texts do not hold.
const MARK: &str = "\u{fdd0}number:";
const NUMBER: &str = r"-?[0-9][0-9.eE+-]*";

/// Parses JSON from a user's file. A number that would not be written back the same becomes a marked string.
pub fn parse(json: &str) -> serde_json::Result<Value> {
    static STRING_OR_NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&format!(r#""(?:[^"\\]|\\.)*"|{NUMBER}"#)).expect("a valid pattern"));
    let value = serde_json::from_str(json)?;
    if !has_float(&value) {
        return Ok(value);
    }
    let mut marked = String::new();
    let mut copied = 0;
    let would_change = |token: &str| token.parse::<Number>().is_ok_and(|number| number.to_string() != token);
    for token in STRING_OR_NUMBER.find_iter(json) {
        if !token.as_str().starts_with('"') && would_change(token.as_str()) {
            marked.extend([&json[copied..token.start()], "\"", MARK, token.as_str(), "\""]);
            copied = token.end();
        }
    }
    if marked.is_empty() { Ok(value) } else { serde_json::from_str(&(marked + &json[copied..])) }
}

fn has_float(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.is_f64(),
        Value::Array(values) => values.iter().any(has_float),
        Value::Object(fields) => fields.values().any(has_float),
        _ => false,
    }
}

/// A number as its file wrote it. None for any other value.
pub fn digits(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::Number(number) => Some(number.to_string().into()),
        other => other.as_str()?.strip_prefix(MARK).map(Cow::from),
    }
}

/// JSON in which each number that `parse` marked is a number again.
pub fn restored(json: &str) -> Cow<'_, str> {
    static MARKED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&format!(r#""{MARK}({NUMBER})""#)).expect("a valid pattern"));
    MARKED.replace_all(json, |found: &Captures| found[1].to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_is_written_as_it_was_read() {
        let json = r#"{"a":[12.50,1e-05,-0,1E3,0.1,7],"b":"1.50 \" 2.50","c":{"d":89860012345678901234}}"#;
        assert_eq!(restored(&parse(json).unwrap().to_string()), json);
    }
}
