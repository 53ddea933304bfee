//! Tesseract's training pairs: the image of one line, and its text in a .gt.txt file of the same stem.

use std::io::Cursor;
use std::path::Path;

use super::list_files::split_in;
use super::reading::{Entry, EntryImage, EntrySink, Importer, Input, LabelPlace, LabelSyntax};
use super::writing::{Exporter, Item, Purpose, RowContext, RowExporter, RowOutcome, RowWriter};
use super::{Format, FormatName, columns};
use crate::base::error::{Result, input_error};
use crate::base::message::{Localised, localised};
use crate::files::images::{IMAGE_EXTENSIONS, decode_upright};
use crate::files::names::UniquePaths;
use crate::files::package::Package;
use crate::files::paths::{Names, last_part, without_extension};
use crate::files::text::{has_extension, read_label, without_line_end};
use crate::model::splits::SPLIT;
use crate::model::stored::SourceFormat;

const ENDING: &str = ".gt.txt";
/// Marks of preprocessing, one of which an image may have before its extension.
const TREATMENTS: [&str; 3] = [".bin", ".nrm", ".raw"];

pub(super) struct Tesstrain;

fn without_ending<'a>(name: &'a str, ending: &str) -> Option<&'a str> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
    end.eq_ignore_ascii_case(ending).then_some(stem)
}

/// An image's stem without its mark of preprocessing, if it has one.
pub(super) fn without_treatment(stem: &str) -> &str {
    TREATMENTS.iter().find_map(|ending| without_ending(stem, ending)).unwrap_or(stem)
}

impl Format for Tesstrain {
    fn name(&self) -> FormatName {
        FormatName {
            id: SourceFormat::Tesstrain.into(),
            name: "tesstrain",
            aliases: &["tesseract"],
            title: "Tesseract's line images with .gt.txt files",
        }
    }

    fn importer(&self) -> Option<&dyn Importer> {
        Some(self)
    }

    fn exporter(&self) -> Option<Exporter> {
        let exporter = RowExporter::new(Purpose::Lines, |context| Box::new(PairWriter::new(context)));
        Some(Exporter::Rows(RowExporter { converts_images: true, ..exporter }))
    }
}

impl Importer for Tesstrain {
    /// Such a folder is also a plain folder of images with labels, and is read as that unless this format is chosen.
    fn recognises(&self, _: &Input) -> bool {
        false
    }

    fn read(&self, input: &Input, sink: &mut EntrySink) -> Result<()> {
        let texts: Vec<_> = input.files.iter().filter_map(|file| Some((file, without_ending(file, ENDING)?))).collect();
        if texts.is_empty() || !input.is_folder {
            let error = input_error!(
                "no pairs were found. Choose the folder that holds the images and their .gt.txt files.",
                "没有找到成对的文件，请选择存放图片及其 .gt.txt 文件的文件夹。"
            );
            return Err(error.at(input.options.path));
        }
        let mut stems = Names::default();
        for (index, (_, stem)) in texts.iter().enumerate() {
            stems.add(stem, index);
        }
        let mut is_used = vec![false; texts.len()];
        sink.reader.job.begin(localised!("Reading labels", "正在读取标注"), input.files.len() - texts.len());
        for image in input.files.iter().filter(|file| has_extension(Path::new(file), IMAGE_EXTENSIONS)) {
            sink.reader.job.advance(1)?;
            let stem = without_extension(image);
            let mut entry = Entry { image: EntryImage::Path(image.clone()), ..Entry::default() };
            let folder = image.strip_suffix(last_part(image)).unwrap_or_default();
            entry.attributes.extend(split_in(folder).map(|split| (SPLIT.into(), split.into())));
            if let Some(index) = stems.get(stem).or_else(|| stems.get(without_treatment(stem))) {
                is_used[index] = true;
                entry.id = Some(last_part(texts[index].1).to_owned());
                entry.is_id_made = true;
                let file = input.root.join(texts[index].0);
                sink.reader.mark_used(&file);
                entry.label_place = Some(LabelPlace::in_file(&file, LabelSyntax::WholeFile));
                match read_label(&file, sink.reader.encoding) {
                    Ok(text) => entry.label = Some(without_line_end(&text).to_owned()),
                    Err(error) => sink.reader.skip_or_fail(error)?,
                }
            }
            sink.collector.add(entry, image)?;
        }
        for ((text, _), _) in texts.iter().zip(is_used).filter(|(_, is_used)| !is_used) {
            sink.reader.notices.add(localised!("Text files that match no image", "没有对应图片的文本文件"), text);
        }
        Ok(())
    }
}

