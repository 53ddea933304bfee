//! A set of samples as its files have it, before it meets a workspace.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::finder::{Findable, Finder};
use super::image_check::check_images;
use super::known::Known;
use super::own_output::{self, Exported, OwnOutput};
use super::reader::{Reader, source_files};
use super::reading::resolved;
use super::run_files::{self, RunFiles};
use super::shelf::{DiskVec, Spillable};
use super::source_run::SourceRun;
use super::spool::Spool;
use super::unpacking::{Unpacked, Unpacking};
use super::{ImportRequest, attributes, entries, omnidocbench, plain_folder, recognition, v5};
use crate::base::error::{AtPath, Result, input_error};
use crate::base::message::localised;
use crate::files::folders::{entry_named, file_name, files_under};
use crate::files::images::upright_size;
use crate::files::names::CAPTURED_PAGES;
use crate::files::package::Flags;
use crate::files::paths::{composed, last_part, relative, tidy};
use crate::formats::{FORMATS, Imagefolder, Input};
use crate::model::stored::SourceFormat;
use crate::model::{Declared, Fields, ImageRef, Kind, Origin, Status};

/// What is None here, the files are silent on.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct SourceSample {
    pub id: String,
    /// From the root.
    pub path: String,
    pub sha256: Option<String>,
    pub is_missing: bool,
    /// Of an embedded image, whose path is from the folder that it is unpacked into.
    pub unpacked: Option<Unpacked>,
    /// The id of the workspace's sample that a table's row names.
    pub extends: Option<String>,
    pub has_annotation: bool,
    /// It names a file for its label, and that is missing.
    pub lacks_annotation: bool,
    /// The SHA-256 that its manifest gives for its label.
    pub stated_label_sha256: Option<String>,
    /// Its record has the key that Errata adds to what it exports for another tool.
    pub was_exported: bool,
    pub declared: Declared,
    pub origin: Option<Origin>,
    pub kind: Option<Kind>,
    pub page: Option<omnidocbench::SourcePage>,
    pub label: Option<String>,
    pub overridden: Option<Overridden>,
    pub category: Option<String>,
    pub difficulty: Option<String>,
    pub status: Option<Status>,
    pub note: Option<String>,
    pub attributes: BTreeMap<String, String>,
    pub messages: Option<Vec<Value>>,
    pub manifest_fields: Option<Fields>,
    pub test_fields: Option<Fields>,
}

/// What an earlier file of a folder gave for an image that a later one labels too.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Overridden {
    pub label: Option<String>,
    pub page: Option<omnidocbench::SourcePage>,
    /// The name of the later file.
    pub by: String,
}

pub(super) type Samples = DiskVec<SourceSample>;

impl Spillable for SourceSample {
    fn long_text(&mut self) -> Option<&mut String> {
        self.label.as_mut()
    }
}

impl SourceSample {
    pub fn image_under(&self, root: &str) -> ImageRef {
        ImageRef { root: root.to_owned(), path: self.path.clone(), sha256: self.sha256.clone() }
    }

    /// Notes that its label, from the file of `place`, comes after that of an `earlier` file.
    pub fn overrides(&mut self, earlier: &Self, place: &str) {
        if (self.label.is_some() && earlier.label.is_some()) || (self.page.is_some() && earlier.page.is_some()) {
            let by = last_part(place).rsplit_once(':').map_or(last_part(place), |(file, _)| file).to_owned();
            self.overridden = Some(Overridden { label: earlier.label.clone(), page: earlier.page.clone(), by });
        }
    }

    fn take_kind(&mut self, kind: Kind, root: &Path) -> Result<()> {
        if self.page.is_some() {
            return Ok(());
        }
        if kind != Kind::Page {
            self.kind = Some(kind);
            return Ok(());
        }
        if self.label.is_some() || self.extends.is_some() {
            let error = input_error!(
                "a page is labelled by its regions, not by one text. Import images with no labels, or a format with regions such as OmniDocBench.",
                "页面以区域而非整段文本来标注。请导入没有标注的图片，或 OmniDocBench 等带区域的格式。"
            );
            return Err(error.at(&self.id));
        }
        let size = self.unpacked.as_ref().map_or_else(|| upright_size(&root.join(&self.path)).ok(), |image| image.size);
        let page = omnidocbench::SourcePage::bare(size.unwrap_or_default().into());
        (self.kind, self.page) = (Some(Kind::Page), Some(page));
        Ok(())
    }
}

pub(super) struct Source {
    pub format: SourceFormat,
    pub root: PathBuf,
    pub samples: Samples,
    pub finder: Finder,
    pub runs: Vec<RunFiles>,
    /// Those that lie in the set's own files.
    pub inline_runs: Vec<SourceRun>,
    pub scheme: Option<PathBuf>,
    /// The files that its labels were read from, as absolute paths. A plain folder has none.
    pub listings: Vec<PathBuf>,
    /// The export that it is, or is a part of.
    pub export: Option<OwnOutput>,
    pub exported: Exported,
    /// It was exported from a private set.
    pub is_private: bool,
}

