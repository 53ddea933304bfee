//! Listing a queue's samples, the rows of the sample table, and the bookmark.

use std::collections::HashMap;

use serde::Serialize;
use ts_rs::TS;

use super::Until;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::{Localised, localised};
use crate::features::audit::waiting as waiting_for_audit;
use crate::features::spot_check::waiting as waiting_for_spot_check;
use crate::model::filter::Filter;
use crate::model::log::Log;
use crate::model::query::{Query, Queue, SortBy};
pub use crate::model::stored::Bookmark;
use crate::model::stored::bookmark_key;
use crate::model::{Catalog, Status};
use crate::store::queries::listing::{MatchingSample, Row, is_valid_filter, matching_samples, table_rows};
use crate::store::{Snapshot, Workspace, read_local, scan, write_local};

/// A sample in a list, with the reason why it is in the queue.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Listed {
    pub id: String,
    pub status: Status,
    pub reason: Option<Localised>,
}

/// As much of a queue as its query's limit allows, and the length of the whole.
#[derive(Clone, Debug, Serialize, TS)]
pub struct FirstPage {
    pub listed: Vec<Listed>,
    pub total: usize,
}

impl Workspace {
    pub async fn list(&self, query: &Query, job: &Job) -> Result<Vec<Listed>> {
        self.examine_for(query, Until::Done, job).await?;
        let (mut db, catalog) = self.snapshot_for(job).await?;
        self.list_in(&mut db, &catalog, query, job).await
    }

    pub async fn first_page(&self, query: &Query, job: &Job) -> Result<FirstPage> {
        let mut listed = self.list(&Query { limit: None, ..query.clone() }, job).await?;
        let total = listed.len();
        listed.truncate(query.limit.map_or(usize::MAX, |limit| limit as usize));
        Ok(FirstPage { listed, total })
    }

    pub(super) async fn list_in(
        &self,
        db: &mut Snapshot,
        catalog: &Catalog,
        query: &Query,
        job: &Job,
    ) -> Result<Vec<Listed>> {
        let mut listed = unranked(db, catalog, query, job).await?;
        let runs = query.filter.runs(catalog)?;
        let ids = |listed: &[Listed]| Vec::from_iter(listed.iter().map(|row| row.id.clone()));
        let ranking = match query.queue {
            Queue::All | Queue::Stale | Queue::Proposals => return Ok(listed),
            Queue::Conflicts => {
                let reason = |log: &Log| Ok(Some(super::conflicts::reason(catalog, log)));
                job.begin(localised!("Reading samples", "正在读取样本"), listed.len());
                let reasons = scan(db, &ids(&listed), job, reason).await?;
                for (row, reason) in listed.iter_mut().zip(reasons) {
                    row.reason = reason;
                }
                return Ok(listed);
            }
            Queue::Suspects => self.rank_suspects(db, catalog, &ids(&listed), job).await?,
            Queue::Unlabelled => self.rank_unlabelled(db, catalog, &ids(&listed), job).await?,
            Queue::Drafts => self.rank_drafts(db, catalog, &ids(&listed), job).await?,
            Queue::Verdicts => self.rank_verdicts(db, catalog, &runs, &ids(&listed), job).await?,
            Queue::Audit => waiting_for_audit(db, catalog, &runs, job).await?,
            Queue::SpotCheck => waiting_for_spot_check(db, catalog, job).await?,
        };
        Ok(ranked(listed, ranking, query))
    }

    /// The table's rows, in the order of `ids`. Scores and counts are those of `run`, or else of all runs shown.
    pub async fn rows(&self, ids: &[String], run: Option<&str>, judge: Option<&str>) -> Result<Vec<Row>> {
        let (mut db, catalog) = self.snapshot().await?;
        let scope = Filter { run: run.map(str::to_owned), judge: judge.map(str::to_owned), ..Filter::default() };
        table_rows(&mut db, &catalog, &scope, ids).await
    }

    /// The bookmark of the guest with this name, or else of the owner of this copy.
    /// None at first, and once the bookmark names a run or a category that is gone.
    pub async fn bookmark(&self, guest: Option<&str>) -> Result<Option<Bookmark>> {
        let (mut db, catalog) = self.snapshot().await?;
        let bookmark: Option<Bookmark> = read_local(&mut db, &bookmark_key(guest)).await?;
        Ok(bookmark.filter(|bookmark| is_valid_filter(&catalog, &bookmark.query.filter)))
    }

    pub async fn set_bookmark(&self, guest: Option<&str>, bookmark: &Bookmark) -> Result<()> {
        let mut db = self.begin_write().await?;
        write_local(&mut db, &bookmark_key(guest), bookmark).await?;
        db.commit().await
    }
}

/// Keeps the candidates that are in `ranking`, and gives each its reason from there. Unless the query asks for another
/// order, they come in that of `ranking`.
fn ranked(candidates: Vec<Listed>, ranking: Vec<(String, Localised)>, query: &Query) -> Vec<Listed> {
    let mut by_id = HashMap::new();
    for (rank, (id, reason)) in ranking.into_iter().enumerate() {
        by_id.insert(id, (rank, reason));
    }
    let mut kept = Vec::new();
    for candidate in candidates {
        if let Some((rank, reason)) = by_id.remove(&candidate.id) {
            kept.push((rank, Listed { reason: Some(reason), ..candidate }));
        }
    }
    if query.sort == SortBy::Order {
        kept.sort_by_key(|(rank, _)| *rank);
        if query.descending {
            kept.reverse();
        }
    }
    kept.into_iter().take(query.limit.map_or(usize::MAX, |limit| limit as usize)).map(|(_, listed)| listed).collect()
}

/// The samples that SQL can tell are in the queue, each with the reason that needs no ranking.
async fn unranked(db: &mut Snapshot, catalog: &Catalog, query: &Query, job: &Job) -> Result<Vec<Listed>> {
    let listed = |sample: MatchingSample| {
        let reason = match query.queue {
            Queue::Proposals => Some(localised!("a revised label is proposed", "有待处理的修订建议")),
            _ => sample.stale_runs.map(|runs| localised!("stale: {runs}", "已过期：{runs}")),
        };
        Listed { id: sample.id, status: sample.status, reason }
    };
    Ok(matching_samples(db, catalog, query, job).await?.into_iter().map(listed).collect())
}
