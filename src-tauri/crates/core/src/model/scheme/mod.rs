//! The scheme: a benchmark's categories, dimensions, tags and weights. All of it comes from a TOML file, and none is
//! written in code. The log stores the scheme's TOML, so its keys are part of the workspace format.

mod file;
mod merging;

use errata_metrics::comparison::{Comparison, ComparisonRules};
use errata_metrics::grading::{DimensionRule, Rubric, mean_out_of_100};
use errata_metrics::judge::{Aspect, Finding};
use errata_metrics::run_scores::{Charge, TextMetric};
pub use file::{SchemeChoice, built_in_schemes};
pub(crate) use file::{SchemeFile, neutral_scheme};
pub(crate) use merging::Merged;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::base::error::{Result, input_error};
use crate::base::hash::sha256;
use crate::base::message::Localised;
use crate::files::paths::composed;
use crate::model::Marks;

/// A scheme, as docs/schemes.md describes it. Only the names are serialised for the window. The rules stay in core.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Scheme {
    pub id: String,
    pub name: Localised,
    /// Markdown, which may come from a user's file.
    #[serde(default)]
    pub guide: Localised,
    #[serde(default)]
    pub categories: Vec<Category>,
    #[serde(default)]
    pub difficulties: Vec<Difficulty>,
    pub dimensions: Vec<Dimension>,
    #[serde(default)]
    pub tags: Vec<Tag>,
    /// The classes of a page's regions. A scheme that has any scores its samples as documents.
    #[serde(default)]
    pub classes: Vec<Class>,
    #[serde(default)]
    pub comparison: ComparisonRules,
    /// Whether the metrics that need no judge count grapheme clusters, and not code points.
    #[serde(default)]
    pub graphemes: bool,
    pub ranking_metric: TextMetric,
    pub tie_gap: f64,
    pub unstable_above_pct: f64,
    #[serde(skip_serializing)]
    #[ts(skip)]
    pub(crate) exponent: f64,
    #[serde(skip_serializing)]
    #[ts(skip)]
    pub(crate) runaway_ratio: f64,
    #[serde(skip_serializing)]
    #[ts(skip)]
    pub(crate) reliability: Vec<ReliabilityTerm>,
    #[serde(skip_serializing)]
    #[ts(skip)]
    pub(crate) reliability_cap: f64,
    #[serde(skip_serializing)]
    #[ts(skip)]
    pub(crate) missing_tag: String,
    #[serde(skip_serializing)]
    #[ts(skip)]
    pub(crate) clean_tag: Option<CleanTag>,
    /// Each letter grade with its lowest score, best first.
    #[serde(skip_serializing)]
    #[ts(skip)]
    pub(crate) grades: Vec<(String, u8)>,
    /// The first is the default.
    #[serde(skip_serializing)]
    #[ts(skip)]
    pub(crate) prompt_groups: Vec<PromptGroup>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Category {
    pub id: String,
    pub name: Localised,
    #[serde(default)]
    pub weight: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Difficulty {
    pub id: String,
    pub name: Localised,
    #[serde(skip_serializing)]
    #[ts(skip)]
    pub(crate) penalty: Option<SlicePenalty>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Class {
    pub id: String,
    pub name: Localised,
    /// Its name in NaviDC-OCR's layout lines.
    #[serde(skip_serializing)]
    #[ts(skip)]
    pub(crate) layout_label: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SlicePenalty {
    pub on: Charge,
    pub points: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Dimension {
    pub id: String,
    pub name: Localised,
    pub short: Localised,
    #[serde(default)]
    pub asks: Localised,
    pub weight: f64,
    #[serde(skip_serializing)]
    #[ts(skip)]
    severe_at_most: Option<u8>,
    #[serde(skip_serializing)]
    #[ts(skip)]
    runaway_at_most: Option<u8>,
    #[serde(skip_serializing)]
    #[ts(skip)]
    usable_from: Option<u8>,
    #[serde(skip_serializing)]
    #[ts(skip)]
    complete_from: Option<u8>,
    #[serde(skip_serializing)]
    #[ts(skip)]
    pub(crate) measures: Option<Aspect>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Tag {
    pub id: String,
    pub name: Localised,
    #[serde(default)]
    pub severe: bool,
    #[serde(skip_serializing)]
    #[ts(skip)]
    pub(crate) raised_by: Option<Finding>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ReliabilityTerm {
    pub id: String,
    pub name: Localised,
    pub on: Charge,
    pub points: f64,
}

/// The tag that a verdict gets when it has no other and its mean mark is high.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CleanTag {
    pub id: String,
    pub from: u8,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PromptGroup {
    pub id: String,
    pub prompt: String,
}

/// Whether a text names an entry, by its id or its name and in any letter case. People write `p01` for `P01`.
fn is_called(written: &str, id: &str, name: &Localised) -> bool {
    let written = composed(written.trim());
    [id, &name.en, &name.zh].iter().any(|known| composed(known).eq_ignore_ascii_case(&written))
}

/// A prompt without its image placeholder and outer spaces.
pub(crate) fn bare_prompt(prompt: &str) -> String {
    prompt.replace("<image>", "").trim().to_owned()
}

impl Scheme {
    pub(crate) fn category(&self, written: &str) -> Option<&Category> {
        let by_id = self.categories.iter().find(|category| category.id == written);
        by_id.or_else(|| self.categories.iter().find(|category| is_called(written, &category.id, &category.name)))
    }

    pub(crate) fn difficulty(&self, written: &str) -> Option<&Difficulty> {
        let by_id = self.difficulties.iter().find(|difficulty| difficulty.id == written);
        by_id.or_else(|| self.difficulties.iter().find(|each| is_called(written, &each.id, &each.name)))
    }

    pub(crate) fn dimension(&self, written: &str) -> Option<&Dimension> {
        self.dimensions.iter().find(|dimension| dimension.id.eq_ignore_ascii_case(written.trim()))
    }

    pub(crate) fn tag(&self, written: &str) -> Option<&Tag> {
        self.tags.iter().find(|tag| tag.id.eq_ignore_ascii_case(written.trim()))
    }

    /// The marks in the order of the dimensions, leaving out any that is absent.
    pub(crate) fn in_order(&self, mark: impl Fn(&str) -> Option<u8>) -> indexmap::IndexMap<String, u8> {
        self.dimensions.iter().filter_map(|dimension| Some((dimension.id.clone(), mark(&dimension.id)?))).collect()
    }

    pub fn is_for_documents(&self) -> bool {
        !self.classes.is_empty()
    }

    /// Whether any category has a weight. If none has, every sample weighs the same.
    pub(crate) fn weighs_categories(&self) -> bool {
        self.categories.iter().any(|category| category.weight > 0.0)
    }

    pub(crate) fn default_prompt_group(&self) -> &PromptGroup {
        &self.prompt_groups[0]
    }

    /// The group of a bare prompt. Runs that were sent the same prompt are in one group, even if the scheme has no name
    /// for it.
    pub(crate) fn prompt_group_of(&self, bare: &str) -> String {
        match self.prompt_groups.iter().find(|group| bare_prompt(&group.prompt) == bare) {
            Some(group) => group.id.clone(),
            None => format!("prompt_{}", &sha256(bare)[..8]),
        }
    }

    pub(crate) fn add_clean_tag(&self, tags: &mut Vec<String>, marks: &Marks) {
        let mean = mean_out_of_100(&marks.values().copied().collect::<Vec<_>>());
        if let Some(clean) = &self.clean_tag
            && tags.is_empty()
            && mean >= clean.from
        {
            tags.push(clean.id.clone());
        }
    }

    /// The letter grade of a score out of 100.
    pub(crate) fn letter(&self, score: u8) -> &str {
        self.grades.iter().find(|(_, floor)| score >= *floor).map_or("", |(letter, _)| letter)
    }

    /// Fails unless the built-in judge can mark every dimension.
    pub(crate) fn require_measures(&self) -> Result<()> {
        match self.dimensions.iter().find(|dimension| dimension.measures.is_none()) {
            Some(Dimension { id, .. }) => Err(input_error!(
                "the built-in judge cannot mark `{id}`. Give that dimension a `measures` in the scheme.",
                "内置评审无法为 `{id}` 评分，请在方案中为该维度设置 `measures`。"
            )),
            None => Ok(()),
        }
    }

    pub(crate) fn rubric(&self) -> Rubric {
        let rule = |dimension: &Dimension| DimensionRule {
            weight: dimension.weight,
            severe_at_most: dimension.severe_at_most,
            runaway_at_most: dimension.runaway_at_most,
            usable_from: dimension.usable_from,
            complete_from: dimension.complete_from,
        };
        Rubric {
            dimensions: self.dimensions.iter().map(rule).collect(),
            severe_tags: self.tags.iter().filter(|tag| tag.severe).map(|tag| tag.id.clone()).collect(),
            exponent: self.exponent,
            runaway_ratio: self.runaway_ratio,
        }
    }

    pub(crate) fn compiled_comparison(&self) -> Result<Comparison> {
        Comparison::new(self.comparison.clone()).map_err(|_| {
            input_error!("the patterns to ignore are too long. Shorten them.", "要忽略的模式过长，请缩短。")
        })
    }

    fn validate(&self) -> Result<()> {
        self.compiled_comparison()?;
        let lists: [(&str, Vec<&String>); 4] = [
            ("categories", self.categories.iter().map(|entry| &entry.id).collect()),
            ("difficulties", self.difficulties.iter().map(|entry| &entry.id).collect()),
            ("dimensions", self.dimensions.iter().map(|entry| &entry.id).collect()),
            ("tags", self.tags.iter().map(|entry| &entry.id).collect()),
        ];
        for (list, ids) in lists {
            let mut seen = std::collections::HashSet::new();
            if ids.iter().any(|id| id.trim().is_empty()) {
                return Err(input_error!(
                    "one of the {list} has no id. Give it one.",
                    "{list} 中有一项没有 id，请补上。"
                ));
            }
            if let Some(id) = ids.iter().find(|id| !seen.insert(id.to_ascii_lowercase())) {
                return Err(input_error!(
                    "`{id}` is among the {list} already. Choose another id.",
                    "{list} 中已有 `{id}`，请换一个 id。"
                ));
            }
        }
        let mut numbers = (self.categories.iter().map(|category| category.weight))
            .chain(self.dimensions.iter().map(|dimension| dimension.weight))
            .chain(self.difficulties.iter().filter_map(|difficulty| Some(difficulty.penalty.as_ref()?.points)))
            .chain(self.reliability.iter().map(|term| term.points))
            .chain([self.exponent, self.runaway_ratio, self.reliability_cap, self.tie_gap, self.unstable_above_pct]);
        if let Some(number) = numbers.find(|number| !(0.0..=1e6).contains(number)) {
            return Err(input_error!(
                "{number} is no weight or threshold. Give a number from 0 to 1000000.",
                "{number} 不能作为权重或阈值，请填写 0 到 1000000 之间的数。"
            ));
        }
        if !self.dimensions.iter().any(|dimension| dimension.weight > 0.0) || self.prompt_groups.is_empty() {
            return Err(input_error!(
                "a scheme needs a dimension with a weight, and a prompt group. Add `extends = \"general\"` to inherit them.",
                "方案至少需要一个带权重的维度和一个提示词分组。可添加 `extends = \"general\"` 来继承。"
            ));
        }
        Ok(())
    }
}
