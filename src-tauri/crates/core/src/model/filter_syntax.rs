//! The parser of a typed filter, such as `category:P01,P02 is:severe score:..60 "some text"`.
//! docs/command-line.md has the syntax.

use std::str::FromStr;

use errata_metrics::canonical::spellings;
use serde::de::DeserializeOwned;

use super::filter::{Filter, FilterTerm, Flag, SearchIn};
use crate::base::error::{Error, Result, input_error};

const KEYS: &str =
    "id, category, difficulty, status, attribute.NAME, run, judge, tag, is, score, text, label, prediction";

impl FromStr for Filter {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        let mut filter = Self::default();
        for term in split_terms(written)? {
            filter.add(term.key.as_deref(), term.values)?;
        }
        Ok(filter)
    }
}

impl Filter {
    fn add(&mut self, key: Option<&str>, written: Vec<String>) -> Result<()> {
        let values: Vec<String> = written.iter().map(|value| value.trim().to_owned()).collect();
        let term = match key {
            None | Some("text") => search(SearchIn::Both, written),
            Some("label") => search(SearchIn::Labels, written),
            Some("prediction") => search(SearchIn::Predictions, written),
            Some("category") => FilterTerm::Category(values),
            Some("difficulty") => FilterTerm::Difficulty(values),
            Some("id") => FilterTerm::Id(values.iter().flat_map(|id| spellings(id)).collect()),
            Some("tag") => FilterTerm::Tag(values),
            Some("status") => FilterTerm::Status(values.into_iter().map(variant_named).collect::<Result<_>>()?),
            Some("score") => FilterTerm::Score(values.iter().map(|range| score_range(range)).collect::<Result<_>>()?),
            Some("is") => {
                self.flags.extend(values.into_iter().map(variant_named).collect::<Result<Vec<Flag>>>()?);
                return Ok(());
            }
            Some(key @ ("run" | "judge")) => return self.set_runs_or_judges(key, values),
            Some(key) => {
                let name = key.strip_prefix("attribute.").ok_or_else(|| {
                    input_error!(
                        "a filter has no key `{key}`. Use one of {KEYS}; to search for it, put it in double quotes.",
                        "筛选条件没有 `{key}` 这个键。请使用 {KEYS} 之一；要搜索它，请加双引号。"
                    )
                })?;
                FilterTerm::Attribute(name.to_owned(), values)
            }
        };
        self.terms.push(term);
        Ok(())
    }

    /// Sets the runs or the judges that the other terms look at. Those terms are all about one result, so `run:` and
    /// `judge:` cannot come twice with different values.
    fn set_runs_or_judges(&mut self, key: &str, mut values: Vec<String>) -> Result<()> {
        let is_of_runs = key == "run";
        let known = if is_of_runs { self.run_names() } else { self.judge_keys() };
        if known.is_some_and(|known| known != values) {
            return Err(input_error!(
                "`{key}:` comes twice, and a result has only one {key}. Write `{key}:A,B` for either.",
                "`{key}:` 出现了两次，而一条结果只对应一个。若指其中任意一个，请写成 `{key}:A,B`。"
            ));
        }
        match (is_of_runs, values.len()) {
            (true, 1) => self.run = values.pop(),
            (false, 1) => self.judge = values.pop(),
            (true, _) => self.terms.push(FilterTerm::Run(values)),
            (false, _) => self.terms.push(FilterTerm::Judge(values)),
        }
        Ok(())
    }
}

/// A search for any of the texts. If a comma has nothing on one side, it separates nothing, and is part of the text.
fn search(within: SearchIn, texts: Vec<String>) -> FilterTerm {
    FilterTerm::Text(within, if texts.iter().any(String::is_empty) { vec![texts.join(",")] } else { texts })
}

fn score_range(range: &str) -> Result<[Option<f64>; 2]> {
    let wrong = || {
        input_error!(
            "`score:{range}` is no range. Write `score:40..60`, `score:..60` or `score:40..`.",
            "`score:{range}` 不是范围，请写成 `score:40..60`。"
        )
    };
    let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(wrong);
    let bound = |text: &str| (!text.is_empty()).then(|| number(text)).transpose();
    let (low, high) = range.split_once("..").ok_or_else(wrong)?;
    Ok([bound(low)?, bound(high)?])
}

