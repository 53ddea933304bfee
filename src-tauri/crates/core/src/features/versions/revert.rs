//! Reverting one change of a diff.

use serde::Deserialize;
use ts_rs::TS;

use super::scheme_changes::revert_scheme;
use crate::base::error::{ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::base::message::localised;
use crate::model::Catalog;
use crate::model::log::{BatchKind, Field, FieldHistory, Log, NULL, Slot};
use crate::store::version_view::VersionView;
use crate::store::{Applied, NewBatch, Workspace, queries};

#[derive(Clone, Debug, Deserialize, TS)]
pub struct RevertRequest {
    /// The `edit` of the change, as the diff gives it.
    pub edit: String,
    /// The version whose value the field gets.
    pub to: String,
}

/// Whether a field may be given this value. Some must never be empty, or a run or a sample would be incomplete.
pub(super) fn can_become(slot: &Slot, value: &str) -> bool {
    value != NULL
        || !matches!(slot.field, Field::Image | Field::Scheme | Field::Name | Field::PromptGroup | Field::Outline)
}

impl Workspace {
    /// Gives the field that an edit changed the value that it had in a version. That is a new edit.
    pub async fn revert(&self, author: &str, request: &RevertRequest, job: &Job) -> Result<Applied> {
        let (mut db, now) = self.snapshot().await?;
        let version = VersionView::named(&mut db, &now, Some(&request.to)).await?;
        version.verify(&mut db, job).await?;
        let RevertRequest { edit, to } = request;
        let unknown = || {
            input_error!(
                "`{edit}` is no change that can be reverted to `{to}`. The Changes screen lists those that can.",
                "`{edit}` 无法还原到 `{to}`。可以还原的变更列在“变更”页中。"
            )
            .on_command_line(localised!(
                "`{edit}` is no change that can be reverted to `{to}`. `errata diff` lists those that can.",
                "`{edit}` 无法还原到 `{to}`。"
            ))
            .coded(ErrorCode::NotFound)
        };
        let sample = queries::edits::sample_of(&mut db, edit).await?.ok_or_else(unknown)?;
        drop(db);
        let slices = self.slices_in_use().await?;
        let revert_field = |log: &Log, then: Option<&Log>| {
            let has_the_edit = |(slot, history): &(&Slot, FieldHistory)| {
                !slot.field.is_bookkeeping() && history.0.iter().any(|old| old.id() == *edit)
            };
            let (slot, _) = log.histories().find(has_the_edit).ok_or_else(unknown)?;
            let value = then.ok_or_else(unknown)?.read_value(slot);
            if !can_become(slot, value) {
                return Err(unknown());
            }
            Ok(Vec::from_iter(log.set_json(slot.clone(), value.to_owned())))
        };
        let reason = format!("reverted to {to}");
        let batch = NewBatch::new(BatchKind::Edit, author).because(&reason);
        if !sample.is_empty() {
            let plan = |_: &Catalog, log: &Log| revert_field(log, version.view(log).as_deref());
            return self.write(batch, &[sample], job, plan).await;
        }
        self.write_catalog(batch, job, |catalog| {
            match catalog.log.history(&Field::Scheme.own()).0.iter().find(|old| old.id() == *edit) {
                Some(edit) => Ok(Vec::from_iter(revert_scheme(catalog, edit, &version.settings(), &slices)?)),
                None => revert_field(&catalog.log, Some(&*version.settings())),
            }
        })
        .await
    }
}
