//! From the entries of another tool's format to a source's samples and runs.

use std::collections::HashMap;
use std::path::Path;

use indexmap::IndexMap;
use serde::Deserialize;

use super::finder::Finder;
use super::known::{Known, finder_of};
use super::omnidocbench::{LABEL_SOURCE, SourcePage};
use super::reader::Reader;
use super::record_matching::{fitting_parts, of_another_folder};
use super::records::PredictionRecord;
use super::source::{Samples, SourceSample};
use super::source_run::SourceRun;
use super::unpacking::Unpacking;
use crate::base::error::{Error, ErrorCode, Result, input_error};
use crate::base::limits::check_text;
use crate::base::message::{Notices, localised};
use crate::files::image_places::{inline_bytes, is_image_name, is_url, resolve};
use crate::files::images::upright_size;
use crate::files::live_files::file_sha256;
use crate::files::paths::{Fingerprint, folded, last_part, without_extension};
use crate::files::values::drop_credentials_noting;
use crate::formats::{Entry, EntryImage, Format, Input, Intake};
use crate::model::{Fields, Kind, Origin, Run};
use crate::store::Roots;

/// The samples of a workspace that a table's rows may name.
pub(crate) struct Extensible<'a> {
    known: &'a [Known],
    finder: Finder,
}

impl<'a> Extensible<'a> {
    pub fn new(known: &'a [Known]) -> Self {
        Self { known, finder: finder_of(known, &Roots::default()) }
    }

    /// The index of the sample that a row names.
    ///
    /// Two sets may both have an id `1` or an `images/1.png`, so the image must not be another one.
    pub fn named(&self, id: Option<&str>, written: &str, file: &Path) -> Result<Option<usize>> {
        let is_there = file.is_file();
        let has_its_name = |old: &Known| {
            is_there || !is_image_name(written) || folded(last_part(written)) == folded(last_part(&old.image.path))
        };
        let has_its_content = |old: &Known| {
            !is_there || old.image.sha256.as_ref().is_none_or(|old| file_sha256(file).is_ok_and(|new| new == *old))
        };
        let by_id = match id.map(|id| self.finder.by_id(id)).transpose() {
            // An id that may mean two samples does no harm beside an image.
            Err(_) if is_image_name(written) => None,
            found => found?.flatten(),
        };
        let by_image = self.finder.by_path(written).filter(|_| !written.is_empty());
        let is_it = |index: &usize| has_its_name(&self.known[*index]) && has_its_content(&self.known[*index]);
        Ok(by_id.into_iter().chain(by_image).find(is_it))
    }
}

/// What tells two entries apart.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// Its index among the known samples.
    Known(usize),
    Path(String),
    Unpacked(String),
}

/// The entry that counts for an image.
#[derive(Clone, Copy)]
struct Listed {
    index: usize,
    file: Fingerprint,
    fitting_parts: u32,
}

struct Gathered<'a> {
    root: &'a Path,
    extensible: Extensible<'a>,
    unpacking: &'a mut Unpacking,
    samples: &'a mut Samples,
    listed: HashMap<Key, Listed>,
    runs: IndexMap<String, SourceRun>,
    notices: Notices,
    /// Entries that cannot be samples.
    faults: Vec<Error>,
    /// What ends the import even where invalid lines are skipped.
    failure: Option<Error>,
}

/// Adds to `samples`, and gives the runs. Entries extend those of `known` that they name.
pub(super) fn read(
    format: &dyn Format,
    input: &Input,
    known: &[Known],
    unpacking: &mut Unpacking,
    samples: &mut Samples,
    reader: &mut Reader,
) -> Result<Vec<SourceRun>> {
    let mut gathered = Gathered {
        root: &input.root,
        extensible: Extensible::new(known),
        unpacking,
        samples,
        listed: HashMap::new(),
        runs: IndexMap::new(),
        notices: Notices::default(),
        faults: Vec::new(),
        failure: None,
    };
    let mut take = |entry, place: &str| {
        if let Err(fault) = gathered.add(entry, place) {
            gathered.faults.push(fault.at(place));
        }
        gathered.failure.clone().map_or(Ok(()), Err)
    };
    let read = format.read(input, &mut Intake { reader, take: &mut take });
    gathered.failure.map_or(read, Err)?;
    gathered.faults.into_iter().try_for_each(|fault| reader.broken(fault))?;
    if let (true, Some(notice)) = (gathered.listed.is_empty(), gathered.notices.0.first()) {
        let example = &notice.examples[0];
        let error = input_error!(
            "no row names an image, or a sample of the workspace ({example}). Choose the column of images or give a path template, or import the set first.",
            "没有任何一行指向图片或工作区中的样本（{example}）。请选择图片列或填写路径模板，或先导入数据集。"
        );
        return Err(error.at(&input.request.path));
    }
    reader.notices.extend(gathered.notices);
    Ok(gathered.runs.into_values().collect())
}

