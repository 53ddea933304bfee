//! The survey of a plain folder: where its labels are, and what its other texts and tables hold.

use std::collections::HashSet;

use super::image_names::ImageNames;
use super::label_files::{is_text_file, named_image};
use super::paired_files::{has_chosen_labels, no_image};
use super::parser_folders::ParserFiles;
use super::plan::{ChosenRoles, PlanRow, Role};
use super::tables::{FoundTable, may_be_a_table, may_name_images};
use super::text_folders::{TextFolder, choose_labels, choose_runs};
use super::{EarlierLabels, Survey, chosen_folders, role_in_name};
use crate::base::error::Result;
use crate::base::message::{Localised, localised};
use crate::files::paths::{folder_of, last_part};
use crate::formats::list_files::split_in;
use crate::formats::reading::{Input, Reader};
use crate::model::stored::SourceFormat;

/// With more files than this that may be tables, the others are not looked into.
const MOST_TABLES: usize = 100;

const FEWEST_LABELLED_ONE_IN: usize = 20;

fn several_images() -> Localised {
    localised!(
        "Text files that were not read, since images in several folders have their name. Leave all but one of those folders unused",
        "多个文件夹中都有与以下文本文件同名的图片，因此未读取。请只保留其中一个文件夹，其余设为不使用"
    )
    .on_command_line(localised!(
        "Text files that were not read, since images in several folders have their name. Leave out all but one of those folders with `--role PATH=unused`",
        "多个文件夹中都有与以下文本文件同名的图片，因此未读取。请用 `--role PATH=unused` 排除其余文件夹，只保留一个"
    ))
}

impl Survey {
    pub(super) fn of_plain_folder(&mut self, input: &Input, reader: &mut Reader) -> Result<()> {
        let parsers = ParserFiles::find(input);
        self.find_samples(input, &parsers, reader)?;
        let images = std::mem::take(&mut self.images);
        let names = ImageNames::of(&images);
        let unused = if input.is_folder { self.find_named_runs(SourceFormat::Images, input)? } else { Vec::new() };
        let unused = self.find_parser_runs(input, &parsers, &names, unused);
        let unused = self.find_run_beside_images(input, &names, unused);
        let unused = self.pair_label_files(input, &images, unused, reader)?;
        let choices = [Role::Labels, Role::Run, Role::Unused];
        let choices = &choices[usize::from(input.options.labels.is_some())..];
        let mut folders = chosen_folders(input, &names, &unused, choices);
        let in_folders: HashSet<&str> = folders.iter().flat_map(|folder| folder.texts.values().copied()).collect();
        let unused = Vec::from_iter(unused.into_iter().filter(|file| !in_folders.contains(file)));
        let mut tables = self.find_tables(input, &names, &unused, reader)?;

        let is_labels = |folder: &TextFolder| folder.role == Role::Labels;
        // A text beside one image in hundreds, such as a program's example, does not say where the set's labels are.
        let has_label_files = self.label_files.iter().flatten().count() * FEWEST_LABELLED_ONE_IN > images.len();
        let mut has_labels = has_label_files || input.options.labels.is_some() || has_chosen_labels(input);
        let earlier = input.options.earlier_labels;
        if !has_labels && earlier.is_none_or(EarlierLabels::has_a_folder) {
            choose_labels(&mut folders, earlier);
            has_labels = folders.iter().any(is_labels);
        }
        self.add_tables(input, &images, &mut tables, has_labels, reader);
        has_labels |= self.has_table_of_labels();
        choose_runs(&mut folders, has_labels);
        for (image, text) in folders.iter().filter(|folder| is_labels(folder)).flat_map(|folder| &folder.texts) {
            self.label_files[*image].get_or_insert_with(|| (*text).to_owned());
        }
        self.add_text_folders(input, &folders, choices, reader);
        // The labels may be in a part that was not read, so those of an earlier import must not count as withdrawn.
        let is_undecided = |row: &PlanRow| {
            row.role == Role::Unused
                && row.choices.contains(&Role::Labels)
                && ChosenRoles(input.options.roles).of(&row.path).is_none()
        };
        reader.has_skipped |= !has_labels && self.plan.iter().any(is_undecided);
        let is_planned = |file: &str| {
            self.plan.iter().any(|row| row.path == file || (row.role == Role::Run && file.starts_with(&row.path)))
        };
        for text in unused.iter().filter(|file| {
            is_text_file(file) && input.options.labels.is_none() && !file.starts_with("runs/") && !is_planned(file)
        }) {
            let is_ambiguous = names.is_shared(last_part(named_image(text)));
            reader.notices.add(if is_ambiguous { several_images() } else { no_image() }, text);
        }

        let image_folders: HashSet<&str> = images.iter().map(|image| folder_of(image)).collect();
        let splits: HashSet<&str> = image_folders.into_iter().filter_map(split_in).collect();
        self.has_split_folders = splits.len() > 1;
        self.images = images.clone();
        let in_table = |image, role: Option<Role>| {
            self.tables.iter().any(|it| role.is_none_or(|role| it.role == role) && it.rows.contains_key(&image))
        };
        let strays = self.stray_pictures(
            |image| self.label_files[image].is_some() || in_table(image, Some(Role::Labels)),
            |image| in_table(image, None) || folders.iter().any(|folder| folder.texts.contains_key(&image)),
        );
        self.leave_out(strays, input, reader);
        Ok(())
    }