fn variant_named<T: DeserializeOwned>(name: String) -> Result<T> {
    serde_json::from_value(name.to_lowercase().into())
        .map_err(|cause| input_error!("in the filter: {cause}.", "筛选条件有误：{cause}。"))
}

fn is_key(word: &str) -> bool {
    word.starts_with("attribute.") || KEYS.split(", ").any(|key| key == word)
}

/// A term as it is written: its key, and the values between its commas. A term without a key has a single value.
#[derive(Default)]
struct WrittenTerm {
    key: Option<String>,
    values: Vec<String>,
}

impl WrittenTerm {
    /// Whether this character separates two values. A Chinese keyboard types the wide comma, so that does too, except
    /// in text to search for.
    fn is_split_by(&self, c: char) -> bool {
        let Some(key) = self.key.as_deref() else { return false };
        let is_search = matches!(key, "text" | "label" | "prediction");
        c == ',' || (c == '，' && !is_search)
    }
}

/// Splits a filter at its spaces. Double quotes keep spaces, colons and commas in a value, and `""` within them is one
/// quote. A backslash is ordinary text, so that a Windows path needs no escaping.
fn split_terms(written: &str) -> Result<Vec<WrittenTerm>> {
    let mut terms = Vec::new();
    let mut rest = written.trim_start().chars().peekable();
    while rest.peek().is_some() {
        let mut term = WrittenTerm::default();
        let mut value = String::new();
        let mut quoted = false;
        while let Some(c) = rest.next().filter(|c| quoted || !c.is_whitespace()) {
            match c {
                '"' if !quoted || rest.next_if_eq(&'"').is_none() => quoted = !quoted,
                _ if quoted => value.push(c),
                // A Chinese keyboard types the wide colon. After anything but a key it is text to search for.
                ':' | '：' if term.key.is_none() && (c == ':' || is_key(&value)) => {
                    term.key = Some(std::mem::take(&mut value))
                }
                _ if term.is_split_by(c) => term.values.push(std::mem::take(&mut value)),
                _ => value.push(c),
            }
        }
        if quoted {
            return Err(input_error!(
                "the filter has a double quote that is never closed.",
                "筛选条件中有未闭合的双引号。"
            ));
        }
        term.values.push(value);
        terms.push(term);
        while rest.next_if(|c| c.is_whitespace()).is_some() {}
    }
    Ok(terms)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_fill_the_filter() {
        let filter: Filter =
            r#"category：P01，P02 is:Severe run:"my model" score:..60 attribute.主题:深色 配置，好"#.parse().unwrap();
        let expected = Filter {
            flags: vec![Flag::Severe],
            run: Some("my model".into()),
            terms: vec![
                FilterTerm::Category(vec!["P01".into(), "P02".into()]),
                FilterTerm::Score(vec![[None, Some(60.0)]]),
                FilterTerm::Attribute("主题".into(), vec!["深色".into()]),
                FilterTerm::Text(SearchIn::Both, vec!["配置，好".into()]),
            ],
            ..Filter::default()
        };
        assert_eq!(filter, expected);
    }

    #[test]
    fn quoted_text_is_taken_as_it_is() {
        let filter: Filter = r#"label:"C:\src,  ""x""""#.parse().unwrap();
        assert_eq!(filter.terms, [FilterTerm::Text(SearchIn::Labels, vec![r#"C:\src,  "x""#.into()])]);
    }

    #[test]
    fn mistakes_are_named() {
        for (written, named) in [
            ("catgory:P01", "catgory"),
            ("-is:severe", "-is"),
            ("is:bad", "bad"),
            ("score:60", "score:60"),
            ("score:nan..", "score:nan"),
            ("run:a run:b", "run:A,B"),
            ("\"a", "quote"),
        ] {
            assert!(written.parse::<Filter>().unwrap_err().to_string().contains(named), "{written}");
        }
    }
}
