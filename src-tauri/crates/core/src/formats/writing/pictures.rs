//! A sample's image as other tools need it: upright without help from EXIF, and whole or cropped to a region.

use std::path::{Path, PathBuf};

use image::{DynamicImage, ImageFormat};
use tempfile::TempPath;

use crate::base::error::{AtPath, Result};
use crate::base::message::{Localised, localised};
use crate::files::images::{IMAGE_EXTENSIONS, ImageHeader, decode_upright, encoded};
use crate::files::text::has_extension;
use crate::model::Region;
use crate::model::crop::{crop_region, crop_size, for_parser};
use crate::model::task::Task;

/// Makes the pictures of one image, which is decoded at most once.
pub(crate) struct Pictures {
    source: PathBuf,
    format: ImageFormat,
    size: [u32; 2],
    pub is_turned: bool,
    /// A preview decodes nothing.
    is_preview: bool,
    decoded: Option<DynamicImage>,
}

pub(crate) struct Picture {
    /// The file to copy. In a preview, it is the source's.
    pub file: PathBuf,
    pub extension: String,
    pub size: [u32; 2],
    /// The temporary file, if the picture had to be encoded again.
    made: Option<TempPath>,
}

impl Picture {
    pub fn is_remade(&self) -> bool {
        self.made.is_some()
    }
}

fn broken() -> Localised {
    localised!("The image cannot be read", "图片无法读取")
}

pub(crate) fn turned() -> Localised {
    localised!(
        "Images were turned upright and saved again, since other tools ignore EXIF orientation",
        "以下图片已转正后重新保存，因为其他工具会忽略 EXIF 方向"
    )
}

impl Pictures {
    pub fn open(file: &Path, is_preview: bool) -> Result<Self, Localised> {
        let ImageHeader { format, upright_size, is_turned } = ImageHeader::of(file).map_err(|_| broken())?;
        let format = format.unwrap_or(ImageFormat::Png);
        let size = upright_size.into();
        Ok(Self { source: file.to_owned(), format, size, is_turned, is_preview, decoded: None })
    }

    /// The whole image, or one region of it. For a task, it is prepared as the model is given it. The inner error is a
    /// reason to skip the row.
    pub fn get(&mut self, region: Option<&Region>, task: Option<Task>) -> Result<Result<Picture, Localised>> {
        let size = region.map_or(Some(self.size), |region| crop_size(self.size, &region.outline, region.rotation));
        let Some(size) = size else {
            return Ok(Err(localised!("The region has no outline on the image", "该区域在图片上没有轮廓")));
        };
        let is_remade = region.is_some() || self.is_turned || task.is_some_and(Task::is_of_layout);
        let keeps_format = !is_remade || (region.is_none() && self.format == ImageFormat::Jpeg);
        let format = if keeps_format { self.format } else { ImageFormat::Png };
        let extension = match self.source.extension().and_then(|own| own.to_str()) {
            Some(own) if keeps_format && has_extension(&self.source, IMAGE_EXTENSIONS) => own.to_owned(),
            _ => format.extensions_str()[0].to_owned(),
        };
        if !is_remade || self.is_preview {
            return Ok(Ok(Picture { file: self.source.clone(), extension, size, made: None }));
        }
        let Some(bytes) = self.remade(region, task, format) else { return Ok(Err(broken())) };
        let made = tempfile::Builder::new().suffix(&format!(".{extension}")).tempfile();
        let made = made.at_path(&std::env::temp_dir())?.into_temp_path();
        std::fs::write(&made, bytes).at_path(&made)?;
        Ok(Ok(Picture { file: made.to_path_buf(), extension, size, made: Some(made) }))
    }

    fn remade(&mut self, region: Option<&Region>, task: Option<Task>, format: ImageFormat) -> Option<Vec<u8>> {
        self.decoded = self.decoded.take().or_else(|| decode_upright(&self.source).ok());
        let image = self.decoded.as_ref()?;
        let image = match (task, region) {
            (Some(task), _) => for_parser(image, task, region)?,
            (None, Some(region)) => crop_region(image, &region.outline, region.rotation)?,
            (None, None) => image.clone(),
        };
        encoded(image, format).ok()
    }
}
