//! Finding the image file that an export copies for a sample.

use super::release::Release;
use super::selection::{SelectedSample, Selection};
use crate::base::error::Result;
use crate::files::live_files::file_sha256;
use crate::model::ImageRef;
use crate::store::{ImageFault, ImageFile};

/// The sample's image file. The inner error is a reason to leave the image out.
///
/// A frozen version is written with the images that it had or not at all, so there a lost image is the outer error.
pub(super) fn image_file(selection: &Selection, selected: &SelectedSample) -> Result<ImageFile> {
    let SelectedSample { log, sample, .. } = selected;
    let roots = &selection.roots;
    let find =
        |image: &ImageRef| if selection.verifies_hashes { roots.find_unchanged(image) } else { roots.find(image) };
    let Some(release) = selection.version_view.frozen.as_ref().map(Release::new) else {
        return Ok(find(&sample.image));
    };
    let Some(frozen_hash) = release.image_of(&log.sample, sample) else { return Ok(Err(ImageFault::Missing)) };
    // If the image changed before the freeze and that was waived, the changed file is at the imported image's place.
    let waived = || roots.locate(&sample.image).filter(|file| file_sha256(file).is_ok_and(|now| now == frozen_hash));
    let frozen_image = ImageRef { sha256: Some(frozen_hash.clone()), ..sample.image.clone() };
    match find(&frozen_image).or_else(|fault| waived().ok_or(fault)) {
        Err(ImageFault::Missing | ImageFault::Changed) => Err(release.lost_image(sample)),
        Err(fault @ ImageFault::NotChosen(_)) => Err(fault.into()),
        file => Ok(file),
    }
}
