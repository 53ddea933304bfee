//! A page as OmniDocBench records it, differing from its source only where someone edited.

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

/// What a block holds that follows from its content or its outline, and that Errata cannot make again.
const DERIVED: [&str; 3] = ["line_with_spans", "merge_list", "latex"];
/// What a block holds that is written from its region.
const OF_THE_REGION: [&str; 6] = ["category_type", "poly", "ignore", "order", "anno_id", "attribute"];

/// What decides which parts of a page's record may leave.
pub(crate) struct PageWriting<'a> {
    pub scrubber: &'a Scrubber,
    pub earlier: &'a EarlierTexts,
    /// Whether a region whose text was changed keeps the spans and LaTeX that have its earlier text.
    pub with_history: bool,
}

impl PageWriting<'_> {
    /// Cleans the source's own fields. Those named `content` say what the region says now, and stay as they are.
    fn clean(&self, record: &mut Value, content: &[&str]) {
        let Value::Object(fields) = record else { return };
        fields.retain(|name, value| {
            let is_structure = OF_THE_REGION.contains(&&**name) || ["page_info", "extra"].contains(&&**name);
            let earlier = if is_structure { &EarlierTexts::default() } else { self.earlier };
            content.contains(&&**name) || self.scrubber.keeps_field(name, value, earlier, false)
        });
    }
}

/// Each attribute that was edited, in the type that the source gave it.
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

/// Also says what became of spans or LaTeX that no longer agree with it.
fn block(
    region: &Region,
    order: Option<f64>,
    record: Map<String, Value>,
    writing: &PageWriting,
) -> (Value, Option<Localised>) {
    let (then, mut block) = (Region::of_block(region.id.clone(), &record).ok(), Value::from(record));
    let (content, key) = (region.published_content(), region.content_key());
    let changed = |is_same: &dyn Fn(&Region) -> bool| then.as_ref().is_none_or(|then| !is_same(then));
    let (is_moved, is_rewritten) =
        (changed(&|then| then.outline == region.outline), changed(&|then| then.content == content));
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
    fields.into_iter().filter(|(is_changed, ..)| *is_changed).for_each(|(_, key, value)| block[key] = value);
    set_attributes(&mut block, "attribute", &region.attributes);
    let derived = Vec::from_iter(DERIVED.into_iter().filter(|derived| *derived != key && block.get(derived).is_some()));
    let drops_earlier = is_rewritten && !writing.with_history;
    if let Some(fields) = block.as_object_mut().filter(|_| drops_earlier) {
        // A picture whose text was cleared has none to write over the earlier one.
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

/// `image` is the name of the page's image in the export. A page that came in another format has no record yet.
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
    // Orders are whole numbers there, so a region that was moved in between two others renumbers the page.
    let is_renumbered = read.iter().any(|region| region.order.is_some_and(|order| order.fract() != 0.0));
    let order = |region: &Region| match is_renumbered {
        true => region.order.and(read.iter().position(|other| other.id == region.id).map(|place| place as f64 + 1.0)),
        false => region.order,
    };
    let mut next_id =
        sample.regions.keys().filter_map(|id| id.parse::<i64>().ok()).max().map_or(0, |most| most.saturating_add(1));
    let mut blocks = Vec::new();
    for region in sample.regions_as_filed() {
        let filed = log.read::<Fields>(&Field::Record.in_region(&region.id))?.filter(|_| !is_foreign);
        let (mut block, remark) =
            block(region, order(region), filed.as_ref().map(Fields::to_map).unwrap_or_default(), writing);
        if filed.is_none() {
            (block["anno_id"], next_id) = (next_id.into(), next_id.saturating_add(1));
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
