//! The edits for a source's page and its regions.

use super::edit_planner::{EditPlanner, Repeats};
use super::outcomes::SampleOutcome;
use crate::base::error::{Result, input_error};
use crate::base::json::to_json;
use crate::features::import::matching::regions::match_regions;
use crate::features::import::matching::samples::has_edits;
use crate::formats::reading::SourcePage;
use crate::model::Page;
use crate::model::log::{Field, FieldHistory, NULL, Slot};

pub(super) fn plan_page(planner: &mut EditPlanner, source: &SourcePage) -> Result<()> {
    let log = planner.log;
    if source.is_bare() && log.read::<String>(&Field::Label.own())?.is_some() {
        let error = input_error!(
            "this sample has a label, which a page would lose. Import the pages into another workspace.",
            "该样本已有标注，改为页面会使其丢失。请把页面导入另一个工作区。"
        );
        return Err(error.at(&log.sample));
    }
    match log.read::<Page>(&Field::Page.own())? {
        // An image without regions does not take away the regions that a file gave it.
        Some(known) if source.is_bare() && !known.is_bare => {}
        Some(known) if !source.is_bare() => {
            let (page, regions) = match_regions(log, known, &source.page, &source.regions)?;
            plan_regions(planner, &SourcePage { page, regions });
        }
        _ => plan_regions(planner, source),
    }
    Ok(())
}

/// The regions must have the workspace's ids. One that the file no longer has is deleted, unless a person worked on it.
fn plan_regions(planner: &mut EditPlanner, SourcePage { page, regions }: &SourcePage) {
    let log = planner.log;
    let is_listed = |id: &String| page.regions.contains(id);
    planner.offer(Field::Page.own(), page);
    for (region, record) in regions {
        for (field, value) in region.stored().into_iter().chain([(Field::Record, to_json(record))]) {
            planner.offer_json(field.in_region(&region.id), value);
        }
    }
    planner.withdraw(|slot| matches!(slot.field, Field::Attribute(_)) && is_listed(&slot.region), |_| false);

    let has_record = |(slot, history): &(&Slot, FieldHistory)| slot.field == Field::Record && history.value() != NULL;
    let imported_before = log.histories().filter(has_record).map(|(slot, _)| &slot.region);
    for id in imported_before.filter(|id| !id.is_empty() && !is_listed(id)) {
        let deleted = Field::Deleted.in_region(id);
        // Whoever deleted it from an export could see that work, so their deletion counts.
        let is_worked_on = planner.repeats != Repeats::SkipEarlier && has_edits(log, |slot| slot.region == *id);
        if is_worked_on && log.history(&deleted).value() == NULL {
            planner.outcomes.insert(SampleOutcome::WithdrawnButKept);
        } else {
            planner.offer(deleted, &true);
        }
    }
}
