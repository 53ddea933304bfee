//! The task that measures a checker's recall and false alarms, on approved labels of which about half are damaged.

use std::collections::HashMap;
use std::sync::Arc;

use errata_metrics::interval::Estimate;
use errata_metrics::run_scores::round4;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::SelfCheckTask;
use super::checker::{Checker, GroundTruth, PairSource, PicturePair};
use crate::base::error::{Result, input_error};
use crate::base::hash::sha256;
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::message::{Localised, localised};
use crate::features::inference::requests::SampleRequests;
use crate::features::inference::task::{Answer, ModelTask, Need, TaskFuture};
use crate::features::inference::{CallPlan, Server};
use crate::features::training::{Element, case};
use crate::model::log::Log;
use crate::model::stored::CheckError;
use crate::model::{Catalog, Decision, Opinion, Region, Sample, Status, part_id, parts};
use crate::store::{Snapshot, scan};

const CLEAN_FRACTION: f64 = 0.5;

#[derive(Clone, Copy, Debug, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct MeasureTask {
    /// How many labels, layouts and regions are drawn.
    #[ts(as = "Option<usize>", optional)]
    pub count: usize,
    #[ts(as = "Option<u32>", optional)]
    pub seed: u32,
    #[serde(flatten)]
    pub checking: SelfCheckTask,
}

impl Default for MeasureTask {
    fn default() -> Self {
        Self { count: 200, seed: 0, checking: SelfCheckTask::default() }
    }
}

/// How many labels the checker flagged. A doubt counts as flagged, since it too goes to a person.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Flagged {
    pub asked: usize,
    pub flagged: usize,
    /// The flagged labels for which the checker named the right kind of error.
    pub named: usize,
    pub share: Option<Estimate>,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Measurement {
    /// The counts for the damaged labels.
    pub caught: Flagged,
    /// The counts for the undamaged labels.
    pub false_alarms: Flagged,
    pub elements: Vec<ElementMeasure>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ElementMeasure {
    pub element: Element,
    pub caught: Flagged,
    pub false_alarms: Flagged,
    pub damages: Vec<DamageCaught>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct DamageCaught {
    pub damage: CheckError,
    pub name: Localised,
    pub caught: Flagged,
}

impl Flagged {
    fn count(&mut self, damage: Option<CheckError>, opinion: &Opinion) {
        self.asked += 1;
        self.flagged += usize::from(opinion.decision != Decision::Pass);
        self.named += usize::from(damage.is_some() && opinion.error == damage);
        self.share = Estimate::of_rate(self.flagged, self.asked).map(|rate| rate.map(round4));
    }
}

/// Finds the row with this key, or inserts a new one. The rows are kept in the order of their keys.
fn row_for<T, K: Ord>(rows: &mut Vec<T>, wanted: K, key: impl Fn(&T) -> K, new: impl FnOnce() -> T) -> &mut T {
    let found = rows.binary_search_by_key(&wanted, key);
    let (Ok(at) | Err(at)) = found;
    if found.is_err() {
        rows.insert(at, new());
    }
    &mut rows[at]
}

impl Measurement {
    fn count(&mut self, (element, damage): GroundTruth, opinion: &Opinion) {
        let none = Flagged::default;
        let new = || ElementMeasure { element, caught: none(), false_alarms: none(), damages: Vec::new() };
        let row = row_for(&mut self.elements, element, |row| row.element, new);
        let tallies = match damage {
            None => vec![&mut self.false_alarms, &mut row.false_alarms],
            Some(damage) => {
                let new = || DamageCaught { damage, name: damage.name(), caught: none() };
                let of_kind = row_for(&mut row.damages, damage, |row| row.damage, new);
                vec![&mut self.caught, &mut row.caught, &mut of_kind.caught]
            }
        };
        for tally in tallies {
            tally.count(damage, opinion);
        }
    }
}

pub(in crate::features::inference) struct Measuring {
    checker: Checker,
    seed: u32,
    /// The ids of the parts that were drawn, by sample.
    drawn: HashMap<String, Vec<String>>,
}

impl Measuring {
    /// Draws the parts to ask about, and narrows `ids` to the samples that have one.
    pub async fn new(
        db: &mut Snapshot,
        catalog: &Arc<Catalog>,
        MeasureTask { count, seed, checking }: MeasureTask,
        server: &Server,
        ids: &mut Vec<String>,
        plan: &mut CallPlan,
        job: &Job,
    ) -> Result<Self> {
        let checker = Checker::new(catalog, checking, server, plan)?;
        let approved_parts = |log: &Log| {
            let sample = Sample::current(log)?;
            let part = |region| (log.sample.clone(), part_id(region).to_owned());
            Ok((sample.status == Status::Approved).then(|| Vec::from_iter(parts(&sample).into_iter().map(part))))
        };
        job.begin(localised!("Reading samples", "正在读取样本"), ids.len());
        let mut all = scan(db, ids, job, approved_parts).await?.concat();
        if count == 0 {
            return Err(input_error!("`count` is 0. Give at least 1.", "`count` 为 0，请至少填写 1。"));
        }
        match all.len() {
            0 => {
                return Err(input_error!(
                    "there is no approved label to measure with. Approve some, or check the filter.",
                    "没有已通过的标注可用于测量。请先通过一些标注，或检查筛选条件。"
                ));
            }
            available if available < count => plan.warnings.push(localised!(
                "Approved labels, layouts and regions come to only {available}, so all are asked about.",
                "已通过的标注、版面和区域只有 {available} 个，将全部使用。"
            )),
            _ => {}
        }
        all.sort_by_cached_key(|part| sha256(to_json(&(seed, part))));
        let mut drawn: HashMap<String, Vec<String>> = HashMap::new();
        for (id, part) in all.into_iter().take(count) {
            drawn.entry(id).or_default().push(part);
        }
        ids.retain(|id| drawn.contains_key(id));
        Ok(Self { checker, seed, drawn })
    }

    fn drawn_of<'a>(&self, id: &str, sample: &'a Sample) -> Vec<Option<&'a Region>> {
        let is_drawn = |part: &str| self.drawn.get(id).is_none_or(|drawn| drawn.iter().any(|each| each == part));
        parts(sample).into_iter().filter(|region| is_drawn(part_id(*region))).collect()
    }
}

impl ModelTask for Measuring {
    fn need(&self, sample: &Sample) -> Need {
        if parts(sample).is_empty() { Need::Unready } else { Need::Missing }
    }

    fn questions(&self, id: &str, sample: &Sample) -> Option<usize> {
        Some(self.drawn_of(id, sample).len())
    }

    fn run<'a>(&'a self, requests: &'a SampleRequests) -> TaskFuture<'a> {
        Box::pin(async move {
            let seed = self.seed;
            let drawn = self.drawn_of(requests.id, requests.sample);
            let answered =
                self.checker.compare_each(requests, drawn, move |subject| perhaps_damaged(subject, seed)).await?;
            requests.report(|progress| {
                let measurement = progress.measurement.get_or_insert_default();
                for (_, truth, opinion) in &answered {
                    measurement.count(*truth, opinion);
                }
            });
            Ok(Answer::new())
        })
    }
}

fn perhaps_damaged(PairSource { scheme, id, sample, region, image }: PairSource, seed: u32) -> Result<PicturePair> {
    let made = case(scheme, id, sample, region, image, seed, CLEAN_FRACTION)?;
    Ok(PicturePair {
        element: made.element,
        class: made.class,
        label: made.label,
        damage: made.damage.map(CheckError::from),
        pictures: [made.original, made.rendering],
    })
}
