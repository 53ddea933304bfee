//! Naming and copying the images of pages. OmniDocBench and layout lines both keep them directly in `images/`.

use crate::base::error::Result;
use crate::base::message::localised;
use crate::files::names::{UniquePaths, safe_name};
use crate::files::paths::{last_part, without_extension};
use crate::formats::writing::pictures::{Pictures, turned};
use crate::formats::writing::{ImageOrNotices, OutgoingSample, Output};

#[derive(Default)]
pub(crate) struct PageImages {
    stems: UniquePaths,
}

/// What a page is called in the export.
pub(crate) struct PageName {
    /// The stem of its image, and of every other file that is written for it.
    pub stem: String,
    /// Its image's file name.
    pub image: String,
}

impl PageImages {
    /// With `turns_upright`, an image that only its EXIF orientation shows upright is turned and saved again.
    pub fn copy(
        &mut self,
        OutgoingSample { log, sample, .. }: OutgoingSample,
        image: ImageOrNotices,
        turns_upright: bool,
        output: &mut Output,
    ) -> Result<PageName> {
        let own_name = last_part(&sample.image.path);
        let own_stem = without_extension(own_name);
        let stem = self.stems.reserve(&safe_name(own_stem), "");
        if stem != own_stem {
            let message = localised!(
                "Files were renamed, because Windows cannot hold their names or another had them",
                "以下文件的名字在 Windows 上不可用或已被占用，已改名"
            );
            output.notices.add(message, format!("{own_name} → {stem}"));
        }
        let mut name = format!("{stem}{}", &own_name[own_stem.len()..]);
        let file = match image {
            Ok(file) => file,
            Err(notices) => {
                output.notices.extend(notices);
                return Ok(PageName { stem, image: name });
            }
        };
        let upright = match Pictures::open(&file, output.package.is_preview()) {
            Ok(mut pictures) if turns_upright && pictures.is_turned => pictures.get(None, None)?.ok(),
            _ => None,
        };
        if let Some(picture) = &upright {
            output.notices.add(turned(), &log.sample);
            output.package.note_converted_image(&log.sample, sample)?;
            name = format!("{}.{}", without_extension(&name), picture.extension);
        }
        output.package.copy(&format!("images/{name}"), upright.as_ref().map_or(&file, |picture| &picture.file))?;
        Ok(PageName { stem, image: name })
    }
}
