//! PAGE XML, ALTO and hOCR. A folder often has several, as ground truth and as OCR output, so each format reads them all.

mod alto;
mod grouping;
mod hocr;
mod page;
mod page_table;
mod roles;
mod spans;
mod xml;

use std::path::Path;

use errata_metrics::geometry::Point;
use grouping::by_image;
use roles::{Role, run_name};
use spans::Span;

use super::reading::{Entry, EntryImage, EntrySink, ImageSearch, Importer, Input, LabelPlace, LabelSyntax, Reader};
use super::regions::{Regions, fit_points, numbered, prediction_of, size_of};
use super::{Format, FormatName};
use crate::base::error::{Result, input_error};
use crate::base::limits::LINE_BYTES;
use crate::base::message::{Notices, localised};
use crate::files::text::{TextEncoding, has_extension, read_start, read_text, read_up_to};
use crate::model::free_name;
use crate::model::stored::SourceFormat;

/// The resolution that is assumed if nothing says how many pixels a length is.
const USUAL_DPI: f64 = 300.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LayoutXml {
    Page,
    Alto,
    Hocr,
}

/// What one file says of its image.
struct ParsedPage {
    /// The image's name, as written.
    image: Option<String>,
    /// The page's size in the file's own unit, which the outlines are in too.
    size: Option<Point>,
    /// None for pixels.
    units_per_inch: Option<f64>,
    /// It has confidences, as an engine's output does.
    is_recognised: bool,
    regions: Regions,
    /// For each region, its words or lines.
    spans: Vec<Vec<Span>>,
}

struct PageFile<'a> {
    file: &'a str,
    dialect: LayoutXml,
    role: Role,
    parsed: ParsedPage,
}

fn dialect_of(input: &Input, file: &str) -> Option<LayoutXml> {
    if !has_extension(Path::new(file), &["xml", "alto", "page", "hocr", "html", "xhtml"]) {
        return None;
    }
    let start = read_start(&input.root.join(file)).ok()?;
    if start.contains("ocr_page") && (start.contains("<html") || has_extension(Path::new(file), &["hocr"])) {
        return Some(LayoutXml::Hocr);
    }
    let has = |name: &str| ["<", ":", "DOCTYPE "].iter().any(|lead| start.contains(&format!("{lead}{name}")));
    // A METS file names ALTO's namespace too.
    let is_alto = has("alto") && !has("mets");
    if has("PcGts") { Some(LayoutXml::Page) } else { is_alto.then_some(LayoutXml::Alto) }
}

fn read_file<'a>(input: &Input, file: &'a str, notices: &mut Notices) -> Result<PageFile<'a>> {
    let path = input.root.join(file);
    let text = read_up_to(&path, LINE_BYTES, encoding_of(&path, input.options.encoding)?)?;
    let (dialect, mut parsed) = match dialect_of(input, file) {
        Some(LayoutXml::Hocr) => (LayoutXml::Hocr, hocr::read(&text, &path)?),
        _ => read_xml(&text, &path, notices)?,
    };
    parsed.regions = numbered(parsed.regions).map_err(|error| error.at(path.display()))?;
    Ok(PageFile { file, dialect, role: Role::of(file, parsed.is_recognised), parsed })
}

/// The encoding that a file declares, or else the one that was `asked` for. Editors save a file as UTF-8 and leave its
/// declaration as it was, so that counts only if the file is not valid UTF-8.
pub(crate) fn encoding_of(file: &Path, asked: TextEncoding) -> Result<TextEncoding> {
    let declared = asked.or_declared_in(&read_start(file)?);
    Ok(if declared != TextEncoding::UNICODE && read_text(file).is_ok_and(|it| !it.is_ascii()) {
        TextEncoding::UNICODE
    } else {
        declared
    })
}

fn read_xml(text: &str, path: &Path, notices: &mut Notices) -> Result<(LayoutXml, ParsedPage)> {
    let document = xml::parse(text, path)?;
    let root = document.root_element();
    let mut source = xml::Source { path, notices };
    Ok(match root.tag_name().name() {
        "PcGts" => (LayoutXml::Page, page::read(root, &mut source)?),
        "alto" => (LayoutXml::Alto, alto::read(root, &mut source)?),
        other => {
            let error = input_error!(
                "this is neither PAGE XML nor ALTO: it begins with `{other}`. Check that it is the right file.",
                "此文件既不是 PAGE XML 也不是 ALTO：根元素为 `{other}`。请确认文件是否正确。"
            );
            return Err(source.locate(error, root));
        }
    })
}

/// A file's regions in pixels, and the size of its image.
fn in_pixels(it: PageFile, image: &Path, notices: &mut Notices) -> (Regions, Option<[u32; 2]>) {
    let ParsedPage { mut regions, mut spans, size: mut stated, units_per_inch, .. } = it.parsed;
    let of_regions = regions.iter_mut().flat_map(|(region, _)| &mut region.outline);
    let of_spans = spans.iter_mut().flatten().flat_map(|span| &mut span.outline);
    let mut points: Vec<&mut Point> = of_regions.chain(of_spans).collect();
    if let Some(units) = units_per_inch {
        let measured = size_of(image).zip(stated).map(|([width, _], [stated, _])| f64::from(width) / stated);
        let scale = measured.unwrap_or_else(|| {
            let message = localised!(
                "Lengths were read at {USUAL_DPI} dpi, since the image or the page's size is missing",
                "缺少图片或页面尺寸，长度已按 {USUAL_DPI} dpi 换算"
            );
            notices.add(message, it.file);
            USUAL_DPI / units
        });
        for point in points.iter_mut().map(|point| &mut **point).chain(&mut stated) {
            *point = point.map(|at| (at * scale).round());
        }
    }
    let size = fit_points(points, stated, image, it.file, notices);
    for ((_, record), spans) in regions.iter_mut().zip(&spans) {
        spans::add_to_record(record, spans);
    }
    (regions, size.or(stated.map(|sides| sides.map(|side| side as u32))))
}