/// A name that is safe in tesstrain's Makefile, where spaces and punctuation have a meaning.
fn for_make(name: &str) -> String {
    name.replace(|c: char| !(c.is_alphanumeric() || "._-".contains(c)), "_")
}

/// Why tesstrain would refuse the label, or learn another text.
fn fault(label: &str) -> Option<Localised> {
    if label.is_empty() {
        Some(localised!("tesstrain cannot learn from an empty label", "tesstrain 无法使用空标注"))
    } else if label.contains(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']) {
        Some(localised!(
            "tesstrain takes one line, and the label has a line break",
            "tesstrain 只接受单行，而标注含有换行"
        ))
    } else if label.trim() != label || label.starts_with('\u{feff}') {
        Some(localised!("tesstrain would trim the white space at the label's ends", "tesstrain 会去掉标注两端的空白"))
    } else if label.contains(char::is_control) {
        Some(localised!(
            "The label has a tab or another control character, which tesstrain's box files cannot hold",
            "标注含有制表符或其他控制字符，tesstrain 的 box 文件无法表示"
        ))
    } else {
        None
    }
}

struct PairWriter {
    model: String,
    /// Whether there is more than a training split, so that each needs a folder of its own.
    is_split: bool,
    paths: UniquePaths,
}

impl PairWriter {
    fn new(context: &RowContext) -> Self {
        Self { model: for_make(&context.name), is_split: context.splits != ["train"], paths: UniquePaths::default() }
    }
}

impl RowWriter for PairWriter {
    fn add(&mut self, item: &Item, package: &mut Package) -> Result<RowOutcome> {
        let label = without_line_end(item.label.unwrap_or_default());
        if let Some(fault) = fault(label) {
            return Ok(RowOutcome::Skipped(fault));
        }
        let is = |extensions| has_extension(Path::new(item.file_name), extensions);
        let is_taken_as_it_is = is(&["png", "tif", "tiff"]);
        let mut png = None;
        if !is_taken_as_it_is && !package.is_preview() {
            let Ok(bytes) = as_png(item.file) else {
                return Ok(RowOutcome::Skipped(localised!("The image is broken", "图片已损坏")));
            };
            png = Some(bytes);
        }
        let name = without_extension(item.file_name);
        let model = &self.model;
        let model =
            if self.is_split || item.split != "train" { format!("{model}_{}", item.split) } else { model.clone() };
        let stem = self.paths.reserve(&format!("{model}-ground-truth/{}", for_make(name)), "");
        let image = format!("{stem}.{}", if is(&["tif", "tiff"]) { "tif" } else { "png" });
        match png {
            Some(png) => package.write(&image, png)?,
            None => _ = package.copy(&image, item.file)?,
        }
        package.flag_if_model_made(item.sample, &image);
        package.write(&format!("{stem}{ENDING}"), label)?;
        Ok(if last_part(&stem) != name {
            RowOutcome::WrittenBut(localised!(
                "Files are renamed, since tesstrain takes no spaces or signs in a name",
                "文件已改名，因为 tesstrain 不接受名称中的空格和符号"
            ))
        } else if !is_taken_as_it_is {
            RowOutcome::WrittenBut(localised!(
                "Images are converted to PNG for tesstrain",
                "图片已为 tesstrain 转换为 PNG"
            ))
        } else {
            columns::written(item)
        })
    }
}

fn as_png(file: &Path) -> image::ImageResult<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    decode_upright(file)?.write_to(&mut png, image::ImageFormat::Png)?;
    Ok(png.into_inner())
}
