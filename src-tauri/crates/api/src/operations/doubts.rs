//! The operations for doubts, consensus labels and the spot check.

use errata_core::doubts::{
    Agreement, CheckCounts, ConsensusLabel, ConsensusPreview, ConsensusRequest, DoubtView, RunConfusions,
};
use errata_core::spot_check::{DrawRequest, SpotCheck};
use errata_core::{Applied, Filter};

use super::SampleRequest;

requests! {
    DoubtsRequest { sample: String, label: Option<String> }
}

operations! { caller, job:
    /// The doubts about `label`, which is the text in the editor. Null means the stored label.
    #[kind = Read(Cancellable), host = []]
    doubts(request => DoubtsRequest) -> Vec<DoubtView> {
        caller.session.open_workspace()?.doubts(&request.sample, request.label.as_deref(), &job).await
    }

    /// What the runs vote for on one sample. Null with fewer than two predictions.
    #[kind = Read(Cancellable), host = []]
    draft(request => SampleRequest) -> Option<ConsensusLabel> { caller.workspace()?.draft(&request.id, &job).await }

    #[kind = Read(Cancellable), host = []]
    self_check_counts(filter => Filter) -> CheckCounts { caller.workspace()?.self_check_counts(&filter, &job).await }

    #[kind = Read(Cancellable), host = []]
    agreement(() => ()) -> Agreement { caller.workspace()?.agreement(&job).await }

    #[kind = Read(Cancellable), host = []]
    confusions(() => ()) -> Vec<RunConfusions> { caller.workspace()?.confusions(&job).await }

    #[kind = Read(Cancellable), host = []]
    preview_consensus(request => ConsensusRequest) -> ConsensusPreview {
        caller.workspace()?.preview_consensus(&request, &job).await
    }

    /// Labels the unlabelled samples with the runs' consensus, as one gesture.
    #[kind = Job, host = []]
    label_by_consensus(request => ConsensusRequest) -> Applied {
        caller.workspace()?.label_by_consensus(&caller.author(), &request, &job).await
    }

    #[kind = Read(Cancellable), host = []]
    spot_check(() => ()) -> Option<SpotCheck> { caller.interactive()?.spot_check(&job).await }

    #[kind = Write, host = []]
    draw_spot_check(request => DrawRequest) -> () {
        caller.workspace()?.draw_spot_check(&caller.author(), request, &job).await
    }
}
