//! Reading a set: its samples through its format, and then what may lie beside a set of any format.

use std::path::{Path, PathBuf};

use super::collector::read_entries;
use super::companion_files::{read_checksums, read_export_flags, read_tags};
use super::description::resolved;
use super::image_check::check_images;
use super::runs::SourceRun;
use super::sample_lookup::{SampleLookup, SampleNames};
use super::unpacking::Unpacking;
use crate::base::error::{Error, Result, input_error};
use crate::base::message::localised;
use crate::features::import::ImportRequest;
use crate::features::import::matching::known::KnownSample;
use crate::features::import::recognise::Recognised;
use crate::files::documents::is_pdf;
use crate::files::folders::{entry_named, file_name, files_under};
use crate::files::images::upright_size;
use crate::files::spill::SpillFile;
use crate::formats::reading::own_output::{self, Exported, OwnOutput, source_files};
use crate::formats::reading::{Input, Reader, Samples, SourcePage, SourceSample};
use crate::formats::runs::files::{RunFiles, find_runs};
use crate::formats::runs::parsers::ImageFrame;
use crate::formats::survey::PlanRow;
use crate::model::Kind;
use crate::model::stored::{SOURCE_DOCUMENT, SourceFormat};

/// A set as its files have it, before it is matched with a workspace.
pub(crate) struct SourceSet {
    pub format: SourceFormat,
    pub root: PathBuf,
    pub samples: Samples,
    pub lookup: SampleLookup,
    /// The runs that have files of their own, which are still to be read.
    pub run_files: Vec<RunFiles>,
    /// The runs whose predictions were in the set's own files.
    pub inline_runs: Vec<SourceRun>,
    pub plan: Vec<PlanRow>,
    pub scheme_file: Option<PathBuf>,
    /// The files that its labels were read from, as absolute paths. A plain folder has none.
    pub label_files: Vec<PathBuf>,
    /// The export that it is, or is a part of.
    pub export: Option<OwnOutput>,
    pub exported: Exported,
    /// It was exported from a private set.
    pub is_private: bool,
}

impl SourceSet {
    /// `known` are the workspace's samples that a table's rows may name.
    pub(in crate::features::import) fn read(
        Recognised { format, mut input }: Recognised,
        request: &ImportRequest,
        known: &[KnownSample],
        unpacking: &mut Unpacking,
        spill: &SpillFile,
        reader: &mut Reader,
    ) -> Result<Self> {
        let path = Path::new(&request.path);
        let root = input.root.clone();
        let importer = format.importer();
        let abilities = importer.abilities();

        let mut samples = Samples::new(spill);
        let inline_runs = read_entries(importer, &input, known, unpacking, &mut samples, reader)?;
        if samples.is_empty() {
            return Err(no_samples(format, &input, reader)?.at(path.display()));
        }
        if let Some(kind) = request.kind.or(input.survey.has_only_bare_pages().then_some(Kind::Page)) {
            samples.change_each(|_, sample| set_kind(sample, kind, &root))?;
        }
        let is_private = read_export_flags(&root, &mut samples)?;
        let export = OwnOutput::around(&root);
        let files_read = files_read(&input, export.is_some(), reader)?;
        let exported = export.as_ref().map_or(Exported::No, |export| export.state_of(&files_read));
        let label_files = if input.is_folder { importer.label_files(&root)?.unwrap_or(files_read) } else { files_read };

        let mut lookup = lookup_of(&root, &samples, input.options.dpi)?;
        let mut scheme_file = None;
        if input.is_folder {
            read_tags(path, &lookup, &mut samples, reader)?;
            read_checksums(path, &lookup, &mut samples, reader)?;
            scheme_file = entry_named(path, &["scheme.toml"])?;
            if let Some(file) = &scheme_file {
                reader.mark_used(file);
            }
        } else if !abilities.names_known_samples
            && !input.survey.has_only_bare_pages()
            && find_runs(&root, abilities.has_runs_of_page_files).is_ok_and(|runs| !runs.is_empty())
        {
            let message = localised!(
                "A single file brings no runs. Import its folder to get them",
                "单个文件不会带入模型，导入其所在文件夹即可"
            );
            reader.notices.add(message, root.display());
        }

        check_images(&root, &mut samples, reader)?;
        for sample in samples.iter() {
            let (_, sample) = sample?;
            lookup.add_hash(sample.sha256.as_deref());
            reader.mark_used(&root.join(&sample.path));
        }
        Ok(Self {
            format,
            root,
            samples,
            lookup,
            run_files: std::mem::take(&mut input.survey.runs),
            plan: input.survey.plan,
            inline_runs,
            scheme_file,
            label_files,
            export,
            exported,
            is_private,
        })
    }
}

