//! What can be asked of an export, and checking that against what its format can do.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::splits::SplitRatios;
use crate::base::error::{Result, input_error};
use crate::base::limits::check_text;
use crate::base::message::{Localised, localised};
use crate::formats::writing::{Exporter, Purpose};
use crate::formats::{ExportFormat, FormatChoice};
use crate::model::filter::Filter;
use crate::model::task::Task;

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct ExportRequest {
    pub folder: String,
    #[serde(default)]
    #[ts(as = "Option<ExportFormat>", optional)]
    pub format: ExportFormat,
    /// A frozen version, which is written as a release; or `original`.
    #[ts(optional)]
    pub version: Option<String>,
    #[serde(default)]
    #[ts(as = "Option<Filter>", optional)]
    pub filter: Filter,
    /// The ratios to split by. With none, a sample's attribute `split` says where it goes.
    #[ts(optional)]
    pub shares: Option<SplitRatios>,
    #[serde(default)]
    #[ts(as = "Option<u32>", optional)]
    pub seed: u32,
    #[ts(optional)]
    pub pairs: Option<Pairs>,
    /// Writes each region of a page as a row of its own.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub regions: bool,
    /// Writes what this task learns from: its regions cut out, its prompt and its targets.
    #[ts(optional)]
    pub task: Option<Task>,
    /// A prompt to write in place of the samples' own and the scheme's.
    #[ts(optional)]
    pub prompt: Option<String>,
    /// Leaves out the labels that a model made and nobody has approved.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub without_model_made: bool,
    /// Puts each image in `images/<difficulty>/<category>/`.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub by_slice: bool,
    /// Leaves out the verdicts that were given for other text.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub without_stale: bool,
    /// Adds what labels said before they were changed, and the reasons given for the changes.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub with_history: bool,
    /// For a copy of the source: writes only the files that differ from it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub changed: bool,
    /// Writes into a folder that has other content.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub overwrite: bool,
}

/// Asks for preference pairs: a row for each wrong answer, beside the label.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct Pairs {
    /// None for every run that is shown.
    #[ts(optional)]
    pub run: Option<String>,
}

impl ExportRequest {
    pub(super) fn cuts_pages(&self) -> bool {
        self.task.map_or(self.regions, |task| !task.is_of_layout())
    }

    /// The format's exporter. It refuses an option that the format would have to ignore.
    pub(super) fn checked(&self) -> Result<Exporter> {
        let name = self.format.names().name;
        let exporter = self.format.exporter()?;
        let choice = exporter.choice(self.format);
        let require = |is_asked: bool, option: Localised, has: fn(&FormatChoice) -> bool| {
            let Localised { en, zh } = option;
            let able = ExportFormat::list(has);
            let error = input_error!(
                "the {name} format has no {en}. Leave that out, or use {able}.",
                "{name} 格式不支持{zh}。请去掉该选项，或改用 {able}。"
            );
            if is_asked && !has(&choice) { Err(error) } else { Ok(()) }
        };
        let of_rows = |choice: &FormatChoice| !matches!(choice.purpose, Purpose::Benchmark | Purpose::Upstream);
        require(self.changed, localised!("choice of changed files only", "只写出有改动的文件"), |choice| {
            choice.format == ExportFormat::SourceCopy
        })?;
        require(self.shares.is_some(), localised!("splits", "划分"), of_rows)?;
        require(self.regions, localised!("regions cut out", "裁出区域"), of_rows)?;
        require(self.pairs.is_some(), localised!("preference pairs", "偏好对"), |choice| choice.takes_pairs)?;
        require(self.prompt.is_some(), localised!("prompt to set", "指定提示词"), |choice| choice.takes_prompt)?;
        require(self.task.is_some(), localised!("training targets", "训练目标"), |choice| choice.takes_prompt)?;
        if self.format == ExportFormat::SourceCopy && !self.changed && self.filter != Filter::default() {
            return Err(input_error!(
                "a copy of the source has every sample. Leave the filter out, or write only the changed files.",
                "源数据的副本包含全部样本。请去掉筛选条件，或只写出有改动的文件。"
            ));
        }
        if self.task.is_some() && self.pairs.is_some() {
            return Err(input_error!(
                "a run does not answer a task, so its targets cannot make preference pairs. Ask for one or the other.",
                "模型的回答并非针对某项任务，训练目标无法组成偏好对。请只选其一。"
            ));
        }
        if (self.by_slice || self.without_stale) && !exporter.is_whole_set() {
            return Err(input_error!(
                "“Sort images into folders” and “Leave out stale verdicts” are for the v5 format.",
                "“将图片分文件夹存放”和“不导出已过期的评审结果”仅用于 v5 格式。"
            )
            .on_command_line(localised!(
                "--by-slice and --without-stale are for the v5 format.",
                "--by-slice 和 --without-stale 仅用于 v5 格式。"
            )));
        }
        if self.regions && self.pairs.is_some() {
            return Err(input_error!(
                "a run answers for a whole page, so regions cannot make preference pairs. Ask for one or the other.",
                "模型的回答针对整页，区域无法组成偏好对。请只选其一。"
            ));
        }
        self.shares.as_ref().map_or(Ok(()), SplitRatios::check)?;
        check_text(self.prompt.as_deref().unwrap_or_default())?;
        Ok(exporter)
    }
}
