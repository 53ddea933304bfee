//! Reading one line of a run's predictions or verdicts. docs/formats.md lists the fields.

use std::collections::BTreeMap;

use errata_metrics::grading::TOP_MARK;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::error::{Result, input_error};
use crate::base::hash::sha256;
use crate::base::message::{Notices, localised};
use crate::files::credentials::drop_credentials;
use crate::files::paths::{folded, last_part};
use crate::files::spill::Spillable;
use crate::files::values::{Row, number, take, take_name, take_switch, take_text, text, wrong_type};
use crate::model::scheme::Scheme;
use crate::model::{Basis, Fields, FoundRegion, Judge, Marks, Prediction, Recorded, Verdict};

/// The key of `Review::given_for` that stands for the tags.
pub(crate) const TAGS: &str = "error_tags";

/// The keys that identify one kind of record.
pub(crate) struct RecordKeys {
    /// The field without which a line is a failed request.
    pub field: &'static str,
    /// The keys that may name the run's model.
    pub model_keys: &'static [&'static str],
}

pub(crate) const PREDICTIONS: RecordKeys = RecordKeys { field: "prediction", model_keys: &["model", "model_name"] };
pub(crate) const VERDICTS: RecordKeys = RecordKeys { field: "dimension_scores", model_keys: &["source_model"] };

pub(super) fn model_named_in(row: &Row, keys: &[&str]) -> Option<String> {
    let named = row.iter().filter(|(key, _)| keys.iter().any(|wanted| key.trim().eq_ignore_ascii_case(wanted)));
    named.filter_map(|(_, name)| name.as_str()).map(str::trim).find(|name| !name.is_empty()).map(str::to_owned)
}

/// Checks that all the records of a file name the same model.
#[derive(Default)]
pub(crate) struct OneModel(Option<String>);

impl OneModel {
    /// Refuses a record that names another model than the earlier ones.
    pub fn require(&mut self, row: &Row, keys: &RecordKeys) -> Result<()> {
        let Some(model) = model_named_in(row, keys.model_keys) else { return Ok(()) };
        require_one_model(self.0.get_or_insert_with(|| model.clone()), &model)
    }
}

/// A model that is served from a folder or a hub may also be named by the last part of its path.
fn require_one_model(first: &str, other: &str) -> Result<()> {
    let bare = |name: &str| folded(last_part(name.trim_end_matches(['/', '\\'])));
    let is_short_for = |short: &str, long: &str| folded(short) == bare(long);
    if folded(first) == folded(other) || is_short_for(first, other) || is_short_for(other, first) {
        return Ok(());
    }
    Err(input_error!(
        "the file names two models, `{first}` and `{other}`. A run is one model's, so give each a file of its own.",
        "文件中出现了两个模型：`{first}` 和 `{other}`。请为每个模型单独保存一个文件。"
    ))
}

/// A person's overrides, confirmation and note for one prediction, as an export writes them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Review {
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub dimension_scores: IndexMap<String, u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_tags: Option<Vec<String>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub confirmed: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// The hashes of the texts that an override was given for, where those are not the exported ones.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub given_for: BTreeMap<String, Basis>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PredictionRecord {
    pub prediction: Prediction,
    /// The hash of the label that the record holds.
    pub label_sha256: Option<String>,
    pub request_prompt: Option<String>,
    pub review: Option<Review>,
}

pub(crate) struct VerdictRecord {
    pub judge: Judge,
    /// None where only a person gave marks. A hash that the record does not state is empty.
    pub verdict: Option<Verdict>,
    pub review: Option<Review>,
}

impl Spillable for Review {}
impl Spillable for Verdict {}
impl Spillable for Vec<FoundRegion> {}

impl Spillable for PredictionRecord {
    fn long_text(&mut self) -> Option<&mut String> {
        Some(&mut self.prediction.text)
    }
}

impl PredictionRecord {
    pub fn of_text(text: String) -> Self {
        Self {
            prediction: Prediction { text, image: None, regions: Vec::new(), fields: Fields::default() },
            label_sha256: None,
            request_prompt: None,
            review: None,
        }
    }

    /// None for a request that failed.
    pub fn read(mut row: Row) -> Result<Option<Self>> {
        let Some(text) = take_text(&mut row, &["prediction"])? else { return Ok(None) };
        let label_sha256 = take_text(&mut row, &["label"])?.map(sha256);
        let image = take_name(&mut row, &["image_sha256"])?.map(|hash| hash.to_ascii_lowercase());
        let review = take_review(&mut row);
        let request_prompt = row.get("request_prompt").and_then(Value::as_str).map(str::to_owned);
        let fields = rest(row, &["ned", "edit_distance", "label_chars", "prediction_chars"]);
        Ok(Some(Self {
            prediction: Prediction { text, image, regions: Vec::new(), fields },
            label_sha256,
            request_prompt,
            review,
        }))
    }
}

