//! The images that earlier output holds. Once one has changed or gone at its source, that may be its only copy.

use std::collections::HashSet;

use indexmap::IndexMap;

use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::{Localised, localised};
use crate::base::parallel::in_parallel;
use crate::files::names::Fingerprint;
use crate::model::privacy::public_id;
use crate::store::Roots;
use crate::store::queries::images::LoggedImage;

/// Each is known by its SHA-256.
#[derive(Default)]
pub(super) struct HeldImages {
    /// Every unchanged file of the output, image or not. `relink` can use these.
    files: HashSet<Fingerprint>,
    /// The images that it holds in another form: cut, turned, captured or inside a Parquet file.
    converted: HashSet<Fingerprint>,
    /// Those that were looked for at their source, and have not been found so far.
    lost: IndexMap<Fingerprint, LostImage>,
}

struct LostImage {
    sample: String,
    can_relink: bool,
}

impl HeldImages {
    pub fn new(files: HashSet<Fingerprint>, converted: HashSet<Fingerprint>) -> Self {
        Self { files, converted, lost: IndexMap::new() }
    }

    /// Looks for the held ones among these images at their source. One place that still has an image is enough.
    pub fn look_for(&mut self, images: &[LoggedImage], roots: &Roots, job: &Job) -> Result<()> {
        let held = |logged: &LoggedImage| {
            let sha256 = Fingerprint::from(logged.image.sha256.as_ref()?);
            (self.files.contains(&sha256) || self.converted.contains(&sha256)).then_some(sha256)
        };
        let found = in_parallel(images, |logged| {
            job.advance(usize::from(logged.is_current))?;
            Ok(held(logged).map(|sha256| (sha256, roots.find_unchanged(&logged.image).is_ok())))
        })?;
        for (logged, found) in images.iter().zip(found) {
            match found {
                Some((sha256, true)) => {
                    self.files.remove(&sha256);
                    self.converted.remove(&sha256);
                    self.lost.swap_remove(&sha256);
                }
                Some((sha256, false)) if self.files.contains(&sha256) || self.converted.contains(&sha256) => {
                    let new = || LostImage { sample: logged.sample.clone(), can_relink: false };
                    let can_relink = logged.is_current && self.files.contains(&sha256);
                    self.lost.entry(sha256).or_insert_with(new).can_relink |= can_relink;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The warning about those that `look_for` found nowhere, if there are any.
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
