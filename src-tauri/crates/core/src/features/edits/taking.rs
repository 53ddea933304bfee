//! Taking a model's text, such as a run's prediction, into a label.

use super::Gesture;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::model::log::{Field, Log, NULL};
use crate::model::{Catalog, Origin, Sample, Status};
use crate::store::{Applied, Workspace};

impl Workspace {
    /// Like `save_content`. Where the sample had no text, all of its label is now a model's, and is marked model-made.
    pub async fn take_content(
        &self,
        author: &str,
        (id, region): (&str, Option<&str>),
        text: &str,
        seen: Option<&str>,
        gesture: Gesture<'_>,
    ) -> Result<Applied> {
        crate::base::limits::check_text(text)?;
        let as_first_text = |_: &Catalog, log: &Log| {
            if !log.is_sample() {
                return Ok(Vec::new());
            }
            let sample = Sample::current(log)?;
            if sample.label.as_ref().is_some_and(|label| !label.trim().is_empty()) {
                return Ok(Vec::new());
            }
            region.map_or_else(|| sample.require_own_label(), |region| sample.region(region).map(drop))?;
            let edits = [
                log.set(region.map_or(Field::Label.own(), |region| Field::Content.in_region(region)), text),
                log.set(Field::Origin.own(), &Origin::Model),
                // An approval given while there was no text is no approval of this one.
                log.set_json(Field::Status.own(), NULL.into()).filter(|_| sample.status == Status::Approved),
            ];
            Ok(edits.into_iter().flatten().collect())
        };
        let applied = self.write(gesture.heading(author), &[id.to_owned()], &Job::default(), as_first_text).await?;
        if !applied.samples.is_empty() {
            return Ok(applied);
        }
        self.save_content(author, (id, region), text, seen, gesture).await
    }
}
