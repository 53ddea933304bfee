//! The tables and lists in a plain folder whose rows name its images, and what each of their columns holds.

use std::collections::HashMap;
use std::path::Path;

use errata_metrics::distance::Distance;

use super::image_names::ImageNames;
use super::names::role_in_name;
use super::plan::{PlanRow, Role};
use crate::base::error::{Error, Result};
use crate::base::message::{Notices, localised};
use crate::files::image_places::is_image_name;
use crate::files::paths::{folder_of, last_part, without_extension};
use crate::files::text::{TextEncoding, has_extension, read_start};
use crate::files::values::number;
use crate::files::workbook::is_workbook;
use crate::formats::list_files::split_in;
use crate::formats::reading::{Entry, Input};
use crate::formats::runs::tables::holds_free_text;
use crate::formats::table::{
    ColumnRole, MappedColumn, ParsedTable, TableMapping, cell_name, cell_text, described_by, holds_numbers,
    is_table_name, roles_in,
};
use crate::model::splits::SPLIT;

/// A larger file is read only when it is named.
const LARGEST_BYTES: u64 = 128 << 20;
/// How many rows are looked at to tell what a column holds.
const SAMPLED: usize = 50;
/// A column whose texts are on average nearer to the labels than this is a run.
const FARTHEST_NED: f64 = 0.6;
/// In characters.
const LONGEST_ATTRIBUTE: usize = 100;
/// Errata's own files, and those that the formats of runs and attributes read by their names.
const READ_BY_NAME: [&str; 6] = ["tags.tsv", "checksums.tsv", "export.json", "errata.json", "run.json", "judge.jsonl"];

pub(crate) struct FoundTable {
    /// Its path from the root.
    pub file: String,
    pub role: Role,
    table: ParsedTable,
    /// The roles that its columns have by their names and contents, whatever its own role is.
    guessed: Vec<MappedColumn>,
    /// The roles with which its rows are read.
    columns: Vec<MappedColumn>,
    /// The row for each image. The last one counts.
    pub(super) rows: HashMap<usize, usize>,
    /// The rows before that, for an image that is listed more than once.
    earlier_rows: HashMap<usize, Vec<usize>>,
    /// What reading it has to report, if it is used.
    pub(super) notices: Notices,
    /// The rows that could not be parsed.
    pub(super) faults: Vec<Error>,
}

/// Whether a file could be a table about the images, judging by its name and its start.
pub(super) fn may_be_a_table(input: &Input, file: &str, names: &ImageNames) -> bool {
    let path = input.root.join(file);
    let is_a_list = || {
        let starts_with_an_image = |start: String| {
            let mut firsts = start.lines().take(3).filter_map(|line| line.split([',', '\t']).next());
            firsts.any(|first| names.in_cell(folder_of(file), first).is_some())
        };
        has_extension(&path, &["txt", "lst"]) && read_start(&path).is_ok_and(starts_with_an_image)
    };
    !READ_BY_NAME.iter().any(|name| last_part(file).eq_ignore_ascii_case(name))
        && names.get(without_extension(last_part(file))).is_none_or(|_| !has_extension(&path, &["json", "txt"]))
        && (is_table_name(&path) || is_a_list())
        && path.metadata().is_ok_and(|about| about.len() <= LARGEST_BYTES)
}

/// Whether a file that cannot be parsed seems to be about the images. Any repository has JSON that is no table.
pub(super) fn may_name_images(input: &Input, file: &str) -> bool {
    let path = input.root.join(file);
    let has_a_name = |start: String| start.split(['"', ',', ';', '\t', '\r', '\n']).any(is_image_name);
    role_in_name(file) == Some(Role::Labels) || is_workbook(&path) || read_start(&path).is_ok_and(has_a_name)
}