    /// A table that cannot be parsed is listed in the plan with the cause. That is a fault only if the user chose it.
    fn find_tables(
        &mut self,
        input: &Input,
        names: &ImageNames,
        unused: &[&str],
        reader: &mut Reader,
    ) -> Result<Vec<FoundTable>> {
        let mut tables = Vec::new();
        let candidates = unused
            .iter()
            .filter(|file| may_be_a_table(input, file, names) && reader.bounds.contains(&input.root.join(file)));
        for file in Vec::from_iter(candidates.take(MOST_TABLES)) {
            reader.job.fail_if_cancelled()?;
            match FoundTable::read(&input.root, file, names, reader.encoding) {
                Ok(table) => tables.extend(table),
                Err(error) if ChosenRoles(input.options.roles).of(file).is_some_and(|role| role != Role::Unused) => {
                    return Err(error);
                }
                Err(_) if !may_name_images(input, file) => {}
                Err(error) => {
                    reader.has_skipped = true;
                    reader.mark_used(&input.root.join(file));
                    reader.notices.add(localised!("Tables that could not be read", "无法读取的表格"), &error);
                    self.plan.push(PlanRow::new(*file, Role::Unused, localised!("It could not be read", "无法读取")));
                }
            }
        }
        Ok(tables)
    }

    /// Gives each table its role. Unless the labels are known, they are in the tables that may hold them, provided that
    /// those agree. One that is named as labels counts before the others.
    fn add_tables(
        &mut self,
        input: &Input,
        images: &[String],
        tables: &mut Vec<FoundTable>,
        has_labels: bool,
        reader: &mut Reader,
    ) {
        let chosen = ChosenRoles(input.options.roles);
        let mut of_labels = Vec::from_iter(
            tables.iter().filter(|it| !has_labels && it.may_be_labels() && chosen.of(&it.file).is_none()),
        );
        if let Some(earlier) = input.options.earlier_labels {
            // A new table may label other images, as that of a new split does. It may not be a copy.
            let old = Vec::from_iter(of_labels.iter().copied().filter(|table| earlier.has(&table.file)));
            let is_apart = |table: &FoundTable| {
                !old.is_empty() && old.iter().all(|it| table.rows.keys().all(|image| !it.rows.contains_key(image)))
            };
            of_labels.retain(|table| earlier.has(&table.file) || is_apart(table));
        } else if of_labels.iter().any(|table| role_in_name(&table.file) == Some(Role::Labels)) {
            of_labels.retain(|table| role_in_name(&table.file) == Some(Role::Labels));
        }
        let all_agree = of_labels
            .iter()
            .enumerate()
            .all(|(index, table)| of_labels[..index].iter().all(|it| it.agrees_with(table)));
        let of_labels =
            HashSet::<String>::from_iter(of_labels.iter().filter(|_| all_agree).map(|table| table.file.clone()));
        for mut table in tables.drain(..) {
            let choices = table.choices();
            let found = if of_labels.contains(&table.file) { Role::Labels } else { table.other_role() };
            table.take_role(chosen.of(&table.file).filter(|role| choices.contains(role)).unwrap_or(found));
            // Its evidence names the columns that are read, also where the user gave it its role.
            self.plan.push(PlanRow { choices, ..table.plan_row(images) });
            if table.role == Role::Unused {
                continue;
            }
            reader.mark_used(&input.root.join(&table.file));
            reader.notices.extend(std::mem::take(&mut table.notices));
            for fault in std::mem::take(&mut table.faults) {
                match table.role {
                    Role::Labels => self.faults.push(fault),
                    _ => reader.skip(fault),
                }
            }
            self.tables.push(table);
        }
    }
}
