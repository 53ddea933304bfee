//! From one sample's log to its rows and its share of the tallies. Pure, so a sample costs the same at any size.

use std::collections::BTreeMap;

use errata_metrics::comparison::Comparison;
use errata_metrics::distance::{Size, Words, normalise};
use errata_metrics::grading::Grade;
use errata_metrics::tally::{Count, Sum, Tally, from_fixed, to_fixed};

use crate::base::error::Result;
use crate::files::values::attribute_values;
use crate::model::filter::Flag;
use crate::model::log::{Edit, Field, Log, Slot};
use crate::model::page_scoring::Scored;
use crate::model::stored::{Attributes, Cell, Groups, PREDICTED, SampleTally, State, Totals, UNANSWERED, flag_bits};
use crate::model::{Catalog, ComparedPrediction, EffectiveVerdict, Examiner, RULES_MODEL, Run, Sample, Status};

pub(super) struct ResultRow {
    pub run: String,
    pub judge: String,
    pub prediction: Option<i64>,
    pub ned: Option<f64>,
    pub score: Option<f64>,
    pub flags: i64,
    pub tags: Vec<String>,
}

impl ResultRow {
    /// A run with no judge is listed and sorted by the page's own figures.
    fn show_page(&mut self, groups: &Groups, run: &Run) {
        let figures = groups.get("").map(|page| page.figures()).unwrap_or_default();
        if run.primary.is_none() {
            (self.score, self.ned) = (figures.score, figures.text_edit.or(figures.table_edit).or(figures.formula_edit));
        }
    }
}

pub(super) struct Derived {
    pub position: i64,
    pub sample: Sample,
    pub conflicted: bool,
    pub results: Vec<ResultRow>,
    pub share: SampleTally,
}

pub(super) fn derive(catalog: &Catalog, log: &Log) -> Result<Derived> {
    log.require_sample()?;
    let (now, first) = (log.current(), log.original());
    let sample = Sample::from_edits(&now)?;
    let conflicted = log.has_conflicts(catalog);
    let (mut current, results) = tally(catalog, &sample);
    current.sheet.states.extend(conflicted.then_some((State::Conflicted, 1)));

    let entered = log.first_edit();
    let original = if !entered.is_some_and(|edit| edit.batch.is_first) {
        Some(Cell::default())
    } else if scored_edits(&now).eq(scored_edits(&first)) {
        None
    } else {
        Some(tally(catalog, &Sample::from_edits(&first)?).0)
    };
    Ok(Derived {
        position: entered.map_or(0, Edit::place),
        sample,
        conflicted,
        results,
        share: SampleTally { current, original },
    })
}

/// Approving a sample, or a note on it, moves no score, so it need not be scored a second time as first imported.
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
    Ok((attributes_of(&derived.sample), derived.share))
}

pub(crate) fn attributes_of(sample: &Sample) -> Attributes {
    sample
        .attributes
        .iter()
        .map(|(name, joined)| (name.clone(), attribute_values(joined).map(str::to_owned).collect()))
        .collect()
}

fn tally(catalog: &Catalog, sample: &Sample) -> (Cell, Vec<ResultRow>) {
    let comparison = &catalog.comparison;
    let worded = sample.label.as_deref().map(|label| comparison.fold_words(label));
    let (words, examiner) = (worded.as_deref().map(Words::of), Examiner::new(catalog, sample));
    let size = sample.label.as_deref().zip(words.as_ref()).map(|(label, words)| Size {
        chars: normalise(&comparison.fold(label)).chars().count() as u32,
        words: words.count(),
    });
    let mut sheet = Totals { set: sizes(size), ..Totals::default() };
    sheet.set[Count::Judgeable] = sheet.set[Count::Labelled];
    let mut results = Vec::new();
    let unread = catalog.scheme().is_for_documents().then(|| Scored::of(sample, None).groups(sample));
    for run in catalog.runs.iter().filter(|run| run.has_result_for(sample)) {
        let examined = examiner.examine(run);
        let mut tallies = BTreeMap::from([(String::new(), text_tally(&examined, size, words.as_ref(), comparison))]);
        let official = examined.official();
        let primary = tallies.entry(run.primary.clone().unwrap_or_default()).or_default();
        count_marks(primary, &official, run.primary.is_some(), sample);
        let mut row = result_row(&examined, "", &official);
        if let Some(unread) = &unread {
            let mut groups = Scored::of(sample, examined.attempt.prediction.as_ref()).groups(sample);
            row.show_page(&groups, run);
            let predicted = groups.get("").cloned().filter(|_| examined.prediction.is_some());
            groups.add(unread, -1);
            groups.extend(predicted.map(|page| (PREDICTED.to_owned(), page)));
            sheet.pages.insert(run.id.clone(), groups);
        }
        let tagged = examined.attempt.region_tags.iter().filter(|(id, _)| sample.region(id).is_ok());
        for (_, given) in tagged {
            tallies.entry(String::new()).or_default().count_tags(&given.value);
            row.tags.extend(given.value.iter().cloned());
        }
        results.push(row);
        if official.grade.is_none() || run.primary.is_none() {
            // Tags without a verdict are counted for people to see, but cost no points.
            tallies.entry(String::new()).or_default().count_tags(&official.tags);
        }
        for (judge, opinion) in examined.second_opinions() {
            count_marks(tallies.entry(judge.to_owned()).or_default(), &opinion, true, sample);
            results.push(result_row(&examined, judge, &opinion));
        }
        let unanswered = tallies.get(RULES_MODEL).filter(|_| examined.prediction.is_none()).cloned();
        tallies.extend(unanswered.map(|tally| (UNANSWERED.to_owned(), tally)));
        if tallies.iter().any(|(judge, tally)| !judge.is_empty() && tally[Count::Samples] > 0) {
            sheet.set[Count::Judgeable] = 1;
        }
        sheet.runs.insert(run.id.clone(), tallies);
    }
    sheet.pages.extend(unread.map(|groups| (String::new(), groups)));
    if sample.status == Status::Rejected {
        sheet = Totals::default();
    } else if sample.label.is_none() {
        sheet.states.insert(State::Unlabelled, 1);
    }
    sheet.states.insert(State::Is(sample.status), 1);
    (Cell { sheet, ..Cell::of(catalog.scheme(), sample) }, results)
}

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