impl Source {
    /// `known` are the samples that a table's rows may name.
    pub fn read(
        request: &ImportRequest,
        known: &[Known],
        unpacking: &mut Unpacking,
        spool: &Spool,
        reader: &mut Reader,
    ) -> Result<Self> {
        let path = Path::new(&request.path);
        let is_folder = path.metadata().at_path(path)?.is_dir();
        let root = request.table.root(request.folder())?;
        let (set_files, pages) = (v5::set_files(path)?, omnidocbench::files_in(path)?);
        let is_older_format = request.format.map_or(!set_files.is_empty(), |format| {
            matches!(format, SourceFormat::V5 | SourceFormat::Images | SourceFormat::Omnidocbench)
        });
        let files = match is_folder {
            true if is_older_format => Vec::new(),
            true => source_files(path, reader.job)?,
            false => vec![file_name(path)],
        };
        let input = Input { request, root: root.clone(), files, is_folder };
        let format = match request.format {
            Some(format) => format,
            None if request.table.is_for_tables_only() => SourceFormat::Table,
            None if is_folder => recognition::of_folder(&input, &set_files, reader)?,
            None => recognition::of_file(&input, reader)?,
        };
        let takes_mapping = match format {
            SourceFormat::Table => true,
            SourceFormat::Imagefolder | SourceFormat::Parquet => !request.table.is_for_tables_only(),
            _ => request.table == Default::default(),
        };
        if !takes_mapping {
            let error = input_error!(
                "columns are mapped only in a table. Choose “Table” under “Format”.",
                "只有表格才能指定列的用途，请在“格式”中选择“表格”。"
            )
            .on_command_line(localised!(
                "columns are mapped only in a table. Choose that format (`--format table`).",
                "只有表格才能指定列的用途，请选择表格格式（`--format table`）。"
            ));
            return Err(error.at(path.display()));
        }
        let or_the_file = |files| if is_folder { Ok(files) } else { v5::single_file(path).map(|file| vec![file]) };
        for file in pages.iter().filter(|_| format == SourceFormat::Images) {
            reader.uses(file);
            let message = localised!(
                "A file of pages was not read. Import that file, or choose the OmniDocBench format",
                "未读取页面文件。请导入该文件，或选择 OmniDocBench 格式"
            );
            reader.notices.add(message, file.display());
        }
        let (mut samples, mut inline_runs) = (Samples::new(spool), Vec::new());
        match (format, &request.labels) {
            (SourceFormat::Images, labels) if is_folder => {
                plain_folder::read(path, labels.as_deref().map(Path::new), &mut samples, reader)?
            }
            (SourceFormat::Images, _) => {
                return Err(input_error!(
                    "this is a file. Give the folder of images.",
                    "这是一个文件，请选择图片文件夹。"
                )
                .at(path.display()));
            }
            (SourceFormat::V5, None) => v5::read(&root, &or_the_file(set_files)?, &mut samples, reader)?,
            (SourceFormat::Omnidocbench, None) => {
                omnidocbench::read(&root, &or_the_file(pages)?, &mut samples, reader)?;
                beside_captured_pages(&input, unpacking, &mut samples, reader)?;
            }
            (_, None) => {
                if let Some((_, module)) = FORMATS.iter().find(|(name, _)| *name == format) {
                    inline_runs = entries::read(*module, &input, known, unpacking, &mut samples, reader)?;
                }
            }
            (_, Some(_)) => {
                let error = input_error!(
                    "this set names its own labels. A folder of labels goes only with a plain folder of images.",
                    "该数据集自带标注。标注文件夹只适用于普通的图片文件夹。"
                );
                return Err(error.at(path.display()));
            }
        }
        if samples.is_empty() && is_folder {
            require_no_output(path, reader)?;
        }
        if samples.is_empty() && !matches!(format, SourceFormat::V5 | SourceFormat::Images) {
            let name = format.name();
            let error = input_error!(
                "no samples were found in the format `{name}`. Check the path and the format.",
                "没有找到 `{name}` 格式的样本，请检查路径和格式。"
            );
            return Err(error.at(path.display()));
        }
        if samples.is_empty() {
            let error = input_error!(
                "no samples were found. Choose a folder with test.jsonl, a manifest, or images (PNG, JPEG, WebP, BMP, TIFF).",
                "没有找到样本。请选择包含 test.jsonl、manifest 或图片（PNG、JPEG、WebP、BMP、TIFF）的文件夹。"
            );
            return Err(error.at(path.display()));
        }

        if let Some(kind) = request.kind {
            samples.change_each(|_, sample| sample.take_kind(kind, &root))?;
        }
        let is_private = take_flags(&root, &mut samples)?;
        let export = OwnOutput::around(&root);
        let read = files_read(&input, export.is_some(), reader)?;
        let exported = export.as_ref().map_or(Exported::No, |export| export.state_of(&read));
        let listings = match format {
            SourceFormat::V5 if is_folder => v5::set_files(&root)?,
            SourceFormat::Omnidocbench if is_folder => omnidocbench::files_in(&root)?,
            SourceFormat::Images => Vec::new(),
            _ => read,
        };
        let mut finder = finder_of(&root, &samples)?;
        let (mut runs, mut scheme) = (Vec::new(), None);
        if is_folder {
            attributes::read(path, &finder, &mut samples, reader)?;
            v5::read_checksums(path, &finder, &mut samples, reader)?;
            runs = run_files::discover(path, format == SourceFormat::Omnidocbench)?;
            scheme = entry_named(path, &["scheme.toml"])?;
            scheme.iter().for_each(|file| reader.uses(file));
        } else if format != SourceFormat::Table
            && !run_files::discover(&root, format == SourceFormat::Omnidocbench).unwrap_or_default().is_empty()
        {
            let message = localised!(
                "A single file brings no runs. Import its folder to get them",
                "单个文件不会带入运行，导入其所在文件夹即可"
            );
            reader.notices.add(message, root.display());
        }
        check_images(&root, &mut samples, reader)?;
        for sample in samples.iter() {
            let (_, sample) = sample?;
            finder.add_hash(sample.sha256.as_deref());
            reader.uses(&root.join(&sample.path));
        }
        Ok(Self { format, root, samples, finder, runs, inline_runs, scheme, listings, export, exported, is_private })
    }
}

