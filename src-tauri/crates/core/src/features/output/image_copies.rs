//! The copies of images in earlier output. If an image has changed or gone at its source, that may be its only copy, and
//! replacing the output would lose it.

use std::collections::HashSet;

use indexmap::IndexMap;

use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::{Localised, localised};
use crate::base::parallel::in_parallel;
use crate::files::names::CaselessHash;
use crate::model::privacy::public_id;
use crate::store::Roots;
use crate::store::queries::images::LoggedImage;

/// The images in one folder of output, each known by its SHA-256. One is taken out when it is found at its source.
#[derive(Default)]
pub(super) struct ImageCopies {
    /// Every unchanged file of the output, image or not. `relink` can use these.
    files: HashSet<CaselessHash>,
    /// The images that it holds in another form: cropped, turned, captured or inside a Parquet file.
    converted: HashSet<CaselessHash>,
    /// The images that were looked for at their source, and have not been found so far.
    lost: IndexMap<CaselessHash, LostImage>,
}

struct LostImage {
    sample: String,
    can_relink: bool,
}

impl ImageCopies {
    pub fn new(files: HashSet<CaselessHash>, converted: HashSet<CaselessHash>) -> Self {
        Self { files, converted, lost: IndexMap::new() }
    }

    fn contains(&self, sha256: &CaselessHash) -> bool {
        self.files.contains(sha256) || self.converted.contains(sha256)
    }

    /// Looks at the source of each of these images that the output has a copy of. One source that still has it is enough.
    pub fn look_for_sources(&mut self, images: &[LoggedImage], roots: &Roots, job: &Job) -> Result<()> {
        let lookups = in_parallel(images, |logged| {
            job.advance(usize::from(logged.is_current))?;
            let copied = logged.image.sha256.as_ref().map(CaselessHash::from).filter(|sha256| self.contains(sha256));
            Ok(copied.map(|sha256| (sha256, roots.find_unchanged(&logged.image).is_ok())))
        })?;
        for (logged, lookup) in images.iter().zip(lookups) {
            let Some((sha256, is_at_source)) = lookup else { continue };
            if is_at_source {
                self.files.remove(&sha256);
                self.converted.remove(&sha256);
                self.lost.swap_remove(&sha256);
            } else if self.contains(&sha256) {
                let new = || LostImage { sample: logged.sample.clone(), can_relink: false };
                let can_relink = logged.is_current && self.files.contains(&sha256);
                self.lost.entry(sha256).or_insert_with(new).can_relink |= can_relink;
            }
        }
        Ok(())
    }

    /// The warning about the images that `look_for_sources` found nowhere, if there are any.
    pub fn only_copies(&self) -> Option<Localised> {
        let (_, first) = self.lost.first()?;
        let can_relink = self.lost.values().any(|lost| lost.can_relink);
        Some(warning(&public_id(&first.sample), self.lost.len(), can_relink))
    }
}

fn warning(first: &str, count: usize, can_relink: bool) -> Localised {
    let cause = localised!(
        "The folder may hold the only copies of images that have changed or can no longer be read at their source ({count} in all, such as that of `{first}`). Writing here would delete them.",
        "有些图片在来源处已被改动或无法读取（共 {count} 张，如 `{first}` 的图片），该文件夹中可能是它们仅存的副本。在此写入会将其删除。"
    );
    if !can_relink {
        return cause;
    }
    cause.then(
        localised!(
            "To use these copies, relink this folder on the Release screen, and write to another.",
            "如需使用这些副本，请在“发布”页重新链接该文件夹，并写入其他文件夹。"
        )
        .on_command_line(localised!(
            "To use these copies, relink this folder (`errata relink WS DIR`) and write to another.",
            "如需使用这些副本，请重新链接该文件夹（`errata relink WS DIR`），并写入其他文件夹。"
        )),
    )
}
