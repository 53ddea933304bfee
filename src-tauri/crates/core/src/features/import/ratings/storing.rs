//! What a table's ratings change: the verdicts, the runs' judges, and perhaps the scheme.

use std::collections::HashMap;

use errata_metrics::grading::nearest_mark;
use indexmap::IndexMap;
use serde_json::Map;

use super::{RowRating, SampleRatings};
use crate::base::error::Result;
use crate::base::hash::sha256;
use crate::formats::ratings::ColumnReading;
use crate::model::log::{Field, Log, NewEdit};
use crate::model::privacy::public_judge;
use crate::model::scheme::{Scheme, SchemeFile};
use crate::model::{Basis, Catalog, Fields, Judge, Prediction, Run, Sample, Verdict, free_name};

fn has_same_words(one: &str, other: &str) -> bool {
    one.split_whitespace().eq(other.split_whitespace())
}

/// The scheme with one dimension, if nothing speaks for the ones that it has: they are the default, and no run has a judge.
pub(super) fn scheme_for_ratings(catalog: &Catalog) -> Result<Option<SchemeFile>> {
    let ids = |scheme: &Scheme| Vec::from_iter(scheme.dimensions.iter().map(|dimension| dimension.id.clone()));
    let has_default_dimensions = ["general", "document"].contains(&&*catalog.scheme().id)
        && ids(catalog.scheme()) == ids(&SchemeFile::find("general")?.scheme);
    // The log is asked, and not the runs, since a removed run can come back with its verdicts.
    let has_had_a_judge = catalog.log.current().iter().any(|(slot, edit)| {
        matches!(slot.field, Field::Judge(_)) && edit.read::<Option<Judge>>().is_ok_and(|judge| judge.is_some())
    });
    let keys = toml::toml! {
        exponent = 1
        reliability = []
        [[dimensions]]
        id = "rating_0_10"
        name = { en = "Rating", zh = "评分" }
        short = { en = "rating", zh = "评分" }
        asks = { en = "How faithful is the prediction to the label?", zh = "预测与标注的一致程度如何？" }
        weight = 1
        severe_at_most = 2
        usable_from = 8
        measures = "overall"
    };
    (has_default_dimensions && !has_had_a_judge).then(|| catalog.file.with_keys(keys)).transpose()
}

/// The hash of the label that a row was rated against. That is an earlier label of the sample if the row has one.
fn rated_label(log: &Log, sample: &Sample, in_row: Option<&str>) -> String {
    let earlier = log.history(&Field::Label.own()).0.iter().rev().filter_map(|edit| edit.read::<String>().ok());
    let mut labels = sample.label.clone().into_iter().chain(earlier);
    let rated = in_row.and_then(|in_row| labels.find(|label| has_same_words(label, in_row)));
    sha256(rated.or(sample.label.clone()).unwrap_or_default())
}

/// The verdict for a rating. None if it is stored already, so that a stale one is not made fresh by importing it again.
pub(super) fn verdict_for(
    scheme: &Scheme,
    log: &Log,
    sample: &Sample,
    [run, key]: [&str; 2],
    RowRating { rating, label, .. }: &RowRating,
) -> Option<Verdict> {
    let output = sample.output(run);
    let basis = Basis::with_label_hash(
        rated_label(log, sample, label.as_deref()),
        output.prediction.as_ref(),
        sample.image.sha256.as_deref(),
    );
    let is_stored = |stored: &Verdict| {
        stored.rating() == Some(rating.fraction)
            && stored.reason == rating.reason
            && (label.is_none() || stored.basis.label == basis.label)
    };
    (!output.verdicts.get(key).is_some_and(is_stored)).then(|| Verdict {
        marks: scheme.dimensions.iter().map(|each| (each.id.clone(), nearest_mark(rating.fraction))).collect(),
        tags: Vec::new(),
        reason: rating.reason.clone(),
        reason_zh: None,
        needs_review: false,
        basis,
        recorded: None,
        fields: Fields::new(&Map::from_iter([(Verdict::RATING.into(), rating.fraction.into())])),
    })
}

/// The keys of the ratings that are not of the run's prediction, and the rater of each that differs from a fresh one.
pub(super) fn against_the_sample(
    catalog: &Catalog,
    sample: &Sample,
    ratings: &SampleRatings,
) -> (Vec<(String, Judge)>, Vec<Judge>) {
    let mut unpredicted = Vec::new();
    let mut differing = Vec::new();
    for (key @ (run, rater), RowRating { rating, prediction: in_row, .. }) in ratings {
        let output = sample.output(run);
        let is_rated = |made: &&Prediction| in_row.as_ref().is_none_or(|in_row| has_same_words(in_row, &made.text));
        let Some(prediction) = output.prediction.as_ref().filter(is_rated) else {
            unpredicted.push(key.clone());
            continue;
        };
        let basis = Basis::of(sample.label.as_deref(), Some(prediction), sample.image.sha256.as_deref());
        let stored = catalog.run_by_id(run).and_then(|run| output.verdicts.get(run.key_of(rater)?));
        if stored.is_some_and(|stored| stored.basis == basis && stored.rating() != Some(rating.fraction)) {
            differing.push(rater.clone());
        }
    }
    (unpredicted, differing)
}

/// The key of each rater in each run, by the run's id, in the order of the table.
pub(super) fn rater_keys(
    catalog: &Catalog,
    ratings: &HashMap<String, SampleRatings>,
    ids: &[String],
) -> IndexMap<(String, Judge), String> {
    let mut keys: IndexMap<(String, Judge), String> = IndexMap::new();
    for rater @ (run, judge) in ids.iter().flat_map(|id| ratings[id].keys()) {
        if let Some(Run { id, judges, .. }) = catalog.run_by_id(run).filter(|_| !keys.contains_key(rater)) {
            let is_taken =
                |key: &str| judges.contains_key(key) || keys.iter().any(|((run, _), it)| run == id && it == key);
            let known = catalog.run_by_id(run).and_then(|run| run.key_of(judge)).cloned();
            let key = known.unwrap_or_else(|| free_name(&public_judge(judge).key(), is_taken));
            keys.insert(rater.clone(), key);
        }
    }
    keys
}

/// Adds the raters to their runs. A run without a primary judge gets the table's first that is no person.
pub(super) fn register(
    catalog: &Catalog,
    keys: &IndexMap<(String, Judge), String>,
    columns: &[ColumnReading],
) -> Vec<NewEdit> {
    let mut edits = Vec::new();
    for run in &catalog.runs {
        let own = Vec::from_iter(keys.iter().filter(|((id, _), _)| *id == run.id));
        for ((_, judge), key) in own.iter().filter(|(_, key)| !run.judges.contains_key(*key)) {
            edits.extend(catalog.log.set(Field::Judge((*key).clone()).of(&run.id), judge));
        }
        // Runs share a board only under one judge, so a judge that is another run's primary one goes first.
        let is_primary_elsewhere =
            |judge: &Judge| catalog.runs.iter().any(|other| other.primary_judge() == Some(judge));
        let first_seen = |judge: &Judge| columns.iter().flat_map(|it| &it.raters).position(|name| *name == judge.model);
        let judges = own.iter().filter(|((_, judge), _)| !judge.is_person() && run.primary.is_none());
        let first = judges.min_by_key(|((_, judge), _)| (!is_primary_elsewhere(judge), first_seen(judge)));
        edits.extend(first.and_then(|(_, key)| catalog.log.set(Field::PrimaryJudge.of(&run.id), key)));
    }
    edits
}
