//! Freezing: making the present state a version, if validation finds nothing that blocks it.

use serde::Deserialize;
use ts_rs::TS;

use super::Version;
use super::statements::statements;
use crate::base::error::{Error, ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::base::message::{Localised, localised};
use crate::features::validation::{Blockers, Finding, ValidationRequest};
use crate::model::Catalog;
use crate::model::log::{BatchKind, Field};
use crate::model::stored::{Frozen, KeptFinding};
use crate::model::versions::{CURRENT, ORIGINAL, frozen};
use crate::store::version_digest::Digests;
use crate::store::{MissingBatches, NewBatch, Workspace, heads, queries};

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct FreezeRequest {
    pub name: String,
    /// The default is that of the last version, else the workspace's name.
    pub dataset_id: Option<String>,
    pub note: Option<String>,
    /// A folder of training images that the set should not overlap.
    pub train: Option<String>,
}

impl Workspace {
    /// Validates the set first, and freezes exactly the state that it validated.
    pub async fn freeze(&self, author: &str, request: &FreezeRequest, job: &Job) -> Result<Version> {
        let (mut db, catalog) = self.rederived_snapshot(job).await?;
        let name = request.name.trim();
        check_name(&catalog, name)?;
        if MissingBatches::read(&mut db).await?.any() {
            return Err(MissingBatches::refusal());
        }
        let (report, odd_images) =
            self.validate_in(&mut db, &catalog, &ValidationRequest { train: request.train.clone() }, job).await?;
        if report.blockers != Blockers::default() {
            return Err(blocked(&report.blockers));
        }
        let images = queries::images::first_of_each_root(&mut db).await?;
        let roots = self.roots(&mut db).await?;
        let statements = statements(images.iter().filter_map(|image| roots.readable_folder_of(image)))?;
        let given = request.dataset_id.as_deref().map(str::trim).filter(|id| !id.is_empty()).map(str::to_owned);
        let version = Version {
            name: name.to_owned(),
            dataset_id: given
                .or(frozen(&catalog)?.pop().map(|last| last.version.dataset_id))
                .unwrap_or_else(|| self.name()),
            note: request.note.clone().unwrap_or_default(),
            author: author.to_owned(),
            time: format!("{:.0}", jiff::Timestamp::now()),
            samples: report.samples,
            statements: statements.keys().cloned().collect(),
        };
        let keep =
            |Finding { kind, message, samples, waiver, .. }| KeptFinding { kind, message: message.en, samples, waiver };
        let heads = heads(&mut db).await?;
        let mut digests = Digests::default();
        // Verify the earlier versions first, or the new digest would cover damage that one of theirs shows.
        digests.verify_all(&mut db, &catalog, job).await?;
        let frozen = Frozen {
            digest: digests.of_version(&mut db, &heads, &statements, job).await?,
            version,
            heads,
            findings: report.findings.into_iter().map(keep).collect(),
            odd_images,
            statements,
        };
        drop(db);
        self.write_catalog(NewBatch::new(BatchKind::Job, author), job, |catalog| {
            check_name(catalog, name)?;
            Ok(Vec::from_iter(catalog.log.set(Field::Version(name.to_owned()).own(), &frozen)))
        })
        .await?;
        Ok(frozen.version)
    }
}

fn check_name(catalog: &Catalog, name: &str) -> Result<()> {
    if name.is_empty()
        || name.chars().count() > 100
        || name.chars().any(char::is_control)
        || [ORIGINAL, CURRENT].contains(&name)
    {
        return Err(input_error!(
            "a version needs a short name other than `{ORIGINAL}` and `{CURRENT}`, such as 5.3.",
            "版本需要一个简短的名字（如 5.3），且不能是 `{ORIGINAL}` 或 `{CURRENT}`。"
        ));
    }
    if frozen(catalog)?.iter().any(|frozen| frozen.version.name == name) {
        return Err(input_error!(
            "`{name}` is frozen already, and never changes. Choose a new name.",
            "版本 `{name}` 已冻结，不能再更改。请换一个名字。"
        ));
    }
    Ok(())
}

/// The error that lists what blocks a freeze.
fn blocked(&Blockers { findings, stale_verdicts, rework, conflicts, .. }: &Blockers) -> Error {
    let reasons = [
        (
            findings,
            localised!("Fix or waive the check's findings ({findings}).", "请修复或豁免检查发现的 {findings} 个问题。"),
        ),
        (
            stale_verdicts,
            localised!(
                "Confirm or replace the stale verdicts ({stale_verdicts}).",
                "请确认或更新 {stale_verdicts} 条过期的评审。"
            ),
        ),
        (rework, localised!("Finish the samples sent back for rework ({rework}).", "请处理 {rework} 个待返工的样本。")),
        (conflicts, localised!("Settle the conflicts ({conflicts}).", "请解决 {conflicts} 个冲突。")),
    ];
    let reasons = reasons.into_iter().filter(|(count, _)| *count > 0).map(|(_, reason)| reason);
    Error {
        code: ErrorCode::Blocked,
        message: reasons.fold(localised!("the set cannot be frozen yet.", "暂时无法冻结。"), Localised::then),
    }
}
