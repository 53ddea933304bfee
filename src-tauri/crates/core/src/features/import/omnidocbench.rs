//! The pages of an OmniDocBench file.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::offers::{Offers, Repeats, has_edits};
use super::outcomes::Outcome;
use super::reader::Reader;
use super::returning_page::rejoined;
use super::source::{Samples, SourceSample};
use crate::base::error::{Result, input_error};
use crate::base::json::to_json;
use crate::base::limits::{check_region_count, check_text};
use crate::base::message::{Notices, localised};
use crate::files::folders::{entries, file_name, total_size};
use crate::files::images::upright_size;
use crate::files::paths::{file_at, last_part, tidy, without_extension};
use crate::files::text::numbers::digits;
use crate::files::text::{has_extension, read_start};
use crate::files::values::{Row, drop_credentials_noting, number};
use crate::model::log::{Field, FieldHistory, NULL, Slot};
use crate::model::{Fields, Kind, Origin, Page, Region, TURN, read_attributes, turn_name, unclaimed};

pub(crate) const BLOCKS: &str = "layout_dets";
pub(super) const ANNO_ID: &str = "anno_id";
pub(super) const RELATION_ENDS: [&str; 2] = ["source_anno_id", "target_anno_id"];
/// In `page_info`, of a page that no person has approved yet.
pub(crate) const LABEL_SOURCE: &str = "label_source";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SourcePage {
    page: Page,
    /// Each with its whole record.
    regions: Vec<(Region, Fields)>,
}

pub(super) fn is_file_of_pages(path: &Path) -> bool {
    has_extension(path, &["json", "jsonl"])
        && read_start(path)
            .is_ok_and(|start| start.contains(&format!("\"{BLOCKS}\":")) || start.contains("\"page_info\":"))
}

pub(super) fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(entries(folder)?.into_iter().filter(|file| is_file_of_pages(file)).collect())
}

/// Ids are numbers in one file and texts in another.
pub(crate) fn id_text(id: &Value) -> String {
    digits(id).as_deref().or(id.as_str()).map_or_else(|| id.to_string(), str::to_owned)
}

pub(super) fn read(root: &Path, files: &[PathBuf], samples: &mut Samples, reader: &mut Reader) -> Result<()> {
    reader.job.begin(localised!("Reading pages", "正在读取页面"), total_size(files));
    let mut indices = HashMap::new();
    for file in files {
        reader.rows(file, |row, place, notices| {
            let mut sample = sample_of(row, root, file_name(file), notices)?;
            let index = *indices.entry(sample.path.clone()).or_insert(samples.len());
            sample.declared.is_listed_twice = samples.has(index);
            if sample.declared.is_listed_twice {
                notices.add(
                    localised!("Pages listed more than once; the last counts", "页面重复出现，以最后一次为准"),
                    place,
                );
            }
            let is_from_another_file =
                |it: &SourceSample| it.page.as_ref().is_some_and(|it| it.page.file != file_name(file));
            if let Some(earlier) = samples.get(index)?.filter(is_from_another_file) {
                sample.overrides(&earlier, place);
            }
            samples.put(index, sample);
            Ok(())
        })?;
    }
    Ok(())
}

fn sample_of(mut row: Row, root: &Path, file: String, notices: &mut Notices) -> Result<SourceSample> {
    let info = row.get("page_info").cloned().unwrap_or_default();
    let (Some(image), Some(Value::Array(blocks))) = (info["image_path"].as_str(), row.get_mut(BLOCKS).map(Value::take))
    else {
        return Err(input_error!(
            "a page needs `page_info.image_path` and a list of `{BLOCKS}`. Correct it.",
            "页面须包含 `page_info.image_path` 和 `{BLOCKS}` 列表，请修正。"
        ));
    };
    check_region_count(blocks.len())?;
    drop_credentials_noting(&mut row, notices);
    let (mut regions, mut ids) = (Vec::new(), HashSet::new());
    for (index, block) in blocks.iter().enumerate() {
        let written = Some(&block[ANNO_ID]).filter(|id| !id.is_null()).map(id_text).filter(|id| !id.is_empty());
        let id = unclaimed(&written.unwrap_or_else(|| format!("b{index}")), |id| ids.contains(id));
        let block = block.as_object().cloned().unwrap_or_default();
        let region = Region::of_block(id.clone(), &block).map_err(|error| error.at(format!("{BLOCKS}[{index}]")))?;
        regions.push((region, Fields::new(&block)));
        ids.insert(id);
    }
    let relations = row.get("extra").and_then(|extra| extra["relation"].as_array()).into_iter().flatten();
    let truncated = relations.filter(|relation| relation["relation_type"] == "truncated");
    let truncated = truncated.map(|relation| RELATION_ENDS.map(|end| id_text(&relation[end])));

    let (written, name) = (tidy(image), last_part(image));
    let places = [format!("images/{name}"), format!("images/{written}"), written, name.to_owned()];
    let path = places.iter().find_map(|path| file_at(root, path)).unwrap_or_else(|| places[0].clone());
    let stated = ["width", "height"].map(|side| number(&info[side]).unwrap_or(0.0) as u32);
    let page = Page {
        file,
        size: upright_size(&root.join(&path)).map_or(stated, Into::into),
        regions: regions.iter().map(|(region, _)| region.id.clone()).collect(),
        truncated: truncated.collect(),
        fields: Fields::new(&row),
        is_bare: false,
    };
    Ok(SourceSample {
        id: without_extension(name).to_owned(),
        path,
        kind: Some(Kind::Page),
        origin: Origin::deserialize(&info[LABEL_SOURCE]).ok(),
        attributes: read_attributes(info.get("page_attribute")),
        page: Some(SourcePage { page, regions }),
        ..SourceSample::default()
    })
}

