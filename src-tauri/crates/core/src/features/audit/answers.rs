//! The state of each drawn verdict: waiting, answered, or answered for texts that have changed since.

use super::draw::{LoggedDraw, WaitingSamples};
use super::marking::Marking;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::model::log::{BatchKind, Edit, Field, FieldHistory, Log, NULL};
use crate::model::stored::Cell;
use crate::model::{Basis, Catalog, ComparedPrediction, Given, Run, Sample, Status};
use crate::store::queries::since_draw::came_after;
use crate::store::{Snapshot, scan};

/// The judge's verdict on one sample, with a person's answer to it.
pub(super) struct MarkedVerdict {
    pub cell: Cell,
    pub judge: Marking,
    pub is_judge_stale: bool,
    pub person: Option<Marking>,
    basis: Basis,
    is_rejected: bool,
}

impl MarkedVerdict {
    /// None unless the sample is in the set and has a verdict from the run's primary judge.
    fn read(catalog: &Catalog, run: &Run, log: &Log) -> Result<Option<Self>> {
        Ok(Self::read_even_if_rejected(catalog, run, log)?.filter(|marked| !marked.is_rejected))
    }

    fn read_even_if_rejected(catalog: &Catalog, run: &Run, log: &Log) -> Result<Option<Self>> {
        if !log.is_sample() {
            return Ok(None);
        }
        let sample = Sample::current(log)?;
        let compared = ComparedPrediction::new(catalog, &sample, run);
        let own = compared.without_review();
        Ok(Marking::of(catalog, &own).map(|judge| Self {
            cell: Cell::of(catalog.scheme(), &sample),
            judge,
            is_judge_stale: own.stale.is_some(),
            person: Marking::by_a_person(catalog, &compared),
            basis: compared.basis.clone(),
            is_rejected: sample.status == Status::Rejected,
        }))
    }
}

/// Whether the sample has a verdict of the run, and no answer to it.
pub(super) fn is_waiting(catalog: &Catalog, run: &Run, log: &Log) -> Result<bool> {
    Ok(MarkedVerdict::read(catalog, run, log)?.is_some_and(|verdict| verdict.person.is_none()))
}

/// A drawn verdict that no longer counts in the run's score, because its sample has left the set or the verdict is
/// missing. It still represents the undrawn verdicts of its stratum.
pub(super) struct GoneVerdict {
    /// The verdict as it is now if its sample is only rejected, and otherwise as it was drawn.
    pub marked: MarkedVerdict,
    /// How many draws were made before it could be drawn.
    pub missed_draws: usize,
    /// Its difficulty at the first draw that could have drawn it.
    pub difficulty: String,
}

impl GoneVerdict {
    /// `draws` ends with the draw that drew it.
    fn read(catalog: &Catalog, run: &Run, draws: &[LoggedDraw], log: &Log) -> Result<Option<Self>> {
        // The verdict as it was at each draw that could have drawn it, latest first.
        let mut at_draws = Vec::new();
        for draw in draws.iter().rev() {
            let then = log.keeping(|edit| !came_after(&edit.batch, &draw.batch));
            let Some(marked) = MarkedVerdict::read(catalog, run, &then)? else { break };
            at_draws.push(marked);
        }
        let missed_draws = if at_draws.is_empty() { 0 } else { draws.len() - at_draws.len() };
        let difficulty = at_draws.last().map(|first| first.cell.difficulty.clone());
        let marked = MarkedVerdict::read_even_if_rejected(catalog, run, log)?.or(at_draws.into_iter().next());
        Ok(marked.map(|marked| Self {
            missed_draws,
            difficulty: difficulty.unwrap_or_else(|| marked.cell.difficulty.clone()),
            marked,
        }))
    }
}

/// A verdict that was drawn, with its answers.
pub(super) struct DrawnVerdict {
    pub id: String,
    /// None once the sample has left the set, or the verdict is missing.
    pub verdict: Option<MarkedVerdict>,
    /// Set in place of `verdict` once that is None.
    pub gone: Option<GoneVerdict>,
    /// The verdict as it was when it was last answered.
    pub as_answered: Option<MarkedVerdict>,
    /// If the current verdict is stale or gone: the latest answer that was given for the same texts as its verdict.
    before_stale: Option<MarkedVerdict>,
    /// Whether an answer to it was cleared, or was given for other texts than the current ones.
    had_other_answer: bool,
    /// The position in the log of its latest mark or tags.
    answered_at: Option<i64>,
}