impl Gathered<'_> {
    fn add(&mut self, mut entry: Entry, place: &str) -> Result<()> {
        entry.id = entry.id.map(|id| id.trim().to_owned()).filter(|id| !id.is_empty());
        entry.label.as_deref().map_or(Ok(()), check_text)?;
        for (name, prediction) in &entry.predictions {
            Run::checked_name(name)?;
            check_text(&prediction.text)?;
        }
        let written = match &entry.image {
            EntryImage::Path(written) if !written.starts_with("data:") => written.clone(),
            _ => String::new(),
        };
        let Some((key, mut sample)) = self.with_image(&mut entry, place)? else { return Ok(()) };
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
            (sample.kind, sample.label) = (entry.kind.filter(|kind| *kind != Kind::Page), entry.label);
        }
        sample.was_exported = entry.was_exported;
        sample.origin = entry.fields.get(LABEL_SOURCE).and_then(|source| Origin::deserialize(source).ok());
        entry.fields.retain(|name, _| sample.origin.is_none() || name != LABEL_SOURCE);
        drop_credentials_noting(&mut entry.fields, &mut self.notices);
        sample.manifest_fields =
            (!entry.fields.is_empty() && sample.extends.is_none()).then(|| Fields::new(&entry.fields));
        (sample.category, sample.difficulty, sample.status) = (entry.category, entry.difficulty, entry.status);
        (sample.attributes, sample.messages) = (entry.attributes, entry.messages);

        let Some(index) = self.put(key, sample, &written, place)? else { return Ok(()) };
        for (name, prediction) in entry.predictions {
            let name = Run::checked_name(&name)?;
            let run = self.runs.entry(name.to_owned()).or_insert_with(|| SourceRun::named(name, self.samples.spool()));
            run.predictions.put(index, PredictionRecord { prediction, ..PredictionRecord::of_text(String::new()) });
        }
        Ok(())
    }

    /// Gives the sample's index, or None where the entry is left out.
    fn put(&mut self, key: Key, mut sample: SourceSample, written: &str, place: &str) -> Result<Option<usize>> {
        let full_path = match &key {
            Key::Known(index) => self.extensible.finder.full_path(*index),
            _ => format!("{}/{}", self.root.display(), sample.path),
        };
        let file = Fingerprint::of(place.rsplit_once(':').map_or(place, |(file, _)| file));
        let own = Listed { index: self.samples.len(), file, fitting_parts: fitting_parts(written, &full_path) };
        let listed = self.listed.entry(key).or_insert(own);
        if own.fitting_parts != listed.fitting_parts {
            self.notices.add(of_another_folder(), last_part(written));
            if own.fitting_parts < listed.fitting_parts {
                return Ok(None);
            }
            self.runs.values_mut().for_each(|run| run.predictions.remove(listed.index));
        } else if let Some(earlier) = self.samples.get(listed.index)? {
            let message =
                localised!("Images listed more than once; the last line counts", "图片重复出现，以最后一行为准");
            self.notices.add(message, place);
            if file != listed.file {
                sample.overrides(&earlier, place);
            }
            sample = over(earlier, sample);
        }
        *listed = Listed { index: listed.index, ..own };
        self.samples.put(listed.index, sample);
        Ok(Some(listed.index))
    }

    /// A sample that has its image and no more. None where the entry is left out.
    fn with_image(&mut self, entry: &mut Entry, place: &str) -> Result<Option<(Key, SourceSample)>> {
        let written = match std::mem::take(&mut entry.image) {
            EntryImage::Path(written) => written,
            EntryImage::Embedded { name, bytes } => return Ok(self.unpack(&name, entry, &bytes)),
        };
        if let Some(bytes) = inline_bytes(&written) {
            return Ok(self.unpack("", entry, &bytes));
        }
        let path = resolve(self.root, &written);
        let file = self.root.join(&path);
        if let Some(index) = self.extensible.named(entry.id.as_deref(), &written, &file)? {
            let path = if is_image_name(&path) { path } else { String::new() };
            let sample = SourceSample {
                path,
                extends: Some(self.extensible.known[index].id.clone()),
                ..SourceSample::default()
            };
            return Ok(Some((Key::Known(index), sample)));
        }
        let could_be_new = is_image_name(&path) && (entry.label.is_some() || file.is_file());
        if written.is_empty() || (!could_be_new && !self.extensible.known.is_empty()) {
            let none = input_error!("it names no image. Add the image's path.", "其中没有图片，请补上图片路径。");
            let name = entry.id.as_deref().or(Some(&*written).filter(|name| !name.is_empty())).ok_or(none)?;
            let message =
                localised!("Records that match no single sample were left out", "无法唯一对应到样本的记录，不计入结果");
            self.notices.add(message, format!("{place}: {name}"));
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
        Ok(Some((Key::Path(path.clone()), SourceSample { path, ..SourceSample::default() })))
    }

    /// Rows with ids of their own stay apart, though they hold the same image.
    fn unpack(&mut self, name: &str, entry: &Entry, bytes: &[u8]) -> Option<(Key, SourceSample)> {
        let id = entry.id.as_deref().unwrap_or_default();
        let name = if name.is_empty() { id.to_owned() } else { format!("{id}/{name}") };
        let added = self.unpacking.add(&name, bytes);
        let (path, image) = added.map_err(|error| self.failure = Some(error.coded(ErrorCode::Storage))).ok()?;
        Some((Key::Unpacked(path.clone()), SourceSample { path, unpacked: Some(image), ..SourceSample::default() }))
    }
}

pub(super) fn not_an_image(written: &str) -> Error {
    let image: String = written.chars().take(200).collect();
    input_error!(
        "`{image}` is no PNG, JPEG, WebP, BMP or TIFF file. Convert it, or correct the line.",
        "`{image}` 不是 PNG、JPEG、WebP、BMP 或 TIFF 文件。请转换格式或修正该行。"
    )
}

/// A later entry speaks over an earlier one, wherever it speaks.
fn over(earlier: SourceSample, mut later: SourceSample) -> SourceSample {
    later.declared.is_listed_twice = true;
    if later.page.is_none() && later.label.is_none() {
        (later.page, later.label, later.kind) = (earlier.page, earlier.label, earlier.kind.or(later.kind));
    }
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
