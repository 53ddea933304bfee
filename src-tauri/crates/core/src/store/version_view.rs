//! A view of the log as it stood at a version, at the first import, or now.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use super::Snapshot;
use super::version_digest::Digests;
use crate::base::error::{ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::model::Catalog;
use crate::model::log::{Edit, FieldHistory, Log, POSITIONS_IN_BATCH};
use crate::model::stored::Frozen;
use crate::model::versions::{CURRENT, ORIGINAL, frozen};
use crate::store::MissingBatches;

/// Which edits a view sees.
enum Extent {
    Everything,
    /// For each field of the first import's samples, the first value that an import or a job gave it.
    Original,
    /// The edits of these batches, by `seq`.
    Batches(HashSet<i64>),
}

pub(crate) struct VersionView {
    extent: Extent,
    /// Whether it may hold samples that have since been removed from the set.
    pub has_removed: bool,
    /// The catalog that its samples are scored under.
    pub catalog: Arc<Catalog>,
    /// None for `current` and `original`.
    pub frozen: Option<Frozen>,
}

impl VersionView {
    /// `name` is a version's, `original` or `current`. None means `current`.
    pub async fn named(db: &mut Snapshot, now: &Arc<Catalog>, name: Option<&str>) -> Result<Self> {
        let unfrozen = |extent| Ok(Self { extent, has_removed: false, catalog: now.clone(), frozen: None });
        let name = match name.map(str::trim) {
            None | Some(CURRENT) => return unfrozen(Extent::Everything),
            Some(ORIGINAL) => return unfrozen(Extent::Original),
            Some(name) => name,
        };
        let versions = frozen(now)?;
        let Some(frozen) = versions.iter().find(|frozen| frozen.version.name == name) else {
            let known =
                [ORIGINAL].into_iter().chain(versions.iter().map(|frozen| &*frozen.version.name)).chain([CURRENT]);
            let known = known.collect::<Vec<_>>().join(", ");
            return Err(input_error!(
                "there is no version `{name}`. Use one of {known}.",
                "没有版本 `{name}`。请使用 {known} 之一。"
            )
            .coded(ErrorCode::NotFound));
        };
        let missing = MissingBatches::read(db).await?;
        let batches = batches_within(db, &frozen.heads).await?;
        if batches.iter().any(|batch| missing.includes(&batch.id)) {
            return Err(MissingBatches::refusal().at(name));
        }
        let batches: HashSet<i64> = batches.into_iter().filter_map(|batch| batch.seq).collect();
        let catalog = Catalog::read(now.log.keeping(|edit| batches.contains(&edit.batch.seq)))?;
        let has_removed = sqlx::query_scalar(
            "SELECT EXISTS (SELECT 1 FROM removed WHERE position < ? * (
                 SELECT 1 + max(published) FROM batch WHERE seq IN (SELECT value FROM json_each(?))))",
        );
        let has_removed =
            has_removed.bind(POSITIONS_IN_BATCH).bind(to_json(&batches)).fetch_one(db.connection()).await?;
        Ok(Self {
            extent: Extent::Batches(batches),
            has_removed,
            catalog: catalog.into(),
            frozen: Some(frozen.clone()),
        })
    }

    /// Fails if a frozen version is not what was frozen. It reads all of that version.
    pub async fn verify(&self, db: &mut Snapshot, job: &Job) -> Result<()> {
        let Some(frozen) = &self.frozen else { return Ok(()) };
        Digests::default().verify(db, frozen, job).await
    }

    /// The catalog's log as it was. For `original` this is not the log of `catalog`, since that is scored under
    /// today's.
    pub fn settings(&self) -> Cow<'_, Log> {
        match self.extent {
            Extent::Original => Cow::Owned(self.catalog.log.narrowed(first_sourced)),
            _ => Cow::Borrowed(&self.catalog.log),
        }
    }

    /// The samples whose logs may differ between this view and `other`. It can include some that do not.
    pub async fn differing(&self, db: &mut Snapshot, other: &Self) -> Result<HashSet<String>> {
        self.extent.differing(db, &other.extent).await
    }

    /// Like `differing`, against the present.
    pub async fn changed_since(&self, db: &mut Snapshot) -> Result<HashSet<String>> {
        self.extent.differing(db, &Extent::Everything).await
    }

    /// Whether today's derived rows will do for the samples that have not changed since. That needs all its samples to
    /// be in the set still, and the rules of scoring to be the same.
    pub fn scores_as(&self, now: &Catalog) -> bool {
        let mut settings = now.log.slots.iter().filter(|(slot, _)| Catalog::is_rescored_by(slot));
        !self.has_removed && settings.all(|(slot, edits)| self.catalog.log.history(slot).0.len() == edits.len())
    }

    /// A sample's log as it was. None if the set did not have the sample then.
    pub fn view<'a>(&self, log: &'a Log) -> Option<Cow<'a, Log>> {
        let view = match &self.extent {
            Extent::Everything => Cow::Borrowed(log),
            Extent::Original if log.is_sample() && log.first_edit()?.batch.is_first => {
                Cow::Owned(log.narrowed(first_sourced))
            }
            Extent::Original => return None,
            Extent::Batches(batches) => Cow::Owned(log.keeping(|edit| batches.contains(&edit.batch.seq))),
        };
        view.is_sample().then_some(view)
    }
}

