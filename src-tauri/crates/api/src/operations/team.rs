//! The operations for shares, patches and merging.

use std::path::Path;

use errata_core::team::{MergeReport, PatchReport, PatchRequest, ShareRequest, SharesReport, Team};

use super::PathRequest;

operations! { caller, job:
    #[kind = Read(Cancellable), host = [], role = Reviewer]
    team(() => ()) -> Team { caller.workspace()?.team(&job).await }

    #[kind = Job, host = [Files]]
    preview_merge(file => PathRequest) -> MergeReport {
        caller.workspace()?.preview_merge(Path::new(&file.path), &job).await
    }

    /// Merges a workspace, a patch or a share's .zip.
    #[kind = Job, host = [Files]]
    merge(file => PathRequest) -> MergeReport { caller.workspace()?.merge(Path::new(&file.path), &job).await }

    #[kind = Job, host = [Files]]
    write_patch(request => PatchRequest) -> PatchReport { caller.workspace()?.write_patch(&request, &job).await }

    #[kind = Read(Cancellable), host = [Files]]
    preview_shares(request => ShareRequest) -> SharesReport { caller.workspace()?.preview_shares(&request, &job).await }

    #[kind = Job, host = [Files]]
    cut_shares(request => ShareRequest) -> SharesReport {
        caller.workspace()?.cut_shares(&caller.author(), &request, &job).await
    }
}
