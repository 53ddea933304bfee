//! Lenient reading of the fields of a source's record, in the forms that people and their scripts write them.

use serde_json::{Map, Value};

use crate::base::error::{Error, Result, input_error};
use crate::base::limits::check_text;
use crate::base::message::{Notices, localised};
use crate::files::credentials::drop_credentials;
use crate::files::text::numbers::{digits, restored};

/// One line of a source file. Fields are taken out as they are understood, and the rest is kept for export.
pub(crate) type Row = Map<String, Value>;

/// The value as a finite number. `8`, `8.0` and `"8"` are the same.
pub(crate) fn number(value: &Value) -> Option<f64> {
    let written = || digits(value).as_deref().or(value.as_str())?.trim().parse().ok();
    value.as_f64().or_else(written).filter(|number| number.is_finite())
}

/// An attribute's values joined by `|`, or None when it has none.
pub(crate) fn attribute_text(value: &Value) -> Result<Option<String>> {
    let one = |value: &Value| match value {
        Value::Null => Ok(String::new()),
        Value::String(text) => Ok(digits(value).map_or_else(|| text.clone(), String::from)),
        Value::Bool(_) | Value::Number(_) => Ok(value.to_string()),
        _ => Err(input_error!("give a text, or a list of texts.", "请填写文本或文本列表。")),
    };
    let written = match value {
        Value::Array(values) => values.iter().map(one).collect::<Result<Vec<_>>>()?.join("|"),
        _ => one(value)?,
    };
    check_text(&written)?;
    let values: indexmap::IndexSet<&str> = attribute_values(&written).collect();
    Ok((!values.is_empty()).then(|| Vec::from_iter(values).join("|")))
}

pub(crate) fn wrong_type(key: &str, value: &Value) -> Error {
    let shown: String = restored(&value.to_string()).chars().take(60).collect();
    input_error!("`{key}` cannot be {shown}. Correct the line.", "`{key}` 不能是 {shown}，请修正该行。")
}

/// Removes a field, whatever the case of its key. Null is as good as absent.
pub(crate) fn take(row: &mut Row, key: &str) -> Option<Value> {
    let value = row.shift_remove(key).or_else(|| {
        let written = row.keys().find(|written| written.trim().eq_ignore_ascii_case(key))?.clone();
        row.shift_remove(&written)
    });
    value.filter(|value| !value.is_null())
}

/// Removes all of `keys`, and gives the exact text of the first that is there.
pub(crate) fn take_text(row: &mut Row, keys: &[&str]) -> Result<Option<String>> {
    let found: Vec<_> = keys.iter().filter_map(|key| Some((key, take(row, key)?))).collect();
    found.into_iter().next().map(|(key, value)| text(key, value)).transpose()
}

/// As `take_text`, for a name, which has no outer spaces and is never empty.
pub(crate) fn take_name(row: &mut Row, keys: &[&str]) -> Result<Option<String>> {
    let names = keys.iter().map(|key| take_text(row, &[key])).collect::<Result<Vec<_>>>()?;
    Ok(names.iter().flatten().map(|name| name.trim()).find(|name| !name.is_empty()).map(str::to_owned))
}

/// The value as text. A number counts too, since a label that is all digits may have been saved as one.
pub(crate) fn text(key: &str, value: Value) -> Result<String> {
    if let Some(digits) = digits(&value) {
        return Ok(digits.into_owned());
    }
    match value {
        Value::String(text) => check_text(&text).map(|()| text).map_err(|error| error.at(key)),
        other => Err(wrong_type(key, &other)),
    }
}

/// Removes a field, and says whether it meant true.
pub(crate) fn take_switch(row: &mut Row, key: &str) -> bool {
    take(row, key).is_some_and(|value| match &value {
        Value::Bool(on) => *on,
        Value::String(word) if digits(&value).is_none() => {
            ["true", "yes", "1", "是"].contains(&word.trim().to_lowercase().as_str())
        }
        other => number(other).is_some_and(|number| number != 0.0),
    })
}

/// Removes `image` and `images`, and returns the path of the row's one image.
pub(crate) fn take_image(row: &mut Row) -> Result<String> {
    let written = match [take(row, "image"), take(row, "images")].into_iter().flatten().next() {
        Some(Value::Array(paths)) if paths.len() > 1 => {
            return Err(input_error!(
                "the line has several images. Give each its own line.",
                "该行有多张图片，请每张图片各占一行。"
            ));
        }
        Some(Value::Array(mut paths)) => paths.pop(),
        other => other,
    };
    let path = written.map(|path| text("image", path)).transpose()?.filter(|path| !path.trim().is_empty());
    path.ok_or_else(|| {
        input_error!("the line names no `image`. Add the image's path.", "该行没有 `image`，请补上图片路径。")
    })
}

/// As `drop_credentials`, with a notice that names the fields which changed.
pub(crate) fn drop_credentials_noting(row: &mut Row, notices: &mut Notices) {
    note_dropped_credentials(drop_credentials(row), notices);
}

/// Adds the notice for the fields that `drop_credentials` changed.
pub(crate) fn note_dropped_credentials(names: Vec<String>, notices: &mut Notices) {
    for name in names {
        notices.add(
            localised!("Fields from which a credential or a signature was cut", "已去除其中凭据或签名的字段"),
            name,
        );
    }
}

/// The values of an attribute, which are joined by `|` where there are several.
pub(crate) fn attribute_values(joined: &str) -> impl Iterator<Item = &str> {
    joined.split('|').map(str::trim).filter(|value| !value.is_empty())
}