impl FoundTable {
    /// None if too few of its rows name an image.
    pub(super) fn read(root: &Path, file: &str, names: &ImageNames, encoding: TextEncoding) -> Result<Option<Self>> {
        let path = root.join(file);
        let mut notices = Notices::default();
        let is_list_of_names = has_extension(&path, &["txt", "lst"]) && !read_start(&path)?.contains([',', '\t']);
        let mut mapping = TableMapping { header: is_list_of_names.then_some(false), ..TableMapping::default() };
        let table = ParsedTable::read(&path, &mapping, encoding, &mut notices)?;
        let image_in = |column: &str, row: &Result<_>| {
            let written = cell_name(row.as_ref().ok()?, column).ok()??;
            // The names in `train.csv` may be those in `train/`.
            let in_its_folder = || names.in_cell(&format!("{}/", without_extension(file)), &written);
            names.in_cell(folder_of(file), &written).or_else(in_its_folder)
        };
        let matches =
            |column: &&String| table.rows.iter().take(SAMPLED).filter_map(|(_, row)| image_in(column, row)).count();
        let named = roles_in(&path, &table, &mapping)?.into_iter().find(|mapped| mapped.role == ColumnRole::Image);
        let best = || table.columns.iter().rev().max_by_key(matches).cloned();
        let Some(key) = named.map(|mapped| mapped.column).or_else(best) else { return Ok(None) };
        mapping.columns.push(MappedColumn { column: key.clone(), role: ColumnRole::Image, name: None });
        let mut found = Self {
            file: file.to_owned(),
            role: Role::Unused,
            guessed: roles_in(&path, &table, &mapping)?,
            columns: Vec::new(),
            rows: HashMap::new(),
            earlier_rows: HashMap::new(),
            notices,
            faults: Vec::new(),
            table: ParsedTable::default(),
        };
        for (index, (place, row)) in table.rows.iter().enumerate() {
            match (row, image_in(&key, row)) {
                (Err(error), _) => found.faults.push(error.clone().at(place)),
                (_, None) => found
                    .notices
                    .add(localised!("Rows that name no image of the folder", "未指向文件夹中任何图片的行"), place),
                (_, Some(image)) if let Some(earlier) = found.rows.insert(image, index) => {
                    found.earlier_rows.entry(image).or_default().push(earlier);
                    found.notices.add(
                        localised!(
                            "Images listed more than once; the last line counts",
                            "图片重复出现，以最后一行为准"
                        ),
                        place,
                    );
                }
                _ => {}
            }
        }
        // Any table may have a column that counts from 1, as the names of many images do.
        let may_match_by_chance = holds_numbers(&table, &key)
            && !found.has(ColumnRole::Label)
            && !found.has(ColumnRole::Prediction)
            && !is_list_of_names;
        let is_about_them = 2 * found.rows.len() > table.rows.len().min(names.paths.len()) && !may_match_by_chance;
        found.table = table;
        found.guess_from_contents();
        // In `labels.csv`, the one column beside the images' names is the label, whatever it is called.
        let is_a_list_of_labels =
            found.guessed.len() == 2 && found.may_have_unnamed_labels() && !found.has(ColumnRole::Prediction);
        if let Some(text) = found.guessed.iter_mut().find(|it| is_a_list_of_labels && it.role != ColumnRole::Image) {
            (text.role, text.name) = (ColumnRole::Label, None);
        }
        Ok(is_about_them.then_some(found))
    }

    fn has(&self, role: ColumnRole) -> bool {
        self.guessed.iter().any(|mapped| mapped.role == role)
    }

    fn label_column(&self) -> Option<&str> {
        self.guessed.iter().find(|mapped| mapped.role == ColumnRole::Label).map(|mapped| &*mapped.column)
    }

    /// Finds the runs whose columns are named only after their models, and leaves figures and long texts out of the
    /// attributes.
    fn guess_from_contents(&mut self) {
        let is_named_as_a_run = role_in_name(&self.file) == Some(Role::Run);
        let label = self.label_column().map(str::to_owned);
        let table = &self.table;
        for mapped in self.guessed.iter_mut().filter(|it| matches!(it.role, ColumnRole::Attribute | ColumnRole::Unused))
        {
            let column = &mapped.column;
            let is_a_run = match &label {
                Some(label) => {
                    holds_numbers(table, column) == holds_numbers(table, label) && is_near(table, column, label)
                }
                None => {
                    is_named_as_a_run && role_in_name(column) != Some(Role::Labels) && holds_free_text(table, column)
                }
            };
            let is_a_figure = || table.values(column).filter_map(number).any(|number| number.fract() != 0.0);
            let is_long = |text: &str| text.contains('\n') || text.chars().count() > LONGEST_ATTRIBUTE;
            let is_prose = || table.values(column).filter_map(|value| value.as_str()).any(is_long);
            if is_a_run && column != SPLIT {
                (mapped.role, mapped.name) = (ColumnRole::Prediction, Some(column.clone()));
            } else if is_a_figure() || is_prose() || (is_named_as_a_run && holds_numbers(table, column)) {
                (mapped.role, mapped.name) = (ColumnRole::Unused, None);
            }
        }
    }

