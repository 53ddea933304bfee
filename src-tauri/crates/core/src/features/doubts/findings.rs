//! What the self-check has found, and how far it has come.

use serde::Serialize;
use ts_rs::TS;

use crate::base::error::Result;
use crate::base::hash::sha256;
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::message::{Localised, localised};
use crate::features::training::parts;
use crate::model::filter::Filter;
use crate::model::log::{Field, Log, NULL};
use crate::model::{Decision, Opinion, Region, Sample, part_id};
use crate::store::queries::listing::filtered_ids;
use crate::store::{Workspace, scan};

/// On the scale of the runs' suspicion, where a failure is as grave as one span that they clearly read otherwise.
const FAILURE_WEIGHT: f64 = 2.0;
const DOUBT_WEIGHT: f64 = 0.7;

#[derive(Clone, Debug, Serialize, TS)]
pub struct CheckView {
    /// An edit line's `dismiss` takes it.
    pub key: String,
    /// Empty for the sample's label, or a page's layout.
    pub region: String,
    #[serde(flatten)]
    pub opinion: Opinion,
    pub summary: Localised,
    pub model: String,
    pub stale: bool,
    /// A failure or a doubt that is neither stale nor dismissed.
    pub open: bool,
}

/// Of labels, layouts and regions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct CheckCounts {
    pub passed: usize,
    pub failed: usize,
    pub doubtful: usize,
    pub dismissed: usize,
    pub stale: usize,
    pub unchecked: usize,
}

impl Opinion {
    pub(crate) fn summary(&self) -> Localised {
        let Localised { mut en, mut zh } = match self.decision {
            Decision::Pass => localised!("self-check passed", "自检通过"),
            Decision::Fail => localised!("self-check failed", "自检未通过"),
            Decision::Doubt => localised!("self-check in doubt", "自检存疑"),
        };
        if let Some(name) = self.error.map(|error| error.name()) {
            (en, zh) = (format!("{en} ({})", name.en.to_lowercase()), format!("{zh}（{}）", name.zh));
        }
        let reason = &self.reason;
        if reason.is_empty() { Localised { en, zh } } else { localised!("{en}: {reason}", "{zh}：{reason}") }
    }
}

impl CheckView {
    pub(crate) fn weight(&self) -> f64 {
        if self.opinion.decision == Decision::Fail { FAILURE_WEIGHT } else { DOUBT_WEIGHT }
    }

    fn of(log: &Log, sample: &Sample, region: Option<&Region>) -> Option<Self> {
        let ((check, stale), region) = (sample.check_of(region)?, part_id(region));
        let Opinion { decision, error, correction, .. } = &check.opinion;
        // The same finding in other words stays dismissed.
        let key = sha256(to_json(&(region, &check.basis, error, correction)))[..16].to_owned();
        let is_dismissed = log.trail(&Field::Dismissed(key.clone()).own()).value() != NULL;
        Some(Self {
            key,
            region: region.to_owned(),
            opinion: check.opinion.clone(),
            summary: check.opinion.summary(),
            model: check.model.clone(),
            stale,
            open: *decision != Decision::Pass && !stale && !is_dismissed,
        })
    }
}

/// In reading order, after the sample's own.
pub(crate) fn check_views(log: &Log, sample: &Sample) -> Vec<CheckView> {
    if sample.checks.is_empty() {
        return Vec::new();
    }
    parts(sample).into_iter().filter_map(|region| CheckView::of(log, sample, region)).collect()
}

/// Failures first.
pub(crate) fn open_findings(log: &Log, sample: &Sample) -> Vec<CheckView> {
    let mut findings = check_views(log, sample);
    findings.retain(|finding| finding.open);
    findings.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
    findings
}

impl Workspace {
    pub async fn self_check_counts(&self, filter: &Filter) -> Result<CheckCounts> {
        let (mut db, catalog) = self.snapshot().await?;
        let ids = filtered_ids(&mut db, &catalog, filter).await?;
        let states = |log: &Log| {
            let sample = Sample::current(log)?;
            let state = |part| CheckView::of(log, &sample, part).map(|it| (it.opinion.decision, it.stale, it.open));
            Ok(Some(Vec::from_iter(parts(&sample).into_iter().map(state))))
        };
        let mut counts = CheckCounts::default();
        for state in scan(&mut db, &ids, &Job::default(), states).await?.into_iter().flatten() {
            *match state {
                None => &mut counts.unchecked,
                Some((_, true, _)) => &mut counts.stale,
                Some((Decision::Pass, ..)) => &mut counts.passed,
                Some((.., false)) => &mut counts.dismissed,
                Some((Decision::Fail, ..)) => &mut counts.failed,
                Some((Decision::Doubt, ..)) => &mut counts.doubtful,
            } += 1;
        }
        Ok(counts)
    }
}
