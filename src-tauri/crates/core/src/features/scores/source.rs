//! Where a board's tallies come from: the stored totals if those are enough, and otherwise each sample's own tally.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use errata_metrics::tally::{Count, Sum};

use super::ScoreRequest;
use super::board::BoardRuns;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::json::from_json;
use crate::base::message::localised;
use crate::base::parallel::in_parallel;
use crate::model::log::Log;
use crate::model::stored::{Attributes, Cell, SampleTally, Totals};
use crate::model::versions::ORIGINAL;
use crate::model::{Catalog, Run};
use crate::store::queries::tallies::StoredCell;
use crate::store::version_view::VersionView;
use crate::store::{CHUNK, Snapshot, lagging, queries, sample_ids_ever, sample_tally_of, scan};

/// The tallies of some samples, as they are or as first imported.
#[derive(Clone, Default)]
pub(crate) struct Tallies {
    /// By category and difficulty.
    pub cells: BTreeMap<(String, String), Arc<Totals>>,
    /// By the value of the attribute that was asked for.
    pub values: BTreeMap<String, Totals>,
}

impl Tallies {
    pub async fn stored(db: &mut Snapshot, catalog: &Catalog, original: bool) -> Result<Self> {
        let cells = queries::tallies::cells(db, original).await?;
        let cells = cells.into_iter().map(|StoredCell { category, difficulty, totals: json }| {
            let cell = (category, difficulty);
            Ok((cell.clone(), catalog.totals_cache.parse((original, cell), json)?))
        });
        Ok(Self { cells: cells.collect::<Result<_>>()?, values: BTreeMap::new() })
    }

    pub fn all_totals(&self) -> impl Iterator<Item = &Totals> {
        self.cells.values().map(Arc::as_ref)
    }

    pub fn add(&mut self, cell: &Cell, times: i64) {
        let totals = self.cells.entry((cell.category.clone(), cell.difficulty.clone())).or_default();
        Arc::make_mut(totals).add(&cell.sheet, times);
    }

    /// These tallies with the others added, or with -1 taken away.
    pub fn plus(&self, others: &Self, times: i64) -> Self {
        let mut sum = self.clone();
        for (cell, totals) in &others.cells {
            Arc::make_mut(sum.cells.entry(cell.clone()).or_default()).add(totals, times);
        }
        sum
    }
}

/// The tallies that a board shows, and those as first imported, from which its changes are measured.
#[derive(Default)]
pub(super) struct BoardTallies {
    pub shown: Tallies,
    pub original: Tallies,
}

/// Reads the tallies that one request needs.
pub(super) struct TallySource {
    pub version: VersionView,
    pub request: ScoreRequest,
    /// Whether every tally is recomputed from the log, and no stored one is used.
    pub from_the_log: bool,
    /// For a frozen version that can use the stored tallies: the samples that have changed since, and so cannot.
    pub changed: HashSet<String>,
}

/// Whether each of these runs has predicted the sample. A rejected sample has no current tally, so its tally as first
/// imported is consulted too.
pub(super) fn is_predicted_by(runs: &[&Run], tally: &SampleTally) -> bool {
    runs.iter().all(|run| {
        let texts = [false, true].map(|original| tally.cell(original).sheet.runs.get(&run.id)?.get(""));
        texts.into_iter().flatten().any(|text| text[Count::Samples] > 0)
    })
}

impl TallySource {
    pub async fn new(db: &mut Snapshot, catalog: &Arc<Catalog>, request: &ScoreRequest, job: &Job) -> Result<Self> {
        let version = VersionView::named(db, catalog, request.version.as_deref()).await?;
        version.verify(db, job).await?;
        let original = request.original || request.version.as_deref().map(str::trim) == Some(ORIGINAL);
        let is_frozen = version.frozen.is_some();
        let from_the_log = is_frozen && (!version.scores_as(catalog) || lagging(db).await? > 0);
        let changed = if is_frozen && !from_the_log { version.changed_since(db).await? } else { HashSet::new() };
        Ok(Self { version, request: ScoreRequest { original, ..request.clone() }, from_the_log, changed })
    }

    /// The runs that must all have predicted a sample for it to count on this board.
    pub fn common_to<'a>(&self, board_runs: &BoardRuns<'a>) -> Vec<&'a Run> {
        if self.request.common && board_runs.judge.is_none() { board_runs.runs() } else { Vec::new() }
    }

    pub async fn board_tallies(&self, db: &mut Snapshot, common_to: &[&Run], job: &Job) -> Result<BoardTallies> {
        let ScoreRequest { original, attribute, .. } = &self.request;
        if !self.from_the_log && self.changed.is_empty() && attribute.is_none() && common_to.is_empty() {
            return Ok(BoardTallies {
                shown: Tallies::stored(db, &self.version.catalog, *original).await?,
                original: Tallies::stored(db, &self.version.catalog, true).await?,
            });
        }
        let mut board_tallies = BoardTallies::default();
        let no_value = vec![String::new()];
        let add = |_: &str, attributes: &Attributes, tally: &SampleTally| {
            if !is_predicted_by(common_to, tally) {
                return;
            }
            let shown = tally.cell(*original);
            board_tallies.shown.add(shown, 1);
            board_tallies.original.add(tally.cell(true), 1);
            if let Some(name) = attribute
                && shown.sheet.set[Count::Samples] > 0
            {
                for value in attributes.get(name).unwrap_or(&no_value) {
                    board_tallies.shown.values.entry(value.clone()).or_default().add(&shown.sheet, 1);
                }
            }
        };
        self.each_sample(db, add, job).await?;
        Ok(board_tallies)
    }

    /// Calls `visit` with each sample's id, attributes and tally, in import order.
    pub async fn each_sample(
        &self,
        db: &mut Snapshot,
        mut visit: impl FnMut(&str, &Attributes, &SampleTally) + Send,
        job: &Job,
    ) -> Result<()> {
        let recompute = |log: &Log| {
            let tally = self.version.view(log).map(|view| sample_tally_of(&self.version.catalog, &view)).transpose()?;
            Ok(tally.map(|tally| (log.sample.clone(), tally)))
        };
        let reading = localised!("Reading scores", "正在读取得分");
        if self.from_the_log {
            let all_ids = sample_ids_ever(db).await?;
            job.begin(reading, all_ids.len());
            for ids in all_ids.chunks(CHUNK) {
                for (id, (attributes, tally)) in scan(db, ids, job, recompute).await? {
                    visit(&id, &attributes, &tally);
                }
            }
            return Ok(());
        }
        job.begin(reading, queries::samples::count(db).await?);
        let mut after = -1;
        loop {
            let rows = queries::tallies::of_samples_after(db, after).await?;
            let Some(last) = rows.last() else { return Ok(()) };
            after = last.position;
            let parsed = in_parallel(&rows, |row| {
                Ok((&row.id, from_json::<Attributes>(&row.attributes)?, from_json::<SampleTally>(&row.tally)?))
            })?;
            let changed =
                Vec::from_iter(rows.iter().map(|row| &row.id).filter(|id| self.changed.contains(*id)).cloned());
            let as_frozen: HashMap<_, _> = scan(db, &changed, job, recompute).await?.into_iter().collect();
            for (id, attributes, tally) in parsed {
                match as_frozen.get(id) {
                    Some((attributes, tally)) => visit(id, attributes, tally),
                    // It was not in the frozen version.
                    None if self.changed.contains(id) => {}
                    None => visit(id, &attributes, &tally),
                }
            }
            // The scan has counted the changed samples.
            job.advance(rows.len() - changed.len())?;
        }
    }
}
