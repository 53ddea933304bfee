//! The leaderboard, read from the tallies.

mod board;
mod reference;
mod types;

use std::collections::BTreeMap;
use std::sync::Arc;

use errata_metrics::tally::{Count, Sum};
use sqlx::SqliteConnection;
pub use types::*;

use crate::error::Result;
use crate::job::Job;
use crate::log::from_json;
use crate::model::{Catalog, Run};
use crate::store::{Attributes, Cell, Share, Sheet, Workspace, in_parallel, sample_ids, scan, share_of};
use crate::versions::{Moment, ORIGINAL};

/// The tallies of some samples, as they are or as first imported.
#[derive(Default)]
struct Tallies {
    /// By category and difficulty.
    cells: BTreeMap<(String, String), Sheet>,
    /// By the value of the attribute that was asked for.
    values: BTreeMap<String, Sheet>,
}

impl Tallies {
    fn add(&mut self, cell: &Cell) {
        self.cells.entry((cell.category.clone(), cell.difficulty.clone())).or_default().add(&cell.sheet, 1);
    }
}

/// What a board shows, and what its changes are measured from.
#[derive(Default)]
struct Views {
    shown: Tallies,
    original: Tallies,
}

impl Views {
    /// Counts a sample if each of `predicted_by` has a prediction for it.
    fn add(&mut self, share: &Share, attributes: &Attributes, request: &ScoreRequest, predicted_by: &[&Run]) {
        // A rejected sample has no current share, but it was in the set as first imported.
        let has_predicted = |run: &&Run| {
            let texts = [false, true].map(|original| share.cell(original).sheet.runs.get(&run.id)?.get(""));
            texts.into_iter().flatten().any(|text| text[Count::Samples] > 0)
        };
        if !predicted_by.iter().all(has_predicted) {
            return;
        }
        let none = vec![String::new()];
        let values = request.attribute.iter().flat_map(|name| attributes.get(name).unwrap_or(&none));
        let shown = share.cell(request.original);
        self.shown.add(shown);
        self.original.add(share.cell(true));
        for value in values.filter(|_| shown.sheet.set[Count::Samples] > 0) {
            self.shown.values.entry(value.clone()).or_default().add(&shown.sheet, 1);
        }
    }
}

impl Workspace {
    /// Costs the same at any size, unless it is by an attribute or over common samples: those read every sample's share.
    pub async fn scores(&self, request: &ScoreRequest) -> Result<Scores> {
        let (mut db, catalog) = self.snapshot().await?;
        scores_in(&mut db, &catalog, request).await
    }

    /// The same boards from the log alone, with no stored tally. For checking the live ones against.
    pub async fn recomputed_scores(&self, original: bool) -> Result<Scores> {
        let (mut db, catalog) = self.snapshot().await?;
        let present = Moment::named(&mut db, &catalog, None).await?;
        from_the_log(&mut db, &present, &ScoreRequest { original, ..ScoreRequest::default() }).await
    }
}

pub(crate) async fn scores_in(
    db: &mut SqliteConnection,
    catalog: &Arc<Catalog>,
    request: &ScoreRequest,
) -> Result<Scores> {
    let moment = Moment::named(db, catalog, request.version.as_deref()).await?;
    let original = request.original || request.version.as_deref().map(str::trim) == Some(ORIGINAL);
    let request = &ScoreRequest { original, ..request.clone() };
    if moment.frozen.is_some() {
        return from_the_log(db, &moment, request).await;
    }
    let everything = match request.attribute {
        Some(_) => from_shares(db, request, &[]).await?,
        None => stored(db, request).await?,
    };
    let mut boards = Vec::new();
    for line_up in board::line_ups(catalog, request) {
        let common = match request.common && line_up.judge.is_none() {
            true => Some(from_shares(db, request, &line_up.runs()).await?),
            false => None,
        };
        boards.push(board::score(catalog, line_up, common.as_ref().unwrap_or(&everything), request));
    }
    Ok(board::with_warnings(catalog, boards, &everything.shown))
}

async fn from_the_log(db: &mut SqliteConnection, moment: &Moment, request: &ScoreRequest) -> Result<Scores> {
    let (catalog, ids) = (&moment.catalog, sample_ids(db).await?);
    let shares =
        scan(db, &ids, &Job::default(), |log| moment.view(log).map(|log| share_of(catalog, &log)).transpose()).await?;
    let views_of = |predicted_by: &[&Run]| {
        let mut views = Views::default();
        shares.iter().for_each(|(attributes, share)| views.add(share, attributes, request, predicted_by));
        views
    };
    let everything = views_of(&[]);
    let board = |line_up: board::LineUp| {
        let common = (request.common && line_up.judge.is_none()).then(|| views_of(&line_up.runs()));
        board::score(catalog, line_up, common.as_ref().unwrap_or(&everything), request)
    };
    let boards = board::line_ups(catalog, request).into_iter().map(board).collect();
    Ok(board::with_warnings(catalog, boards, &everything.shown))
}

/// Every sample's tallies in one sheet.
pub(crate) async fn whole_sheet(db: &mut SqliteConnection) -> Result<Sheet> {
    let mut whole = Sheet::default();
    read_tallies(db, false).await?.cells.values().for_each(|sheet| whole.add(sheet, 1));
    Ok(whole)
}

async fn read_tallies(db: &mut SqliteConnection, original: bool) -> Result<Tallies> {
    let cells = sqlx::query_as("SELECT category, difficulty, value FROM tally WHERE original = ?").bind(original);
    let cells: Vec<(String, String, String)> = cells.fetch_all(db).await?;
    let cells = cells.into_iter().map(|(category, difficulty, json)| Ok(((category, difficulty), from_json(&json)?)));
    Ok(Tallies { cells: cells.collect::<Result<_>>()?, values: BTreeMap::new() })
}

async fn stored(db: &mut SqliteConnection, request: &ScoreRequest) -> Result<Views> {
    Ok(Views { shown: read_tallies(db, request.original).await?, original: read_tallies(db, true).await? })
}

async fn from_shares(db: &mut SqliteConnection, request: &ScoreRequest, predicted_by: &[&Run]) -> Result<Views> {
    let (mut views, mut after) = (Views::default(), -1);
    loop {
        let rows: Vec<(i64, String, String)> = sqlx::query_as(
            "SELECT position, attributes, value FROM sample JOIN share ON share.sample = position
             WHERE position > ? ORDER BY position LIMIT 2000",
        )
        .bind(after)
        .fetch_all(&mut *db)
        .await?;
        let Some((last, ..)) = rows.last() else { return Ok(views) };
        after = *last;
        let parsed = in_parallel(&rows, |(_, attributes, share)| {
            Ok((from_json::<Attributes>(attributes)?, from_json::<Share>(share)?))
        })?;
        parsed.iter().for_each(|(attributes, share)| views.add(share, attributes, request, predicted_by));
    }
}