impl LayoutXml {
    /// The entry for one image's files. The likeliest ground truth gives the regions, and each other file gives a run's
    /// prediction. `has_truth` says whether any file of the set may be ground truth.
    fn entry(
        self,
        input: &Input,
        image: String,
        mut files: Vec<PageFile>,
        has_truth: bool,
        reader: &mut Reader,
    ) -> Result<Entry> {
        files.sort_by_key(|it| (it.role, it.dialect != self));
        let PageFile { role, dialect, file: first, .. } = files[0];
        let has_same_role = |it: &PageFile| it.role == role && !role.is_output();
        if let Some(rival) = files[1..].iter().find(|it| has_same_role(it) && it.dialect == dialect).map(|it| it.file) {
            return Err(input_error!(
                "{first} and {rival} both describe {image}, and nothing says which is the ground truth. Put `gt` in the name of that one alone, or import it as a file.",
                "{first} 和 {rival} 都描述 {image}，无法判断哪个是真值。请只在真值文件的名字中加入 `gt`，或将其作为单个文件导入。"
            ));
        }
        let is_tied = files.get(1).is_some_and(|next| next.role == role && next.dialect == dialect);
        let has_label = !(role.is_output() && is_tied || role == Role::NamedOutput && has_truth);
        let mut entry = Entry::default();
        let path = input.root.join(&image);
        for (index, it) in files.into_iter().enumerate() {
            let file = it.file;
            let is_label = index == 0 && has_label;
            if index > 0 && has_same_role(&it) {
                let message = localised!(
                    "Pages that are there in two of PAGE XML, ALTO and hOCR; these files were not read",
                    "同一页面同时有 PAGE XML、ALTO 或 hOCR 中的两种，以下文件未读取"
                );
                reader.notices.add(message, file);
                continue;
            }
            let (regions, size) = in_pixels(it, &path, &mut reader.notices);
            entry.size = entry.size.or(size);
            if !is_label {
                let name = free_name(&run_name(file, &image), |name| entry.predictions.contains_key(name));
                let message = localised!(
                    "Files that were read as a run's output, not as labels",
                    "以下文件已作为模型的输出读取，而非标注"
                );
                reader.notices.add(message, format!("{file} → {name}"));
                entry.predictions.insert(name, prediction_of(None, &regions, size));
                continue;
            }
            if role.is_output() {
                let message = localised!(
                    "Files that look like OCR output were read as labels, since no ground truth is beside them",
                    "以下文件像是 OCR 输出，因旁边没有真值，已作为标注读取"
                );
                reader.notices.add(message, file);
            }
            entry.regions = Some(regions);
            entry.label_place = Some(LabelPlace::in_file(&input.root.join(file), LabelSyntax::LayoutXml));
        }
        Ok(Entry { image: EntryImage::Path(image), ..entry })
    }
}

impl Format for LayoutXml {
    fn name(&self) -> FormatName {
        match self {
            Self::Page => {
                FormatName { id: SourceFormat::PageXml.into(), name: "page_xml", aliases: &["page"], title: "PAGE XML" }
            }
            Self::Alto => {
                FormatName { id: SourceFormat::Alto.into(), name: "alto", aliases: &["alto_xml"], title: "ALTO XML" }
            }
            Self::Hocr => FormatName { id: SourceFormat::Hocr.into(), name: "hocr", aliases: &[], title: "hOCR" },
        }
    }

    fn importer(&self) -> Option<&dyn Importer> {
        Some(self)
    }
}

impl Importer for LayoutXml {
    fn recognises(&self, input: &Input) -> bool {
        input.files.iter().any(|file| dialect_of(input, file) == Some(*self))
    }

    fn read(&self, input: &Input, sink: &mut EntrySink) -> Result<()> {
        let search = ImageSearch::indexed(input)?;
        let mut files = Vec::new();
        sink.reader.job.begin(localised!("Reading pages", "正在读取页面"), input.files.len());
        for file in &input.files {
            sink.reader.job.advance(1)?;
            if !input.is_folder || dialect_of(input, file).is_some() {
                sink.reader.mark_used(&input.root.join(file));
                match read_file(input, file, &mut sink.reader.notices) {
                    Ok(parsed) => files.push(parsed),
                    Err(error) => sink.reader.skip_or_fail(error)?,
                }
            } else if has_extension(Path::new(file), &["xml"]) {
                let message =
                    localised!("XML files that are neither PAGE nor ALTO", "既不是 PAGE 也不是 ALTO 的 XML 文件");
                sink.reader.notices.add(message, file);
            }
        }
        let has_truth = files.iter().any(|it| it.role != Role::NamedOutput);
        for (image, files) in by_image(files, &search, &mut sink.reader.notices) {
            let place = input.root.join(files[0].file).display().to_string();
            match self.entry(input, image, files, has_truth, sink.reader) {
                Ok(entry) => sink.collector.add(entry, &place)?,
                Err(error) => sink.reader.skip_or_fail(error.at(input.root.display()))?,
            }
        }
        Ok(())
    }
}
