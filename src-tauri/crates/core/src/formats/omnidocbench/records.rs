//! Making a page's OmniDocBench record. It differs from the imported one only where someone edited the page.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::{BLOCKS, RELATION_ENDS, id_text};
use crate::base::error::Result;
use crate::base::message::{Localised, Notices, localised};
use crate::files::paths::{is_from_elsewhere, last_part, tidy};
use crate::files::values::attribute_values;
use crate::formats::reading::LABEL_SOURCE;
use crate::model::log::{Field, Log};
use crate::model::privacy::{EarlierTexts, Scrubber};
use crate::model::{Fields, Origin, Page, Region, Sample, read_attributes};

/// The keys of a block that follow from its content or its outline, and that Errata cannot work out again.
const DERIVED: [&str; 3] = ["line_with_spans", "merge_list", "latex"];
/// The keys of a block that are written from its region.
const OF_THE_REGION: [&str; 6] = ["category_type", "poly", "ignore", "order", "anno_id", "attribute"];

/// The privacy rules for one page's record.
pub(crate) struct PageWriting<'a> {
    pub scrubber: &'a Scrubber,
    pub earlier: &'a EarlierTexts,
    /// Whether a region whose text was changed keeps the spans and LaTeX that have its earlier text.
    pub with_history: bool,
}

impl PageWriting<'_> {
    /// Scrubs the source's own fields. Those listed in `content` hold what the region says now, and stay as they are.
    fn clean(&self, record: &mut Value, content: &[&str]) {
        let Value::Object(fields) = record else { return };
        fields.retain(|name, value| {
            let is_structure = OF_THE_REGION.contains(&&**name) || ["page_info", "extra"].contains(&&**name);
            let earlier = if is_structure { &EarlierTexts::default() } else { self.earlier };
            content.contains(&&**name) || self.scrubber.keeps_field(name, value, earlier, false)
        });
    }
}

/// Writes each attribute that was edited under `key`, in the JSON type that the source gave it.
fn set_attributes(holder: &mut Value, key: &str, now: &BTreeMap<String, String>) {
    let then = read_attributes(holder.get(key));
    for name in then.keys().chain(now.keys()).filter(|name| then.get(*name) != now.get(*name)) {
        if !holder[key].is_object() {
            holder[key] = json!({});
        }
        let values: Vec<&str> = now.get(name).into_iter().flat_map(|joined| attribute_values(joined)).collect();
        let value = match (&holder[key][name], &values[..]) {
            (Value::Array(_), _) | (_, [_, _, ..]) => json!(values),
            (_, []) => {
                holder[key].as_object_mut().map(|attributes| attributes.shift_remove(name));
                continue;
            }
            (Value::Bool(_) | Value::Number(_), [one]) => serde_json::from_str(one).unwrap_or_else(|_| json!(one)),
            (_, [one]) => json!(one),
        };
        holder[key][name] = value;
    }
}

/// A region's block, made from its imported `record`. It comes with a notice if its spans or LaTeX no longer agree with
/// it.
fn block(
    region: &Region,
    order: Option<f64>,
    record: Map<String, Value>,
    writing: &PageWriting,
) -> (Value, Option<Localised>) {
    let then = Region::of_block(region.id.clone(), &record).ok();
    let mut block = Value::from(record);
    let content = region.published_content();
    let key = region.content_key();
    let changed = |is_same: &dyn Fn(&Region) -> bool| then.as_ref().is_none_or(|then| !is_same(then));
    let is_moved = changed(&|then| then.outline == region.outline);
    let is_rewritten = changed(&|then| then.content == content || (content.is_none() && region.is_unscored_formula()));
    if let Some(old) = then.as_ref().map(Region::content_key).filter(|old| *old != key) {
        block.as_object_mut().map(|fields| fields.shift_remove(old));
    }
    let fields = [
        (changed(&|then| then.class == region.class), "category_type", json!(region.class)),
        (is_moved, "poly", json!(region.outline.as_flattened())),
        (changed(&|then| then.ignore == region.ignore), "ignore", json!(region.ignore)),
        (changed(&|then| then.order == order), "order", json!(order.map(|order| order as i64))),
        (
            region.holds().is_some() && (is_rewritten || changed(&|then| then.content_key() == key)),
            key,
            json!(content.unwrap_or_default()),
        ),
    ];
    for (is_changed, key, value) in fields {
        if is_changed {
            block[key] = value;
        }
    }
    set_attributes(&mut block, "attribute", &region.attributes);
    let derived = Vec::from_iter(DERIVED.into_iter().filter(|derived| *derived != key && block.get(derived).is_some()));
    let drops_earlier = is_rewritten && !writing.with_history;
    if drops_earlier && let Some(fields) = block.as_object_mut() {
        // A picture has no text to write over its earlier one, so that is removed too.
        fields.retain(|name, _| !derived.contains(&&**name) && (name != key || region.holds().is_some()));
    }
    writing.clean(&mut block, &[&derived[..], &[key]].concat());
    let remark = ((is_moved || is_rewritten) && !derived.is_empty()).then(|| match drops_earlier {
        true => localised!(
            "Regions whose text was changed lose their spans and table LaTeX, which have the earlier text; no score reads those",
            "文本已修改的区域不再带有行内片段和表格 LaTeX，因为其中是先前的文本；计分不会用到它们"
        ),
        false => localised!(
            "Edited regions keep their spans and table LaTeX as they were; no score reads those",
            "已编辑区域的行内片段和表格 LaTeX 保持原样，计分不会用到它们"
        ),
    });
    (block, remark)
}

