//! Where each drawn verdict stands: waiting, answered, or answered for something that has changed since.

use super::draw::{Stored, Unfinished};
use super::marking::Marking;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::model::log::{BatchKind, Edit, Field, FieldHistory, Log, NULL};
use crate::model::stored::Cell;
use crate::model::{Basis, Catalog, ComparedPrediction, Given, Run, Sample, Status};
use crate::store::queries::since_draw::came_after;
use crate::store::{Snapshot, scan};

/// The judge's verdict on one sample, with a person's answer to it.
pub(super) struct Marked {
    pub cell: Cell,
    pub judge: Marking,
    pub is_judge_stale: bool,
    pub person: Option<Marking>,
    basis: Basis,
    is_rejected: bool,
}

impl Marked {
    /// None unless the sample is in the set and has a verdict from the run's primary judge.
    fn read(catalog: &Catalog, run: &Run, log: &Log) -> Result<Option<Self>> {
        Ok(Self::read_even_if_rejected(catalog, run, log)?.filter(|marked| !marked.is_rejected))
    }

    fn read_even_if_rejected(catalog: &Catalog, run: &Run, log: &Log) -> Result<Option<Self>> {
        let Some(sample) = log.is_sample().then(|| Sample::current(log)).transpose()? else { return Ok(None) };
        let examined = ComparedPrediction::new(catalog, &sample, run);
        let own = examined.without_review();
        Ok(Marking::of(catalog, &own).map(|judge| Self {
            cell: Cell::of(catalog.scheme(), &sample),
            judge,
            is_judge_stale: own.stale.is_some(),
            person: Marking::by_a_person(catalog, &examined),
            basis: examined.basis.clone(),
            is_rejected: sample.status == Status::Rejected,
        }))
    }
}

/// A drawn verdict that no longer counts in the run's score. It still stands for the undrawn verdicts like it.
pub(super) struct Gone {
    /// As it is now if its sample is only rejected, and otherwise as it was drawn.
    pub marked: Marked,
    /// How many draws were made before it could be drawn.
    pub missed: usize,
    /// Its difficulty at the first draw that could take it.
    pub difficulty: String,
}

impl Gone {
    /// The last of `draws` drew it.
    fn read(catalog: &Catalog, run: &Run, draws: &[Stored], log: &Log) -> Result<Option<Self>> {
        // The verdict at each draw that could take it, latest first.
        let mut at_draws = Vec::new();
        for draw in draws.iter().rev() {
            let then = log.keeping(|edit| !came_after(&edit.batch, &draw.batch));
            let Some(marked) = Marked::read(catalog, run, &then)? else { break };
            at_draws.push(marked);
        }
        let missed = if at_draws.is_empty() { 0 } else { draws.len() - at_draws.len() };
        let difficulty = at_draws.last().map(|first| first.cell.difficulty.clone());
        let marked = Marked::read_even_if_rejected(catalog, run, log)?.or(at_draws.into_iter().next());
        Ok(marked.map(|marked| Self {
            missed,
            difficulty: difficulty.unwrap_or_else(|| marked.cell.difficulty.clone()),
            marked,
        }))
    }
}

pub(super) struct Drawn {
    pub id: String,
    /// None once the sample has left the set, or the verdict is missing.
    pub verdict: Option<Marked>,
    /// Takes the place of `verdict` once that is None.
    pub gone: Option<Gone>,
    /// The verdict as it was when it was last answered.
    pub as_answered: Option<Marked>,
    /// When today's verdict is stale or gone, the latest answer that was for the same texts as its verdict.
    before_stale: Option<Marked>,
    /// An answer to it was cleared, or was for other texts than today's.
    had_other_answer: bool,
    /// The place in the log of its latest mark or tags.
    answered_at: Option<i64>,
}

impl Drawn {
    pub fn is_waiting(&self) -> bool {
        self.verdict.as_ref().is_some_and(|verdict| verdict.person.is_none())
    }

