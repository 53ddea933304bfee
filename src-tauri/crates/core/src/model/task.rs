//! NaviDC-OCR's tasks and their prompts, which are the same for training and for inference.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) const SYSTEM_PROMPT: &str = "You are a helpful assistant.";

/// The model's eight tasks, and two structure-only tasks whose targets have their content removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "TrainingTask")]
pub enum Task {
    #[serde(alias = "detection", alias = "layout_detection")]
    Layout,
    #[serde(alias = "layout_segmentation")]
    Segmentation,
    Text,
    Formula,
    Table,
    Code,
    #[serde(alias = "char", alias = "chart_to_table")]
    Chart,
    Seal,
    TableStructure,
    FormulaStructure,
}

impl Task {
    /// The text that follows the image. It starts with a line break, because the model was trained with one.
    pub(crate) fn prompt(self) -> &'static str {
        match self {
            Self::Layout => "\nAnalyze the image layout.",
            Self::Segmentation => "\nMulti-point Layout Segmentation Analysis.",
            Self::Text => "\nPlease output the text content from the image.",
            Self::Formula => "\nPlease write out the expression of the formula in the image using LaTeX format.",
            Self::Table => "\nThis is the image of a table. Please output the table in OTSL format.",
            Self::Code => "\nThe image contains a code snippet, please output the parsing result.",
            Self::Chart => "\nThis is a scientific figure. Please extract the table implied by this figure.",
            Self::Seal => "\nSeal Recognition:",
            Self::TableStructure => "\nTable Recognition:",
            Self::FormulaStructure => "\nFormula Recognition:",
        }
    }

    pub(crate) fn is_of_layout(self) -> bool {
        matches!(self, Self::Layout | Self::Segmentation)
    }

    /// The task that reads a region with this layout label. None if such a region is not read.
    pub(crate) fn for_label(label: &str) -> Option<Self> {
        match label {
            "image" | "list" | "equation_block" => None,
            "table" => Some(Self::Table),
            "equation" => Some(Self::Formula),
            "code" => Some(Self::Code),
            "char" => Some(Self::Chart),
            "seal" => Some(Self::Seal),
            _ => Some(Self::Text),
        }
    }
}
