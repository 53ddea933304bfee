//! Generated pictures as PNG, for a file or for the window.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::{DynamicImage, ImageFormat};
use serde::Serialize;
use ts_rs::TS;

use crate::base::error::{Result, input_error};
use crate::files::images::encoded;

/// A preview with a longer side than this is scaled down.
const PREVIEW_SIDE: u32 = 1400;

/// A picture for the window, as a `data:` URL. The size is that of the picture before it was scaled down.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Preview {
    pub url: String,
    pub width: u32,
    pub height: u32,
}

impl Preview {
    pub(crate) fn of(picture: DynamicImage) -> Result<Self> {
        let (width, height) = (picture.width(), picture.height());
        let shown =
            if width.max(height) > PREVIEW_SIDE { picture.thumbnail(PREVIEW_SIDE, PREVIEW_SIDE) } else { picture };
        Ok(Self { url: format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png(shown)?)), width, height })
    }
}

/// The picture as the bytes of a PNG file.
pub(crate) fn png(picture: DynamicImage) -> Result<Vec<u8>> {
    encoded(picture, ImageFormat::Png)
        .map_err(|cause| input_error!("the picture cannot be saved ({cause}).", "无法保存图片（{cause}）。"))
}