    /// A verdict that is for the same texts as its answer.
    pub fn comparable(&self) -> Option<&Marked> {
        self.before_stale.as_ref().or(self.latest().filter(|verdict| !verdict.is_judge_stale))
    }

    /// Its verdict, whether or not that is gone.
    pub fn latest(&self) -> Option<&Marked> {
        self.verdict.as_ref().or(self.gone.as_ref().map(|gone| &gone.marked))
    }

    /// Its verdict, if that is gone and was never answered.
    pub fn gone_unanswered(&self) -> Option<&Marked> {
        let marked = &self.gone.as_ref()?.marked;
        let is_answered = self.as_answered.iter().chain([marked]).any(|marked| marked.person.is_some());
        (!is_answered).then_some(marked)
    }

    /// Whether it had an answer, and waits again.
    pub fn has_lapsed(&self) -> bool {
        self.is_waiting() && self.had_other_answer
    }

    /// Leaves out its answer if that was given while another run's verdict on its image was waiting, as that still is.
    pub fn withhold(&mut self, unfinished: &Unfinished) {
        if unfinished.get(&self.id).is_some_and(|since| self.answered_at > Some(*since)) {
            self.verdict.iter_mut().for_each(|verdict| verdict.person = None);
            self.as_answered = None;
        }
    }
}

fn read(catalog: &Catalog, run: &Run, draws: &[Stored], log: &Log) -> Result<Drawn> {
    let draw = &draws[draws.len() - 1];
    let dimensions = catalog.scheme().dimensions.iter();
    let marks = Vec::from_iter(dimensions.map(|each| log.trail(&Field::Mark(each.id.clone()).of(&run.id))));
    let tags = log.trail(&Field::Tags.of(&run.id));
    let answer = marks.iter().chain([&tags]).filter_map(|trail| trail.current()).max_by_key(|edit| edit.place());
    let verdict = Marked::read(catalog, run, log)?;
    let as_of =
        |answer: &Edit| Marked::read(catalog, run, &log.keeping(|edit| edit.batch.published <= answer.batch.published));
    let mut before_stale = None;
    if verdict.as_ref().is_none_or(|verdict| verdict.is_judge_stale) {
        for mark in marks.iter().take(1).flat_map(|trail| trail.0) {
            before_stale = as_of(mark)?.filter(|then| !then.is_judge_stale && then.person.is_some()).or(before_stale);
        }
    }

    let is_for_other_texts = |edit: &Edit| {
        let given = edit.read::<Given<u8>>().ok().zip(verdict.as_ref());
        (edit.place() > draw.drawn_at || draw.samples[&log.sample])
            && given.is_some_and(|(given, verdict)| given.basis != verdict.basis)
    };
    let is_cleared =
        |edit: &Edit| edit.place() > draw.drawn_at && edit.value == NULL && edit.batch.kind == BatchKind::Edit;
    let was_voided =
        |trail: &FieldHistory| trail.0.iter().any(is_for_other_texts) || trail.current().is_some_and(is_cleared);
    Ok(Drawn {
        id: log.sample.clone(),
        as_answered: answer.map(as_of).transpose()?.flatten(),
        gone: if verdict.is_none() { Gone::read(catalog, run, draws, log)? } else { None },
        before_stale,
        had_other_answer: marks.iter().all(was_voided),
        answered_at: answer.map(Edit::place),
        verdict,
    })
}

/// The verdicts of the draw `draws[number]`, in the order drawn.
pub(super) async fn read_answers(
    db: &mut Snapshot,
    catalog: &Catalog,
    run: &Run,
    draws: &[Stored],
    number: usize,
) -> Result<Vec<Drawn>> {
    let ids: Vec<String> = draws[number].samples.keys().cloned().collect();
    scan(db, &ids, &Job::default(), |log| read(catalog, run, &draws[..=number], log).map(Some)).await
}
