//! tags.tsv: a sample's id, then a column for each attribute.

use std::path::Path;

use csv::StringRecord;

use super::paths::{Finder, SET_FOLDERS};
use super::reader::{Reader, entry_named};
use super::source::SourceSample;
use super::values::attribute_text;
use crate::error::{AtPath, Result, bad};
use crate::message::say;
use crate::spreadsheet::unguard;
use crate::text_files::read_large_text;

pub(super) fn read(folder: &Path, finder: &Finder, samples: &mut [SourceSample], reader: &mut Reader) -> Result<()> {
    let folders = [Some(folder.to_owned()), entry_named(folder, &SET_FOLDERS)?];
    let found = folders.iter().flatten().find_map(|folder| entry_named(folder, &["tags.tsv"]).transpose());
    let Some(file) = found.transpose()? else { return Ok(()) };
    let text = read_large_text(&file)?;
    if text.trim().is_empty() {
        return Ok(());
    }
    let (separator, (header, id_column, rows)) = [b'\t', b',', b';']
        .into_iter()
        .find_map(|separator| Some((separator, table(&text, separator)?)))
        .ok_or_else(|| {
            let error = bad!(
                "no column is headed `id`. Start the file with a row of `id` and the attributes' names.",
                "没有标题为 `id` 的列。请在首行写上 `id` 和各属性的名字。"
            );
            error.at(format!("{}:1", file.display()))
        })?;
    for row in rows {
        let row = row.at_path(&file)?;
        let place = format!("{}:{}", file.display(), row.position().map_or(0, csv::Position::line));
        let id = unguard(row.get(id_column).unwrap_or_default());
        if row.iter().all(str::is_empty) {
            continue;
        }
        if row.iter().any(|cell| cell.contains('\n') && cell.matches(char::from(separator)).count() + 1 >= header.len())
        {
            let error = bad!(
                "a double quote takes in the rows after it. Close it, or write it twice.",
                "有一个双引号把后面的行也包含了进来。请补上配对的引号，或将它写两次。"
            );
            reader.broken(error.at(place))?;
            continue;
        }
        if row.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
            reader.broken(
                bad!(
                    "the row has more cells than the header. Correct the row.",
                    "该行的单元格比标题行多，请修正该行。"
                )
                .at(place),
            )?;
            continue;
        }
        let Some(index) = finder.by_name(id) else {
            reader.notices.add(
                say!("Rows of tags.tsv that name no sample", "tags.tsv 中没有对应样本的行"),
                format!("{place}: {id}"),
            );
            continue;
        };
        for (name, cell) in
            header.iter().zip(&row).filter(|(name, _)| !name.is_empty() && !name.eq_ignore_ascii_case("id"))
        {
            // A second column or row for an attribute adds values.
            let earlier = samples[index].attributes.get(unguard(name));
            let values =
                attribute_text(&serde_json::json!([earlier, unguard(cell)])).map_err(|error| error.at(&place))?;
            samples[index].attributes.extend(values.map(|values| (unguard(name).to_owned(), values)));
        }
    }
    Ok(())
}

/// The header, its `id` column and the rows under it. Title rows above the header are passed over.
fn table(text: &str, separator: u8) -> Option<(StringRecord, usize, csv::StringRecordsIntoIter<&[u8]>)> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    let mut rows = builder.from_reader(text.as_bytes()).into_records();
    let (header, column) = rows.by_ref().flatten().find_map(|row| {
        let column = row.iter().position(|cell| cell.eq_ignore_ascii_case("id"))?;
        Some((row, column))
    })?;
    Some((header, column, rows))
}