/// Marks the labels that an export lists as model-made, and says whether its set is private.
fn take_flags(root: &Path, samples: &mut Samples) -> Result<bool> {
    let Some((flags, export)) = Flags::around(root)? else { return Ok(false) };
    if !flags.model_made.is_empty() {
        let within = relative(root, export);
        samples.change_each(|_, sample| {
            let is_listed = flags.model_made.contains(&*composed(&tidy(&format!("./{within}/{}", sample.path))));
            sample.origin = sample.origin.or(is_listed.then_some(Origin::Model));
            Ok(())
        })?;
    }
    Ok(flags.private)
}

fn finder_of(root: &Path, samples: &Samples) -> Result<Finder> {
    let (name, mut finder) = (file_name(root), Finder::default());
    finder.add_folder(&name, Some(root));
    for sample in samples.iter() {
        let (_, SourceSample { id, path, .. }) = &sample?;
        finder.add(Findable { id, source_id: id, root: &name, path });
    }
    Ok(finder)
}

/// The files that have been read so far. A folder that has not been listed yet is only listed if `lists_folder`.
fn files_read(input: &Input, lists_folder: bool, reader: &Reader) -> Result<Vec<PathBuf>> {
    let named = Path::new(&input.request.path);
    if !input.is_folder {
        return Ok(vec![resolved(named)?]);
    }
    let (folder, is_listed) = (resolved(named)?, !input.files.is_empty());
    let files = if lists_folder && !is_listed { source_files(named, reader.job)? } else { input.files.clone() };
    let is_read = |file: &&String| [named, &input.root].iter().any(|folder| reader.has_used(&folder.join(file)));
    Ok(files.iter().filter(is_read).map(|file| folder.join(file)).collect())
}

/// For a folder in which no sample was found.
fn require_no_output(folder: &Path, reader: &Reader) -> Result<()> {
    let outputs = own_output::leave_out(folder, &mut files_under(folder, reader.job)?);
    let Some(output) = outputs.first() else { return Ok(()) };
    let error = input_error!(
        "no samples were found but in folders that Errata wrote, such as `{output}`. Import such a folder by itself.",
        "只在 Errata 写出的文件夹（如 `{output}`）中找到样本。请单独导入这类文件夹。"
    );
    Err(error.at(folder.display()))
}

/// Captures of both pages and other samples are one set in two files.
fn beside_captured_pages(
    input: &Input,
    unpacking: &mut Unpacking,
    samples: &mut Samples,
    reader: &mut Reader,
) -> Result<()> {
    const ROWS: &str = "metadata.jsonl";
    if !input.is_folder || ![CAPTURED_PAGES, ROWS].iter().all(|file| input.root.join(file).is_file()) {
        return Ok(());
    }
    let rows = Input { root: input.root.clone(), files: vec![ROWS.into()], ..*input };
    entries::read(&Imagefolder, &rows, &[], unpacking, samples, reader).map(drop)
}
