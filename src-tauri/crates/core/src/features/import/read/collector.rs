//! Making samples and runs of a format's entries. Entries for one image are merged.

use std::collections::HashMap;
use std::path::Path;

use indexmap::IndexMap;
use serde::Deserialize;

use super::runs::{SourceRun, unmatched_records};
use super::unpacking::Unpacking;
use crate::base::error::{Error, ErrorCode, Result, input_error};
use crate::base::limits::check_text;
use crate::base::message::{Notices, localised};
use crate::features::import::matching::known::{KnownSample, KnownSampleLookup};
use crate::files::image_places::{inline_bytes, is_image_name, is_url};
use crate::files::images::upright_size;
use crate::files::paths::{Fingerprint, last_part, without_extension};
use crate::files::values::drop_credentials_noting;
use crate::formats::reading::path_match::{matching_parts, of_another_folder};
use crate::formats::reading::{
    Collector, Entry, EntryImage, EntrySink, ImageSearch, Importer, Input, LABEL_SOURCE, LabelPlace, Reader, Samples,
    SourcePage, SourceSample, Unpacked, not_an_image,
};
use crate::formats::runs::records::PredictionRecord;
use crate::model::{Fields, Kind, Origin, Prediction, Run};

/// Has a format read its files into `samples`, and gives the runs that were in those files. An entry may name one of
/// `known`.
pub(super) fn read_entries(
    importer: &dyn Importer,
    input: &Input,
    known: &[KnownSample],
    unpacking: &mut Unpacking,
    samples: &mut Samples,
    reader: &mut Reader,
) -> Result<Vec<SourceRun>> {
    let mut collector = EntryCollector {
        root: &input.root,
        known: KnownSampleLookup::new(known),
        unpacking,
        samples,
        listed: HashMap::new(),
        runs: IndexMap::new(),
        notices: Notices::default(),
        invalid: Vec::new(),
        failure: None,
    };
    let read = importer.read(input, &mut EntrySink { reader, collector: &mut collector });
    if let Some(failure) = collector.failure {
        return Err(failure);
    }
    read?;
    for error in collector.invalid {
        reader.skip_or_fail(error)?;
    }
    if collector.listed.is_empty()
        && let Some(notice) = collector.notices.0.first()
    {
        let example = &notice.examples[0];
        let error = input_error!(
            "no row names an image, or a sample of the workspace ({example}). Choose the column of images or give a path template, or import the set first.",
            "没有任何一行指向图片或工作区中的样本（{example}）。请选择图片列或填写路径模板，或先导入数据集。"
        );
        return Err(error.at(input.options.path));
    }
    reader.notices.extend(collector.notices);
    Ok(collector.runs.into_values().collect())
}

/// The image that an entry is about. Two entries with the same key are for one sample.
#[derive(PartialEq, Eq, Hash)]
enum ImageKey {
    /// The index of one of the workspace's samples.
    Known(usize),
    Path(String),
    Unpacked(String),
}

/// The entry that counts for an image.
#[derive(Clone, Copy)]
struct ListedEntry {
    /// The index of its sample.
    index: usize,
    /// The file that the entry is in.
    file: Fingerprint,
    matching_parts: u32,
}

struct EntryCollector<'a> {
    root: &'a Path,
    known: KnownSampleLookup<'a>,
    unpacking: &'a mut Unpacking,
    samples: &'a mut Samples,
    listed: HashMap<ImageKey, ListedEntry>,
    runs: IndexMap<String, SourceRun>,
    notices: Notices,
    /// An error for each entry that cannot be a sample.
    invalid: Vec<Error>,
    /// An error that ends the import even if invalid lines are skipped, such as a full disk.
    failure: Option<Error>,
}

