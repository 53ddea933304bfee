//! The edits that an edit line makes to a page's region.
//!
//! Each field of each region is its own edit, so two people can work on one page.

use super::EditLine;
use crate::base::error::{Error, Result, input_error};
use crate::base::json::to_json;
use crate::base::limits::check_text;
use crate::base::message::localised;
use crate::files::values::attribute_text;
use crate::model::log::{Field, NULL};
use crate::model::{Catalog, Kind, Sample, TURN, read_outline, turn_name};

/// The `order` that puts `moved` just after another region, or at the front.
fn order_after(sample: &Sample, moved: &str, after: Option<&str>) -> Result<f64> {
    let unordered = |id| {
        input_error!(
            "`{id}` is not in the reading order, so nothing can follow it.",
            "`{id}` 不在阅读顺序中，无法排在它之后。"
        )
    };
    // The evaluator takes an order of 0 for none, so the front is between that and the first.
    let before = after.map_or(Ok(0.0), |id| sample.region(id)?.order.ok_or_else(|| unordered(id)))?;
    let next = sample.regions_as_read().into_iter().find(|other| other.id != moved && other.order > Some(before));
    let next = next.and_then(|other| other.order);
    let fits = |order: &f64| *order > before && next.is_none_or(|next| *order < next);
    // Keep the region's own order if it fits. Otherwise prefer a whole number.
    let own = sample.regions.get(moved).and_then(|region| region.order);
    let whole = Some(before.floor() + 1.0);
    Ok(own.filter(fits).or(whole.filter(fits)).unwrap_or(before.midpoint(next.unwrap_or(before))))
}

/// The values that a line gives its region's fields.
pub(super) fn values(catalog: &Catalog, sample: &Sample, id: &str, line: &EditLine) -> Result<Vec<(Field, String)>> {
    if sample.kind != Kind::Page {
        return Err(input_error!(
            "only a page has regions. Leave out `region`.",
            "只有页面才有区域，请去掉 `region`。"
        ));
    }
    let is_known = sample.regions.get(id).is_some_and(|region| !region.class.is_empty());
    let class = line.class.as_ref().or(line.category.as_ref().and_then(Option::as_ref));
    let is_new = !is_known && !id.trim().is_empty() && class.is_some() && line.outline.is_some();
    let may_be_absent = is_new || (is_known && line.deleted.is_some());
    if !may_be_absent {
        let next = localised!("A new one needs `class` and `outline`.", "新建区域须给出 `class` 和 `outline`。");
        sample.region(id).map_err(|error| Error { message: error.message.then(next), ..error })?;
    }
    let mut values = Vec::new();
    if let Some(content) = line.content.as_ref().or(line.label.as_ref()) {
        check_text(content.as_deref().unwrap_or_default())?;
        values.push((Field::Content, to_json(content)));
    }
    if let Some(written) = class {
        let classes = &catalog.scheme().classes;
        let known = classes.iter().find(|class| class.id.eq_ignore_ascii_case(written.trim())).ok_or_else(|| {
            let known = classes.iter().map(|class| &*class.id).collect::<Vec<_>>().join(", ");
            input_error!(
                "the scheme has no class `{written}`. Use one of [{known}].",
                "方案中没有区域类别 `{written}`。请使用 [{known}] 之一。"
            )
        })?;
        values.push((Field::Class, to_json(&known.id)));
    }
    if let Some(outline) = &line.outline {
        values.push((Field::Outline, to_json(&read_outline(outline)?)));
    }
    if let Some(rotation) = line.rotation {
        if ![0, 90, 180, 270].contains(&rotation) {
            return Err(input_error!(
                "`rotation` is {rotation}. Give 0, 90, 180 or 270.",
                "`rotation` 的值是 {rotation}，请填写 0、90、180 或 270。"
            ));
        }
        values.push((Field::Rotation, to_json(&Some(rotation).filter(|turn| *turn != 0))));
        if sample.regions.get(id).map_or(0, |region| region.rotation) != rotation {
            values.push((Field::Attribute(TURN.into()), to_json(&turn_name(rotation))));
        }
    }
    let last = || sample.regions_as_read().into_iter().rfind(|other| other.order.is_some()).map(|other| &*other.id);
    match (&line.after, line.order) {
        (Some(_), Some(_)) => {
            return Err(input_error!("give `after` or `order`, not both.", "`after` 和 `order` 只能给出其中之一。"));
        }
        (Some(after), None) => values.push((Field::Order, to_json(&order_after(sample, id, after.as_deref())?))),
        (None, Some(order)) => values.push((Field::Order, to_json(&order))),
        (None, None) if is_new => values.push((Field::Order, to_json(&order_after(sample, id, last())?))),
        (None, None) => {}
    }
    for (field, switch) in [(Field::Ignore, line.ignore), (Field::Deleted, line.deleted)] {
        if let Some(is_on) = switch {
            values.push((field, if is_on { "true" } else { NULL }.into()));
        }
    }
    for (name, value) in line.attributes.iter().flatten().filter(|(name, _)| !name.trim().is_empty()) {
        values.push((
            Field::Attribute(name.trim().into()),
            to_json(&attribute_text(value).map_err(|error| error.at(name))?),
        ));
    }
    Ok(values)
}
