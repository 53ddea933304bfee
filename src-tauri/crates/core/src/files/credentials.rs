//! Recognising and removing credentials (keys, passwords and signed addresses) in the fields of users' files.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Map, Value};

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// How a credential's name ends, in lower case and with its separators taken out.
const NAME_ENDINGS: &str = "(api|access|secret|private|signing|account|subscription|auth|app|license)keys?(id)?\
    |(api|access|auth|bearer|refresh|session|security|id|hf|hub|huggingface|gh|github|gitlab|slack|bot|private|secret|sas|client|user)tokens?\
    |secrets?|passw(or)?ds?|passphrase|authorization|credentials?|cookies?|密码|密钥";

static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("({NAME_ENDINGS})$")));
/// A name that asks a question, such as `has_password`. It describes the image, and holds no credential.
static QUESTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?i:is|has|contains|shows|needs|uses|no|num|n)([-_ ]|[A-Z][a-z])"));
/// A value that looks like a key. The word `token` also has an everyday meaning, so under that name the value decides.
static RANDOM_TEXT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[A-Za-z0-9_.=+/-]{16,}$"));
/// A URL. Its groups are the scheme, the user with any password, the host with the path, and the query.
static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i)([a-z][a-z0-9+.-]*://)([^\s"'/?#]*@)?([^\s"'?#]*)([?#][^\s"']*)?"#));
static SIGNED_QUERY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"(?i)[?&#;](key|sig|sign|auth|[\w.-]*(signature|token|[-_](api|auth|access)?key|{NAME_ENDINGS}))="
    ))
});
/// A key inside a text. It is known by what precedes it (an option, a header or a variable, which is the first group) or
/// by its own start, such as `sk-`.
static KEY_IN_TEXT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x) ( (?i: --[\w-]*(?:api[-_]?key|token|secret|password) [=\ ] | authorization:\ ?(?:bearer|basic)\ )
                | \b[A-Z_]*(?:API_KEY|_TOKEN|_SECRET|PASSWORD)= ) [^\s"']+
              | \b(?: sk-[\w-]{20,} | (?:hf|gh[opsu]|github_pat)_[A-Za-z0-9_]{30,} | AKIA[A-Z0-9]{16} | AIza[\w-]{35} )"#,
    )
});

/// Whether a field holds a key or a password. A switch or an empty value never does.
pub(crate) fn is_credential(name: &str, value: &Value) -> bool {
    if value.is_null() || value.is_boolean() || value == "" || QUESTION.is_match(name) {
        return false;
    }
    let bare = name.to_lowercase().replace(['_', '-', ' ', '.'], "");
    let is_random = |text: &str| RANDOM_TEXT.is_match(text) && text.contains(|c: char| c.is_ascii_digit());
    let is_count = bare.ends_with('s') && value.is_number();
    let has_credential_name = NAME.is_match(&bare) && !is_count;
    let is_random_token = bare.ends_with("token") && value.as_str().is_some_and(is_random);
    has_credential_name || is_random_token
}

/// The text without the keys in it. An address loses its user and password, and its query if that is signed.
pub(crate) fn without_credentials(text: &str) -> Cow<'_, str> {
    let unsigned = ADDRESS.replace_all(text, |found: &Captures| {
        let user = found.get(2).map_or("", |user| user.as_str());
        let query = found.get(4).map(|query| query.as_str()).filter(|query| !SIGNED_QUERY.is_match(query));
        // `ssh://git@host` names an account that everybody uses.
        format!("{}{}{}{}", &found[1], if user == "git@" { user } else { "" }, &found[3], query.unwrap_or_default())
    });
    match KEY_IN_TEXT.replace_all(&unsigned, "${1}[removed]") {
        cleaned if cleaned == text => text.into(),
        cleaned => cleaned.into_owned().into(),
    }
}

/// The fields that hold a label, a prompt or what a model said. They stay whole, since any key in them was in the image.
const CONTENT: [&str; 4] = ["messages", "prompt", "request_prompt", "raw_prediction"];

/// Takes the credentials out of a source's record, at any depth, so that no workspace, share or patch holds them.
/// Returns the names of the fields that it changed or removed.
pub(crate) fn drop_credentials(record: &mut Map<String, Value>) -> Vec<String> {
    drop_credentials_except(record, &CONTENT)
}

/// As `drop_credentials`, where the record's own fields that hold content have these names.
pub(crate) fn drop_credentials_except(record: &mut Map<String, Value>, content: &[&str]) -> Vec<String> {
    fn clean(name: &str, value: &mut Value, changed: &mut Vec<String>) {
        match value {
            Value::String(text) => {
                if let Cow::Owned(cleaned) = without_credentials(text) {
                    *text = cleaned;
                    changed.push(name.to_owned());
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| clean(name, item, changed)),
            Value::Object(fields) => changed.extend(drop_credentials(fields)),
            _ => {}
        }
    }
    let mut changed = Vec::new();
    record.retain(|name, value| {
        let is_dropped = is_credential(name, value);
        if is_dropped {
            changed.push(name.clone());
        } else if !content.iter().any(|content| name.trim().eq_ignore_ascii_case(content)) {
            clean(name, value, &mut changed);
        }
        !is_dropped
    });
    changed
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_credential_is_known_by_its_name_and_value() {
        for name in ["api_key", "X-Api-Key", "hf_token", "apiToken", "secret_key", "aws_secret_access_key", "PASSWORD"]
        {
            assert!(is_credential(name, &json!("x")), "{name}");
        }
        assert!(is_credential("password", &json!(1234)));
        assert!(is_credential("token", &json!("a1b2c3d4e5f6a7b8")));
    }

    #[test]
    fn a_field_that_only_sounds_like_one_is_no_credential() {
        let plain = json!({
            "contains_password": "yes", "isSecret": "no", "secret": true, "token": "word", "eos_token": "</s>",
            "user_tokens": 7, "key": "k1", "host": "github", "password": "",
        });
        for (name, value) in plain.as_object().unwrap() {
            assert!(!is_credential(name, value), "{name}");
        }
    }

    #[test]
    fn keys_and_signatures_are_cut_from_a_text() {
        let cases = [
            ("https://b.example/a.png?X-Amz-Date=1&X-Amz-Signature=abc", "https://b.example/a.png"),
            ("see https://b.example/a.png?sv=1&sig=abc today", "see https://b.example/a.png today"),
            ("https://me:pw@b.example/a?page=2", "https://b.example/a?page=2"),
            ("run.py --api-key abc --max-tokens 5", "run.py --api-key [removed] --max-tokens 5"),
            ("HF_TOKEN=abc run.py", "HF_TOKEN=[removed] run.py"),
            ("with sk-abcdefghij0123456789", "with [removed]"),
        ];
        for (text, expected) in cases {
            assert_eq!(without_credentials(text), expected);
        }
    }

    #[test]
    fn other_addresses_stay() {
        for text in
            ["http://localhost:3000/v1?keyword=a&monkey=b#top", "ssh://git@b.example/a", "https://b.example/@me"]
        {
            assert_eq!(without_credentials(text), text);
        }
    }
}