impl SourcePage {
    /// A page of another format. Regions with no order at all are read as listed.
    pub fn of_regions(size: [u32; 2], listed: Vec<(Region, Row)>) -> Result<Self> {
        check_region_count(listed.len())?;
        let is_ordered = listed.iter().any(|(region, _)| region.order.is_some());
        let (mut regions, mut ids) = (Vec::new(), HashSet::new());
        for (index, (mut region, record)) in listed.into_iter().enumerate() {
            region.content.as_deref().map_or(Ok(()), check_text)?;
            let wanted = if region.id.is_empty() { index.to_string() } else { region.id };
            region.id = unclaimed(&wanted, |id| ids.contains(id));
            ids.insert(region.id.clone());
            region.order = region.order.or((!is_ordered).then_some(index as f64 + 1.0));
            if region.class.is_empty() {
                region.class = "text_block".into();
            }
            if region.rotation != 0 {
                region.attributes.insert(TURN.into(), turn_name(region.rotation));
            }
            regions.push((region, Fields::new(&record)));
        }
        let page =
            Page { size, regions: regions.iter().map(|(region, _)| region.id.clone()).collect(), ..Page::default() };
        Ok(Self { page, regions })
    }

    /// An image that nobody has labelled yet.
    pub fn bare(size: [u32; 2]) -> Self {
        Self { page: Page { size, is_bare: true, ..Page::default() }, regions: Vec::new() }
    }

    pub fn is_bare(&self) -> bool {
        self.page.is_bare
    }

    pub fn regions(&self) -> impl Iterator<Item = &Region> {
        self.regions.iter().map(|(region, _)| region)
    }

    /// Its contents in reading order.
    pub fn text(&self) -> String {
        let mut regions = Vec::from_iter(self.regions());
        regions.sort_by(|a, b| a.order.unwrap_or(f64::INFINITY).total_cmp(&b.order.unwrap_or(f64::INFINITY)));
        Vec::from_iter(regions.into_iter().filter_map(Region::published_content)).join("\n\n")
    }

    pub fn offer(&self, offers: &mut Offers) -> Result<()> {
        let log = offers.log;
        if self.is_bare() && log.read::<String>(&Field::Label.own())?.is_some() {
            let error = input_error!(
                "this sample has a label, which a page would lose. Import the pages into another workspace.",
                "该样本已有标注，改为页面会使其丢失。请把页面导入另一个工作区。"
            );
            return Err(error.at(&log.sample));
        }
        match log.read::<Page>(&Field::Page.own())? {
            // An image alone says nothing against the regions that a file gave it.
            Some(known) if self.is_bare() && !known.is_bare => {}
            Some(known) if !self.is_bare() => {
                let (page, regions) = rejoined(log, known, &self.page, &self.regions)?;
                Self { page, regions }.offer_as_listed(offers);
            }
            _ => self.offer_as_listed(offers),
        }
        Ok(())
    }

    /// A region that the file had and no longer has is deleted, unless a person has worked on it.
    fn offer_as_listed(&self, offers: &mut Offers) {
        let (log, is_listed) = (offers.log, |id: &String| self.page.regions.contains(id));
        offers.offer(Field::Page.own(), &self.page);
        for (region, record) in &self.regions {
            for (field, value) in region.stored().into_iter().chain([(Field::Record, to_json(record))]) {
                offers.offer_json(field.in_region(&region.id), value);
            }
        }
        offers.withdraw(|slot| matches!(slot.field, Field::Attribute(_)) && is_listed(&slot.region), |_| false);
        let was_filed = |(slot, trail): &(&Slot, FieldHistory)| slot.field == Field::Record && trail.value() != NULL;
        let filed = log.trails().filter(was_filed).map(|(slot, _)| &slot.region);
        for id in filed.filter(|id| !id.is_empty() && !is_listed(id)) {
            let deleted = Field::Deleted.in_region(id);
            // In an export, a person has deleted it with that work in front of them.
            let is_worked_on = offers.repeats != Repeats::SkipEarlier && has_edits(log, |slot| slot.region == *id);
            if is_worked_on && log.trail(&deleted).value() == NULL {
                offers.outcomes.insert(Outcome::WithdrawnButKept);
            } else {
                offers.offer(deleted, &true);
            }
        }
    }
}
