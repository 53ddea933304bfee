//! One sample beside its first capture, for the window.

use errata_metrics::geometry::Point;
use errata_synth::capture::control_grid;
use image::DynamicImage;
use serde::{Deserialize, Serialize};
use tokio::task::block_in_place;
use ts_rs::TS;

use super::{CaptureOptions, source_image};
use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::base::message::Localised;
use crate::features::training::Preview;
use crate::model::Sample;
use crate::store::{Workspace, read_log};

#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct CapturePreviewRequest {
    pub options: CaptureOptions,
    /// The index among the samples that pass the filter, from 0. An index past the end means the last.
    pub place: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct CapturePreview {
    pub sample: String,
    pub place: usize,
    pub total: usize,
    /// The source and its capture, unless it is passed over.
    pub sides: Option<[CaptureSide; 2]>,
    pub passed_over: Option<Localised>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct CaptureSide {
    pub picture: Preview,
    pub outlines: Vec<Vec<Point>>,
    pub control_points: Vec<Point>,
}

fn sides(options: &CaptureOptions, id: &str, sample: &Sample, image: DynamicImage) -> Result<[CaptureSide; 2]> {
    let capture = options.take(id, sample, &image, 1)?;
    let picture = image::load_from_memory(&capture.jpeg).map_err(|cause| {
        input_error!("the capture cannot be shown ({cause}).", "无法显示拍摄图（{cause}）。").at(id)
    })?;
    let outlines: Vec<_> = sample.regions_as_read().into_iter().map(|region| region.outline.clone()).collect();
    let captured = CaptureSide {
        picture: Preview::of(picture)?,
        outlines: outlines.iter().map(|outline| capture.warp.outline(outline)).collect(),
        control_points: capture.warp.control_points(),
    };
    Ok([
        CaptureSide { picture: Preview::of(image)?, outlines, control_points: control_grid(capture.warp.source) },
        captured,
    ])
}

impl Workspace {
    pub async fn preview_capture(&self, request: &CapturePreviewRequest, job: &Job) -> Result<CapturePreview> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let roots = self.roots(&mut db).await?;
        let ids = request.options.sources(&mut db, &catalog, job).await?;
        let place = request.place.min(ids.len() - 1);
        let id = &ids[place];
        let sample = Sample::current(&read_log(&mut db, id).await?)?;
        drop(db);
        let (sides, passed_over) = match block_in_place(|| source_image(&roots, &sample)) {
            Ok(image) => (Some(block_in_place(|| sides(&request.options, id, &sample, image))?), None),
            Err(reason) => (None, Some(reason)),
        };
        Ok(CapturePreview { sample: id.clone(), place, total: ids.len(), sides, passed_over })
    }
}
