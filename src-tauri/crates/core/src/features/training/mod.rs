//! From curated labels to training data. docs/data-engine.md is the manual.

mod capture;
pub use capture::{
    CaptureOptions, CapturePreview, CapturePreviewRequest, CaptureRequest, CaptureSide, Strength, Surface,
};

mod charts;
pub use charts::{ChartPreview, ChartRecipe, ChartTwin, ChartsRequest, write_charts};
pub use errata_synth::charts::{ChartKind, ChartLanguage};

mod assembly;
mod criteria;
mod examples;
mod made_set;

mod cases;
mod pairs;
pub(crate) use cases::case;
pub use cases::{DamagePreview, DamageRequest, DrawnPart};
pub use pairs::PairsRequest;

mod rendering;
mod saved_rendering;
pub use errata_synth::damage::Damage;
pub use errata_synth::render::Element;
pub use rendering::{LabelPart, RenderedLabel, SavedRendering};
pub(crate) use rendering::{drawn, original};

mod structure;
mod targets;

pub use assembly::{clean_block, page_markdown};
pub(crate) use criteria::{NO_ERROR, check_answer, check_errors, check_question};
pub use examples::{TaskExample, TaskExamples};
pub use made_set::{MadeReport, Preview};
pub(crate) use made_set::{MadeSample, MadeSet, png};
pub(crate) use targets::{Piece, pieces};

pub use crate::model::stored::CheckError;
