//! Queues and the sample table.

use std::collections::HashMap;

use serde::Serialize;
use ts_rs::TS;

use crate::base::error::Result;
use crate::base::message::{Localised, localised};
use crate::model::filter::Filter;
use crate::model::query::{Query, Queue, SortBy};
pub use crate::model::stored::Place;
use crate::model::stored::place_key;
use crate::model::{Catalog, Status};
use crate::store::queries::listing::{MatchingSample, Row, is_valid_filter, matching_samples, table_rows};
use crate::store::{Snapshot, Workspace, read_local, write_local};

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
    pub async fn list(&self, query: &Query) -> Result<Vec<Listed>> {
        let (mut db, catalog) = self.snapshot().await?;
        self.list_in(&mut db, &catalog, query).await
    }

    pub async fn first_page(&self, query: &Query) -> Result<FirstPage> {
        let mut listed = self.list(&Query { limit: None, ..query.clone() }).await?;
        let total = listed.len();
        listed.truncate(query.limit.map_or(usize::MAX, |limit| limit as usize));
        Ok(FirstPage { listed, total })
    }

    pub(super) async fn list_in(&self, db: &mut Snapshot, catalog: &Catalog, query: &Query) -> Result<Vec<Listed>> {
        let mut listed = unranked(db, catalog, query).await?;
        let ids: Vec<String> = listed.iter().filter(|_| query.queue.is_ranked()).map(|row| row.id.clone()).collect();
        let runs = query.filter.runs(catalog)?;
        let ranking = match query.queue {
            Queue::Suspects => self.rank_suspects(db, catalog, &ids).await?,
            Queue::Unlabelled => self.rank_unlabelled(db, catalog, &ids).await?,
            Queue::Verdicts => self.rank_verdicts(db, catalog, &runs, &ids).await?,
            Queue::Audit => crate::features::audit::waiting(db, catalog, &runs).await?,
            Queue::SpotCheck => crate::features::spot_check::waiting(db, catalog).await?,
            Queue::Conflicts => {
                let ids: Vec<String> = listed.iter().map(|row| row.id.clone()).collect();
                let reason = |log: &crate::model::log::Log| Ok(Some(super::conflicts::reason(catalog, log)));
                let reasons = crate::store::scan(db, &ids, &crate::Job::default(), reason).await?;
                listed.iter_mut().zip(reasons).for_each(|(row, reason)| row.reason = reason);
                return Ok(listed);
            }
            Queue::All | Queue::Stale | Queue::Proposals => return Ok(listed),
        };
        let mut ranking: HashMap<String, _> =
            ranking.into_iter().enumerate().map(|(rank, (id, reason))| (id, (rank, Some(reason)))).collect();
        listed.retain_mut(|row| ranking.get_mut(&row.id).map(|(_, reason)| row.reason = reason.take()).is_some());
        if query.sort == SortBy::Order {
            listed.sort_by_key(|row| ranking[&row.id].0);
            if query.descending {
                listed.reverse();
            }
        }
        listed.truncate(query.limit.map_or(usize::MAX, |limit| limit as usize));
        Ok(listed)
    }

    /// In the order of `ids`. Scores and counts are those of `run`, else of all runs shown.
    pub async fn rows(&self, ids: &[String], run: Option<&str>, judge: Option<&str>) -> Result<Vec<Row>> {
        let (mut db, catalog) = self.snapshot().await?;
        let scope = Filter { run: run.map(str::to_owned), judge: judge.map(str::to_owned), ..Filter::default() };
        table_rows(&mut db, &catalog, &scope, ids).await
    }

    /// The place of the guest with this name, or else of the owner of this copy.
    /// None at first, and once the place names a run or a category that is gone.
    pub async fn place(&self, guest: Option<&str>) -> Result<Option<Place>> {
        let (mut db, catalog) = self.snapshot().await?;
        let place: Option<Place> = read_local(&mut db, &place_key(guest)).await?;
        Ok(place.filter(|place| is_valid_filter(&catalog, &place.query.filter)))
    }

    pub async fn set_place(&self, guest: Option<&str>, place: &Place) -> Result<()> {
        let mut db = self.begin_write().await?;
        write_local(&mut db, &place_key(guest), place).await?;
        db.commit().await
    }
}

/// The samples that SQL can tell are in the queue, each with the reason that needs no ranking.
async fn unranked(db: &mut Snapshot, catalog: &Catalog, query: &Query) -> Result<Vec<Listed>> {
    let listed = |sample: MatchingSample| {
        let reason = match query.queue {
            Queue::Proposals => Some(localised!("a revised label is proposed", "有待处理的修订建议")),
            _ => sample.stale_runs.map(|runs| localised!("stale: {runs}", "已过期：{runs}")),
        };
        Listed { id: sample.id, status: sample.status, reason }
    };
    Ok(matching_samples(db, catalog, query).await?.into_iter().map(listed).collect())
}
