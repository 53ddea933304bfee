//! The check that a merge joins no two images under one id.
//!
//! Two copies may each import another image as `9`. Their logs would become one sample's, and the label of one image
//! would be shown and exported with the other.

use crate::base::error::{Error, Result, input_error};
use crate::model::ImageRef;
use crate::model::log::{Ancestry, Edit, Field, Log, NULL};

/// How many ids the refusal names.
const MOST_NAMED: usize = 20;

/// An edit of a sample's image, with the hash that it gives.
struct ImageEdit<'a> {
    edit: &'a Edit,
    sha256: Option<String>,
}

impl ImageEdit<'_> {
    /// Whether the two are of one picture: they have the same hash, or one took the other's place in some copy.
    fn is_linked_to(&self, other: &Self) -> bool {
        let replaces = |later: &Edit, earlier: &Edit| later.replaces.split_whitespace().any(|id| id == earlier.id());
        let has_same_hash = self.sha256.is_some() && self.sha256 == other.sha256;
        has_same_hash || replaces(self.edit, other.edit) || replaces(other.edit, self.edit)
    }
}

/// Whether a sample's log holds a second, unrelated image, or work that was given for one.
///
/// An image whose import was undone does no harm, unless another copy has worked on it meanwhile.
pub(super) fn has_two_images(log: &Log, ancestry: &Ancestry) -> Result<bool> {
    let history = log.history(&Field::Image.own());
    if history.0.len() < 2 {
        return Ok(false);
    }
    let mut others = Vec::new();
    for edit in history.0 {
        others.push(ImageEdit { edit, sha256: edit.read::<Option<ImageRef>>()?.and_then(|image| image.sha256) });
    }
    let Some(first) = others.iter().position(|image| !image.edit.is_void && image.sha256.is_some()) else {
        return Ok(false);
    };
    let mut own = vec![others.remove(first)];
    while let Some(linked) = others.iter().position(|other| own.iter().any(|image| image.is_linked_to(other))) {
        own.push(others.remove(linked));
    }
    // An image that was missing at its import may be any picture.
    others.retain(|image| image.sha256.is_some());
    if others.is_empty() {
        return Ok(false);
    }
    let is_for_another_image = |work: &Edit| {
        let has_seen = |image: &ImageEdit| ancestry.has_seen(&work.batch.id, &image.edit.batch.id);
        others.iter().any(has_seen) && !own.iter().any(has_seen)
    };
    let fields = log.histories().filter(|(slot, _)| !matches!(slot.field, Field::Assigned(_)));
    let mut work = fields.flat_map(|(_, history)| history.heads()).filter(|edit| edit.value != NULL);
    Ok(others.iter().any(|image| !image.edit.is_void) || work.any(is_for_another_image))
}

/// The error for a merge that would join two images under each of these ids.
pub(super) fn refusal(ids: &[String]) -> Error {
    let count = ids.len();
    let mut named = ids[..count.min(MOST_NAMED)].join(", ");
    if count > MOST_NAMED {
        named.push_str(", …");
    }
    input_error!(
        "each copy has another image under the same id ({count}: {named}), so a merge would give one image the other's label. In one copy, undo the import that brought its image; then merge, and import that folder again. Or, instead of merging, export the other copy and import that here.",
        "两个副本在相同的 id 下是不同的图片（共 {count} 个：{named}），合并会把一张图片的标注安到另一张上。请在其中一个副本里撤销带来该图片的导入，合并后再重新导入那个文件夹；也可以不合并，改为导出另一个副本，再导入到这里。"
    )
}
