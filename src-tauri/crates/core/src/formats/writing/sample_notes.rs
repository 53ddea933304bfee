//! What a `Package` records about a sample where the format itself has no place for it.

use crate::base::error::Result;
use crate::files::package::Package;
use crate::files::paths::composed;
use crate::model::Sample;
use crate::model::privacy::public_id;

impl Package {
    /// Lists the image in `errata.json` if a model made its label. `image` is its path in the export.
    pub fn flag_if_model_made(&mut self, sample: &Sample, image: &str) {
        if sample.is_model_made() {
            self.flags.model_made.insert(composed(image).into_owned());
        }
    }

    /// Records that the sample's image is written cropped, redrawn, captured or inside another file.
    pub fn note_converted_image(&mut self, id: &str, sample: &Sample) -> Result<()> {
        match &sample.image.sha256 {
            Some(sha256) if !self.is_preview() => {
                self.converted_images.add(&public_id(id), sha256.clone(), &self.scratch())
            }
            _ => Ok(()),
        }
    }
}