/// Gives a sample the kind that the user asked for. A page that has regions stays a page.
fn set_kind(sample: &mut SourceSample, kind: Kind, root: &Path) -> Result<()> {
    if sample.page.is_some() {
        return Ok(());
    }
    sample.kind = Some(kind);
    if kind != Kind::Page {
        return Ok(());
    }
    if sample.label.is_some() || sample.extends.is_some() {
        let error = input_error!(
            "a page is labelled by its regions, not by one text. Import images with no labels, or a format with regions such as OmniDocBench.",
            "页面以区域而非整段文本来标注。请导入没有标注的图片，或 OmniDocBench 等带区域的格式。"
        );
        return Err(error.at(&sample.id));
    }
    let size = match &sample.unpacked {
        Some(image) => image.size,
        None => upright_size(&root.join(&sample.path)).ok(),
    };
    sample.page = Some(SourcePage::bare(size.unwrap_or_default().into()));
    Ok(())
}

fn lookup_of(root: &Path, samples: &Samples, dpi: u32) -> Result<SampleLookup> {
    let name = file_name(root);
    let mut lookup = SampleLookup::default();
    lookup.add_folder(&name, Some(root));
    for sample in samples.iter() {
        let (index, SourceSample { id, path, unpacked, attributes, .. }) = &sample?;
        lookup.add(SampleNames { id, source_id: id, root: &name, path });
        if let Some(size) = unpacked.as_ref().and_then(|image| image.size) {
            let is_of_a_pdf = attributes.get(SOURCE_DOCUMENT).is_some_and(|document| is_pdf(document));
            lookup.add_frame(*index, ImageFrame { size: size.into(), dpi: is_of_a_pdf.then_some(dpi.into()) });
        }
    }
    Ok(lookup)
}

/// The files that have been read so far. If the folder has not been listed yet, that is only done with `may_list`.
fn files_read(input: &Input, may_list: bool, reader: &Reader) -> Result<Vec<PathBuf>> {
    let named = Path::new(input.options.path);
    if !input.is_folder {
        return Ok(vec![resolved(named)?]);
    }
    let folder = resolved(named)?;
    let files = if may_list && input.files.is_empty() { source_files(named, reader.job)? } else { input.files.clone() };
    let is_read = |file: &&String| [named, &input.root].iter().any(|folder| reader.has_used(&folder.join(file)));
    Ok(files.iter().filter(is_read).map(|file| folder.join(file)).collect())
}

/// The error for a source in which no sample was found.
fn no_samples(format: SourceFormat, input: &Input, reader: &Reader) -> Result<Error> {
    let path = Path::new(input.options.path);
    if input.is_folder
        && let Some(output) = own_output::leave_out(path, &mut files_under(path, reader.job)?).first()
    {
        return Ok(input_error!(
            "no samples were found but in folders that Errata wrote, such as `{output}`. Import such a folder by itself.",
            "只在 Errata 写出的文件夹（如 `{output}`）中找到样本。请单独导入这类文件夹。"
        ));
    }
    if format.importer().abilities().is_fallback {
        return Ok(input_error!(
            "no samples were found. Choose a folder with test.jsonl, a manifest, PDFs or images (PNG, JPEG, WebP, BMP, GIF, TIFF).",
            "没有找到样本。请选择包含 test.jsonl、manifest、PDF 或图片（PNG、JPEG、WebP、BMP、GIF、TIFF）的文件夹。"
        ));
    }
    let name = format.name();
    Ok(input_error!(
        "no samples were found in the format `{name}`. Check the path and the format.",
        "没有找到 `{name}` 格式的样本，请检查路径和格式。"
    ))
}