impl DrawnVerdict {
    pub fn is_waiting(&self) -> bool {
        self.verdict.as_ref().is_some_and(|verdict| verdict.person.is_none())
    }

    /// The verdict to compare with its answer. Both must be for the same texts.
    pub fn comparable(&self) -> Option<&MarkedVerdict> {
        self.before_stale.as_ref().or(self.latest().filter(|verdict| !verdict.is_judge_stale))
    }

    /// Its verdict, whether or not that is gone.
    pub fn latest(&self) -> Option<&MarkedVerdict> {
        self.verdict.as_ref().or(self.gone.as_ref().map(|gone| &gone.marked))
    }

    /// Its verdict, if that is gone and was never answered.
    pub fn gone_unanswered(&self) -> Option<&MarkedVerdict> {
        let marked = &self.gone.as_ref()?.marked;
        let is_answered = self.as_answered.iter().chain([marked]).any(|marked| marked.person.is_some());
        (!is_answered).then_some(marked)
    }

    /// Whether it had an answer, and waits again.
    pub fn has_lapsed(&self) -> bool {
        self.is_waiting() && self.had_other_answer
    }

    /// Hides its answer if another run's verdict on the same image was waiting when it was given, and still is.
    pub fn withhold(&mut self, waiting_samples: &WaitingSamples) {
        if waiting_samples.get(&self.id).is_some_and(|since| self.answered_at > Some(*since)) {
            if let Some(verdict) = &mut self.verdict {
                verdict.person = None;
            }
            self.as_answered = None;
        }
    }
}

/// `draws` ends with the draw that drew this sample.
fn read_drawn(catalog: &Catalog, run: &Run, draws: &[LoggedDraw], log: &Log) -> Result<DrawnVerdict> {
    let draw = &draws[draws.len() - 1];
    let dimensions = catalog.scheme().dimensions.iter();
    let marks = Vec::from_iter(dimensions.map(|each| log.history(&Field::Mark(each.id.clone()).of(&run.id))));
    let tags = log.history(&Field::Tags.of(&run.id));
    let answer = marks.iter().chain([&tags]).filter_map(|history| history.current()).max_by_key(|edit| edit.position());
    let verdict = MarkedVerdict::read(catalog, run, log)?;
    let as_of = |answer: &Edit| {
        MarkedVerdict::read(catalog, run, &log.keeping(|edit| edit.batch.published <= answer.batch.published))
    };
    let mut before_stale = None;
    if verdict.as_ref().is_none_or(|verdict| verdict.is_judge_stale) {
        // An answer gives every mark, so the edits of the first dimension are enough to find all the answers.
        for mark in marks.iter().take(1).flat_map(|history| history.0) {
            before_stale = as_of(mark)?.filter(|then| !then.is_judge_stale && then.person.is_some()).or(before_stale);
        }
    }

    let is_for_other_texts = |edit: &Edit| {
        let was_marked_at_draw = draw.samples[&log.sample];
        let was_an_answer = edit.position() > draw.drawn_at || was_marked_at_draw;
        let given = edit.read::<Given<u8>>().ok().zip(verdict.as_ref());
        was_an_answer && given.is_some_and(|(given, verdict)| given.basis != verdict.basis)
    };
    let is_cleared =
        |edit: &Edit| edit.position() > draw.drawn_at && edit.value == NULL && edit.batch.kind == BatchKind::Edit;
    let was_voided =
        |history: &FieldHistory| history.0.iter().any(is_for_other_texts) || history.current().is_some_and(is_cleared);
    Ok(DrawnVerdict {
        id: log.sample.clone(),
        as_answered: answer.map(as_of).transpose()?.flatten(),
        gone: if verdict.is_none() { GoneVerdict::read(catalog, run, draws, log)? } else { None },
        before_stale,
        had_other_answer: marks.iter().all(was_voided),
        answered_at: answer.map(Edit::position),
        verdict,
    })
}

/// The verdicts of the draw `draws[number]`, in the order drawn.
pub(super) async fn read_answers(
    db: &mut Snapshot,
    catalog: &Catalog,
    run: &Run,
    draws: &[LoggedDraw],
    number: usize,
    job: &Job,
) -> Result<Vec<DrawnVerdict>> {
    let ids: Vec<String> = draws[number].samples.keys().cloned().collect();
    job.begin(localised!("Reading the audit", "正在读取审计"), ids.len());
    scan(db, &ids, job, |log| read_drawn(catalog, run, &draws[..=number], log).map(Some)).await
}
