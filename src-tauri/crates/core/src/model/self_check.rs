//! A sample's self-check results: which are stale, and which are still open.

use serde::Serialize;
use ts_rs::TS;

use super::log::{Field, Log, NULL};
use super::stored::{CheckError, self_check_hash, self_check_key};
use super::{Check, Decision, Opinion, Region, Sample};
use crate::base::message::{Localised, localised};

/// Empty for a sample's own label or layout.
pub(crate) fn part_id(region: Option<&Region>) -> &str {
    region.map_or("", |region| &region.id)
}

impl Sample {
    /// With whether it is stale.
    pub fn check_of(&self, region: Option<&Region>) -> Option<(&Check, bool)> {
        self.checks.get(part_id(region)).map(|check| (check, check.basis != self_check_hash(self, region)))
    }
}

/// What can be drawn of a sample: itself or its layout, then each region that has content.
pub(crate) fn parts(sample: &Sample) -> Vec<Option<&Region>> {
    let regions = sample.regions_as_read();
    let has_own = if sample.page.is_some() { !regions.is_empty() } else { sample.label.is_some() };
    let has_content = |region: &&Region| {
        !region.ignore && !region.outline.is_empty() && region.content.as_ref().is_some_and(|it| !it.trim().is_empty())
    };
    has_own.then_some(None).into_iter().chain(regions.into_iter().filter(has_content).map(Some)).collect()
}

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

    pub(crate) fn of(log: &Log, sample: &Sample, region: Option<&Region>) -> Option<Self> {
        let ((check, stale), region) = (sample.check_of(region)?, part_id(region));
        let key = self_check_key(region, check);
        let is_dismissed = log.trail(&Field::Dismissed(key.clone()).own()).value() != NULL;
        Some(Self {
            key,
            region: region.to_owned(),
            opinion: check.opinion.clone(),
            summary: check.opinion.summary(),
            model: check.model.clone(),
            stale,
            open: check.opinion.decision != Decision::Pass && !stale && !is_dismissed,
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

impl CheckError {
    pub fn name(self) -> Localised {
        match self {
            Self::RegionDropped => localised!("Region dropped", "区域遗漏"),
            Self::RegionShifted => localised!("Region shifted", "区域偏移"),
            Self::RegionsOverlap => localised!("Regions overlap", "区域重叠"),
            Self::RegionsMerged => localised!("Regions merged", "区域被合并"),
            Self::RegionSplit => localised!("Region split", "区域被拆分"),
            Self::WrongReadingOrder => localised!("Wrong reading order", "阅读顺序错误"),
            Self::WrongClass => localised!("Wrong class", "类别错误"),
            Self::CharactersMisread => localised!("Characters misread", "字符识别错误"),
            Self::TextOmitted => localised!("Text omitted", "文字遗漏"),
            Self::WrongRowOrColumn => localised!("Wrong row or column", "行列错误"),
            Self::WrongSpan => localised!("Wrong merged cells", "合并单元格错误"),
            Self::WrongCellText => localised!("Wrong cell text", "单元格内容错误"),
            Self::WrongFormulaSymbol => localised!("Wrong formula symbol", "公式符号错误"),
            Self::FormulaStructureLost => localised!("Formula structure lost", "公式结构缺失"),
            Self::BrokenMarkup => localised!("Broken markup", "标记语法错误"),
            Self::Other => localised!("Another error", "其他错误"),
        }
    }
}
