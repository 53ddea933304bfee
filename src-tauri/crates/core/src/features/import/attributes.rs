//! tags.tsv: a sample's id, then a column for each attribute.

use std::path::Path;

use super::finder::Finder;
use super::reader::Reader;
use super::source::Samples;
use super::v5::set_folder;
use crate::base::error::{Result, input_error};
use crate::base::message::localised;
use crate::files::delimited::{Delimited, Quoting};
use crate::files::folders::entry_named;
use crate::files::spreadsheet::unguard;
use crate::files::text::read_lined_text;
use crate::files::values::attribute_text;

pub(super) fn read(folder: &Path, finder: &Finder, samples: &mut Samples, reader: &mut Reader) -> Result<()> {
    let folders = [Some(folder.to_owned()), set_folder(folder)?];
    let found = folders.iter().flatten().find_map(|folder| entry_named(folder, &["tags.tsv"]).transpose());
    let Some(file) = found.transpose()? else { return Ok(()) };
    reader.uses(&file);
    let text = read_lined_text(&file)?;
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
            reader.broken(error.at(place))?;
            continue;
        }
        let cells = || header.iter().copied().zip(line.cells.iter().map(|cell| cell.trim()));
        let id = cells().find(|(name, _)| is_id(name)).map_or("", |(_, id)| unguard(id));
        let Some(index) = finder.by_id(id)? else {
            reader.notices.add(
                localised!("Rows of tags.tsv that name no sample", "tags.tsv 中没有对应样本的行"),
                format!("{place}: {id}"),
            );
            continue;
        };
        samples.change(index, |sample| {
            for (name, cell) in cells().filter(|(name, _)| !name.is_empty() && !is_id(name)) {
                // A second column or row for an attribute adds values.
                let earlier = sample.attributes.get(unguard(name));
                let values =
                    attribute_text(&serde_json::json!([earlier, unguard(cell)])).map_err(|error| error.at(&place))?;
                sample.attributes.extend(values.map(|values| (unguard(name).to_owned(), values)));
            }
            Ok(())
        })?;
    }
    Ok(())
}
