//! What a checker is asked about a rendering, and what it answers: the same in training and in use.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Element;
use crate::base::hash::sha256;
use crate::base::json::to_json;
use crate::base::message::{Localised, localised};
use crate::base::template::{Delimiters, fill};

const PROMPT: &str = include_str!("../../../../../../labels/prompts/self_check.txt");
const PARTS: &str = include_str!("../../../../../../labels/prompts/self_check.toml");
const LABEL: &str = "__LABEL__";
pub(crate) const NO_ERROR: &str = "none";

static WORDING: LazyLock<Wording> = LazyLock::new(|| toml::from_str(PARTS).expect("the built-in criteria are valid"));
static DELIMITERS: LazyLock<Delimiters> = LazyLock::new(|| Delimiters::around(&WORDING.label, &[LABEL]));

#[derive(Deserialize)]
struct Wording {
    label: String,
    correction: String,
    layout: Criteria,
    text: Criteria,
    table: Criteria,
    formula: Criteria,
}

#[derive(Deserialize)]
struct Criteria {
    criteria: String,
    errors: IndexMap<String, String>,
}

/// The names are those of the document scheme's tags, and part of the workspace format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CheckError {
    RegionDropped,
    RegionShifted,
    RegionsOverlap,
    RegionsMerged,
    RegionSplit,
    WrongReadingOrder,
    WrongClass,
    CharactersMisread,
    TextOmitted,
    WrongRowOrColumn,
    WrongSpan,
    WrongCellText,
    WrongFormulaSymbol,
    FormulaStructureLost,
    BrokenMarkup,
    Other,
}

impl CheckError {
    pub fn name(self) -> Localised {
        match self {
            Self::RegionDropped => localised!("Region dropped", "区域遗漏"),
            Self::RegionShifted => localised!("Region shifted", "区域偏移"),
            Self::RegionsOverlap => localised!("Regions overlap", "区域重叠"),
            Self::RegionsMerged => localised!("Regions merged", "区域被合并"),
            Self::RegionSplit => localised!("Region split", "区域被拆分"),
            Self::WrongReadingOrder => localised!("Wrong reading order", "阅读顺序错误"),
            Self::WrongClass => localised!("Wrong class", "类别错误"),
            Self::CharactersMisread => localised!("Characters misread", "字符识别错误"),
            Self::TextOmitted => localised!("Text omitted", "文字遗漏"),
            Self::WrongRowOrColumn => localised!("Wrong row or column", "行列错误"),
            Self::WrongSpan => localised!("Wrong merged cells", "合并单元格错误"),
            Self::WrongCellText => localised!("Wrong cell text", "单元格内容错误"),
            Self::WrongFormulaSymbol => localised!("Wrong formula symbol", "公式符号错误"),
            Self::FormulaStructureLost => localised!("Formula structure lost", "公式结构缺失"),
            Self::BrokenMarkup => localised!("Broken markup", "标记语法错误"),
            Self::Other => localised!("Another error", "其他错误"),
        }
    }
}

fn criteria(element: Element) -> &'static Criteria {
    match element {
        Element::Layout => &WORDING.layout,
        Element::Text => &WORDING.text,
        Element::Table => &WORDING.table,
        Element::Formula => &WORDING.formula,
    }
}

/// What a reply may give as its `error`.
pub(crate) fn check_errors(element: Element) -> Vec<&'static str> {
    criteria(element).errors.keys().map(String::as_str).chain(["other", NO_ERROR]).collect()
}

/// It follows the original and the rendering. A layout goes as its picture alone.
pub(crate) fn check_question(element: Element, class: &str, label: &str) -> String {
    let Criteria { criteria, errors } = criteria(element);
    let errors = errors.iter().map(|(id, meaning)| format!("\n- {id}: {meaning}"));
    let criteria: String = std::iter::once(criteria.clone()).chain(errors).collect();
    // No text can contain its own hash.
    let hash = sha256(label);
    let [class, label] = [class, label].map(|text| DELIMITERS.defuse(text));
    let data = fill(&WORDING.label, &[("__BOUNDARY__", &hash[..16]), ("__CLASS__", &class), (LABEL, &label)]);
    let (data, correction) = if element == Element::Layout { ("", "null") } else { (&*data, &*WORDING.correction) };
    fill(PROMPT.trim(), &[("__CRITERIA__", &criteria), ("__LABEL_PART__", data), ("__CORRECTION__", correction)])
}

/// The right reply, given the error that there is, with its reason and the right label.
pub(crate) fn check_answer(found: Option<(CheckError, &str, Option<&str>)>) -> String {
    to_json(&match found {
        Some((error, reason, correction)) => {
            serde_json::json!({"reason": reason, "decision": "fail", "error": error, "correction": correction})
        }
        None => {
            let reason = "The label matches the original.";
            serde_json::json!({"reason": reason, "decision": "pass", "error": NO_ERROR, "correction": null})
        }
    })
}