/// Whether the page was imported from an OmniDocBench file, and so has a record to write back.
pub(super) fn has_own_record(page: &Page) -> bool {
    page.fields.to_map().contains_key("page_info")
}

/// A page's whole record. `image` is the name of its image in the export. A page that came in another format gets a new
/// record.
pub(crate) fn page_record(
    log: &Log,
    sample: &Sample,
    page: &Page,
    image: &str,
    writing: &PageWriting,
    notices: &mut Notices,
) -> Result<Value> {
    let [width, height] = page.size;
    let read = sample.regions_as_read();
    let is_foreign = !has_own_record(page);
    let mut record = match is_foreign {
        true => json!({
            BLOCKS: [],
            "extra": {"relation": []},
            "page_info": {"page_attribute": {}, "page_no": 0, "height": height, "width": width, "image_path": image},
        }),
        false => page.fields.to_map().into(),
    };
    // The source's own path stays only where it says nothing of the computer that wrote it.
    let path = record["page_info"]["image_path"].as_str().unwrap_or_default();
    if last_part(path) != image || path.contains("://") || is_from_elsewhere(&tidy(path)) {
        record["page_info"]["image_path"] = image.into();
    }
    set_attributes(&mut record["page_info"], "page_attribute", &sample.attributes);
    writing.clean(&mut record, &[]);
    if sample.is_model_made() {
        record["page_info"][LABEL_SOURCE] = json!(Origin::Model);
    } else if sample.origin.is_some() {
        record["page_info"].as_object_mut().map(|info| info.shift_remove(LABEL_SOURCE));
    }
    // OmniDocBench's orders are whole numbers, so a region that was moved between two others renumbers the page.
    let is_renumbered = read.iter().any(|region| region.order.is_some_and(|order| order.fract() != 0.0));
    let order = |region: &Region| match is_renumbered {
        true => region.order.and(read.iter().position(|other| other.id == region.id).map(|place| place as f64 + 1.0)),
        false => region.order,
    };
    let mut next_id =
        sample.regions.keys().filter_map(|id| id.parse::<i64>().ok()).max().map_or(0, |most| most.saturating_add(1));
    let mut blocks = Vec::new();
    for region in sample.regions_as_filed() {
        let filed = if is_foreign { None } else { log.read::<Fields>(&Field::Record.in_region(&region.id))? };
        let (mut block, remark) =
            block(region, order(region), filed.as_ref().map(Fields::to_map).unwrap_or_default(), writing);
        if filed.is_none() {
            block["anno_id"] = next_id.into();
            next_id = next_id.saturating_add(1);
        }
        if let Some(remark) = remark {
            notices.add(remark, format!("{} {}", log.sample, region.id));
        }
        blocks.push(block);
    }
    record[BLOCKS] = blocks.into();
    let is_deleted = |id: &Value| sample.regions.get(&id_text(id)).is_some_and(|region| !region.exists());
    if let Some(Value::Array(relations)) = record.pointer_mut("/extra/relation") {
        relations.retain(|relation| !RELATION_ENDS.iter().any(|end| is_deleted(&relation[end])));
    }
    Ok(record)
}
