//! Taking a model's text, such as a run's prediction, into a label.

use super::Gesture;
use super::autosave::require_editable;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::limits::check_text;
use crate::features::doubts::text_slot;
use crate::model::log::{Field, Log, NULL};
use crate::model::{Catalog, Origin, Sample, Status};
use crate::store::{Applied, Workspace};

impl Workspace {
    /// Like `save_content`. If the sample had no text, its whole label is then a model's, and is marked as model-made.
    pub async fn take_content(
        &self,
        author: &str,
        (id, region): (&str, Option<&str>),
        text: &str,
        seen: Option<&str>,
        gesture: Gesture<'_>,
    ) -> Result<Applied> {
        check_text(text)?;
        let as_first_text = |_: &Catalog, log: &Log| {
            if !log.is_sample() {
                return Ok(Vec::new());
            }
            let sample = Sample::current(log)?;
            if sample.label.as_ref().is_some_and(|label| !label.trim().is_empty()) {
                return Ok(Vec::new());
            }
            require_editable(&sample, region)?;
            let mut edits = Vec::from_iter(log.set(text_slot(region.unwrap_or_default()), text));
            edits.extend(log.set(Field::Origin.own(), &Origin::Model));
            // An approval given while there was no text is no approval of this one.
            if sample.status == Status::Approved {
                edits.extend(log.set_json(Field::Status.own(), NULL.into()));
            }
            Ok(edits)
        };
        let applied = self.write(gesture.batch(author), &[id.to_owned()], &Job::default(), as_first_text).await?;
        if !applied.samples.is_empty() {
            return Ok(applied);
        }
        self.save_content(author, (id, region), text, seen, gesture).await
    }
}
