//! The leaderboard, read from the tallies.

mod board;
mod reference;
mod types;

use std::collections::BTreeMap;

use errata_metrics::tally::{Count, Sum};
use sqlx::SqliteConnection;
pub use types::*;

use crate::error::Result;
use crate::log::from_json;
use crate::model::{Catalog, Run};
use crate::store::{CHUNK, Cell, Share, Sheet, Workspace, in_parallel, read_logs, sample_ids, share_of};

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
    fn add(&mut self, share: &Share, values: &[String], request: &ScoreRequest) {
        let shown = share.cell(request.original);
        self.shown.add(shown);
        self.original.add(share.cell(true));
        for value in values.iter().filter(|_| shown.sheet.set[Count::Samples] > 0) {
            self.shown.values.entry(value.clone()).or_default().add(&shown.sheet, 1);
        }
    }
}

impl Workspace {
    /// Costs the same at any size, unless it is by an attribute or over common samples: those read every sample's share.
    pub async fn scores(&self, request: &ScoreRequest) -> Result<Scores> {
        let (mut db, catalog) = self.snapshot().await?;
        let everything = match request.attribute {
            Some(_) => scan(&mut db, request, &[]).await?,
            None => stored(&mut db, request).await?,
        };
        let mut boards = Vec::new();
        for line_up in board::line_ups(&catalog, request) {
            let common = match request.common && line_up.judge.is_none() {
                true => Some(scan(&mut db, request, &line_up.runs()).await?),
                false => None,
            };
            boards.push(board::score(&catalog, line_up, common.as_ref().unwrap_or(&everything), request));
        }
        Ok(board::with_warnings(&catalog, boards, &everything.shown))
    }

    /// The same boards from the log alone, with no stored tally. For checking the live ones against.
    pub async fn recomputed_scores(&self, original: bool) -> Result<Scores> {
        let (mut db, catalog) = self.snapshot().await?;
        let (request, mut views) = (ScoreRequest { original, ..ScoreRequest::default() }, Views::default());
        for ids in sample_ids(&mut db).await?.chunks(CHUNK) {
            let logs = read_logs(&mut db, ids).await?;
            for share in in_parallel(&logs, |log| share_of(&catalog, log))? {
                views.add(&share, &[], &request);
            }
        }
        Ok(score_all(&catalog, &views, &request))
    }
}

fn score_all(catalog: &Catalog, views: &Views, request: &ScoreRequest) -> Scores {
    let boards =
        board::line_ups(catalog, request).into_iter().map(|line_up| board::score(catalog, line_up, views, request));
    board::with_warnings(catalog, boards.collect(), &views.shown)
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

/// Adds up the shares of the samples that each of `predicted_by` has a prediction for.
async fn scan(db: &mut SqliteConnection, request: &ScoreRequest, predicted_by: &[&Run]) -> Result<Views> {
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
            Ok((from_json::<BTreeMap<String, Vec<String>>>(attributes)?, from_json::<Share>(share)?))
        })?;
        for (mut attributes, share) in parsed {
            // A rejected sample has no current share, but it was in the set as first imported.
            let has_predicted = |run: &&Run| {
                let texts = [false, true].map(|original| share.cell(original).sheet.runs.get(&run.id)?.get(""));
                texts.into_iter().flatten().any(|text| text[Count::Samples] > 0)
            };
            if predicted_by.iter().all(has_predicted) {
                let values = request
                    .attribute
                    .as_ref()
                    .map(|name| attributes.remove(name).unwrap_or_else(|| vec![String::new()]));
                views.add(&share, &values.unwrap_or_default(), request);
            }
        }
    }
}
