//! Lists that a model wrote in a format of labels, as PaddleOCR and ms-swift do. Only their names tell them from labels.

use std::path::Path;

use super::Survey;
use super::names::{is_named_as_output, role_in_name};
use super::plan::{ChosenRoles, PlanRow, Role};
use crate::base::message::localised;
use crate::files::image_places::is_image_name;
use crate::files::paths::{last_part, tidy, without_extension};
use crate::files::text::has_extension;
use crate::formats::reading::Input;
use crate::formats::runs::tables::runs_in;
use crate::formats::table::TableMapping;
use crate::model::stored::SourceFormat;

/// The formats that read each list in a folder that looks like theirs.
pub(super) const LIST_FORMATS: [SourceFormat; 4] =
    [SourceFormat::PaddleLabel, SourceFormat::PaddleRec, SourceFormat::Messages, SourceFormat::Erniekit];

/// Takes the lists that are no labels out of the input's files, and returns them. A list that is named as a model's
/// output stays if nothing else could be the labels.
pub(super) fn take_out(input: &mut Input) -> Vec<String> {
    let chosen = |file: &str| {
        let covers = |part: &str| Path::new(file).starts_with(tidy(part));
        input.options.roles.iter().rfind(|(part, role)| **role != Role::Images && covers(part)).map(|(_, role)| *role)
    };
    let is_list = |file: &str| {
        has_extension(Path::new(file), &["txt", "json", "jsonl"])
            && LIST_FORMATS.iter().any(|format| format.importer().recognises(&input.with_only(file)))
    };
    let is_doubted =
        |file: &&String| chosen(file).map_or_else(|| is_named_as_output(file), |role| role != Role::Labels);
    let doubted = input.possible_lists().filter(is_doubted).filter(|file| is_list(file));
    let mut lists = Vec::from_iter(doubted.cloned());
    if lists.is_empty() {
        return lists;
    }
    let may_be_labels = |file: &&String| {
        !is_image_name(file) && !lists.contains(file) && (role_in_name(file) == Some(Role::Labels) || is_list(file))
    };
    if !input.possible_lists().any(|file| may_be_labels(&file)) {
        lists.retain(|file| chosen(file).is_some());
    }
    input.files.retain(|file| !lists.contains(file));
    lists
}

impl Survey {
    /// Adds a list that `take_out` returned as a run, if it has a column of texts.
    pub(super) fn add_model_list(&mut self, input: &Input, file: &str) {
        let found = runs_in(&input.folder().join(file), &TableMapping::default(), input.options.encoding);
        let Some(run) = found.ok().and_then(|runs| runs.into_iter().next()) else { return };
        let evidence =
            localised!("It lists the images, and its name says output", "列出了图片，文件名表明这是模型输出");
        let row = PlanRow::new(file, Role::Run, evidence);
        let mut row = ChosenRoles(input.options.roles).apply(row, &[Role::Run, Role::Unused]);
        if row.role == Role::Run {
            row.runs.extend(self.add_run(without_extension(last_part(file)), run));
        }
        self.plan.push(row);
    }
}
