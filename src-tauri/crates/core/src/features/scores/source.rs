//! Where a board's tallies come from: the stored sums where those will do, else each sample's share.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use errata_metrics::tally::{Count, Sum};

use super::ScoreRequest;
use super::board::LineUp;
use crate::base::error::Result;
use crate::base::json::from_json;
use crate::base::parallel::in_parallel;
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

    pub fn sheets(&self) -> impl Iterator<Item = &Totals> {
        self.cells.values().map(Arc::as_ref)
    }

    pub fn add(&mut self, cell: &Cell, times: i64) {
        let sheet = self.cells.entry((cell.category.clone(), cell.difficulty.clone())).or_default();
        Arc::make_mut(sheet).add(&cell.sheet, times);
    }
}

/// What a board shows, and what its changes are measured from.
#[derive(Default)]
pub(super) struct Views {
    pub shown: Tallies,
    pub original: Tallies,
}

pub(super) struct Source {
    pub moment: VersionView,
    pub request: ScoreRequest,
    /// Nothing that was stored is used.
    pub from_the_log: bool,
    /// Otherwise, the samples whose stored shares are not those of the frozen version.
    pub changed: HashSet<String>,
}

/// A rejected sample has no current share, but it was in the set as first imported.
pub(super) fn is_predicted_by(runs: &[&Run], share: &SampleTally) -> bool {
    runs.iter().all(|run| {
        let texts = [false, true].map(|original| share.cell(original).sheet.runs.get(&run.id)?.get(""));
        texts.into_iter().flatten().any(|text| text[Count::Samples] > 0)
    })
}

impl Source {
    pub async fn new(db: &mut Snapshot, catalog: &Arc<Catalog>, request: &ScoreRequest) -> Result<Self> {
        let moment = VersionView::named(db, catalog, request.version.as_deref()).await?;
        let original = request.original || request.version.as_deref().map(str::trim) == Some(ORIGINAL);
        let is_frozen = moment.frozen.is_some();
        let from_the_log = is_frozen && (!moment.scores_as(catalog) || lagging(db).await? > 0);
        let changed = if is_frozen && !from_the_log { moment.changed_since(db).await? } else { HashSet::new() };
        Ok(Self { moment, request: ScoreRequest { original, ..request.clone() }, from_the_log, changed })
    }

    /// The runs that must all have predicted a sample for it to count on this board.
    pub fn common_to<'a>(&self, line_up: &LineUp<'a>) -> Vec<&'a Run> {
        if self.request.common && line_up.judge.is_none() { line_up.runs() } else { Vec::new() }
    }

    pub async fn views(&self, db: &mut Snapshot, common_to: &[&Run]) -> Result<Views> {
        let ScoreRequest { original, attribute, .. } = &self.request;
        if !self.from_the_log && self.changed.is_empty() && attribute.is_none() && common_to.is_empty() {
            return Ok(Views {
                shown: Tallies::stored(db, &self.moment.catalog, *original).await?,
                original: Tallies::stored(db, &self.moment.catalog, true).await?,
            });
        }
        let (mut views, none) = (Views::default(), vec![String::new()]);
        let add = |_: &str, attributes: &Attributes, share: &SampleTally| {
            if !is_predicted_by(common_to, share) {
                return;
            }
            let shown = share.cell(*original);
            views.shown.add(shown, 1);
            views.original.add(share.cell(true), 1);
            let values = attribute.iter().flat_map(|name| attributes.get(name).unwrap_or(&none));
            for value in values.filter(|_| shown.sheet.set[Count::Samples] > 0) {
                views.shown.values.entry(value.clone()).or_default().add(&shown.sheet, 1);
            }
        };
        self.each_share(db, add).await?;
        Ok(views)
    }

    /// In import order, with the sample's id.
    pub async fn each_share(
        &self,
        db: &mut Snapshot,
        mut visit: impl FnMut(&str, &Attributes, &SampleTally) + Send,
    ) -> Result<()> {
        let share = |log: &crate::model::log::Log| {
            let share = self.moment.view(log).map(|view| sample_tally_of(&self.moment.catalog, &view)).transpose()?;
            Ok(share.map(|share| (log.sample.clone(), share)))
        };
        if self.from_the_log {
            for ids in sample_ids_ever(db).await?.chunks(CHUNK) {
                let shares = scan(db, ids, &crate::Job::default(), share).await?;
                shares.iter().for_each(|(id, (attributes, share))| visit(id, attributes, share));
            }
            return Ok(());
        }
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
            let then: HashMap<_, _> = scan(db, &changed, &crate::Job::default(), share).await?.into_iter().collect();
            for (id, attributes, share) in parsed {
                match then.get(id) {
                    Some((attributes, share)) => visit(id, attributes, share),
                    None if self.changed.contains(id) => {}
                    None => visit(id, &attributes, &share),
                }
            }
        }
    }
}