impl VerdictRecord {
    /// None for a line with no marks at all.
    pub fn read(mut row: Row, scheme: &Scheme, place: &str, notices: &mut Notices) -> Result<Option<Self>> {
        let Some(written) = take_written_marks(&mut row, scheme) else { return Ok(None) };
        let mut marks = read_marks(written, scheme, place, notices)?;
        let mut tags = read_tags(take(&mut row, TAGS), scheme)?;
        let mut basis = take_basis(&mut row, "")?;
        let mut review = take_review(&mut row);
        let mut has_verdict = true;

        if row.contains_key("judge_dimension_scores") {
            let own = take(&mut row, "judge_dimension_scores")
                .map(|own| read_marks(own, scheme, place, notices))
                .transpose()?;
            has_verdict = own.is_some();
            let own_marks = own.unwrap_or_default();
            let own_tags = read_tags(take(&mut row, "judge_error_tags"), scheme)?;
            // The marks in `dimension_scores` are those in use, even if someone changed them in the file. Each that
            // differs from the judge's own becomes an override.
            let review = review.get_or_insert_default();
            for (id, mark) in marks {
                if own_marks.get(&id) != Some(&mark) || review.dimension_scores.contains_key(&id) {
                    review.dimension_scores.insert(id, mark);
                }
            }
            if tags != own_tags || review.error_tags.is_some() {
                review.error_tags = Some(tags);
            }
            marks = own_marks;
            tags = own_tags;
            basis = take_basis(&mut row, "judge_")?;
        }

        let mut name = |key| take_name(&mut row, &[key]);
        let judge = Judge {
            model: name("judge_model")?.unwrap_or_else(|| "unknown".into()),
            prompt_version: name("judge_prompt_version")?.unwrap_or_else(|| "unknown".into()),
            reasoning: name("judge_reasoning_mode")?,
        };
        let figure = |key| row.get(key).and_then(number);
        let recorded = figure("prediction_chars").map(|chars| Recorded {
            ned: figure("ned").unwrap_or(1.0).clamp(0.0, 1.0),
            prediction_chars: chars as usize,
        });
        let verdict = Verdict {
            marks,
            tags,
            reason: take_text(&mut row, &["brief_reason"])?.unwrap_or_default(),
            reason_zh: None,
            needs_review: take_switch(&mut row, "needs_human_review"),
            basis,
            recorded,
            fields: rest(row, &["ned", "label_chars", "prediction_chars", "score_0_100", "grade"]),
        };
        Ok(Some(Self { judge, verdict: has_verdict.then_some(verdict), review }))
    }
}

/// The remaining fields, which are written back on export. The `derived` ones are dropped, since an export works them
/// out again.
fn rest(mut row: Row, derived: &[&str]) -> Fields {
    row.retain(|key, _| !derived.contains(&key.as_str()));
    drop_credentials(&mut row);
    Fields::new(&row)
}

/// Removes the row's `review`. One of another shape is another program's field, and stays in the row.
fn take_review(row: &mut Row) -> Option<Review> {
    let mut review = Review::deserialize(row.get("review")?).ok().filter(|review| *review != Review::default())?;
    for mark in review.dimension_scores.values_mut() {
        *mark = TOP_MARK.min(*mark);
    }
    row.shift_remove("review");
    Some(review)
}

fn take_basis(row: &mut Row, prefix: &str) -> Result<Basis> {
    let mut hash = |of| {
        take_name(row, &[&format!("{prefix}{of}_sha256")]).map(|hash| hash.unwrap_or_default().to_ascii_lowercase())
    };
    Ok(Basis { label: hash("label")?, prediction: hash("prediction")? })
}

/// The marks under `dimension_scores`, or else those at the top level. None if there is not one.
fn take_written_marks(row: &mut Row, scheme: &Scheme) -> Option<Value> {
    let mut top_level = Row::new();
    for dimension in &scheme.dimensions {
        let null = row.get(&dimension.id).filter(|mark| mark.is_null()).cloned();
        if let Some(mark) = take(row, &dimension.id).or(null) {
            top_level.insert(dimension.id.clone(), mark);
        }
    }
    let written = take(row, "dimension_scores").unwrap_or(top_level.into());
    let has_no_mark = written.as_object().is_some_and(|marks| marks.values().all(Value::is_null));
    if has_no_mark { None } else { Some(written) }
}

/// An absent mark counts as 0, as the benchmark defines it. A null one is a judge's failure, and is refused.
fn read_marks(written: Value, scheme: &Scheme, place: &str, notices: &mut Notices) -> Result<Marks> {
    let Value::Object(written) = written else { return Err(wrong_type("dimension_scores", &written)) };
    let mut marks = Marks::new();
    for (key, value) in written {
        let id = scheme.dimension(&key).map_or(key, |known| known.id.clone());
        let given = number(&value).ok_or_else(|| {
            input_error!(
                "`{id}` is {value}. Give a number from 0 to {TOP_MARK}.",
                "`{id}` 的值是 {value}，请填写 0 到 {TOP_MARK} 的数。"
            )
        })?;
        let mark = given.round_ties_even().clamp(0.0, TOP_MARK.into());
        if mark != given {
            notices.add(
                localised!(
                    "Marks that were made a whole number from 0 to {TOP_MARK}",
                    "已取为 0 到 {TOP_MARK} 之间整数的评分"
                ),
                format!("{place}: {id} {given}"),
            );
        }
        marks.insert(id, mark as u8);
    }
    if let Some(absent) = scheme.dimensions.iter().find(|each| !marks.contains_key(&each.id)) {
        notices.add(
            localised!("Verdicts that lack a mark, which counts as 0", "评审缺少某项评分，按 0 分计"),
            format!("{place}: {}", absent.id),
        );
    }
    Ok(marks)
}

pub(crate) fn read_tags(written: Option<Value>, scheme: &Scheme) -> Result<Vec<String>> {
    let written: Vec<String> = match written {
        None => Vec::new(),
        Some(Value::Array(tags)) => {
            tags.into_iter().filter(|tag| !tag.is_null()).map(|tag| text(TAGS, tag)).collect::<Result<_>>()?
        }
        Some(joined) => text(TAGS, joined)?.split([',', ';', '|', '，', '、']).map(str::to_owned).collect(),
    };
    let tags =
        written.iter().map(|tag| scheme.tag(tag).map_or(tag.trim(), |known| &known.id)).filter(|tag| !tag.is_empty());
    Ok(tags.collect::<IndexSet<_>>().into_iter().map(str::to_owned).collect())
}
