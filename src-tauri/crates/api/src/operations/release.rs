//! The operations for validating the set, and its versions.

use std::path::Path;

use errata_core::Applied;
use errata_core::validation::{Relinked, ValidationReport, ValidationRequest};
use errata_core::versions::{DiffRequest, Difference, FreezeRequest, RevertRequest, Version};

use super::PathRequest;

requests! {
    SamplesRequest { samples: Vec<String> }
    WaiveRequest { keys: Vec<String>, reason: Option<String> }
}

operations! { caller, job:
    /// Validates the set, which reads every image.
    #[kind = Job, host = [Files], role = Curator]
    check(request => ValidationRequest) -> ValidationReport {
        caller.require_owner_if(request.train.is_some())?;
        caller.workspace()?.validate(&request, &job).await
    }

    /// Waives findings. A null reason withdraws the waivers.
    #[kind = Write, host = [], role = Curator]
    waive(request => WaiveRequest) -> Applied {
        caller.workspace()?.waive(&caller.author(), &request.keys, request.reason.as_deref()).await
    }

    /// Looks for the images in the folder `path`.
    #[kind = Job, host = [Files]]
    relink(folder => PathRequest) -> Relinked { caller.workspace()?.relink(Path::new(&folder.path), &job).await }

    #[kind = Write, host = [], role = Curator]
    accept_images(request => SamplesRequest) -> Applied {
        caller.workspace()?.accept_images(&caller.author(), &request.samples, &job).await
    }

    #[kind = Read(Plain), host = [], role = Reviewer]
    versions(() => ()) -> Vec<Version> { caller.workspace()?.versions().await }

    /// Validates the set and freezes a version. Fails with `blocked` while validation finds a blocker.
    #[kind = Job, host = [Files], role = Curator]
    freeze(request => FreezeRequest) -> Version {
        caller.require_owner_if(request.train.is_some())?;
        caller.workspace()?.freeze(&caller.author(), &request, &job).await
    }

    #[kind = Read(Cancellable), host = [], role = Curator]
    diff(request => DiffRequest) -> Difference { caller.blinded(caller.workspace()?.diff(&request, &job).await?).await }

    #[kind = Write, host = [], role = Curator]
    revert(request => RevertRequest) -> Applied { caller.workspace()?.revert(&caller.author(), &request, &job).await }
}
