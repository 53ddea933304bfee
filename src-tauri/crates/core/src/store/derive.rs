//! Deriving one sample's results, flags and tally from its log. It reads no other sample, so it costs the same at any
//! size of set. Raise `DERIVATION` whenever anything here would give another answer.

use std::collections::BTreeMap;

use errata_metrics::comparison::Comparison;
use errata_metrics::distance::{Size, Words, graphemes, normalise};
use errata_metrics::grading::Grade;
use errata_metrics::tally::{Count, Sum, Tally, from_fixed, to_fixed};

use crate::base::error::Result;
use crate::files::values::attribute_values;
use crate::model::filter::Flag;
use crate::model::log::{Edit, Field, Log, Slot};
use crate::model::page_scoring::ScoredPage;
use crate::model::stored::{Attributes, Cell, Groups, PREDICTED, SampleTally, State, Totals, UNANSWERED, flag_bits};
use crate::model::usage::Usage;
use crate::model::{
    Catalog, ComparedPrediction, EffectiveVerdict, PredictionComparer, RULES_MODEL, Run, Sample, Status,
};

/// A row of `result`: what one run scored on one sample under one judge.
pub(super) struct ResultRow {
    pub run: String,
    /// Empty for the run's primary judge, or for none.
    pub judge: String,
    /// The `seq` of the edit that holds the prediction.
    pub prediction: Option<i64>,
    pub ned: Option<f64>,
    pub score: Option<f64>,
    pub flags: i64,
    pub tags: Vec<String>,
    /// Under a scheme for documents: the text's edit distance, TEDS, CDM and the reading order's edit distance.
    pub page_parts: [Option<f64>; 4],
}

impl ResultRow {
    /// Adds the page's own figures. For a run with no judge they are the score and NED too.
    fn add_page_figures(&mut self, groups: &Groups, has_judge: bool) {
        let figures = groups.get("").map(|page| page.figures()).unwrap_or_default();
        self.page_parts = [figures.text_edit, figures.table_teds, figures.formula_cdm, figures.read_order_edit];
        if !has_judge {
            self.score = figures.score;
            self.ned = figures.text_edit.or(figures.table_edit).or(figures.formula_edit);
        }
    }
}

/// Everything that is derived from one sample's log.
pub(super) struct Derived {
    pub position: i64,
    pub sample: Sample,
    pub conflicted: bool,
    pub results: Vec<ResultRow>,
    pub tally: SampleTally,
}

pub(super) fn derive(catalog: &Catalog, log: &Log) -> Result<Derived> {
    log.require_sample()?;
    let now = log.current();
    let first = log.original();
    let sample = Sample::from_edits(&now)?;
    let conflicted = log.has_conflicts(catalog);
    let (mut current, results) = tally(catalog, &sample);
    if conflicted {
        current.sheet.states.insert(State::Conflicted, 1);
    }

    let first_edit = log.first_edit();
    let came_with_first_import = first_edit.is_some_and(|edit| edit.batch.is_first);
    let original = if !came_with_first_import {
        Some(Cell::default())
    } else if scored_edits(&now).eq(scored_edits(&first)) {
        None
    } else {
        Some(tally(catalog, &Sample::from_edits(&first)?).0)
    };
    Ok(Derived {
        position: first_edit.map_or(0, Edit::position),
        sample,
        conflicted,
        results,
        tally: SampleTally { current, original },
    })
}

/// The `seq` of each edit that can affect a score. An approval or a note cannot, so a sample that has had only those
/// need not be scored a second time as first imported.
fn scored_edits<'a>(edits: &'a [(&Slot, &Edit)]) -> impl Iterator<Item = i64> + 'a {
    let is_scored = |(slot, edit): &&(&Slot, &Edit)| match &slot.field {
        Field::Status => edit.read().ok() == Some(Status::Rejected),
        Field::Note | Field::Attribute(_) => !slot.region.is_empty(),
        field => !field.is_bookkeeping(),
    };
    edits.iter().filter(is_scored).map(|(_, edit)| edit.seq)
}

pub(crate) fn sample_tally_of(catalog: &Catalog, log: &Log) -> Result<(Attributes, SampleTally)> {
    let derived = derive(catalog, log)?;
    Ok((attributes_of(&derived.sample), derived.tally))
}

/// What a sample would add to the totals with these values.
pub(crate) fn cell_of(catalog: &Catalog, sample: &Sample) -> Cell {
    tally(catalog, sample).0
}

pub(crate) fn attributes_of(sample: &Sample) -> Attributes {
    sample
        .attributes
        .iter()
        .map(|(name, joined)| (name.clone(), attribute_values(joined).map(str::to_owned).collect()))
        .collect()
}

