//! Runs the two models: a detector that finds boxes of text, and a recogniser that reads each box.

mod components;
mod crop;
mod detector;
mod dictionary;
mod lines;
mod network;
mod page;
mod recogniser;
mod rectangle;
mod tiles;

use image::RgbImage;
use sha2::{Digest, Sha256};

pub use self::crop::straightened;
use self::detector::Detector;
use self::page::Page;
use self::recogniser::Recogniser;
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

/// How much wider than it is a crop is made for a second look. Doubled signs such as `__` then get frames of their own.
const SECOND_LOOK_STRETCH: f32 = 1.25;
/// The number of hexadecimal digits in an engine's id.
const ID_DIGITS: usize = 16;

/// The loaded models. Several threads may read with one engine, and each call uses only one core.
pub struct Engine {
    id: String,
    alphabet: Alphabet,
    detector: Detector,
    recogniser: Recogniser,
}

impl Engine {
    /// Loads the models and runs each once, so that a file of the wrong kind is refused here.
    pub fn load(files: ModelFiles) -> Result<Self, EngineError> {
        let hash = Sha256::new().chain_update(&files.detector).chain_update(&files.recogniser);
        let detector = Detector::load(files.detector)?;
        let recogniser = Recogniser::load(files.recogniser, files.recogniser_config.as_deref())?;
        let hash = hash.chain_update(String::from_iter(recogniser.classes())).finalize();
        Ok(Self {
            id: format!("{hash:x}")[..ID_DIGITS].to_owned(),
            alphabet: recogniser.alphabet(),
            detector,
            recogniser,
        })
    }

    /// A hash of the models and the dictionary, under which their readings are stored.
    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// Reads an image, as it is shown. `pause` is called between steps. It may block to give way to other work, and
    /// it returns false to stop, in which case the result is None.
    pub fn read(&self, image: &RgbImage, pause: &dyn Fn() -> bool) -> Result<Option<Reading>, EngineError> {
        let (width, height) = image.dimensions();
        let boxes = unless_stopped(Page { engine: self, image, pause: Pause(pause) }.boxes())?;
        Ok(boxes.map(|boxes| Reading { width, height, boxes, second_looks: Vec::new() }))
    }

    /// Reads one crop for `Reading::second_looks`. The result's outline is exactly `crop`.
    pub fn look_again(&self, image: &RgbImage, crop: Quad) -> Result<TextBox, EngineError> {
        let text_box = self.recogniser.read(image, crop, SECOND_LOOK_STRETCH, Pause(&|| true));
        Ok(unless_stopped(text_box)?.unwrap_or_default())
    }
}

/// The caller's function that may block, and that says whether to go on.
#[derive(Clone, Copy)]
struct Pause<'a>(&'a dyn Fn() -> bool);

impl Pause<'_> {
    fn check(self) -> Result<(), Interruption> {
        if self.0() { Ok(()) } else { Err(Interruption::Stopped) }
    }
}

/// Why a step did not finish.
enum Interruption {
    Stopped,
    Failed(EngineError),
}

impl From<EngineError> for Interruption {
    fn from(error: EngineError) -> Self {
        Self::Failed(error)
    }
}

fn unless_stopped<T>(result: Result<T, Interruption>) -> Result<Option<T>, EngineError> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Interruption::Stopped) => Ok(None),
        Err(Interruption::Failed(error)) => Err(error),
    }
}
