//! Find and replace across labels.

use std::ops::Range;

use errata_metrics::canonical::{Composed, composed};
use regex::{Captures, Regex, RegexBuilder};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::limits::{check_length, check_text};
use crate::base::message::localised;
use crate::model::filter::Filter;
use crate::model::log::{BatchKind, Field, Log, NewEdit, Slot};
use crate::model::{Kind, Sample};
use crate::store::queries::listing::filtered_ids;
use crate::store::{Applied, NewBatch, Workspace, scan};

const MATCHES_SHOWN: usize = 1000;
const CONTEXT_CHARS: usize = 50;

#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct Replacement {
    pub find: String,
    /// With `regex`, `$1` or `${name}` is a group, `$$` a dollar, and `\n`, `\r`, `\t` and `\\` what they are in code.
    pub replace: String,
    /// `^` and `$` then match at each line.
    pub regex: bool,
    pub ignore_case: bool,
    pub filter: Filter,
    /// Samples to leave as they are.
    pub except: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ReplacePreview {
    pub samples: usize,
    pub matches: usize,
    /// The first thousand, those in `except` included. The counts leave those out.
    pub shown: Vec<ReplaceMatch>,
    /// There are more than are shown.
    pub truncated: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ReplaceMatch {
    pub sample: String,
    pub line: usize,
    pub before: String,
    pub found: String,
    pub replacement: String,
    pub after: String,
}

/// A part of the replacement text.
enum ReplacementPart {
    Text(String),
    Group(usize),
}

/// A compiled `Replacement`.
struct Rewriter {
    pattern: Regex,
    template: Vec<ReplacementPart>,
}

impl Rewriter {
    fn new(request: &Replacement) -> Result<Self> {
        if request.find.is_empty() {
            return Err(input_error!(
                "there is nothing to find. Give a text or a pattern.",
                "查找内容为空，请填写文本或模式。"
            ));
        }
        let find = composed(&request.find);
        let source = if request.regex { find.into_owned() } else { regex::escape(&find) };
        let pattern =
            RegexBuilder::new(&source).case_insensitive(request.ignore_case).multi_line(true).crlf(true).build();
        let pattern = pattern.map_err(|error| {
            let cause = error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned();
            input_error!("the pattern is not valid: {cause}.", "正则表达式无效：{cause}。")
        })?;
        let template = if request.regex {
            template(&request.replace, &pattern)?
        } else {
            vec![ReplacementPart::Text(request.replace.clone())]
        };
        Ok(Self { pattern, template })
    }

    /// The bytes of each match that would change, with what they become. The label is searched in its composed form.
    fn changes(&self, label: &str) -> Result<Vec<(Range<usize>, String)>> {
        let source = Composed::new(label);
        let mut changes: Vec<(Range<usize>, String)> = Vec::new();
        let mut written = 0;
        for groups in self.pattern.captures_iter(source.text()) {
            let (found, replacement) = source.replacement(groups.get_match().range(), &self.expand(&groups, &source));
            written += replacement.chars().count();
            check_length(written)?;
            // A match within a letter's accents is widened to the whole letter. If two matches then overlap, the first
            // wins.
            let overlaps = changes.last().is_some_and(|(last, _)| last.end > found.start);
            if !overlaps && replacement != label[found.clone()] {
                changes.push((found, replacement));
            }
        }
        Ok(changes)
    }

    fn expand(&self, groups: &Captures, source: &Composed) -> String {
        let texts = self.template.iter().map(|part| match part {
            ReplacementPart::Text(text) => text,
            ReplacementPart::Group(number) => groups.get(*number).map_or("", |group| source.spelling(group.range())),
        });
        texts.collect()
    }

    fn rewrite(&self, label: &str) -> Result<String> {
        let mut text = String::new();
        let mut end = 0;
        for (found, replacement) in self.changes(label)? {
            text += &label[end..found.start];
            text += &replacement;
            end = found.end;
        }
        text += &label[end..];
        check_text(&text)?;
        Ok(text)
    }
}

/// Parses the replacement text. The regex crate is not used for this, since it would read `$1st` as a group named
/// `1st`, and put nothing for a group that is not there.
fn template(written: &str, pattern: &Regex) -> Result<Vec<ReplacementPart>> {
    let tokens = Regex::new(r"(?s)\$(\d+)|\$\{(\w+)\}|\$\$|\\[nrt\\]|\\(\d)|.").expect("the pattern is valid");
    let part = |token: Captures| {
        let Some(name) = token.iter().skip(1).flatten().next().map(|name| name.as_str()) else {
            let escapes = [("$$", "$"), (r"\n", "\n"), (r"\r", "\r"), (r"\t", "\t"), (r"\\", r"\")];
            return Ok(ReplacementPart::Text(
                escapes.iter().find(|(escape, _)| *escape == &token[0]).map_or(&token[0], |(_, text)| text).into(),
            ));
        };
        let number = name.parse().ok().or_else(|| pattern.capture_names().position(|known| known == Some(name)));
        let number = number.filter(|&number| number < pattern.captures_len());
        number.map(ReplacementPart::Group).ok_or_else(|| {
            input_error!(
                "the pattern has no group `{name}`. Write `$$` for a dollar sign.",
                "模式中没有分组 `{name}`。美元符号请写成 `$$`。"
            )
        })
    };
    tokens.captures_iter(written).map(part).collect()
}

/// The characters up to the end of the line, cut short with an ellipsis if there are many.
fn context(chars: impl Iterator<Item = char>) -> String {
    let line = chars.take_while(|c| !matches!(c, '\r' | '\n')).take(CONTEXT_CHARS + 1);
    line.enumerate().map(|(index, c)| if index < CONTEXT_CHARS { c } else { '…' }).collect()
}

/// A sample's label, or the contents of a page's regions.
fn texts_of(log: &Log) -> Result<Vec<(Slot, String)>> {
    let sample = Sample::current(log)?;
    if sample.kind != Kind::Page {
        return Ok(Vec::from_iter(sample.label.map(|label| (Field::Label.own(), label))));
    }
    let regions = sample.regions_as_read().into_iter();
    Ok(regions.filter_map(|region| Some((Field::Content.in_region(&region.id), region.content.clone()?))).collect())
}

impl Workspace {
    pub async fn preview_replace(&self, request: &Replacement, job: &Job) -> Result<ReplacePreview> {
        let rewriter = Rewriter::new(request)?;
        let mut preview = ReplacePreview { samples: 0, matches: 0, shown: Vec::new(), truncated: false };
        let found = self.labels_to_rewrite(&rewriter, &request.filter, job).await?;
        preview.samples = found.iter().filter(|(sample, _)| !request.except.contains(sample)).count();
        for (sample, label) in found.iter().flat_map(|(sample, texts)| texts.iter().map(move |text| (sample, text))) {
            let changes = rewriter.changes(label)?;
            if !request.except.contains(sample) {
                preview.matches += changes.len();
            }
            preview.truncated |= preview.shown.len() + changes.len() > MATCHES_SHOWN;
            for (found, replacement) in changes.into_iter().take(MATCHES_SHOWN - preview.shown.len()) {
                let head = &label[..found.start];
                let tail = &label[found.end..];
                preview.shown.push(ReplaceMatch {
                    sample: sample.clone(),
                    line: head.matches('\n').count() + 1,
                    before: context(head.chars().rev()).chars().rev().collect(),
                    found: label[found].to_owned(),
                    replacement,
                    after: context(tail.chars()),
                });
            }
        }
        Ok(preview)
    }

    /// Replaces every match, as one gesture.
    pub async fn replace(&self, author: &str, request: &Replacement, job: &Job) -> Result<Applied> {
        let rewriter = Rewriter::new(request)?;
        let found = self.labels_to_rewrite(&rewriter, &request.filter, job).await?;
        let ids: Vec<String> = found.into_iter().map(|(id, _)| id).filter(|id| !request.except.contains(id)).collect();
        let reason =
            format!("`{}` → `{}`", request.find, if request.replace.is_empty() { "∅" } else { &request.replace });
        self.write(NewBatch::new(BatchKind::Edit, author).because(&reason), &ids, job, |_, log| {
            let mut edits = Vec::new();
            for (slot, text) in texts_of(log)? {
                let rewritten = rewriter.rewrite(&text).map_err(|error| error.at(&log.sample))?;
                if rewritten == text {
                    continue;
                }
                // Only the value in use is replaced, so a conflict stays for a person to settle.
                let history = log.history(&slot);
                let in_use = history.heads().into_iter().filter(|head| head.value == history.value());
                edits.push(NewEdit::new(slot, to_json(&rewritten), in_use));
            }
            Ok(edits)
        })
        .await
    }

    /// Each sample that would change, with those of its texts that would.
    async fn labels_to_rewrite(
        &self,
        rewriter: &Rewriter,
        filter: &Filter,
        job: &Job,
    ) -> Result<Vec<(String, Vec<String>)>> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let ids = filtered_ids(&mut db, &catalog, filter, job).await?;
        job.begin(localised!("Searching", "正在搜索"), ids.len());
        scan(&mut db, &ids, job, |log| {
            let mut changing = Vec::new();
            for (_, text) in texts_of(log)? {
                let rewritten = rewriter.rewrite(&text).map_err(|error| error.at(&log.sample))?;
                if rewritten != text {
                    changing.push(text);
                }
            }
            Ok((!changing.is_empty()).then(|| (log.sample.clone(), changing)))
        })
        .await
    }
}