fn text_tally(
    examined: &ComparedPrediction,
    size: Option<Size>,
    words: Option<&Words>,
    comparison: &Comparison,
) -> Tally {
    let mut tally = examined.prediction.map(|_| sizes(size)).unwrap_or_default();
    if let Some(distance) = examined.compared() {
        tally[Count::Ned] = to_fixed(distance.ned());
        tally[Count::CharEdits] = distance.char_edits.into();
        // Texts that have no character edits have no word edits either.
        if let Some((words, prediction)) = words.zip(examined.prediction).filter(|_| distance.char_edits > 0) {
            tally[Count::WordEdits] = words.edits_to(&comparison.fold_words(prediction)).into();
        }
        tally[Count::Exact] = (distance.char_edits == 0).into();
    }
    tally
}

fn count_marks(tally: &mut Tally, standing: &EffectiveVerdict, has_board: bool, sample: &Sample) {
    tally[Count::Stale] = standing.stale.is_some().into();
    tally[Count::Overridden] = standing.overridden.into();
    let Some(grade) = standing.grade.as_ref().filter(|_| has_board) else { return };
    let against_nothing = f64::from(sample.label.as_ref().is_some_and(|label| !label.trim().is_empty()));
    tally[Count::Ned] = to_fixed(standing.ned.unwrap_or(against_nothing));
    tally.add(&verdict_tally(grade, &standing.tags), 1);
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

pub(crate) fn sample_flags(sample: &Sample) -> i64 {
    let holding = [
        (Flag::Labelled, sample.label.is_some()),
        (Flag::Unlabelled, sample.label.is_none()),
        (Flag::ModelMade, sample.is_model_made()),
        (Flag::Proposed, sample.open_proposals().next().is_some()),
    ];
    flag_bits(holding.into_iter().filter_map(|(flag, holds)| holds.then_some(flag)))
}

fn missing_flags() -> i64 {
    flag_bits([Flag::Missing, Flag::Severe, Flag::Unusable, Flag::Incomplete])
}

/// The flags of a sample for which a run has no row.
pub(crate) fn unattempted_flags(run: &Run) -> i64 {
    flag_bits([Flag::Unpredicted, Flag::Inexact]) | if run.primary.is_some() { missing_flags() } else { 0 }
}

fn result_row(examined: &ComparedPrediction, judge: &str, standing: &EffectiveVerdict) -> ResultRow {
    let grade = standing.grade.as_ref();
    let holding = [
        (Flag::Severe, grade.is_some_and(|grade| !grade.severe.is_empty())),
        (Flag::Unusable, grade.is_some_and(|grade| !grade.usable)),
        (Flag::Incomplete, grade.is_some_and(|grade| !grade.complete)),
        (Flag::Stale, standing.stale.is_some()),
        (Flag::Overridden, standing.overridden),
        (Flag::Unpredicted, examined.prediction.is_none()),
        (Flag::Inexact, examined.compared().is_none_or(|distance| distance.char_edits > 0)),
        (Flag::Flagged, standing.verdict.as_ref().is_some_and(|verdict| verdict.needs_review)),
    ];
    let missing = if grade.is_none() && examined.run.primary.is_some() { missing_flags() } else { 0 };
    ResultRow {
        run: examined.run.id.clone(),
        judge: judge.to_owned(),
        prediction: examined.attempt.prediction_edit,
        ned: examined.shown_ned(standing),
        score: grade.map(|grade| from_fixed(grade.score)),
        flags: missing | flag_bits(holding.into_iter().filter_map(|(flag, holds)| holds.then_some(flag))),
        tags: standing.tags.clone(),
    }
}