impl Collector for EntryCollector<'_> {
    fn add(&mut self, entry: Entry, place: &str) -> Result<()> {
        if let Err(error) = self.add_entry(entry, place) {
            self.invalid.push(error.at(place));
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    fn add_image(&mut self, name: &str, bytes: &[u8]) -> Result<(String, Unpacked)> {
        self.unpacking.add(name, bytes).map_err(|error| error.coded(ErrorCode::Storage))
    }

    fn add_prediction(&mut self, sample: usize, run: &str, prediction: Prediction) -> Result<()> {
        let name = Run::checked_name(run)?;
        let run = self.runs.entry(name.to_owned()).or_insert_with(|| SourceRun::named(name, self.samples.file()));
        run.predictions.put(sample, PredictionRecord { prediction, ..PredictionRecord::of_text(String::new()) });
        Ok(())
    }

    fn samples(&mut self) -> &mut Samples {
        self.samples
    }
}

impl EntryCollector<'_> {
    fn add_entry(&mut self, mut entry: Entry, place: &str) -> Result<()> {
        entry.id = entry.id.map(|id| id.trim().to_owned()).filter(|id| !id.is_empty());
        check_text(entry.label.as_deref().unwrap_or_default())?;
        for (name, prediction) in &entry.predictions {
            Run::checked_name(name)?;
            check_text(&prediction.text)?;
        }
        let written = match &entry.image {
            EntryImage::Path(written) if !written.starts_with("data:") => written.clone(),
            _ => String::new(),
        };
        let Some((key, mut sample)) = self.sample_with_image(&mut entry, place)? else { return Ok(()) };
        let predictions = std::mem::take(&mut entry.predictions);
        sample.label_places.extend(entry.label_place.take().or_else(|| LabelPlace::if_json(place)));
        self.fill(&mut sample, entry)?;

        let Some(index) = self.put(key, sample, &written, place)? else { return Ok(()) };
        predictions.into_iter().try_for_each(|(run, prediction)| self.add_prediction(index, &run, prediction))
    }

    /// Gives a sample, which has only its image so far, the rest of what its entry states.
    fn fill(&mut self, sample: &mut SourceSample, mut entry: Entry) -> Result<()> {
        sample.declared.is_id_stated = entry.id.is_some() && !entry.is_id_made;
        sample.id = entry.id.unwrap_or_else(|| without_extension(last_part(&sample.path)).to_owned());
        if let Some(regions) = entry.regions {
            let size = match &sample.unpacked {
                Some(image) => image.size,
                None => upright_size(&self.root.join(&sample.path)).ok(),
            };
            let size = size.map(Into::into).or(entry.size).unwrap_or_default();
            sample.page = Some(SourcePage::of_regions(size, regions)?);
            sample.kind = Some(Kind::Page);
        } else {
            sample.kind = entry.kind.filter(|kind| *kind != Kind::Page);
            sample.label = entry.label;
        }
        sample.origin = entry.fields.get(LABEL_SOURCE).and_then(|source| Origin::deserialize(source).ok());
        if sample.origin.is_some() {
            entry.fields.shift_remove(LABEL_SOURCE);
        }
        drop_credentials_noting(&mut entry.fields, &mut self.notices);
        if !entry.fields.is_empty() && sample.extends.is_none() {
            sample.manifest_fields = Some(Fields::new(&entry.fields));
        }
        sample.was_exported = entry.was_exported;
        sample.category = entry.category;
        sample.difficulty = entry.difficulty;
        sample.status = entry.status;
        sample.attributes = entry.attributes;
        sample.messages = entry.messages;
        Ok(())
    }

    /// Adds the sample, or merges it with an earlier one for its image. Gives its index, or None if it is left out.
    fn put(&mut self, key: ImageKey, mut sample: SourceSample, written: &str, place: &str) -> Result<Option<usize>> {
        let full_path = match &key {
            ImageKey::Known(index) => self.known.full_path(*index),
            _ => format!("{}/{}", self.root.display(), sample.path),
        };
        let file = Fingerprint::of(place.rsplit_once(':').map_or(place, |(file, _)| file));
        let own = ListedEntry { index: self.samples.len(), file, matching_parts: matching_parts(written, &full_path) };
        let listed = self.listed.entry(key).or_insert(own);
        if own.matching_parts != listed.matching_parts {
            self.notices.add(of_another_folder(), last_part(written));
            if own.matching_parts < listed.matching_parts {
                return Ok(None);
            }
            for run in self.runs.values_mut() {
                run.predictions.remove(listed.index);
            }
        } else if let Some(earlier) = self.samples.get(listed.index)? {
            let message =
                localised!("Images listed more than once; the last line counts", "图片重复出现，以最后一行为准");
            self.notices.add(message, place);
            if file != listed.file {
                sample.note_overridden(&earlier, place);
            }
            sample = merge(earlier, sample);
        }
        *listed = ListedEntry { index: listed.index, ..own };
        self.samples.put(listed.index, sample);
        Ok(Some(listed.index))
    }

    /// A sample that has the entry's image and nothing else. None if the entry is left out.
    fn sample_with_image(&mut self, entry: &mut Entry, place: &str) -> Result<Option<(ImageKey, SourceSample)>> {
        let written = match std::mem::take(&mut entry.image) {
            EntryImage::Path(written) => written,
            EntryImage::Embedded { name, bytes } => return Ok(self.unpack(&name, entry, &bytes)),
        };
        if let Some(bytes) = inline_bytes(&written) {
            return Ok(self.unpack("", entry, &bytes));
        }
        let path = ImageSearch::new(self.root).locate(&written);
        let file = self.root.join(&path);
        if let Some(index) = self.known.named(entry.id.as_deref(), &written, &file)? {
            let path = if is_image_name(&path) { path } else { String::new() };
            let extends = Some(self.known.samples[index].id.clone());
            return Ok(Some((ImageKey::Known(index), SourceSample { path, extends, ..SourceSample::default() })));
        }
        let could_be_new = is_image_name(&path) && (entry.label.is_some() || file.is_file());
        if written.is_empty() || (!could_be_new && !self.known.samples.is_empty()) {
            let name = entry.id.as_deref().unwrap_or(&written);
            if name.is_empty() {
                return Err(input_error!("it names no image. Add the image's path.", "其中没有图片，请补上图片路径。"));
            }
            self.notices.add(unmatched_records(), format!("{place}: {name}"));
            return Ok(None);
        }
        if !is_image_name(&path) {
            return Err(not_an_image(&written));
        }
        if is_url(&written) && !file.is_file() {
            let message = localised!(
                "Images given by URL are not fetched. Download them into the folder, and import again",
                "不会下载以 URL 给出的图片。请将其下载到该文件夹后重新导入"
            );
            self.notices.add(message, &path);
        }
        Ok(Some((ImageKey::Path(path.clone()), SourceSample { path, ..SourceSample::default() })))
    }

    /// Unpacks an embedded image. Its name includes the entry's id, so rows with different ids stay apart even if they
    /// hold the same image.
    fn unpack(&mut self, name: &str, entry: &Entry, bytes: &[u8]) -> Option<(ImageKey, SourceSample)> {
        let id = entry.id.as_deref().unwrap_or_default();
        let name = if name.is_empty() { id.to_owned() } else { format!("{id}/{name}") };
        match self.add_image(&name, bytes) {
            Ok((path, image)) => {
                let key = ImageKey::Unpacked(path.clone());
                Some((key, SourceSample { path, unpacked: Some(image), ..SourceSample::default() }))
            }
            Err(error) => {
                self.failure = Some(error);
                None
            }
        }
    }
}

/// Merges two entries' samples for one image. Whatever the later one states replaces the earlier one's.
fn merge(earlier: SourceSample, mut later: SourceSample) -> SourceSample {
    later.declared.is_listed_twice = true;
    if later.page.is_none() && later.label.is_none() {
        later.page = earlier.page;
        later.label = earlier.label;
        later.other_places = std::mem::replace(&mut later.label_places, earlier.label_places);
        later.kind = earlier.kind.or(later.kind);
    } else {
        later.add_repeated_places(earlier.label.as_deref(), earlier.label_places);
    }
    later.other_places.extend(earlier.other_places);
    SourceSample {
        overridden: later.overridden.or(earlier.overridden),
        category: later.category.or(earlier.category),
        difficulty: later.difficulty.or(earlier.difficulty),
        status: later.status.or(earlier.status),
        attributes: earlier.attributes.into_iter().chain(later.attributes).collect(),
        messages: later.messages.or(earlier.messages),
        manifest_fields: later.manifest_fields.or(earlier.manifest_fields),
        ..later
    }
}
