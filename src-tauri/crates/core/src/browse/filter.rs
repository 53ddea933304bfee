//! Which samples to show, and how the command line spells that.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::{Error, Result, bad};
use crate::model::Status;

/// A sample passes when it has one of the values in each list, and all of the flags. Tags, flags and scores must
/// hold for one run: `run` if given, else any that is shown. An empty category, difficulty or attribute value means none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct Filter {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search_in: Option<SearchIn>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>")]
    pub categories: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>")]
    pub difficulties: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Status>>")]
    pub statuses: Vec<Status>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[ts(as = "Option<BTreeMap<String, String>>")]
    pub attributes: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    /// A judge's key. The default is the primary judge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judge: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>")]
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Flag>>")]
    pub flags: Vec<Flag>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score_min: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score_max: Option<f64>,
    /// Keeps just these samples.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>")]
    pub ids: Vec<String>,
    /// Keeps the samples that each of these runs predicted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>")]
    pub common_to: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SearchIn {
    #[default]
    Both,
    Labels,
    Predictions,
}

/// `missing`: no verdict. `unpredicted`: no prediction. `unusable`: not directly usable. `inexact`: differs from the
/// label. `flagged`: the judge asked for a person. `incomplete`: counts against the completion rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Flag {
    Severe,
    Stale,
    Overridden,
    Missing,
    Unpredicted,
    Unusable,
    Inexact,
    Flagged,
    Unlabelled,
    Incomplete,
    Labelled,
    ModelMade,
    Proposed,
}

impl Flag {
    pub(crate) fn is_of_the_sample(self) -> bool {
        matches!(self, Self::Unlabelled | Self::Labelled | Self::ModelMade | Self::Proposed)
    }
}

const KEYS: &str =
    "id, category, difficulty, status, attribute.NAME, run, judge, tag, is, score, text, label, prediction";

/// Terms such as `category:P01,P02 is:severe score:..60 "some text"`. docs/command-line.md has the syntax.
impl FromStr for Filter {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        let (mut filter, mut words) = (Self::default(), Vec::new());
        for term in terms(written)? {
            match term.key.as_deref() {
                Some(key @ ("text" | "label" | "prediction")) => {
                    let places = [("label", SearchIn::Labels), ("prediction", SearchIn::Predictions)];
                    filter.search_in = places.into_iter().find_map(|(name, place)| (name == key).then_some(place));
                    words.push(term.value);
                }
                Some(key) => filter.add(key, &term.value)?,
                None => words.push(term.value),
            }
        }
        filter.text = (!words.is_empty()).then(|| words.join(" "));
        Ok(filter)
    }
}

impl Filter {
    fn add(&mut self, key: &str, value: &str) -> Result<()> {
        let values = || value.split([',', '，']).map(|value| value.trim().to_owned());
        match key {
            "category" => self.categories.extend(values()),
            "difficulty" => self.difficulties.extend(values()),
            "id" => self.ids.extend(values()),
            "tag" => self.tags.extend(values()),
            "status" => self.statuses.extend(values().map(named).collect::<Result<Vec<Status>>>()?),
            "is" => self.flags.extend(values().map(named).collect::<Result<Vec<Flag>>>()?),
            "run" => self.run = Some(value.to_owned()),
            "judge" => self.judge = Some(value.to_owned()),
            "score" => {
                let wrong = || {
                    bad!(
                        "`score:{value}` is no range. Write `score:40..60`, `score:..60` or `score:40..`.",
                        "`score:{value}` 不是范围，请写成 `score:40..60`。"
                    )
                };
                let bound = |text: &str| (!text.is_empty()).then(|| text.parse().map_err(|_| wrong())).transpose();
                let (low, high) = value.split_once("..").ok_or_else(wrong)?;
                (self.score_min, self.score_max) = (bound(low)?, bound(high)?);
            }
            _ => {
                let name = key.strip_prefix("attribute.").ok_or_else(|| {
                    bad!(
                        "a filter has no key `{key}`. Use one of {KEYS}; to search for it, put it in double quotes.",
                        "筛选条件没有 `{key}` 这个键。请使用 {KEYS} 之一；要搜索它，请加双引号。"
                    )
                })?;
                self.attributes.insert(name.to_owned(), value.to_owned());
            }
        }
        Ok(())
    }
}

fn named<T: DeserializeOwned>(name: String) -> Result<T> {
    serde_json::from_value(name.to_lowercase().into())
        .map_err(|cause| bad!("in the filter: {cause}.", "筛选条件有误：{cause}。"))
}

fn is_key(word: &str) -> bool {
    word.starts_with("attribute.") || KEYS.split(", ").any(|key| key == word)
}

#[derive(Default)]
struct Term {
    key: Option<String>,
    value: String,
}

/// Double quotes keep spaces and colons in a value; `""` within them is a quote. A backslash is just text, as in a path.
fn terms(written: &str) -> Result<Vec<Term>> {
    let (mut terms, mut term, mut quoted) = (Vec::new(), None::<Term>, false);
    let mut rest = written.chars().peekable();
    while let Some(c) = rest.next() {
        if c.is_whitespace() && !quoted {
            terms.extend(term.take());
            continue;
        }
        let term = term.get_or_insert_default();
        match c {
            '"' if !quoted || rest.next_if_eq(&'"').is_none() => quoted = !quoted,
            ':' if !quoted && term.key.is_none() => term.key = Some(std::mem::take(&mut term.value)),
            // A Chinese keyboard types this colon. After anything but a key it is text to search for.
            '：' if !quoted && term.key.is_none() && is_key(&term.value) => {
                term.key = Some(std::mem::take(&mut term.value))
            }
            _ => term.value.push(c),
        }
    }
    if quoted {
        return Err(bad!("the filter has a double quote that is never closed.", "筛选条件中有未闭合的双引号。"));
    }
    Ok(terms.into_iter().chain(term).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_fill_the_filter() {
        let filter: Filter =
            r#"category：P01，P02 is:Severe run:"my model" score:..60 attribute.主题:深色 配置"#.parse().unwrap();
        let expected = Filter {
            categories: vec!["P01".into(), "P02".into()],
            flags: vec![Flag::Severe],
            run: Some("my model".into()),
            score_max: Some(60.0),
            attributes: [("主题".into(), "深色".into())].into(),
            text: Some("配置".into()),
            ..Filter::default()
        };
        assert_eq!(filter, expected);
    }

    #[test]
    fn quoted_text_is_taken_as_it_is() {
        let filter: Filter = r#"label:"C:\src  ""x""""#.parse().unwrap();
        assert_eq!((filter.text.as_deref(), filter.search_in), (Some(r#"C:\src  "x""#), Some(SearchIn::Labels)));
    }

    #[test]
    fn mistakes_are_named() {
        for (written, named) in
            [("catgory:P01", "catgory"), ("is:bad", "bad"), ("score:60", "score:60"), ("\"a", "quote")]
        {
            assert!(written.parse::<Filter>().unwrap_err().to_string().contains(named), "{written}");
        }
    }
}
