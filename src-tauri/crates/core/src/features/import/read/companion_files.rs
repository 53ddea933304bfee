//! Files that may lie beside a set of any format, and add to its samples: tags.tsv, a release's checksums, and an
//! export's errata.json.

use std::path::Path;

use super::sample_lookup::SampleLookup;
use crate::base::error::{Result, input_error};
use crate::base::message::localised;
use crate::files::delimited::{Delimited, Quoting};
use crate::files::folders::entry_named;
use crate::files::image_places::is_image_name;
use crate::files::package::Flags;
use crate::files::paths::{composed, relative, tidy};
use crate::files::spreadsheet::unguard;
use crate::files::text::{read_large_text, read_lined_text};
use crate::files::values::attribute_text;
use crate::formats::reading::{Reader, Samples};
use crate::formats::v5::set_folder;
use crate::model::Origin;

/// Reads tags.tsv, which has a column of sample ids and a column for each attribute.
pub(super) fn read_tags(
    folder: &Path,
    lookup: &SampleLookup,
    samples: &mut Samples,
    reader: &mut Reader,
) -> Result<()> {
    let folders = [Some(folder.to_owned()), set_folder(folder)?];
    let found = folders.iter().flatten().find_map(|folder| entry_named(folder, &["tags.tsv"]).transpose());
    let Some(file) = found.transpose()? else { return Ok(()) };
    reader.mark_used(&file);
    let Some(text) = text_or_notice(read_lined_text(&file, reader.encoding), reader) else { return Ok(()) };
    if text.trim().is_empty() {
        return Ok(());
    }
    let is_id = |cell: &str| cell.trim().eq_ignore_ascii_case("id");
    let Delimited { lines, start, .. } = Delimited::read(&text, Quoting::Strict, is_id);
    let Some([header, rows @ ..]) = start.map(|start| &lines[start..]) else {
        let error = input_error!(
            "no column is headed `id`. Start the file with a row of `id` and the attributes' names.",
            "没有标题为 `id` 的列。请在首行写上 `id` 和各属性的名字。"
        );
        return Err(error.at(format!("{}:1", file.display())));
    };
    let header: Vec<&str> = header.cells.iter().map(|name| name.trim()).collect();
    for line in rows.iter().filter(|line| line.filled().next().is_some()) {
        let place = format!("{}:{}", file.display(), line.number);
        if let Err(error) = line.check(header.len()) {
            reader.skip_or_fail(error.at(place))?;
            continue;
        }
        let cells = || header.iter().copied().zip(line.cells.iter().map(|cell| cell.trim()));
        let id = cells().find(|(name, _)| is_id(name)).map_or("", |(_, id)| unguard(id));
        let Some(index) = lookup.by_id(id)? else {
            let message = localised!("Rows of tags.tsv that name no sample", "tags.tsv 中没有对应样本的行");
            reader.notices.add(message, format!("{place}: {id}"));
            continue;
        };
        samples.change(index, |sample| {
            for (name, cell) in cells().filter(|(name, _)| !name.is_empty() && !is_id(name)) {
                // A second column or row for an attribute adds values.
                let both = serde_json::json!([sample.attributes.get(unguard(name)), unguard(cell)]);
                if let Some(values) = attribute_text(&both).map_err(|error| error.at(&place))? {
                    sample.attributes.insert(unguard(name).to_owned(), values);
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// Reads audit/checksums.tsv, in which a frozen release declares each image's hash beside its path.
pub(super) fn read_checksums(
    folder: &Path,
    lookup: &SampleLookup,
    samples: &mut Samples,
    reader: &mut Reader,
) -> Result<()> {
    let Some(file) = entry_named(&folder.join("audit"), &["checksums.tsv"])? else { return Ok(()) };
    reader.mark_used(&file);
    let Some(text) = text_or_notice(read_large_text(&file), reader) else { return Ok(()) };
    for row in text.split(['\r', '\n']) {
        let cells = || row.split('\t').map(|cell| cell.trim().trim_matches('"'));
        let sha256 = cells().find(|cell| cell.len() == 64 && cell.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let sample = cells().find(|cell| is_image_name(cell)).and_then(|image| lookup.by_path(image));
        if let (Some(index), Some(sha256)) = (sample, sha256) {
            samples.change(index, |sample| {
                sample.declared.image_sha256.get_or_insert_with(|| sha256.to_ascii_lowercase());
                Ok(())
            })?;
        }
    }
    Ok(())
}

/// Marks the labels that an export's errata.json lists as model-made, and returns whether its set is private.
pub(super) fn read_export_flags(root: &Path, samples: &mut Samples) -> Result<bool> {
    let Some((flags, export)) = Flags::around(root)? else { return Ok(false) };
    if !flags.model_made.is_empty() {
        let root_in_export = relative(root, export);
        samples.change_each(|_, sample| {
            let path_in_export = tidy(&format!("./{root_in_export}/{}", sample.path));
            if flags.model_made.contains(&*composed(&path_in_export)) {
                sample.origin.get_or_insert(Origin::Model);
            }
            Ok(())
        })?;
    }
    Ok(flags.private)
}

/// The text of a companion file. If it could not be read, that is reported, and the labels are imported without it.
fn text_or_notice(read: Result<String>, reader: &mut Reader) -> Option<String> {
    let report = |error| {
        reader.has_skipped = true;
        reader
            .notices
            .add(localised!("Files beside the labels that could not be read", "标注之外无法读取的文件"), error);
    };
    read.map_err(report).ok()
}
