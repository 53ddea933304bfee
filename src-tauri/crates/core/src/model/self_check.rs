//! A sample's self-check results: which are stale, and which are still open.

use serde::Serialize;
use ts_rs::TS;

use super::log::{Field, Log, NULL};
use super::stored::{CheckError, self_check_hash, self_check_key};
use super::{Decision, Opinion, Region, Sample, SelfCheckResult};
use crate::base::message::{Localised, localised};

/// The parts of a sample that can be rendered and checked: the sample's own label or layout, which is None, and then
/// each region that has content.
pub(crate) fn parts(sample: &Sample) -> Vec<Option<&Region>> {
    let regions = sample.regions_as_read();
    let has_own_part = if sample.page.is_some() { !regions.is_empty() } else { sample.label.is_some() };
    let mut parts = if has_own_part { vec![None] } else { Vec::new() };
    for region in regions {
        let has_content = region.content.as_ref().is_some_and(|content| !content.trim().is_empty());
        if has_content && !region.ignore && !region.outline.is_empty() {
            parts.push(Some(region));
        }
    }
    parts
}

/// The id of a part's region. It is empty for a sample's own label or layout.
pub(crate) fn part_id(region: Option<&Region>) -> &str {
    region.map_or("", |region| &region.id)
}

impl Sample {
    /// The self-check's result for a part, and whether the part has changed since.
    pub fn check_of(&self, region: Option<&Region>) -> Option<(&SelfCheckResult, bool)> {
        self.checks.get(part_id(region)).map(|check| (check, check.basis != self_check_hash(self, region)))
    }
}

/// How much a failure adds to a sample's suspicion: as much as one span that the runs clearly read differently.
const FAILURE_WEIGHT: f64 = 2.0;
const DOUBT_WEIGHT: f64 = 0.7;

/// The self-check's result for one part of a sample.
#[derive(Clone, Debug, Serialize, TS)]
pub struct CheckView {
    /// The key to give in an edit line's `dismiss`.
    pub key: String,
    /// Empty for the sample's label, or a page's layout.
    pub region: String,
    #[serde(flatten)]
    pub opinion: Opinion,
    pub summary: Localised,
    pub model: String,
    pub stale: bool,
    /// Whether it is a failure or a doubt that is neither stale nor dismissed.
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
            en = format!("{en} ({})", name.en.to_lowercase());
            zh = format!("{zh}（{}）", name.zh);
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
        let (check, stale) = sample.check_of(region)?;
        let region = part_id(region);
        let key = self_check_key(region, check);
        let is_dismissed = log.history(&Field::Dismissed(key.clone()).own()).value() != NULL;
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

/// Every result: the sample's own, then its regions' in reading order.
pub(crate) fn check_views(log: &Log, sample: &Sample) -> Vec<CheckView> {
    if sample.checks.is_empty() {
        return Vec::new();
    }
    parts(sample).into_iter().filter_map(|region| CheckView::of(log, sample, region)).collect()
}

/// The results that wait for a person. Failures come before doubts.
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
