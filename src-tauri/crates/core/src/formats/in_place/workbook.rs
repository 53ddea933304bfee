//! Corrections in an .xlsx workbook. A corrected cell holds its text itself, and every other part is copied as it is.

use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Read, Write};

use roxmltree::{Document, Node};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{Change, Correction, Rewritten, Splice, no_place, spliced};
use crate::formats::reading::LabelSyntax;
use crate::formats::regions::markup_text;

const SHARED_STRINGS: &str = "xl/sharedStrings.xml";

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

fn part(archive: &mut Archive, name: &str) -> Option<String> {
    let mut text = String::new();
    archive.by_name(name).ok()?.read_to_string(&mut text).ok()?;
    Some(text)
}

fn elements<'a, 'text>(document: &'a Document<'text>, name: &'static str) -> impl Iterator<Item = Node<'a, 'text>> {
    document.descendants().filter(move |node| node.tag_name().name() == name)
}

/// The name of the part that holds a sheet.
fn part_of_sheet(archive: &mut Archive, sheet: &str) -> Option<String> {
    let [workbook, relations] = ["xl/workbook.xml", "xl/_rels/workbook.xml.rels"].map(|name| part(archive, name));
    let (workbook, relations) = (workbook?, relations?);
    let (workbook, relations) = (Document::parse(&workbook).ok()?, Document::parse(&relations).ok()?);
    let listed = elements(&workbook, "sheet").find(|it| it.attribute("name") == Some(sheet))?;
    let id = listed.attributes().find(|attribute| attribute.name() == "id")?.value();
    let target = elements(&relations, "Relationship").find(|it| it.attribute("Id") == Some(id))?.attribute("Target")?;
    Some(target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), str::to_owned))
}

/// A column's letters, from its index.
fn column_name(index: usize) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    if index < 26 { last.into() } else { format!("{}{last}", column_name(index / 26 - 1)) }
}

fn splice_in(row: Node, number: usize, column: usize, change: &Change) -> Option<Splice> {
    let Change::Label { new, .. } = change else {
        return matches!(change, Change::Removal).then(|| Splice { range: row.range(), text: String::new() });
    };
    let name = format!("{}{number}", column_name(column));
    let cells = Vec::from_iter(row.children().filter(Node::is_element).map(|cell| Some((cell.attribute("r")?, cell))));
    let cells: Vec<(&str, Node)> = cells.into_iter().collect::<Option<_>>()?;
    let next = cells.iter().find(|(other, _)| (other.len(), *other) >= (name.len(), &name));
    let own = next.filter(|(other, _)| *other == name).map(|(_, cell)| cell);
    let at = next.map_or(cells.last()?.1.range().end, |(_, cell)| cell.range().start);
    let style = own.and_then(|cell| cell.attribute("s")).map(|style| format!(" s=\"{style}\"")).unwrap_or_default();
    // A workbook writes a control character as `_x000D_`, so a text that looks so is escaped too.
    let escape =
        |c: char| if c.is_control() && !"\t\n".contains(c) { format!("_x{:04X}_", u32::from(c)) } else { c.into() };
    let text: String = markup_text(new).replace("_x", "_x005F_x").chars().map(escape).collect();
    let namespace = row.tag_name().namespace()?;
    Some(Splice {
        range: own.map_or(at..at, Node::range),
        text: format!(
            r#"<c xmlns="{namespace}" r="{name}"{style} t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>"#
        ),
    })
}

/// The workbook's shared strings, with those emptied that no cell uses any more. They hold the labels' earlier texts.
fn without_unused_strings(archive: &mut Archive, sheet_part: &str, sheet: &str) -> Option<String> {
    let is_another_sheet =
        |name: &String| name.starts_with("xl/worksheets/") && name.ends_with(".xml") && name != sheet_part;
    let others = Vec::from_iter(archive.file_names().flatten().map(String::from).filter(is_another_sheet));
    let mut used = HashSet::new();
    for text in others.iter().map(|name| part(archive, name)).chain([Some(sheet.to_owned())]) {
        let text = text?;
        let sheet = Document::parse(&text).ok()?;
        let values =
            elements(&sheet, "v").filter(|value| value.parent().is_some_and(|it| it.attribute("t") == Some("s")));
        used.extend(values.filter_map(|value| value.text()?.trim().parse::<usize>().ok()));
    }
    let text = part(archive, SHARED_STRINGS)?;
    let strings = Document::parse(&text).ok()?;
    let unused = elements(&strings, "si").enumerate().filter(|(index, _)| !used.contains(index));
    let texts = unused.flat_map(|(_, string)| string.descendants().filter(Node::is_text));
    Some(spliced(&text, texts.map(|it| Splice { range: it.range(), text: String::new() }).collect(), false))
}

/// None for a workbook of another kind.
pub(super) fn rewrite(original: &[u8], sheet: &str, corrections: &[Correction]) -> Option<Rewritten> {
    let mut archive = ZipArchive::new(Cursor::new(original)).ok()?;
    let sheet_part = part_of_sheet(&mut archive, sheet)?;
    let text = part(&mut archive, &sheet_part)?;
    let document = Document::parse(&text).ok()?;
    let rows: HashMap<usize, Node> =
        elements(&document, "row").filter_map(|row| Some((row.attribute("r")?.parse().ok()?, row))).collect();
    let splice = |Correction { place, change, .. }: &Correction| match place.syntax {
        LabelSyntax::WorkbookCell { column, .. } => splice_in(*rows.get(&place.line?)?, place.line?, column, change),
        _ => None,
    };
    let splices = Vec::from_iter(corrections.iter().map(splice));
    let outcomes = splices.iter().map(|splice| splice.as_ref().map(|_| true).ok_or_else(no_place)).collect();
    let corrected = spliced(&text, splices.into_iter().flatten().collect(), false);
    let strings = without_unused_strings(&mut archive, &sheet_part, &corrected);

    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).ok()?;
        let name = entry.name().ok()?.into_owned();
        match if name == sheet_part { Some(&corrected) } else { strings.as_ref().filter(|_| name == SHARED_STRINGS) } {
            Some(text) => {
                writer.start_file(name, SimpleFileOptions::default()).ok()?;
                writer.write_all(text.as_bytes()).ok()?;
            }
            None => writer.raw_copy_file(entry).ok()?,
        }
    }
    Some(Rewritten { bytes: Some(writer.finish().ok()?.into_inner()), outcomes })
}
