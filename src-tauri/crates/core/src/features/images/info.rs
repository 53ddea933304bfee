//! Whether a sample's image can be shown, and its size, found without decoding it.

use serde::Serialize;
use ts_rs::TS;

use crate::base::limits::check_pixels;
use crate::base::message::Localised;
use crate::files::images::upright_size;
use crate::model::ImageRef;
use crate::store::{ImageFault, Roots};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ImageState {
    Ok,
    Missing,
    Broken,
    TooLarge,
    /// It lies in a folder that the user has not chosen.
    NotChosen,
}

/// What the window needs to know of a sample's image. `width` and `height` are as displayed,
/// after EXIF orientation, and 0 unless the state is `ok`.
#[derive(Clone, Debug, Serialize, TS)]
pub struct ImageInfo {
    pub path: String,
    /// Differs between images, so that a cache never shows one for another.
    pub version: String,
    pub state: ImageState,
    pub width: u32,
    pub height: u32,
    /// Which limit it is over, and what to do about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub refusal: Option<Localised>,
    /// The folder to allow, if the state is `not_chosen`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub folder: Option<String>,
}

impl ImageInfo {
    pub(crate) fn inspect(image: &ImageRef, roots: &Roots) -> Self {
        let file = roots.find(image);
        let (state, (width, height), refusal) = match file.as_deref().map(upright_size) {
            Ok(Ok(size)) => match check_pixels(size) {
                Ok(()) => (ImageState::Ok, size, None),
                Err(refusal) => (ImageState::TooLarge, (0, 0), Some(refusal.message)),
            },
            Ok(Err(_)) | Err(ImageFault::NotAnImage) => (ImageState::Broken, (0, 0), None),
            Err(ImageFault::NotChosen(_)) => (ImageState::NotChosen, (0, 0), None),
            Err(ImageFault::Missing | ImageFault::Changed) => (ImageState::Missing, (0, 0), None),
        };
        Self {
            path: image.path.clone(),
            version: image.sha256.clone().unwrap_or_default(),
            state,
            width,
            height,
            refusal,
            folder: file.err().and_then(|fault| fault.folder()),
        }
    }
}
