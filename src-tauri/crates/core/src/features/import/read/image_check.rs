//! Hashing a source's images, and noting those that are missing, broken or not as declared.

use std::path::Path;

use image::ImageError;

use crate::base::error::Result;
use crate::base::message::{Localised, localised};
use crate::base::parallel::in_parallel;
use crate::files::documents::tiff_page_count;
use crate::files::images::upright_size;
use crate::files::live_files::file_sha256;
use crate::formats::reading::{Bounds, Reader, Samples, SourceSample};
use crate::store::CHUNK;

pub(super) fn check_images(root: &Path, samples: &mut Samples, reader: &mut Reader) -> Result<()> {
    let job = reader.job;
    let bounds = reader.bounds.clone();
    let count = samples.len();
    job.begin(localised!("Checking images", "正在检查图片"), count);
    for start in (0..count).step_by(CHUNK) {
        let indices = Vec::from_iter(start..count.min(start + CHUNK));
        let checked = in_parallel(&indices, |&index| {
            job.advance(1)?;
            let mut sample = samples.get(index)?.unwrap_or_default();
            Ok((check(root, &bounds, &mut sample), sample))
        })?;
        for (index, (fault, sample)) in (start..).zip(checked) {
            if let Some(fault) = fault {
                reader.notices.add(fault, &sample.path);
            }
            samples.put(index, sample);
        }
    }
    Ok(())
}

fn broken() -> Localised {
    localised!("Images that are broken; their labels can still be edited", "图片已损坏，其标注仍可编辑")
}

/// The notice for an image whose header shows that it cannot be used whole.
fn fault_of(file: &Path) -> Option<Localised> {
    match upright_size(file) {
        Err(ImageError::Unsupported(_)) => Some(localised!(
            "Images of a kind that is not supported. Convert them to PNG; their labels can still be edited",
            "不支持这种图片，请转换为 PNG；其标注仍可编辑"
        )),
        Err(_) => Some(broken()),
        Ok(_) if tiff_page_count(file) > 1 => Some(localised!(
            "TIFF files with several pages and one label; only the first page is shown, read and sent to models. Without the label, each page becomes a sample",
            "只有一条标注的多页 TIFF 文件，只有第一页会被显示、识别和发送给模型。去掉该标注后，每一页会各成为一个样本"
        )),
        Ok(_) => None,
    }
}

/// Gives the sample its image's hash, and returns the notice for an image that has a fault.
fn check(root: &Path, bounds: &Bounds, sample: &mut SourceSample) -> Option<Localised> {
    let found = match &sample.unpacked {
        Some(image) => Some((image.sha256.clone(), image.size.is_none().then(broken))),
        None => {
            // A row about a sample that the workspace has needs no image, so a path that leads outside does no harm.
            let is_allowed =
                |file: &Path| if sample.extends.is_some() { bounds.contains(file) } else { bounds.admit(file) };
            let file = Some(root.join(&sample.path)).filter(|file| file.is_file() && is_allowed(file));
            file.and_then(|file| Some((file_sha256(&file).ok()?, fault_of(&file))))
        }
    };
    sample.declared.image_sha256.take_if(|claimed| found.as_ref().is_some_and(|(sha256, _)| claimed == sha256));
    let fault = match &found {
        None if sample.extends.is_some() => None,
        None => {
            Some(localised!("Images that are missing; their labels can still be edited", "图片缺失，其标注仍可编辑"))
        }
        Some((_, Some(fault))) => Some(fault.clone()),
        Some(_) if sample.declared.image_sha256.is_some() => {
            Some(localised!("Images that do not have their declared SHA-256", "图片与声明的 SHA-256 不符"))
        }
        Some(_) => None,
    };
    // A missing image is known by the hash that was declared for it, so that relinking can find it.
    sample.is_missing = found.is_none();
    sample.sha256 = found.map(|(sha256, _)| sha256).or_else(|| sample.declared.image_sha256.take());
    fault
}
