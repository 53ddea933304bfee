//! Helpers for the tests of exports.

use errata_core::export::{ExportFormat, ExportReport, ExportRequest, FormatChoice, Purpose};
use errata_core::import::SourceFormat;
use errata_core::{Job, Result};
use image::RgbImage;
use rand::{RngCore, SeedableRng};

use crate::support::*;

pub fn request(folder: &Folder, name: &str, format: SourceFormat) -> ExportRequest {
    ExportRequest { folder: folder.text_path(name), format: format.into(), ..ExportRequest::default() }
}

pub async fn write(workspace: &TestWorkspace, request: ExportRequest) -> Result<ExportReport> {
    workspace.export(&request, &Job::default()).await
}

/// Each skipped row as `id: reason`, by reason.
pub fn skipped(report: &ExportReport) -> Vec<String> {
    let rows = report.left_out.iter().flat_map(|group| group.rows.iter().map(|row| (&row.id, &group.reason)));
    rows.map(|(id, reason)| format!("{id}: {reason}")).collect()
}

/// An image of random grey squares. Those of two seeds do not look alike.
pub fn noise(seed: u64) -> RgbImage {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
    let cells = RgbImage::from_fn(16, 16, |_, _| image::Rgb([random.next_u32() as u8; 3]));
    image::imageops::resize(&cells, 64, 64, image::imageops::FilterType::Nearest)
}

pub fn save(folder: &Folder, name: &str, image: &RgbImage) {
    folder.write(name, "");
    image.save(folder.path(name)).unwrap();
}

/// The formats that are written from the workspace. The others are made from the source's own files and text.
pub fn formats_of_the_set() -> impl Iterator<Item = FormatChoice> {
    ExportFormat::choices().into_iter().filter(|choice| choice.purpose != Purpose::Upstream)
}
