//! How well a record's path matches an image. It decides between records whose paths end alike, such as
//! `/data/test/1.png` and `/data/train/1.png`.

use crate::base::message::{Localised, localised};
use crate::files::paths::{folded, is_from_elsewhere, tidy};

/// The best result of `matching_parts`.
pub(crate) const EXACT: u32 = u32::MAX;

/// How many parts of the `written` path agree with an image's `full_path`, counted from the end. A path that stays
/// inside the set can mean no other image, and so is exact.
pub(crate) fn matching_parts(written: &str, full_path: &str) -> u32 {
    let written = folded(&tidy(written));
    if !is_from_elsewhere(&written) {
        return EXACT;
    }
    let actual = folded(&tidy(full_path));
    if written == actual {
        return EXACT;
    }
    written.rsplit('/').zip(actual.rsplit('/')).take_while(|(a, b)| a == b).count() as u32
}

/// The notice for a record that was left out because another record's path matches the image better.
pub(crate) fn of_another_folder() -> Localised {
    localised!(
        "Records for images in another folder were left out, since a better path names the image that is here",
        "指向其他文件夹中图片的记录已略过，因为另有记录的路径与此处的图片更相符"
    )
}
