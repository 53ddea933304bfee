//! Writing the lines of a run's files. They have today's label, NED and lengths, so that the benchmark's own scripts
//! give Errata's scores.

use errata_metrics::grading::mean_out_of_100;
use serde_json::{Value, json};

use super::records::{Review, TAGS};
use crate::model::privacy::public_judge;
use crate::model::privacy::{EarlierTexts, Listed, Scrubber, without_folders};
use crate::model::scheme::Scheme;
use crate::model::{Basis, ComparedPrediction, EffectiveVerdict, Fields, Judge, Prediction};

/// The texts of a source's prediction record that may leave, beside those that are written afresh.
const OF_A_PREDICTION: [(&str, Listed); 7] = [
    ("model", Listed::Model),
    ("prompt", Listed::Prompt),
    ("request_prompt", Listed::Prompt),
    ("raw_prediction", Listed::Answer),
    ("finish_reason", Listed::Word),
    ("two_stage", Listed::Word),
    (Prediction::WARNINGS, Listed::Warnings),
];
/// The texts of a source's verdict record that may leave. The judge's prompt and raw reply are not among them, since
/// they quote the label of that day.
const OF_A_VERDICT: [(&str, Listed); 2] = [("source_model", Listed::Model), ("finish_reason", Listed::Word)];

fn or_insert(row: &mut Value, key: &str, value: &str) {
    if row.get(key).is_none() {
        row[key] = value.into();
    }
}

/// The fields of a prediction's record that may go into a share, which has its labels' earlier texts anyway.
pub(crate) fn public_prediction_fields(fields: &Fields, scrubber: &Scrubber) -> Value {
    scrubber.with_run_fields(Value::Null, fields, &OF_A_PREDICTION, &EarlierTexts::default())
}

/// The fields of a verdict's record that may go into a share.
pub(crate) fn public_verdict_fields(fields: &Fields, scrubber: &Scrubber) -> Value {
    scrubber.with_run_fields(Value::Null, fields, &OF_A_VERDICT, &EarlierTexts::default())
}

/// A line of predictions.jsonl. None if the run has no prediction for the sample.
pub(crate) fn prediction_line(
    image: &str,
    label: Option<&str>,
    compared: &ComparedPrediction,
    effective: &EffectiveVerdict,
    scrubber: &Scrubber,
    earlier: &EarlierTexts,
) -> Option<Value> {
    let prediction = compared.output.prediction.as_ref()?;
    let ours = json!({
        "image": image,
        "image_sha256": if compared.outdated { prediction.image.as_ref() } else { None },
        "prediction": prediction.text,
        "label": label,
        "ned": effective.ned,
        "edit_distance": compared.distance.map(|distance| distance.char_edits),
        "label_chars": label.is_some().then_some(effective.lengths.label),
        "prediction_chars": effective.lengths.prediction,
    });
    let mut line = scrubber.with_run_fields(ours, &prediction.fields, &OF_A_PREDICTION, earlier);
    or_insert(&mut line, "model", without_folders(&compared.run.name));
    Some(line)
}

/// A line of judge.jsonl. None while the verdict is missing.
pub(crate) fn verdict_line(
    image: &str,
    judge: &Judge,
    compared: &ComparedPrediction,
    effective: &EffectiveVerdict,
    scheme: &Scheme,
    scrubber: &Scrubber,
    earlier: &EarlierTexts,
) -> Option<Value> {
    effective.grade.as_ref()?;
    let verdict = effective.verdict.as_deref();
    let judge = public_judge(judge);
    let mut marks = scheme.in_order(|id| effective.marks.get(id).copied());
    let mean = mean_out_of_100(&marks.values().copied().collect::<Vec<_>>());
    let unlisted = || {
        verdict.into_iter().flat_map(|verdict| verdict.marks.clone()).filter(|(id, _)| scheme.dimension(id).is_none())
    };
    marks.extend(unlisted());
    let Basis { label, prediction } = effective.stale.as_ref().unwrap_or(&compared.basis);
    let ours = json!({
        "image": image,
        "dimension_scores": marks,
        "error_tags": effective.tags,
        "score_0_100": mean,
        "grade": scheme.letter(mean),
        "needs_human_review": verdict.is_some_and(|verdict| verdict.needs_review),
        "brief_reason": verdict.and_then(|verdict| scrubber.comment("brief_reason", &verdict.reason, earlier)).unwrap_or_default(),
        "judge_model": judge.model,
        "judge_prompt_version": judge.prompt_version,
        "judge_reasoning_mode": judge.reasoning,
        "ned": effective.ned,
        "label_chars": effective.lengths.label,
        "prediction_chars": effective.lengths.prediction,
        "label_sha256": label,
        "prediction_sha256": prediction,
    });
    let mut line = scrubber.with_run_fields(
        ours,
        verdict.map_or(&Fields::default(), |verdict| &verdict.fields),
        &OF_A_VERDICT,
        earlier,
    );
    or_insert(&mut line, "source_model", without_folders(&compared.run.name));
    let is_freshened =
        verdict.is_some_and(|verdict| (&verdict.basis.label, &verdict.basis.prediction) != (label, prediction));
    if effective.overridden || is_freshened {
        line["judge_dimension_scores"] = json!(verdict.map(|verdict| {
            let mut own = scheme.in_order(|id| Some(verdict.mark(id)));
            own.extend(unlisted());
            own
        }));
        if let Some(verdict) = verdict {
            line["judge_error_tags"] = json!(verdict.tags);
            line["judge_label_sha256"] = json!(verdict.basis.label);
            line["judge_prediction_sha256"] = json!(verdict.basis.prediction);
        }
    }
    Some(line)
}

/// The `review` of a line. None if nobody has reviewed the prediction.
pub(crate) fn review(
    compared: &ComparedPrediction,
    effective: &EffectiveVerdict,
    scheme: &Scheme,
    scrubber: &Scrubber,
    earlier: &EarlierTexts,
) -> Option<Review> {
    let output = compared.output;
    let bases = output
        .marks
        .iter()
        .map(|(id, given)| (id.as_str(), &given.basis))
        .chain(output.tags.iter().map(|given| (TAGS, &given.basis)));
    let review = Review {
        dimension_scores: scheme.in_order(|id| Some(output.marks.get(id)?.value)),
        error_tags: output.tags.as_ref().map(|given| given.value.clone()),
        confirmed: effective.confirmed,
        note: scrubber.comment("review", &output.note, earlier).unwrap_or_default().into_owned(),
        given_for: bases
            .filter(|(_, basis)| **basis != compared.basis)
            .map(|(key, basis)| (key.to_owned(), basis.clone()))
            .collect(),
    };
    (review != Review::default()).then_some(review)
}
