//! Simulated camera captures of a workspace's samples. Each keeps its sample's label, and its regions' outlines are warped
//! with the image.

mod preview;
mod writing;

use errata_synth::capture::{Capture, LONGEST_SIDE, MOST_PIXELS, Shot, capture, is_within_limits};
pub use errata_synth::capture::{Strength, Surface};
use image::DynamicImage;
pub use preview::{CapturePreview, CapturePreviewRequest, CaptureSide};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
pub use writing::CaptureRequest;

use crate::base::error::{Result, input_error};
use crate::base::hash::sha256;
use crate::base::job::Job;
use crate::base::message::{Localised, localised};
use crate::files::images::{decode_upright, upright_size};
use crate::model::filter::Filter;
use crate::model::stored::CAPTURE_SURFACE;
use crate::model::{Catalog, Sample};
use crate::store::queries::listing::filtered_ids;
use crate::store::{Roots, Snapshot};

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct CaptureOptions {
    pub filter: Filter,
    pub seed: u32,
    pub strength: Strength,
    /// If none is given, it is a screen for text and code, and paper for the rest.
    pub surface: Option<Surface>,
}

impl CaptureOptions {
    /// The ids of the samples to capture. Those that are captures already are left out, unless the filter asks for them.
    async fn sources(&self, db: &mut Snapshot, catalog: &Catalog, job: &Job) -> Result<Vec<String>> {
        let mut filter = self.filter.clone();
        if !filter.asks_for_attribute(CAPTURE_SURFACE) {
            filter.attributes.insert(CAPTURE_SURFACE.into(), String::new());
        }
        let ids = filtered_ids(db, catalog, &filter, job).await?;
        if ids.is_empty() {
            return Err(input_error!(
                "no sample passes the filter, other than any that are captures already. Widen it.",
                "除已有的拍摄图外，没有样本符合筛选条件，请放宽条件。"
            ));
        }
        Ok(ids)
    }

    fn surface_of(&self, sample: &Sample) -> Surface {
        self.surface.unwrap_or(if sample.kind.is_of_documents() { Surface::Paper } else { Surface::Screen })
    }

    /// Makes one capture. It depends only on the options, this sample and `copy`, which counts from 1.
    fn take(&self, id: &str, sample: &Sample, image: &DynamicImage, copy: u32) -> Result<Capture> {
        let digest = sha256(format!("{} {copy} {id}", self.seed));
        let seed = u64::from_str_radix(&digest[..16], 16).expect("a digest is hexadecimal");
        capture(image, Shot { surface: self.surface_of(sample), strength: self.strength, seed }).map_err(|cause| {
            input_error!("the capture cannot be saved ({cause}).", "无法保存拍摄图（{cause}）。").at(id)
        })
    }
}

/// A sample's image, or why it is passed over.
fn source_image(roots: &Roots, sample: &Sample) -> Result<DynamicImage, Localised> {
    let broken =
        |_| localised!("Passed over, because the image is broken. Replace it", "图片已损坏，已跳过。请替换图片");
    let file = roots
        .find_unchanged(&sample.image)
        .map_err(|fault| localised!("Passed over.", "已跳过。").then(fault.reason()))?;
    if !is_within_limits(upright_size(&file).map_err(broken)?.into()) {
        let megapixels = MOST_PIXELS / 1_000_000;
        return Err(localised!(
            "Passed over, because the image has more than {megapixels} megapixels or a side over {LONGEST_SIDE} pixels. Cut it into parts, or scale it down",
            "图片超过 {MOST_PIXELS} 像素或边长超过 {LONGEST_SIDE} 像素，已跳过。请将其切分或缩小"
        ));
    }
    decode_upright(&file).map_err(broken)
}
