//! The file that an export copies for a sample.

use super::release::Release;
use super::selection::{Chosen, Selection};
use crate::base::error::Result;
use crate::files::live_files::file_sha256;
use crate::model::ImageRef;
use crate::store::{ImageFault, ImageFile};

/// The inner error is a reason to leave the image out. A frozen version is written with the images that it had, or
/// not at all.
pub(super) fn image_file(selection: &Selection, chosen: &Chosen) -> Result<ImageFile> {
    let (Chosen { log, sample, .. }, roots) = (chosen, &selection.roots);
    let find = |image: &ImageRef| if selection.takes_hashes { roots.find_unchanged(image) } else { roots.find(image) };
    let Some(release) = selection.moment.frozen.as_ref().map(Release::new) else { return Ok(find(&sample.image)) };
    let Some(then) = release.image_of(&log.sample, sample) else { return Ok(Err(ImageFault::Missing)) };
    // A change that was waived before the freeze lies where the imported image was relinked to.
    let waived = || roots.locate(&sample.image).filter(|file| file_sha256(file).is_ok_and(|now| now == then));
    match find(&ImageRef { sha256: Some(then.clone()), ..sample.image.clone() }).or_else(|fault| waived().ok_or(fault))
    {
        Err(ImageFault::Missing | ImageFault::Changed) => Err(release.lost_image(sample)),
        Err(fault @ ImageFault::NotChosen(_)) => Err(fault.into()),
        file => Ok(file),
    }
}
