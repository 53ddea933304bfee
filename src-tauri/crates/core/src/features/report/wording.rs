//! How a report names things and writes figures, in its language.

use errata_metrics::interval::Estimate;

use super::ReportContext;
use crate::base::message::Localised;
use crate::features::scores::Board;
use crate::files::report_page::{Block, Document};
use crate::model::privacy::public_judge;
use crate::model::scheme::Scheme;

pub(super) const NONE: &str = "–";

pub(super) struct Wording<'a> {
    pub scheme: &'a Scheme,
    pub is_chinese: bool,
}

impl Wording<'_> {
    pub fn of(&self, text: &Localised) -> String {
        self.say(&text.en, &text.zh)
    }

    pub fn say(&self, en: &str, zh: &str) -> String {
        if self.is_chinese { zh } else { en }.to_owned()
    }

    /// A table's headings, from one text for each language with `|` between them.
    pub fn headings(&self, en: &str, zh: &str) -> Vec<String> {
        self.say(en, zh).split('|').map(str::to_owned).collect()
    }

    pub fn heading(&self, en: &str, zh: &str) -> Block {
        Block::Heading(2, self.say(en, zh))
    }

    /// The name of a category or a difficulty.
    pub fn slice(&self, id: &str) -> String {
        let category = self.scheme.category(id).map(|known| self.of(&known.name));
        let category = category.map(|name| if name == id { name } else { format!("{id} {name}") });
        category
            .or_else(|| self.scheme.difficulty(id).map(|known| self.of(&known.name)))
            .unwrap_or_else(|| id.to_owned())
    }

    pub fn tag(&self, id: &str) -> String {
        match self.scheme.tag(id) {
            Some(known) => self.of(&known.name),
            None if id == self.scheme.missing_tag => self.say("No verdict", "缺失评审"),
            None => id.to_owned(),
        }
    }

    /// Says what scored a board.
    pub fn judge(&self, board: &Board) -> String {
        if board.pages {
            return self.say("OmniDocBench v1.6, with CDM approximated", "OmniDocBench v1.6，CDM 为近似值");
        }
        let Some(judge) = board.judge.as_ref().map(public_judge) else {
            let [en, zh] = board.metric.unwrap_or_default().names();
            return self.say(&format!("no judge, ranked by {en}"), &format!("无评审，按 {zh} 排名"));
        };
        let reasoning = judge.reasoning.map(|mode| self.say(&format!(", reasoning {mode}"), &format!(", 推理 {mode}")));
        format!("{} ({}{})", judge.model, judge.prompt_version, reasoning.unwrap_or_default())
    }
}

/// A score of this board as text. A score out of 100 has two decimals, and a text metric four.
pub(super) fn figure(board: &Board, value: impl Into<Option<f64>>) -> String {
    decimals(value, if board.metric.is_some() { 4 } else { 2 })
}

pub(super) fn decimals(value: impl Into<Option<f64>>, places: usize) -> String {
    value.into().map_or(NONE.into(), |value| format!("{value:.places$}"))
}

pub(super) fn range(board: &Board, interval: Option<Estimate>) -> String {
    interval
        .map_or(NONE.into(), |Estimate { low, high, .. }| format!("{} – {}", figure(board, low), figure(board, high)))
}

impl ReportContext<'_> {
    /// The facts at the top of every page.
    pub fn facts(&self) -> Vec<(String, String)> {
        let words = &self.words;
        let version = match self.version.as_str() {
            crate::features::versions::CURRENT => words.say("working copy, not frozen", "当前状态，未冻结"),
            crate::features::versions::ORIGINAL => words.say("as first imported", "首次导入时的状态"),
            name => name.to_owned(),
        };
        vec![
            (words.say("Dataset", "数据集"), self.dataset.clone()),
            (words.say("Version", "版本"), version),
            (words.say("Scheme", "方案"), words.of(&words.scheme.name)),
            (words.say("Written", "生成时间"), format!("{} (Errata {})", self.time, env!("CARGO_PKG_VERSION"))),
        ]
    }

    pub fn document(&self, title: String, blocks: Vec<Block>) -> Document {
        Document { title, language: if self.words.is_chinese { "zh-Hans" } else { "en" }, blocks }
    }
}