/// What a sample adds to the totals of its category and difficulty, and its rows of `result`.
fn tally(catalog: &Catalog, sample: &Sample) -> (Cell, Vec<ResultRow>) {
    let comparison = &catalog.comparison;
    let folded_label = sample.label.as_deref().map(|label| comparison.fold_words(label));
    let words = folded_label.as_deref().map(Words::of);
    let size = sample.label.as_deref().zip(words.as_ref()).map(|(label, words)| {
        let folded = comparison.fold(label);
        let text = normalise(&folded);
        let chars = if catalog.scheme().graphemes { graphemes(&text).len() } else { text.chars().count() };
        Size { chars: chars as u32, words: words.count() }
    });
    let mut totals = Totals { set: sizes(size), ..Totals::default() };
    totals.set[Count::Judgeable] = totals.set[Count::Labelled];
    // What the page scores with no prediction. Each run's page tallies are stored as their difference from this.
    let baseline = catalog.scheme().is_for_documents().then(|| ScoredPage::of(sample, None).groups(sample));

    let comparer = PredictionComparer::new(catalog, sample);
    let mut results = Vec::new();
    for run in catalog.runs.iter().filter(|run| run.has_result_for(sample)) {
        let compared = comparer.compare(run);
        // The run's tallies, by judge key. The empty key has what needs no judge.
        let mut tallies = BTreeMap::from([(String::new(), text_tally(&compared, size, words.as_ref(), comparison))]);
        let official = compared.effective_verdict();
        let primary = tallies.entry(run.primary.clone().unwrap_or_default()).or_default();
        count_verdict(primary, &official, run.primary.is_some(), sample);
        let mut row = result_row(&compared, "", &official);
        if let Some(baseline) = &baseline {
            let groups = ScoredPage::of(sample, compared.output.prediction.as_ref()).groups(sample);
            row.add_page_figures(&groups, run.primary.is_some());
            totals.pages.insert(run.id.clone(), page_difference(groups, baseline, compared.prediction.is_some()));
        }
        let region_tags = compared.output.region_tags.iter().filter(|(id, _)| sample.region(id).is_ok());
        for (_, given) in region_tags {
            tallies.entry(String::new()).or_default().count_tags(&given.value);
            row.tags.extend(given.value.iter().cloned());
        }
        results.push(row);
        if official.grade.is_none() || run.primary.is_none() {
            // Tags without a verdict are counted for people to see, but cost no points.
            tallies.entry(String::new()).or_default().count_tags(&official.tags);
        }
        for (judge, opinion) in compared.second_opinions() {
            count_verdict(tallies.entry(judge.to_owned()).or_default(), &opinion, true, sample);
            results.push(result_row(&compared, judge, &opinion));
        }
        if compared.prediction.is_none()
            && let Some(unanswered) = tallies.get(RULES_MODEL).cloned()
        {
            tallies.insert(UNANSWERED.to_owned(), unanswered);
        }
        if tallies.iter().any(|(judge, tally)| !judge.is_empty() && tally[Count::Samples] > 0) {
            totals.set[Count::Judgeable] = 1;
        }
        totals.runs.insert(run.id.clone(), tallies);
    }
    if let Some(baseline) = baseline {
        totals.pages.insert(String::new(), baseline);
    }

    if sample.status == Status::Rejected {
        totals = Totals::default();
    } else if sample.label.is_none() {
        totals.states.insert(State::Unlabelled, 1);
    }
    totals.states.insert(State::Is(sample.status), 1);
    (Cell { sheet: totals, ..Cell::of(catalog.scheme(), sample) }, results)
}

/// A run's page tallies less the baseline. A page that it predicted is also counted in full, under `PREDICTED`.
fn page_difference(mut groups: Groups, baseline: &Groups, is_predicted: bool) -> Groups {
    let whole_page = if is_predicted { groups.get("").cloned() } else { None };
    groups.add(baseline, -1);
    if let Some(whole_page) = whole_page {
        groups.insert(PREDICTED.to_owned(), whole_page);
    }
    groups
}

/// The tally of one sample with a label of this size, or with none.
fn sizes(size: Option<Size>) -> Tally {
    let mut tally = Tally::default();
    tally[Count::Samples] = 1;
    if let Some(size) = size {
        tally[Count::Labelled] = 1;
        tally[Count::NonEmpty] = (size.chars > 0).into();
        tally[Count::Chars] = size.chars.into();
        tally[Count::Words] = size.words.into();
    }
    tally
}

