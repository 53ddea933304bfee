//! The operations for making training data.

use std::path::Path;

use errata_core::Task;
use errata_core::training::{
    self, CapturePreview, CapturePreviewRequest, CaptureRequest, ChartPreview, ChartRecipe, ChartsRequest,
    DamagePreview, DamageRequest, DrawnPart, GeneratedSetReport, LabelPart, PairsRequest, RenderedLabel,
    SavedRendering, TaskExamples,
};
use tokio::task::block_in_place;

use super::SampleRequest;

requests! {
    SaveRendering { part: LabelPart, file: String, #[ts(optional)] overwrite: Option<bool> }
}

operations! { caller, job:
    #[kind = Read(Cancellable), host = []]
    task_examples(task => Task) -> TaskExamples { caller.workspace()?.task_examples(task, &job).await }

    #[kind = Read(Plain), host = []]
    preview_capture(request => CapturePreviewRequest) -> CapturePreview {
        caller.workspace()?.preview_capture(&request, &job).await
    }

    #[kind = Job, host = [Files]]
    write_captures(request => CaptureRequest) -> GeneratedSetReport {
        caller.workspace()?.write_captures(&request, &job).await
    }

    #[kind = Read(Pure), host = []]
    preview_charts(recipe => ChartRecipe) -> Vec<ChartPreview> { block_in_place(|| recipe.previews()) }

    /// Writes a set of charts. It needs no open workspace.
    #[kind = Job, host = [Files]]
    write_charts(request => ChartsRequest) -> GeneratedSetReport {
        training::write_charts(caller.workspace().ok().as_ref(), &request, &job).await
    }

    #[kind = Read(Plain), host = [], role = Reviewer]
    drawn_parts(request => SampleRequest) -> Vec<DrawnPart> { caller.workspace()?.drawn_parts(&request.id).await }

    #[kind = Read(Plain), host = []]
    preview_damage(request => DamageRequest) -> DamagePreview { caller.workspace()?.preview_damage(&request).await }

    #[kind = Job, host = [Files]]
    write_pairs(request => PairsRequest) -> GeneratedSetReport { caller.workspace()?.write_pairs(&request, &job).await }

    #[kind = Read(Plain), host = [], role = Reviewer]
    rendering(part => LabelPart) -> RenderedLabel { caller.workspace()?.rendering(&part).await }

    #[kind = Write, host = [Files]]
    save_rendering(request => SaveRendering) -> SavedRendering {
        let overwrite = request.overwrite == Some(true);
        caller.workspace()?.save_rendering(&request.part, Path::new(&request.file), overwrite).await
    }
}