    /// Whether it has a column of labels, and its name does not say that this is a model's output.
    pub(super) fn may_be_labels(&self) -> bool {
        let is_generic = |column: &str| {
            ["text", "value", "latex", "html"].contains(&&*column.to_lowercase())
                || self.table.has_header == Some(false)
        };
        self.label_column().is_some_and(|column| !is_generic(column) || role_in_name(&self.file) != Some(Role::Run))
    }

    /// Whether the two give every image that both have the same label.
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        self.rows
            .keys()
            .filter(|image| other.rows.contains_key(image))
            .all(|&image| self.label_of(image) == other.label_of(image))
    }

    fn label_of(&self, image: usize) -> Option<String> {
        cell_text(self.table.rows[self.rows[&image]].1.as_ref().ok()?, self.label_column()?).ok()?
    }

    /// The role that it has unless it is chosen as the labels.
    pub(super) fn other_role(&self) -> Role {
        let describes =
            [ColumnRole::Attribute, ColumnRole::Category, ColumnRole::Difficulty].iter().any(|it| self.has(*it));
        if self.has(ColumnRole::Prediction) || (self.has(ColumnRole::Label) && !self.may_be_labels()) {
            Role::Run
        } else if self.guessed.len() == 1 && self.split().is_some() {
            Role::Split
        } else if describes && !self.has(ColumnRole::Label) && !self.may_have_unnamed_labels() {
            Role::Attributes
        } else {
            Role::Unused
        }
    }

    /// Whether it is named as the labels and has a column of texts, though no column is called so.
    fn may_have_unnamed_labels(&self) -> bool {
        role_in_name(&self.file) == Some(Role::Labels)
            && self.guessed.iter().any(|it| it.role != ColumnRole::Image && holds_free_text(&self.table, &it.column))
    }

    pub(super) fn choices(&self) -> Vec<Role> {
        let has_text = self.text_column().is_some();
        let possible = [
            (Role::Labels, has_text),
            (Role::Run, has_text || self.has(ColumnRole::Prediction)),
            (Role::Attributes, self.guessed.len() > 1),
            (Role::Split, self.split().is_some()),
            (Role::Unused, true),
        ];
        possible.into_iter().filter_map(|(role, is_possible)| is_possible.then_some(role)).collect()
    }

    /// The column that is read if the table is said to hold labels, or a run that it does not name. None if
    /// several could be.
    fn text_column(&self) -> Option<&str> {
        let others =
            || self.guessed.iter().filter(|mapped| mapped.role != ColumnRole::Image).map(|mapped| &*mapped.column);
        let only = |columns: Vec<_>| <[&str; 1]>::try_from(columns).ok().map(|[column]| column);
        self.label_column()
            .or_else(|| only(others().filter(|column| holds_free_text(&self.table, column)).collect()))
            .or_else(|| only(others().collect()))
    }

    fn split(&self) -> Option<&'static str> {
        split_in(without_extension(&self.file))
    }

    /// Settles which columns are read for its role. A table of labels brings its runs and attributes along.
    pub(super) fn take_role(&mut self, role: Role) {
        let text = self.text_column().map(str::to_owned);
        let has_runs = self.has(ColumnRole::Prediction);
        let stem = without_extension(last_part(&self.file)).to_owned();
        let column = |mapped: &MappedColumn| {
            let is_the_text = Some(&mapped.column) == text.as_ref();
            let (role, name) = match (role, mapped.role) {
                (_, ColumnRole::Image) => return mapped.clone(),
                (Role::Labels, _) if is_the_text => (ColumnRole::Label, None),
                (Role::Run, _) if is_the_text && !has_runs => (ColumnRole::Prediction, Some(stem.clone())),
                (Role::Attributes, ColumnRole::Label | ColumnRole::Prediction) => {
                    (ColumnRole::Attribute, Some(mapped.column.clone()))
                }
                (Role::Split, _) | (_, ColumnRole::Label | ColumnRole::Id) => (ColumnRole::Unused, None),
                _ => return mapped.clone(),
            };
            MappedColumn { column: mapped.column.clone(), role, name }
        };
        self.columns = self.guessed.iter().map(column).collect();
        self.role = role;
    }

    /// Its row in the plan, once it has its role.
    pub(super) fn plan_row(&self, images: &[String]) -> PlanRow {
        let with = |role| self.columns.iter().filter(move |mapped| mapped.role == role);
        let listed = |role| Vec::from_iter(with(role).take(4).map(|mapped| &*mapped.column)).join("`, `");
        let evidence = match self.role {
            Role::Labels => {
                let column = listed(ColumnRole::Label);
                localised!(
                    "Its rows name the images, with their text in `{column}`",
                    "各行指向图片，文本在 `{column}` 列"
                )
            }
            Role::Run => {
                let columns = listed(ColumnRole::Prediction);
                localised!(
                    "Its rows name the images, with predictions in `{columns}`",
                    "各行指向图片，预测在 `{columns}` 列"
                )
            }
            Role::Attributes => localised!("Its rows name the images, and hold no label", "各行指向图片，但不含标注"),
            Role::Split => localised!("It lists images, and is named after a split", "列出了图片，并以数据划分命名"),
            _ if !self.has(ColumnRole::Label) && self.may_have_unnamed_labels() => {
                localised!("It is named as labels, but no column is", "文件名表明这是标注，但看不出是哪一列")
            }
            _ if self.may_be_labels() => {
                localised!("It may hold labels, but so does another file", "其中可能是标注，但另有文件也含标注")
            }
            _ => localised!("It holds only figures, or nothing about the images", "其中只有数值，或没有关于图片的内容"),
        };
        let first = self.rows.iter().min_by_key(|(_, row)| **row).map(|(&image, _)| last_part(&images[image]));
        let runs = with(ColumnRole::Prediction).filter(|_| self.role != Role::Unused).filter_map(|it| it.name.clone());
        PlanRow {
            runs: runs.collect(),
            ..PlanRow::new(&self.file, self.role, evidence).counting(self.rows.len(), first)
        }
    }

    /// What its row for an image says, with the row's place.
    pub fn entry_for(&self, image: usize) -> Option<(&str, Result<Entry>)> {
        let (place, row) = &self.table.rows[*self.rows.get(&image)?];
        let in_split = |(_, mut entry): (_, Entry)| {
            if let Some(split) = self.split().filter(|_| matches!(self.role, Role::Labels | Role::Split)) {
                entry.attributes.entry(SPLIT.into()).or_insert_with(|| split.into());
            }
            entry
        };
        Some((place, described_by(row.as_ref().ok()?, place, &self.table, &self.columns).map(in_split)))
    }

    /// The entries of an image's rows that do not count, since a later one lists it again.
    pub fn earlier_entries_for(&self, image: usize) -> impl Iterator<Item = Entry> {
        let rows = self.earlier_rows.get(&image).into_iter().flatten().map(|&row| &self.table.rows[row]);
        rows.filter_map(|(place, row)| described_by(row.as_ref().ok()?, place, &self.table, &self.columns).ok())
            .map(|(_, entry)| entry)
    }
}

/// Whether a column's texts are on average near to the labels, and not the very same.
fn is_near(table: &ParsedTable, column: &str, label: &str) -> bool {
    let distance = |(_, row): &(String, Result<_>)| {
        let [label, text] = [label, column].map(|column| cell_text(row.as_ref().ok()?, column).ok()?);
        Some(Distance::in_chars(&label?, &text?).ned())
    };
    let distances = Vec::from_iter(table.rows.iter().take(SAMPLED).filter_map(distance));
    let total: f64 = distances.iter().sum();
    total > 0.0 && total < FARTHEST_NED * distances.len() as f64
}