/// The tally of how far a prediction is from the label. It needs no judge.
fn text_tally(
    compared: &ComparedPrediction,
    size: Option<Size>,
    words: Option<&Words>,
    comparison: &Comparison,
) -> Tally {
    let mut tally = if compared.prediction.is_some() { sizes(size) } else { Tally::default() };
    if let Some(distance) = compared.folded_distance() {
        tally[Count::Ned] = to_fixed(distance.ned());
        // Texts that have no character edits have no word edits either.
        let texts = words.zip(compared.prediction).filter(|_| distance.char_edits > 0);
        let word_edits = texts.map_or(0, |(words, prediction)| words.edits_to(&comparison.fold_words(prediction)));
        tally.count_edits(distance.char_edits, word_edits);
        tally[Count::Exact] = (distance.char_edits == 0).into();
    }
    let usage = compared.output.prediction.as_ref().map(|prediction| Usage::of(&prediction.fields)).unwrap_or_default();
    for (figure, total, stated) in [
        (usage.tokens.map(|tokens| tokens as i64), Count::Tokens, Count::WithTokens),
        (usage.seconds.map(|seconds| (1000.0 * seconds).round() as i64), Count::Milliseconds, Count::WithTime),
        (usage.cost.map(to_fixed), Count::Cost, Count::WithCost),
    ] {
        tally[total] = figure.unwrap_or(0);
        tally[stated] = figure.is_some().into();
    }
    tally
}

/// Adds a verdict to a judge's tally. Without a judge, only whether it is stale or overridden is counted.
fn count_verdict(tally: &mut Tally, effective: &EffectiveVerdict, has_judge: bool, sample: &Sample) {
    tally[Count::Stale] = effective.stale.is_some().into();
    tally[Count::Overridden] = effective.overridden.into();
    if !has_judge {
        return;
    }
    let Some(grade) = &effective.grade else { return };
    let ned_of_no_prediction = f64::from(sample.label.as_ref().is_some_and(|label| !label.trim().is_empty()));
    tally[Count::Ned] = to_fixed(effective.ned.unwrap_or(ned_of_no_prediction));
    tally.add(&verdict_tally(grade, &effective.tags), 1);
}

/// What one verdict adds to its run's final score.
pub(crate) fn verdict_tally(grade: &Grade, tags: &[String]) -> Tally {
    let mut tally = Tally::default();
    tally[Count::Samples] = 1;
    tally[Count::Score] = grade.score;
    tally[Count::Severe] = (!grade.severe.is_empty()).into();
    tally[Count::Usable] = grade.usable.into();
    tally[Count::Complete] = grade.complete.into();
    tally.count_tags(tags);
    tally
}

/// The flags that depend on no run.
pub(crate) fn sample_flags(sample: &Sample) -> i64 {
    let conditions = [
        (Flag::Labelled, sample.label.is_some()),
        (Flag::Unlabelled, sample.label.is_none()),
        (Flag::ModelMade, sample.is_model_made()),
        (Flag::Proposed, sample.open_proposals().next().is_some()),
    ];
    flag_bits(conditions.into_iter().filter_map(|(flag, holds)| holds.then_some(flag)))
}

/// The flags of a result that has no verdict although its run has a judge.
fn missing_flags() -> i64 {
    flag_bits([Flag::Missing, Flag::Severe, Flag::Unusable, Flag::Incomplete])
}

/// The flags of a sample for which a run has no row.
pub(crate) fn unattempted_flags(run: &Run) -> i64 {
    flag_bits([Flag::Unpredicted, Flag::Inexact]) | if run.primary.is_some() { missing_flags() } else { 0 }
}

fn result_row(compared: &ComparedPrediction, judge: &str, effective: &EffectiveVerdict) -> ResultRow {
    let grade = effective.grade.as_ref();
    let conditions = [
        (Flag::Severe, grade.is_some_and(|grade| !grade.severe.is_empty())),
        (Flag::Unusable, grade.is_some_and(|grade| !grade.usable)),
        (Flag::Incomplete, grade.is_some_and(|grade| !grade.complete)),
        (Flag::Stale, effective.stale.is_some()),
        (Flag::Overridden, effective.overridden),
        (Flag::Unpredicted, compared.prediction.is_none()),
        (Flag::Inexact, compared.folded_distance().is_none_or(|distance| distance.char_edits > 0)),
        (Flag::Flagged, effective.verdict.as_ref().is_some_and(|verdict| verdict.needs_review)),
    ];
    let holding = conditions.into_iter().filter_map(|(flag, holds)| holds.then_some(flag));
    let missing = if grade.is_none() && compared.run.primary.is_some() { missing_flags() } else { 0 };
    ResultRow {
        run: compared.run.id.clone(),
        judge: judge.to_owned(),
        prediction: compared.output.prediction_edit,
        ned: compared.shown_ned(effective),
        score: grade.map(|grade| from_fixed(grade.score)),
        flags: missing | flag_bits(holding.chain(compared.fault().map(Flag::from))),
        tags: effective.tags.clone(),
        page_parts: [None; 4],
    }
}
