//! Writing captures as a new set.

use std::collections::{BTreeMap, BTreeSet};

use errata_synth::capture::{Capture, GRID, Warp};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::task::block_in_place;
use ts_rs::TS;

use super::{CaptureOptions, source_image};
use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::message::{Localised, localised};
use crate::features::output::OutputKind;
use crate::features::training::{GeneratedSample, GeneratedSet, GeneratedSetReport};
use crate::files::names::CAPTURED_PAGES;
use crate::files::paths::last_part;
use crate::files::values::attribute_values;
use crate::formats::omnidocbench::{BLOCKS, PageWriting, page_record};
use crate::model::log::Log;
use crate::model::privacy::{EarlierTexts, Scrubber};
use crate::model::stored::{CAPTURE_SURFACE, SOURCE_ID, SOURCE_SHA256};
use crate::model::{Page, Sample, Status, read_outline};
use crate::store::{CHUNK, Roots, Workspace, read_logs, scan};

const MOST_COPIES: u32 = 100;
const CONTROL_POINTS: &str = "control_points";

#[derive(Clone, Debug, Deserialize, TS)]
pub struct CaptureRequest {
    pub folder: String,
    /// Writes into a folder that has other content.
    pub overwrite: bool,
    /// How many captures are made of each sample.
    pub copies: u32,
    pub options: CaptureOptions,
}

struct Writer<'a> {
    request: &'a CaptureRequest,
    set: GeneratedSet,
    scrubber: Scrubber,
    /// The attribute names of all the sources, so that each row can have them all.
    attribute_names: BTreeSet<String>,
    /// How many pages have been written.
    pages: usize,
}

fn control_points(warp: &Warp) -> Value {
    json!({"rows": GRID, "columns": GRID, "source_size": warp.source, "points": warp.control_points()})
}

/// Warps every outline in a page's blocks, those of their lines and spans too.
fn warp_outlines(value: &mut Value, warp: &Warp) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| warp_outlines(item, warp)),
        Value::Object(fields) => {
            if let Some(poly) = fields.get_mut("poly") {
                *poly = read_outline(poly).map_or(Value::Null, |outline| json!(warp.outline(&outline).as_flattened()));
            }
            fields.values_mut().for_each(|field| warp_outlines(field, warp));
        }
        _ => {}
    }
}

