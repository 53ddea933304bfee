//! Inter-annotator agreement: how far people agree who worked on one thing, each without having seen the others' work on it.

use std::collections::{BTreeMap, BTreeSet};

use errata_metrics::api::ned;
use errata_metrics::reliability::Disagreement;
use serde::Serialize;
use ts_rs::TS;

use crate::base::error::Result;
use crate::model::log::{Ancestry, BatchKind, Edit, Field, Log, NULL, Slot};
use crate::model::{Catalog, ComparedPrediction, Marks, Sample, Status};

#[derive(Clone, Debug, Serialize, TS)]
pub struct PairAgreement {
    pub names: [String; 2],
    /// How many samples both corrected or approved the label of.
    pub samples: usize,
    pub identical: usize,
    pub mean_ned: f64,
    /// The ids of the samples whose labels differ, the furthest apart first.
    pub differing: Vec<String>,
}

/// Krippendorff's alpha for a dimension or a tag.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Alpha {
    pub id: String,
    /// The verdicts that two or more people gave.
    pub units: usize,
    /// None while every answer is the same.
    pub alpha: Option<f64>,
}

/// One person's marks and tags for one prediction.
type Marking = (Marks, Vec<String>);

/// The independent answers that several people gave for one sample.
pub(super) struct Overlap {
    sample: String,
    /// Each author's label.
    labels: BTreeMap<String, String>,
    /// For each run that two or more reviewed, each one's marks and tags.
    verdicts: Vec<Vec<Marking>>,
}

/// By author, the sample as they left it. Only independent work counts, so none from before the copies diverged or after
/// they were merged.
fn answers(
    log: &Log,
    ancestry: &Ancestry,
    is_answer: impl Fn(&Slot, &Edit) -> bool,
) -> Result<BTreeMap<String, Sample>> {
    let has_answered = |log: &Log, author: &str| {
        log.current().into_iter().any(|(slot, edit)| {
            edit.batch.author == author && edit.batch.kind != BatchKind::Undo && is_answer(slot, edit)
        })
    };
    let edits = log.slots.iter().flat_map(|(slot, edits)| edits.iter().map(move |edit| (slot, edit)));
    let mut given: Vec<&Edit> = edits
        .filter(|(slot, edit)| !edit.batch.kind.is_source() && !edit.is_void && is_answer(slot, edit))
        .map(|(_, edit)| edit)
        .collect();
    given.sort_by_key(|edit| edit.position());
    let saw = |later: &Edit, earlier: &Edit| ancestry.has_seen(&later.batch.id, &earlier.batch.id);
    let by_others = |edit: &Edit, other: &Edit| edit.batch.author != other.batch.author;
    let is_concurrent =
        |edit: &&&Edit| given.iter().any(|other| by_others(edit, other) && !saw(edit, other) && !saw(other, edit));
    let concurrent: Vec<&Edit> = given.iter().filter(is_concurrent).copied().collect();
    // Of those, the edits whose author had seen none of the others'.
    let blind =
        concurrent.iter().filter(|edit| !concurrent.iter().any(|other| by_others(edit, other) && saw(edit, other)));
    let last: BTreeMap<&String, &&Edit> = blind.map(|edit| (&edit.batch.author, edit)).collect();

    let views = last.into_iter().map(|(author, last)| (author, log.keeping(|edit| saw(last, edit))));
    let views = views.filter(|(author, view)| has_answered(view, author));
    views.map(|(author, view)| Ok((author.clone(), Sample::current(&view)?))).collect()
}

