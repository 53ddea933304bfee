//! The bootstrap over pages. Overall is made of means over different pages, so each round works out all its parts again.

use errata_metrics::bootstrap::resampled;
use errata_metrics::tally::{Count, Sum};
use tokio::task::block_in_place;

use super::pages::measures;
use super::sampling::{Resampled, Scope};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::base::parallel::in_parallel;
use crate::model::page_figures::PageFigures;
use crate::model::stored::Measures;
use crate::store::Snapshot;

type Figure = fn(&PageFigures) -> Option<f64>;

/// The figures that get intervals. The first is the score itself.
pub(super) const PARTS: [(&str, Figure); 6] = [
    ("score", |figures| figures.score),
    ("text_edit", |figures| figures.text_edit),
    ("formula_cdm", |figures| figures.formula_cdm),
    ("table_teds", |figures| figures.table_teds),
    ("read_order_edit", |figures| figures.read_order_edit),
    ("content", |figures| figures.content),
];

pub(super) struct PageMeasures {
    pub ids: Vec<String>,
    /// For each of the scope's runs, its measures on each page.
    pub by_run: Vec<Vec<Measures>>,
}

impl PageMeasures {
    pub async fn read(db: &mut Snapshot, scope: &Scope<'_>, job: &Job) -> Result<Self> {
        let mut pages = Self { ids: Vec::new(), by_run: vec![Vec::new(); scope.entries.len()] };
        let reading = scope.each_cell(
            db,
            Count::Labelled,
            |id, cell| {
                pages.ids.push(id.to_owned());
                for (entry, own) in scope.entries.iter().zip(&mut pages.by_run) {
                    own.push(measures([&cell.sheet], &entry.run.id, ""));
                }
            },
            job,
        );
        reading.await?;
        Ok(pages)
    }

    /// For each of `PARTS`, each run's figure. A part that no page has gives no runs.
    pub fn resample(&self, job: &Job) -> Result<Vec<Vec<Resampled>>> {
        job.begin(localised!("Resampling", "正在重抽样"), self.by_run.len());
        let of_run = |pages: &Vec<Measures>| {
            let mut whole = Measures::default();
            pages.iter().for_each(|page| whole.add(page, 1));
            let rounds = resampled(pages, |sum: &mut Measures, page| sum.add(page, 1));
            job.advance(1)?;
            Ok((whole.figures(), Vec::from_iter(rounds.iter().map(Measures::figures))))
        };
        let runs = block_in_place(|| in_parallel(&self.by_run, of_run))?;
        let of_part = |(_, figure): &(&str, Figure)| {
            let resampled = |(whole, rounds): &(PageFigures, Vec<PageFigures>)| {
                let score = figure(whole)?;
                // A round that drew no table says nothing about tables.
                Some(Resampled { score, rounds: rounds.iter().map(|it| figure(it).unwrap_or(score)).collect() })
            };
            runs.iter().map(resampled).collect::<Option<_>>().unwrap_or_default()
        };
        Ok(PARTS.iter().map(of_part).collect())
    }
}