impl Writer<'_> {
    fn add_copies(&mut self, log: &Log, roots: &Roots, job: &Job) -> Result<()> {
        let CaptureRequest { copies, options, .. } = self.request;
        let id = &log.sample;
        let mut sample = Sample::current(log)?;
        if sample.status == Status::Rework {
            self.set.notices.add(
                localised!("Labels that were sent back for rework were left out", "已退回返工的标注未生成拍摄图"),
                id,
            );
            return job.advance(*copies as usize);
        }
        self.scrubber.sample_attributes(&mut sample);
        // A file of pages cannot say that a page is unlabelled, and its capture would pass for a blank one.
        let is_unlabelled_page = sample.page.is_some() && sample.label.is_none();
        let image = if is_unlabelled_page {
            Err(localised!("Pages that have no regions yet were left out", "尚无区域的页面未生成拍摄图"))
        } else {
            source_image(roots, &sample)
        };
        let image = match image {
            Ok(image) => image,
            Err(reason) => {
                self.set.notices.add(reason, id);
                return job.advance(*copies as usize);
            }
        };
        self.set.package.note_converted_image(id, &sample)?;
        sample.attributes = self.attributes(id, &sample);
        for copy in 1..=*copies {
            let capture = options.take(id, &sample, &image, copy)?;
            let name = format!("{id}-{}-{}-{copy}", options.strength.name(), options.seed);
            match &sample.page {
                Some(page) => self.add_page(log, &sample, page, &name, &capture)?,
                None => self.add_row(&sample, name, &capture)?,
            }
            job.advance(1)?;
        }
        Ok(())
    }

    /// The attributes of a sample's captures. They name the hash of its image, and of any that it was itself made from, so
    /// that an export puts them all in one split.
    fn attributes(&self, id: &str, sample: &Sample) -> BTreeMap<String, String> {
        let options = &self.request.options;
        let mut attributes = sample.attributes.clone();
        let ancestors = sample.attributes.get(SOURCE_SHA256).into_iter().flat_map(|joined| attribute_values(joined));
        let hashes: Vec<&str> = sample.image.sha256.as_deref().into_iter().chain(ancestors).collect();
        let hashes = hashes.join("|");
        let ours = [
            (SOURCE_ID, id),
            (SOURCE_SHA256, hashes.as_str()),
            (CAPTURE_SURFACE, options.surface_of(sample).name()),
            ("capture_strength", options.strength.name()),
        ];
        attributes.extend(ours.map(|(name, value)| (name.to_owned(), value.to_owned())));
        attributes
    }

    fn add_page(&mut self, log: &Log, sample: &Sample, page: &Page, name: &str, capture: &Capture) -> Result<()> {
        let image = last_part(&self.set.add_image(name, "jpg", &capture.jpeg)?).to_owned();
        let earlier = &EarlierTexts::of(log, sample)?;
        let writing = PageWriting { scrubber: &self.scrubber, earlier, with_history: false };
        let mut record = page_record(log, sample, page, &image, &writing, &mut self.set.notices)?;
        warp_outlines(&mut record[BLOCKS], &capture.warp);
        let [width, height] = capture.warp.frame;
        for (key, value) in [("width", json!(width)), ("height", json!(height))] {
            record["page_info"][key] = value;
        }
        // This key comes last, since a file of pages is recognised by how it starts.
        record[CONTROL_POINTS] = control_points(&capture.warp);
        let lead = if self.pages == 0 { "[" } else { "," };
        self.pages += 1;
        self.set.samples += 1;
        self.set.package.append(CAPTURED_PAGES, format!("{lead}\n{}", to_json(&record)))
    }

    fn add_row(&mut self, sample: &Sample, id: String, capture: &Capture) -> Result<()> {
        let unset = self.attribute_names.iter().map(|name| (name.clone(), String::new()));
        let row = GeneratedSample {
            id,
            kind: sample.kind,
            label: sample.label.clone(),
            category: sample.category.clone(),
            difficulty: sample.difficulty.clone(),
            attributes: unset.chain(sample.attributes.clone()).collect(),
        };
        let fields = Map::from_iter([(CONTROL_POINTS.to_owned(), control_points(&capture.warp))]);
        let image = self.set.add_with(&row, fields, "jpg", &capture.jpeg)?;
        self.set.package.flag_if_model_made(sample, &image);
        Ok(())
    }

    fn finish(mut self) -> Result<GeneratedSetReport> {
        if self.set.samples == 0
            && let Some(notice) = self.set.notices.0.first()
        {
            let id = &notice.examples[0];
            let Localised { en, zh } = &notice.message;
            return Err(input_error!("no sample could be captured. {id}: {en}.", "没有可拍摄的样本。{id}：{zh}。"));
        }
        if self.pages > 0 {
            self.set.package.append(CAPTURED_PAGES, "\n]\n")?;
        }
        self.scrubber.report(&mut self.set.notices);
        self.set.finish()
    }
}

impl Workspace {
    pub async fn write_captures(&self, request: &CaptureRequest, job: &Job) -> Result<GeneratedSetReport> {
        if !(1..=MOST_COPIES).contains(&request.copies) {
            return Err(input_error!(
                "each sample gets 1 to {MOST_COPIES} copies. For more, write another set with another seed.",
                "每个样本可生成 1 到 {MOST_COPIES} 份。如需更多，请换一个随机种子再生成一批。"
            ));
        }
        let purpose = OutputKind::new("captures", (&request.options, request.copies));
        let set = GeneratedSet::begin(Some(self), purpose, &request.folder, request.overwrite, job).await?;
        let (mut db, catalog) = self.rederived_snapshot(job).await?;
        let roots = self.roots(&mut db).await?;
        let ids = request.options.sources(&mut db, &catalog, job).await?;
        job.begin(localised!("Reading samples", "正在读取样本"), ids.len());
        let attributes = scan(&mut db, &ids, job, |log| Ok(Some(Sample::current(log)?.attributes))).await?;
        let attribute_names = attributes.into_iter().flat_map(BTreeMap::into_keys).collect();

        let mut writer = Writer { request, set, scrubber: self.scrubber(&roots), attribute_names, pages: 0 };
        job.begin(localised!("Capturing", "正在模拟拍摄"), ids.len() * request.copies as usize);
        for ids in ids.chunks(CHUNK) {
            let logs = read_logs(&mut db, ids).await?;
            block_in_place(|| logs.iter().try_for_each(|log| writer.add_copies(log, &roots, job)))?;
        }
        block_in_place(|| writer.finish())
    }
}