impl Overlap {
    /// None unless two or more people answered independently.
    pub fn of(catalog: &Catalog, log: &Log, ancestry: &Ancestry) -> Result<Option<Self>> {
        let of_label = |slot: &Slot, edit: &Edit| match slot.field {
            Field::Status => edit.read().ok() == Some(Status::Approved),
            Field::Reapproved | Field::Approval => edit.value != NULL,
            Field::Label => true,
            _ => slot.run.is_empty() && !slot.region.is_empty(),
        };
        let labels = answers(log, ancestry, of_label)?.into_iter();
        let labels: BTreeMap<_, _> = labels.filter_map(|(author, sample)| Some((author, sample.label?))).collect();
        let mut verdicts = Vec::new();
        for run in &catalog.runs {
            let of_run = |slot: &Slot, _: &Edit| slot.run == run.id && slot.region.is_empty() && slot.field.is_review();
            let marking = |sample: &Sample| {
                let effective = ComparedPrediction::new(catalog, sample, run).effective_verdict();
                (effective.marks, effective.tags)
            };
            let given: Vec<_> = answers(log, ancestry, of_run)?.values().map(marking).collect();
            if given.len() > 1 {
                verdicts.push(given);
            }
        }
        Ok((labels.len() > 1 || !verdicts.is_empty()).then(|| Self { sample: log.sample.clone(), labels, verdicts }))
    }
}

/// The agreement on labels, for each pair of people.
pub(super) fn of_labels(overlaps: &[Overlap]) -> Vec<PairAgreement> {
    let mut distances: BTreeMap<[&String; 2], Vec<(f64, &String)>> = BTreeMap::new();
    for Overlap { sample, labels, .. } in overlaps {
        for (at, (first, one)) in labels.iter().enumerate() {
            for (second, other) in labels.iter().skip(at + 1) {
                distances.entry([first, second]).or_default().push((ned(one, other), sample));
            }
        }
    }
    let pair = |(names, mut found): ([&String; 2], Vec<(f64, &String)>)| {
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        let differing: Vec<String> = found.iter().filter(|(ned, _)| *ned > 0.0).map(|&(_, id)| id.clone()).collect();
        PairAgreement {
            names: names.map(String::clone),
            samples: found.len(),
            identical: found.len() - differing.len(),
            mean_ned: found.iter().map(|(ned, _)| ned).sum::<f64>() / found.len() as f64,
            differing,
        }
    };
    distances.into_iter().map(pair).collect()
}

/// Krippendorff's alpha for each dimension or tag, and for all of them pooled.
pub(super) struct Alphas {
    pub each: Vec<Alpha>,
    pub pooled: Alpha,
}

/// The agreement on the marks of each dimension.
pub(super) fn of_marks(catalog: &Catalog, overlaps: &[Overlap]) -> Alphas {
    let dimensions = catalog.scheme().dimensions.iter().map(|dimension| &dimension.id);
    alphas(overlaps, dimensions, |(marks, _), id| marks.get(id).map(|&mark| mark.into()))
}

/// The agreement on each tag that anyone gave.
pub(super) fn of_tags(overlaps: &[Overlap]) -> Alphas {
    let markings = overlaps.iter().flat_map(|overlap| &overlap.verdicts).flatten();
    let given: BTreeSet<&String> = markings.flat_map(|(_, tags)| tags).collect();
    alphas(overlaps, given, |(_, tags), id| Some(tags.contains(id).into()))
}

/// `rating` gives a person's answer for one of the `ids` as a number.
fn alphas<'a>(
    overlaps: &[Overlap],
    ids: impl IntoIterator<Item = &'a String>,
    rating: impl Fn(&Marking, &String) -> Option<f64>,
) -> Alphas {
    let units: Vec<&Vec<Marking>> = overlaps.iter().flat_map(|overlap| &overlap.verdicts).collect();
    let mut each = Vec::new();
    let mut disagreements = Vec::new();
    for id in ids {
        let ratings = units.iter().map(|unit| unit.iter().filter_map(|given| rating(given, id)).collect::<Vec<f64>>());
        let ratings: Vec<Vec<f64>> = ratings.filter(|ratings| ratings.len() > 1).collect();
        let rated_units = ratings.len();
        let disagreement = Disagreement::of(ratings);
        each.push(Alpha { id: id.clone(), units: rated_units, alpha: disagreement.alpha() });
        disagreements.push(disagreement);
    }
    let alpha = disagreements.into_iter().sum::<Disagreement>().alpha();
    Alphas { each, pooled: Alpha { id: String::new(), units: units.len(), alpha } }
}
