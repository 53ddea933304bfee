//! What has to change in a source's files for one sample, and what became of each such change.

use indexmap::IndexMap;

use super::source_files::SourceTree;
use crate::base::error::Result;
use crate::base::message::{Localised, Notices, localised};
use crate::features::export::recorder::{Recorder, model_made};
use crate::features::export::selection::SelectedSample;
use crate::features::import::SourceLabels;
use crate::files::paths::last_part;
use crate::formats::in_place::{Change, Correction, RegionText, no_place};
use crate::formats::reading::{SourcePage, SourceSample};
use crate::model::log::{BatchKind, Field, Log, NULL};
use crate::model::{Region, Sample, Status};

/// By sample: whether its correction has been written in some file, or else why it cannot be.
#[derive(Default)]
pub(super) struct Outcomes(IndexMap<String, Result<bool, Localised>>);

impl Outcomes {
    pub fn note(&mut self, sample: &str, outcome: Result<bool, Localised>) {
        let known = self.0.entry(sample.to_owned()).or_insert(Ok(false));
        *known = known.clone().and_then(|was_written| Ok(outcome? || was_written));
    }

    pub fn report(&self, recorder: &mut Recorder) -> Result<()> {
        for (sample, outcome) in &self.0 {
            match outcome {
                Ok(true) => recorder.count_sample(),
                Ok(false) => recorder.skip(sample, sample, no_place())?,
                Err(reason) => recorder.skip(sample, sample, reason.clone())?,
            }
        }
        Ok(())
    }
}

/// Whether a person or a model has changed the sample's label from what files gave it.
pub(super) fn is_corrected(log: &Log) -> bool {
    log.histories().any(|(slot, history)| {
        let imported = history.sourced().rfind(|edit| edit.batch.kind == BatchKind::Import);
        matches!(slot.field, Field::Label | Field::Content)
            && history.value() != imported.map_or(NULL, |edit| &edit.value)
    })
}

/// A sample's corrections, each with the source that it is for. One that cannot be made is noted in `outcomes`.
pub(super) fn corrections_for<'a>(
    SelectedSample { log, sample, .. }: &SelectedSample,
    sources: &'a [SourceLabels],
    tree: &mut SourceTree,
    outcomes: &mut Outcomes,
    notices: &mut Notices,
) -> Result<Vec<(&'a SourceLabels, Correction)>> {
    let id = &log.sample;
    let is_excluded = sample.status == Status::Rejected;
    let mut corrections = Vec::new();
    // A correction that was taken back may have reached the source by now.
    let was_corrected = log.history(&Field::Label.own()).0.iter().any(|edit| edit.batch.kind != BatchKind::Import);
    if !is_excluded && !was_corrected && sample.page.is_none() {
        return Ok(corrections);
    }
    let mut is_in_a_source = false;
    let mut other_label = None;
    for source in sources {
        let Some(found) = source.sample(id)? else { continue };
        let change = if is_excluded {
            outcomes.note(id, Ok(tree.leave_out_image(source, &found)));
            Some(Change::Removal)
        } else if !source.has_label_of(log, &found) {
            other_label = Some(localised!(
                "The source has another label than the one that was corrected. Refresh from the source first",
                "源文件中的标注已不是当初修改的那一条。请先从来源刷新"
            ));
            continue;
        } else {
            if found.page.as_ref().is_some_and(|page| has_other_layout(page, sample)) {
                let message = localised!(
                    "Pages whose regions were added, removed, moved or given another class. Only their texts are written; OmniDocBench JSON has it all",
                    "区域有增删、移动或改类的页面。此处只写出其文本，完整内容请导出为 OmniDocBench JSON"
                );
                notices.add(message, id);
            }
            if sample.page.is_none() && sample.label.is_none() && found.label.is_some() {
                let reason = localised!(
                    "Its label was removed. Delete it in the source, or exclude the sample",
                    "其标注已被移除。请在源数据中删除，或剔除该样本"
                );
                outcomes.note(id, Err(reason));
            }
            change_from(&found, sample)
        };
        is_in_a_source = true;
        let Some(change) = change else { continue };
        if !is_excluded && sample.is_model_made() {
            outcomes.note(id, Err(model_made()));
            continue;
        }
        outcomes.note(id, Ok(false));
        let names = [last_part(&found.path).to_owned(), found.id.clone()];
        let correction = |place| Correction { sample: id.clone(), names: names.clone(), place, change: change.clone() };
        let places = found.label_places.into_iter().chain(found.other_places.into_iter().filter(|_| is_excluded));
        corrections.extend(places.map(|place| (source, correction(place))));
    }
    if !is_in_a_source && !is_excluded && is_corrected(log) {
        outcomes.note(id, Err(other_label.unwrap_or_else(no_place)));
    }
    Ok(corrections)
}

/// None if the source has the sample's label already.
fn change_from(found: &SourceSample, sample: &Sample) -> Option<Change> {
    let Some(page) = found.page.as_ref().filter(|page| !page.is_bare()) else {
        let new = sample.label.clone().filter(|new| found.label.as_ref() != Some(new))?;
        return Some(Change::Label { old: found.label.clone(), new });
    };
    let text_of = |region: &Region| {
        let now = sample.regions.get(&region.id).filter(|now| now.exists() && now.content != region.content);
        RegionText {
            id: region.id.clone(),
            old: region.content.clone().unwrap_or_default(),
            new: now.and_then(Region::published_content),
        }
    };
    let regions = Vec::from_iter(page.regions().map(text_of));
    regions.iter().any(|region| region.new.is_some()).then_some(Change::Regions(regions))
}

fn has_other_layout(page: &SourcePage, sample: &Sample) -> bool {
    let now = sample.regions_as_filed();
    let is_same = |(then, now): (&Region, &&Region)| {
        (&then.id, &then.class, &then.outline, then.order, then.ignore)
            == (&now.id, &now.class, &now.outline, now.order, now.ignore)
    };
    !page.is_bare() && (page.regions.len() != now.len() || !page.regions().zip(&now).all(is_same))
}
