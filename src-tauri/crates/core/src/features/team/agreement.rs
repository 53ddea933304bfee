//! How far people agree where they worked on one thing, each without having seen the others' work on it.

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
    /// Those whose label both corrected or approved.
    pub samples: usize,
    pub identical: usize,
    pub mean_ned: f64,
    /// The furthest apart first.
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

/// What the people who worked on one sample apart from each other made of it.
pub(super) struct Overlap {
    sample: String,
    /// By author.
    labels: BTreeMap<String, String>,
    /// For each run that two or more reviewed, each one's marks and tags.
    verdicts: Vec<Vec<(Marks, Vec<String>)>>,
}

/// By author, the sample as they left it. Work that came before the copies parted, or after they met, is nobody's answer.
fn answers(
    log: &Log,
    ancestry: &Ancestry,
    is_answer: impl Fn(&Slot, &Edit) -> bool,
) -> Result<BTreeMap<String, Sample>> {
    let answering = |log: &Log, author: &str| {
        let stands = |(slot, edit): &(&Slot, &Edit)| edit.batch.kind != BatchKind::Undo && is_answer(slot, edit);
        log.current().iter().any(|found| found.1.batch.author == author && stands(found))
    };
    let edits = log.slots.iter().flat_map(|(slot, edits)| edits.iter().map(move |edit| (slot, edit)));
    let mut given: Vec<&Edit> = edits
        .filter(|(slot, edit)| !edit.batch.kind.is_source() && !edit.is_void && is_answer(slot, edit))
        .map(|(_, edit)| edit)
        .collect();
    given.sort_by_key(|edit| edit.place());
    let saw = |later: &Edit, earlier: &Edit| ancestry.has_seen(&later.batch.id, &earlier.batch.id);
    let by_others = |edit: &Edit, other: &Edit| edit.batch.author != other.batch.author;
    let is_apart =
        |edit: &&&Edit| given.iter().any(|other| by_others(edit, other) && !saw(edit, other) && !saw(other, edit));
    let apart: Vec<&Edit> = given.iter().filter(is_apart).copied().collect();
    let blind = apart.iter().filter(|edit| !apart.iter().any(|other| by_others(edit, other) && saw(edit, other)));
    let last: BTreeMap<&String, &&Edit> = blind.map(|edit| (&edit.batch.author, edit)).collect();

    let views = last.into_iter().map(|(author, last)| (author, log.keeping(|edit| saw(last, edit))));
    let views = views.filter(|(author, view)| answering(view, author));
    views.map(|(author, view)| Ok((author.clone(), Sample::current(&view)?))).collect()
}

impl Overlap {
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
                let standing = ComparedPrediction::new(catalog, sample, run).official();
                (standing.marks, standing.tags)
            };
            let given: Vec<_> = answers(log, ancestry, of_run)?.values().map(marking).collect();
            verdicts.extend((given.len() > 1).then_some(given));
        }
        Ok((labels.len() > 1 || !verdicts.is_empty()).then(|| Self { sample: log.sample.clone(), labels, verdicts }))
    }
}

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

/// For each dimension and for all of them together; then the same for the tags that anyone gave.
pub(super) fn of_verdicts(catalog: &Catalog, overlaps: &[Overlap]) -> [(Vec<Alpha>, Alpha); 2] {
    type Marking = (Marks, Vec<String>);
    let units: Vec<&Vec<Marking>> = overlaps.iter().flat_map(|overlap| &overlap.verdicts).collect();
    let alphas = |ids: Vec<&String>, rating: &dyn Fn(&Marking, &String) -> Option<f64>| {
        let ratings = |id: &String| -> Vec<Vec<f64>> {
            let each = units.iter().map(|unit| unit.iter().filter_map(|given| rating(given, id)).collect::<Vec<_>>());
            each.filter(|ratings| ratings.len() > 1).collect()
        };
        let found: Vec<_> =
            ids.into_iter().map(|id| (id, ratings(id))).map(|(id, it)| (id, it.len(), Disagreement::of(it))).collect();
        let together = found.iter().map(|(.., disagreement)| *disagreement).sum::<Disagreement>().alpha();
        let each = found.into_iter().map(|(id, units, it)| Alpha { id: id.clone(), units, alpha: it.alpha() });
        (each.collect(), Alpha { id: String::new(), units: units.len(), alpha: together })
    };
    let tags: BTreeSet<&String> = units.iter().copied().flatten().flat_map(|(_, tags)| tags).collect();
    [
        alphas(catalog.scheme().dimensions.iter().map(|it| &it.id).collect(), &|(marks, _), id| {
            marks.get(id).map(|&mark| mark.into())
        }),
        alphas(tags.into_iter().collect(), &|(_, tags), id| Some(tags.contains(id).into())),
    ]
}
