//! The check that another workspace holds the same set. It matters because a merge joins samples by their ids, and cannot be
//! undone.

use std::collections::HashSet;

use super::other_copy::OtherCopy;
use crate::base::error::{Result, input_error};
use crate::store::{Snapshot, queries};

/// Copies of one workspace pass. Separate imports pass if most of the smaller one's images are in the other under the
/// same ids. An image counts once, so blank pages that two sets have in common do not make them one.
pub(super) async fn require_same_set(db: &mut Snapshot, other: &mut OtherCopy, held: &HashSet<&str>) -> Result<()> {
    if other.origins.iter().any(|id| held.contains(&**id)) {
        return Ok(());
    }
    let Some(theirs) = other.images().await? else {
        return Err(input_error!(
            "the patch was made in a workspace that is no copy of this one. Merge that workspace itself, once.",
            "该补丁来自另一个工作区，并非本工作区的副本。请先直接合并那个工作区一次。"
        ));
    };
    let ours = queries::images::hashes_by_sample(db).await?;
    let own_images: HashSet<&String> = ours.values().collect();
    let their_images: HashSet<&String> = theirs.values().collect();
    let alike = theirs.iter().filter(|(id, sha256)| ours.get(*id) == Some(*sha256)).map(|(_, sha256)| sha256);
    let alike = HashSet::<&String>::from_iter(alike).len();
    let smaller = own_images.len().min(their_images.len());
    match alike {
        _ if 2 * alike > smaller => Ok(()),
        _ if own_images.is_disjoint(&their_images) => Err(input_error!(
            "it shares no images with this workspace, so it is another set. To add its samples, export them and import that.",
            "它与本工作区没有任何相同的图片，属于另一个数据集。如需加入其样本，请先导出再导入。"
        )),
        _ => Err(input_error!(
            "only {alike} of {smaller} images are in both workspaces under the same id, so it is another set. To add its samples, export them and import that.",
            "{smaller} 张图片中只有 {alike} 张以相同的 id 同时存在于两个工作区，因此它属于另一个数据集。如需加入其样本，请先导出再导入。"
        )),
    }
}