impl Extent {
    /// Whether it sees a batch's edits. None if it may see only some. `origin` is the import that made the workspace.
    fn holds(&self, batch: i64, origin: Option<i64>) -> Option<bool> {
        match self {
            Self::Everything => Some(true),
            Self::Original => (Some(batch) == origin).then_some(true),
            Self::Batches(batches) => Some(batches.contains(&batch)),
        }
    }

    async fn differing(&self, db: &mut Snapshot, other: &Self) -> Result<HashSet<String>> {
        if matches!((self, other), (Self::Everything, Self::Everything) | (Self::Original, Self::Original)) {
            return Ok(HashSet::new());
        }
        let all =
            "SELECT seq, kind = 'import' AND follows = '[]' FROM batch WHERE published IS NOT NULL ORDER BY published";
        let all: Vec<(i64, bool)> = sqlx::query_as(all).fetch_all(db.connection()).await?;
        let origin = all.first().filter(|(_, is_origin)| *is_origin).map(|(batch, _)| *batch);
        let batches = all.into_iter().map(|(batch, _)| batch);
        let in_one_only = batches.filter(|&batch| self.holds(batch, origin) != other.holds(batch, origin));
        let in_one_only = to_json(&Vec::from_iter(in_one_only));
        let touched = "SELECT DISTINCT +sample FROM json_each(?) AS wanted CROSS JOIN edit ON edit.batch = wanted.value
                       WHERE +sample <> ''";
        Ok(sqlx::query_scalar(touched).bind(in_one_only).fetch_all(db.connection()).await?.into_iter().collect())
    }
}

#[derive(sqlx::FromRow)]
pub(crate) struct VersionBatch {
    pub id: String,
    /// None if this copy does not have the batch.
    pub seq: Option<i64>,
}

/// The batches of a version: its heads, and all that they follow, directly or not.
pub(crate) async fn batches_within(db: &mut Snapshot, heads: &[String]) -> Result<Vec<VersionBatch>> {
    let query = "WITH RECURSIVE within (id) AS (
                     SELECT value FROM json_each(?)
                     UNION SELECT earlier.value FROM within JOIN batch USING (id), json_each(batch.follows) earlier
                 ) SELECT id, seq FROM within LEFT JOIN batch USING (id)";
    Ok(sqlx::query_as(query).bind(to_json(heads)).fetch_all(db.connection()).await?)
}

fn first_sourced(edits: &[Edit]) -> Vec<Edit> {
    FieldHistory(edits).sourced().take(1).cloned().collect()
}
