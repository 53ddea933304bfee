//! Samples' images for the window. They are asked for by sample, never by path.

mod crop;
mod info;
mod light;
mod web_view;

use std::path::PathBuf;

pub use crop::Crop;
pub use info::{ImageInfo, ImageState};
pub use web_view::Picture;
use web_view::picture_of;

use crate::base::error::Result;
use crate::store::{ImageFault, Workspace, queries};

impl Workspace {
    /// A sample's image or its thumbnail, ready for a web view.
    pub async fn picture(&self, sample: &str, thumbnail: bool) -> Result<Picture> {
        let picture = async { picture_of(self.image_file(sample).await?.0, thumbnail).await };
        picture.await.map_err(|error| error.at(sample))
    }

    /// The file of a sample's image, with the hash that it was imported with.
    async fn image_file(&self, sample: &str) -> Result<(PathBuf, Option<String>)> {
        let mut db = self.begin_read().await?;
        let image = queries::images::of_sample(&mut db, sample).await?.ok_or(ImageFault::Missing)?;
        Ok((self.roots_of(&mut db, &image).await?.find(&image)?, image.sha256))
    }
}
