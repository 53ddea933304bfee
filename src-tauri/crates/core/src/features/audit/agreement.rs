//! Inter-rater agreement between a judge and a reference: overall, and by dimension, tag and category.

use errata_metrics::confusion::ConfusionMatrix;
use errata_metrics::grading::TOP_MARK;
use errata_metrics::run_scores::round4;
use indexmap::IndexSet;

use super::marking::Marking;
use super::{FlagAgreement, JudgeAgreement, MarkAgreement, VerdictAgreement};
use crate::model::scheme::Scheme;

/// Two markings of one prediction: the judge's, and that of a person or of the primary judge.
#[derive(Clone)]
pub(super) struct Pair {
    pub category: String,
    pub reference: Marking,
    pub judge: Marking,
}

impl Pair {
    /// The judge's score less the reference's.
    pub fn excess(&self) -> f64 {
        self.judge.score() - self.reference.score()
    }

    fn both<T>(&self, read: impl Fn(&Marking) -> T) -> [T; 2] {
        [read(&self.reference), read(&self.judge)]
    }

    fn marks(&self, dimension: usize) -> [u8; 2] {
        self.both(|side| side.marks[dimension])
    }
}

pub(super) fn of(scheme: &Scheme, pairs: &[Pair]) -> JudgeAgreement {
    let all: Vec<&Pair> = pairs.iter().collect();
    let dimension = |index: usize| {
        let confusion = ConfusionMatrix::of(TOP_MARK, all.iter().map(|pair| pair.marks(index)));
        let [bias, mean_error, kappa] = [confusion.bias(), confusion.mean_error(), confusion.kappa()].map(rounded);
        MarkAgreement { bias, mean_error, kappa, confusion }
    };
    // The clean tag is left out. It only says that no other tag applies, which a person marking blind does not state.
    let is_error_tag = |tag: &&String| scheme.clean_tag.as_ref().is_none_or(|clean| clean.id != **tag);
    let mut tags: IndexSet<&String> = with_own_tags(&all)
        .flat_map(|pair| pair.reference.tags.iter().chain(&pair.judge.tags))
        .filter(is_error_tag)
        .collect();
    tags.sort_by_cached_key(|tag| scheme.tags.iter().position(|known| known.id == **tag).unwrap_or(usize::MAX));
    let category = |id: &String| {
        let within: Vec<&Pair> = pairs.iter().filter(|pair| pair.category == *id).collect();
        (!within.is_empty()).then(|| (id.clone(), verdict_agreement(&within)))
    };
    JudgeAgreement {
        overall: verdict_agreement(&all),
        dimensions: scheme
            .dimensions
            .iter()
            .enumerate()
            .map(|(index, each)| (each.id.clone(), dimension(index)))
            .collect(),
        tags: tags.into_iter().map(|tag| (tag.clone(), flag_agreement(&all, |side| side.tags.contains(tag)))).collect(),
        categories: scheme.categories.iter().filter_map(|each| category(&each.id)).collect(),
    }
}

fn rounded(value: Option<f64>) -> Option<f64> {
    value.map(round4)
}

fn verdict_agreement(pairs: &[&Pair]) -> VerdictAgreement {
    let count = pairs.len();
    let mean = |value: fn(f64) -> f64| {
        (count > 0).then(|| round4(pairs.iter().map(|pair| value(pair.excess())).sum::<f64>() / count as f64))
    };
    let marks = pairs.iter().flat_map(|pair| (0..pair.judge.marks.len()).map(|index| pair.marks(index)));
    VerdictAgreement {
        count,
        bias: mean(|excess| excess),
        mean_error: mean(f64::abs),
        kappa: rounded(ConfusionMatrix::of(TOP_MARK, marks).kappa()),
        severe: flag_agreement(pairs, Marking::is_severe),
    }
}

/// The pairs in which the reference gave tags of its own.
fn with_own_tags<'a>(pairs: &[&'a Pair]) -> impl Iterator<Item = &'a Pair> {
    pairs.iter().copied().filter(|pair| pair.reference.own_tags)
}

/// Agreement on a yes-or-no property of a marking.
fn flag_agreement(pairs: &[&Pair], holds: impl Fn(&Marking) -> bool) -> FlagAgreement {
    let matrix = ConfusionMatrix::of(1, with_own_tags(pairs).map(|pair| pair.both(|side| holds(side).into())));
    FlagAgreement {
        both: matrix.count(1, 1),
        only_judge: matrix.count(0, 1),
        only_reference: matrix.count(1, 0),
        neither: matrix.count(0, 0),
        precision: rounded(matrix.precision()),
        recall: rounded(matrix.recall()),
        kappa: rounded(matrix.kappa()),
    }
}
