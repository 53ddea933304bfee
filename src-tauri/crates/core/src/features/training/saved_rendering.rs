//! Saving a label's rendering as a PNG file.

use std::path::Path;

use tokio::task::block_in_place;

use super::rendering::{LabelPart, SavedRendering, drawn, notices_of};
use crate::base::error::{AtPath, ErrorCode, Result, input_error};
use crate::features::output::OutputKind;
use crate::files::live_files::file_sha256;
use crate::files::staging::StagedPath;
use crate::files::stamped_png::{record_in_png, write_stamped_png};
use crate::files::text::has_extension;
use crate::store::{Workspace, queries};

impl Workspace {
    /// Without `overwrite`, it replaces only this workspace's own rendering of the same label.
    pub async fn save_rendering(&self, part: &LabelPart, file: &Path, overwrite: bool) -> Result<SavedRendering> {
        let part = &LabelPart { sample: self.stored_id(&part.sample).await?, region: part.region.clone() };
        self.require_writable_png(file).await.map_err(|error| error.at(file.display()))?;
        let (catalog, sample, _) = self.sample_to_draw(&part.sample).await?;
        let drawn = block_in_place(|| drawn(catalog.scheme(), &sample, part.region_of(&sample)?));
        let (element, rendering) = drawn.map_err(|error| error.at(&part.sample))?;
        let (width, height) = rendering.image.dimensions();
        let notices = notices_of(&rendering, part);

        let written_by = self.output_record(OutputKind::new("rendering", (&part.sample, &part.region))).await?;
        let is_taken = file.symlink_metadata().is_ok();
        if is_taken && !overwrite && !self.may_replace(record_in_png(file).as_ref(), &written_by).await? {
            let error = input_error!(
                "another picture is there. Choose another name, or allow overwriting.",
                "该位置已有另一张图片。请换一个文件名，或允许覆盖。"
            );
            return Err(error.coded(ErrorCode::FileExists).at(file.display()));
        }
        let staged = StagedPath::file_beside(file)?;
        write_stamped_png(staged.path(), rendering.image, written_by).at_path(file)?;
        if is_taken { staged.replace(file) } else { staged.publish(file) }?;
        Ok(SavedRendering { file: file.display().to_string(), element, width, height, notices })
    }

    /// Fails unless the name is a PNG's, and the file there is no sample's image.
    async fn require_writable_png(&self, file: &Path) -> Result<()> {
        if !has_extension(file, &["png"]) {
            return Err(input_error!(
                "the picture is a PNG. End its name in .png.",
                "渲染图是 PNG 格式，文件名请以 .png 结尾。"
            ));
        }
        let Ok(sha256) = file_sha256(file) else { return Ok(()) };
        let owner = queries::images::sample_with_hash(&mut self.begin_read().await?, &sha256).await?;
        owner.map_or(Ok(()), |id| {
            Err(input_error!(
                "this is the image of sample `{id}`, and Errata never writes over those. Choose another name.",
                "这是样本 `{id}` 的图片，Errata 不会覆盖它。请换一个文件名。"
            ))
        })
    }
}
