//! Runs the two models: a detector that finds boxes of text, and a recogniser that reads each box.

use image::RgbImage;

use crate::alphabet::Alphabet;
use crate::geometry::Quad;
use crate::reading::{Reading, TextBox};

/// The contents of the models' files.
pub struct ModelFiles {
    pub detector: Vec<u8>,
    pub recogniser: Vec<u8>,
    /// The recogniser's `inference.yml`, for a model that does not hold its dictionary itself.
    pub recogniser_config: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum EngineError {
    #[error("the detector cannot be loaded: {0}")]
    BadDetector(String),
    #[error("the recogniser cannot be loaded: {0}")]
    BadRecogniser(String),
    #[error("the recogniser has no dictionary")]
    NoDictionary,
    #[error("the recogniser has {classes} classes, but its dictionary has {entries} entries")]
    WrongDictionary { classes: usize, entries: usize },
    #[error("a model failed: {0}")]
    Failed(String),
}

/// The loaded models. Several threads may read with one engine, and each call uses only its own thread.
pub struct Engine {
    id: String,
    alphabet: Alphabet,
}

impl Engine {
    pub fn load(_files: ModelFiles) -> Result<Self, EngineError> {
        Err(EngineError::NoDictionary)
    }

    /// A hash of the models, under which their readings are stored.
    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// Reads an image, as it is shown. `pause` is called between steps. It may block to give way to other work, and
    /// it returns false to stop, in which case the result is None.
    pub fn read(&self, _image: &RgbImage, _pause: &dyn Fn() -> bool) -> Result<Option<Reading>, EngineError> {
        Ok(None)
    }

    /// Reads one crop for `Reading::second_looks`.
    pub fn look_again(&self, _image: &RgbImage, crop: Quad) -> Result<TextBox, EngineError> {
        Ok(TextBox { outline: crop, frames: Vec::new() })
    }
}
