//! Changes since a spot check was drawn: each drawn label's outcome, and how many other labels have changed.

use std::collections::HashSet;

use crate::base::error::Result;
use crate::base::hash::sha256;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::model::log::{Batch, Edit, Field, Log, NULL};
use crate::model::{LabelDraw, Sample, Status};
use crate::store::queries::since_draw::came_after;
use crate::store::{Snapshot, queries, scan};

/// When more samples than this were edited outside the draw, they all count as changed, without being read.
const MOST_READ: usize = 2000;

/// The fields that make up a label, or a page's text.
const LABEL_FIELDS: [Field; 6] =
    [Field::Label, Field::Content, Field::Order, Field::Class, Field::Ignore, Field::Deleted];

/// The outcome for one drawn label.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Answer {
    Waiting,
    /// It left the set before anyone had checked it.
    Removed,
    /// Approved as it was drawn.
    Right,
    /// Approved as it was drawn, and later changed by an import or by a bulk edit that also changed undrawn labels.
    RightThenReplaced,
    /// Its label was changed, or it was rejected.
    Corrected,
    /// Changed by an import or by such a bulk edit before it was checked. It may have been right.
    Replaced,
    /// Sent back for rework, with the label that it had.
    SentBack,
}

impl Answer {
    pub fn is_wrong(self) -> bool {
        matches!(self, Self::Corrected | Self::Replaced | Self::SentBack)
    }
}

pub(super) struct SinceDraw<'a> {
    draw: &'a LabelDraw,
    drawn_in: &'a Batch,
    /// How many labels outside the draw were changed, added or removed.
    pub changed_outside: usize,
    /// The batches that changed a label outside the draw.
    bulk_batches: HashSet<i64>,
}

/// The label and the image's hash of a sample that is in the set and has a label.
fn label_and_image(log: &Log) -> Result<Option<(String, Option<String>)>> {
    if !log.is_sample() {
        return Ok(None);
    }
    let sample = Sample::current(log)?;
    if sample.status == Status::Rejected {
        return Ok(None);
    }
    Ok(sample.label.map(|label| (label, sample.image.sha256)))
}

impl<'a> SinceDraw<'a> {
    /// `drawn_in` is the batch that made the draw.
    pub async fn read(db: &mut Snapshot, draw: &'a LabelDraw, drawn_in: &'a Batch, job: &Job) -> Result<Self> {
        let fields = Vec::from_iter(LABEL_FIELDS.into_iter().chain([Field::Image]));
        let drawn = Vec::from_iter(draw.labels.keys());
        let edited = queries::since_draw::edited_samples(db, drawn_in, &drawn, &fields).await?;
        let bulk_batches = edited.iter().filter(|sample| !sample.is_of_status).map(|sample| sample.batch).collect();
        let ids = Vec::from_iter(edited.into_iter().map(|sample| sample.id).collect::<HashSet<_>>());
        let differs = |log: &Log| {
            let then = log.keeping(|edit| !came_after(&edit.batch, drawn_in));
            Ok((label_and_image(&then)? != label_and_image(log)?).then_some(()))
        };
        let changed_outside = if ids.len() > MOST_READ {
            ids.len()
        } else {
            job.begin(localised!("Reading the spot check", "正在读取抽查"), ids.len());
            scan(db, &ids, job, differs).await?.len()
        };
        Ok(Self { draw, drawn_in, changed_outside, bulk_batches })
    }

    fn answer(&self, log: &Log) -> Result<Answer> {
        let draw = self.draw;
        let checked = log.history(&Field::Checked(draw.id.clone()).own());
        let Some(decision) = checked.current().filter(|edit| edit.value != NULL) else {
            // A share has no edits at all of the other shares' samples. Those are not removed, and still wait.
            let is_removed = log.first_edit().is_some() && label_and_image(log)?.is_none();
            return Ok(if is_removed { Answer::Removed } else { Answer::Waiting });
        };
        let is_as_drawn = |sample: &Sample| sample.label.as_ref().map(sha256).as_ref() == draw.labels.get(&log.sample);
        let sample = Sample::current(log)?;
        let is_by_hand = |batch: &Batch| {
            batch.seq == decision.batch.seq || !(batch.kind.is_source() || self.bulk_batches.contains(&batch.seq))
        };
        let of_label = log.histories().filter(|(slot, _)| LABEL_FIELDS.contains(&slot.field));
        let changes = of_label.flat_map(|(_, history)| history.0).filter(|edit| came_after(&edit.batch, self.drawn_in));
        let (by_hand, replacements): (Vec<&Edit>, Vec<&Edit>) = changes.partition(|edit| is_by_hand(&edit.batch));
        let replaced_at = replacements.iter().filter(|edit| !edit.is_void).map(|edit| edit.batch.published).min();
        if let Some(replaced_at) = replaced_at
            && !is_as_drawn(&sample)
        {
            // A merge can sort the decision after a replacement that it never saw. An approval holds only for the
            // label that was seen, so the sample without the replacement shows which label that was.
            let until = replaced_at.max(decision.batch.published);
            let is_replacement = |batch: &Batch| replacements.iter().any(|edit| edit.batch.seq == batch.seq);
            let before = log.keeping(|edit| edit.batch.published <= until && !is_replacement(&edit.batch));
            let before = Sample::current(&before)?;
            if is_as_drawn(&before) && before.status == Status::Approved {
                return Ok(Answer::RightThenReplaced);
            }
        }
        if is_as_drawn(&sample) || sample.status == Status::Rejected {
            return Ok(match sample.status {
                Status::Approved => Answer::Right,
                Status::Rework => Answer::SentBack,
                Status::Rejected => Answer::Corrected,
                Status::Unreviewed => Answer::Waiting,
            });
        }
        Ok(if !by_hand.is_empty() || sample.status == Status::Rework { Answer::Corrected } else { Answer::Replaced })
    }

    /// Each drawn sample's outcome, in the order drawn.
    pub async fn answers(&self, db: &mut Snapshot, job: &Job) -> Result<Vec<(String, Answer)>> {
        let ids: Vec<String> = self.draw.labels.keys().cloned().collect();
        job.begin(localised!("Reading the spot check", "正在读取抽查"), ids.len());
        scan(db, &ids, job, |log| Ok(Some((log.sample.clone(), self.answer(log)?)))).await
    }
}
