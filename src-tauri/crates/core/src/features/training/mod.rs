//! Training data from curated labels: task targets, simulated camera captures, charts, and pairs for a checker model.
//!
//! It also assembles a page's Markdown from its regions. docs/data-engine.md is the manual.

mod assembly;
mod capture;
mod cases;
mod charts;
mod criteria;
mod examples;
mod generated_set;
mod pairs;
mod preview;
mod rendering;
mod saved_rendering;
mod structure;
mod targets;

pub use assembly::{clean_block, page_markdown};
pub use capture::{
    CaptureOptions, CapturePreview, CapturePreviewRequest, CaptureRequest, CaptureSide, Strength, Surface,
};
pub(crate) use cases::case;
pub use cases::{DamagePreview, DamageRequest, DrawnPart};
pub use charts::{ChartPreview, ChartRecipe, ChartTwin, ChartsRequest, write_charts};
pub(crate) use criteria::{NO_ERROR, check_answer, check_errors, check_question};
pub use errata_synth::charts::{ChartKind, ChartLanguage};
pub use errata_synth::damage::Damage;
pub use errata_synth::render::Element;
pub use examples::{TaskExample, TaskExamples};
use generated_set::GeneratedSample;
pub(crate) use generated_set::GeneratedSet;
pub use generated_set::GeneratedSetReport;
pub use pairs::PairsRequest;
pub use preview::Preview;
pub(crate) use preview::png;
pub use rendering::{LabelPart, RenderedLabel, SavedRendering};
pub(crate) use rendering::{drawn, original};
pub(crate) use targets::{Piece, pieces};

pub use crate::model::stored::CheckError;
