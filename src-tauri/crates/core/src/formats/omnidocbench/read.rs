//! Reading the pages of OmniDocBench files.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::{ANNO_ID, BLOCKS, RELATION_ENDS, id_text};
use crate::base::error::{Result, input_error};
use crate::base::limits::check_region_count;
use crate::base::message::{Notices, localised};
use crate::files::folders::{file_name, total_size};
use crate::files::images::upright_size;
use crate::files::paths::{last_part, without_extension};
use crate::files::values::{Row, drop_credentials_noting, number};
use crate::formats::reading::{ImageSearch, LABEL_SOURCE, LabelPlace, Reader, Samples, SourcePage, SourceSample};
use crate::model::{Fields, Kind, Origin, Page, Region, free_name, read_attributes};

pub(super) fn read(root: &Path, files: &[PathBuf], samples: &mut Samples, reader: &mut Reader) -> Result<()> {
    reader.job.begin(localised!("Reading pages", "正在读取页面"), total_size(files));
    let mut index_by_path = HashMap::new();
    let search = ImageSearch::new(root);
    let by_name = LazyCell::new(|| ImageSearch::nearby(root));
    let locate = |image: &str| {
        let path = search.locate_for_page(image);
        if root.join(&path).is_file() { path } else { by_name.only_one_named(image).unwrap_or(path) }
    };
    for file in files {
        let name = file_name(file);
        reader.rows(file, |row, place, notices| {
            let mut sample = sample_of(row, root, &name, locate, notices)?;
            sample.label_places.extend(LabelPlace::if_json(place));
            let index = *index_by_path.entry(sample.path.clone()).or_insert(samples.len());
            if let Some(earlier) = samples.get(index)? {
                sample.declared.is_listed_twice = true;
                let message =
                    localised!("Pages listed more than once; the last counts", "页面重复出现，以最后一次为准");
                notices.add(message, place);
                if earlier.page.as_ref().is_some_and(|source| source.page.file != name) {
                    sample.note_overridden(&earlier, place);
                }
            }
            samples.put(index, sample);
            Ok(())
        })?;
    }
    Ok(())
}

/// `file` is the name of the file that the row is in.
fn sample_of(
    mut row: Row,
    root: &Path,
    file: &str,
    locate: impl Fn(&str) -> String,
    notices: &mut Notices,
) -> Result<SourceSample> {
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
    let regions = regions_of(&blocks)?;
    let relations = row.get("extra").and_then(|extra| extra["relation"].as_array()).into_iter().flatten();
    let truncated = relations.filter(|relation| relation["relation_type"] == "truncated");
    let path = locate(image);
    let stated_size = ["width", "height"].map(|side| number(&info[side]).unwrap_or(0.0) as u32);
    let page = Page {
        file: file.to_owned(),
        size: upright_size(&root.join(&path)).map_or(stated_size, Into::into),
        regions: regions.iter().map(|(region, _)| region.id.clone()).collect(),
        truncated: truncated.map(|relation| RELATION_ENDS.map(|end| id_text(&relation[end]))).collect(),
        fields: Fields::new(&row),
        is_bare: false,
    };
    Ok(SourceSample {
        id: without_extension(last_part(image)).to_owned(),
        path,
        kind: Some(Kind::Page),
        origin: Origin::deserialize(&info[LABEL_SOURCE]).ok(),
        attributes: read_attributes(info.get("page_attribute")),
        page: Some(SourcePage { page, regions }),
        ..SourceSample::default()
    })
}

/// Each block's region, with an id of its own, and the block's whole record.
fn regions_of(blocks: &[Value]) -> Result<Vec<(Region, Fields)>> {
    let mut regions = Vec::new();
    let mut ids = HashSet::new();
    for (index, block) in blocks.iter().enumerate() {
        let written = Some(&block[ANNO_ID]).filter(|id| !id.is_null()).map(id_text).filter(|id| !id.is_empty());
        let id = free_name(&written.unwrap_or_else(|| format!("b{index}")), |id| ids.contains(id));
        let block = block.as_object().cloned().unwrap_or_default();
        let region = Region::of_block(id.clone(), &block).map_err(|error| error.at(format!("{BLOCKS}[{index}]")))?;
        regions.push((region, Fields::new(&block)));
        ids.insert(id);
    }
    Ok(regions)
}
