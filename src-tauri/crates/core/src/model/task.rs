//! What NaviDC-OCR is asked, in training and in use.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) const SYSTEM_PROMPT: &str = "You are a helpful assistant.";

/// The eight tasks, and the two whose targets have their content taken out.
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
    /// It follows the image, and the model was trained with the line break.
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

    /// For a region with this label in a layout line. None for one that is not read.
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
