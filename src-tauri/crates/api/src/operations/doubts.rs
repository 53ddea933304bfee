//! The operations for doubts, consensus labels and the spot check.

use errata_core::doubts::{
    Agreement, CharacterCount, CheckCounts, ConsensusLabel, ConsensusPreview, ConsensusRequest, DoubtRef, DoubtState,
    DoubtView, RunConfusions,
};
use errata_core::edits::{DoubtAnswer, Gesture};
use errata_core::review::{DoubtSheet, ListedDoubt};
use errata_core::spot_check::{DrawRequest, SpotCheck};
use errata_core::{Applied, Filter};
use errata_metrics::doubts::Convention;

use super::SampleRequest;

requests! {
    DoubtsRequest { sample: String, label: Option<String>, #[ts(optional)] including: Option<String> }
    SheetRequest { filter: Filter, limit: usize }
    GroupRequest { filter: Filter, group_id: String }
    AnswerRequest { doubts: Vec<DoubtRef>, answer: DoubtAnswer, reason: String }
    CharacterRequest { filter: Filter, character: char }
}

operations! { caller, job:
    /// The doubts about `label`, which is the text in the editor. Null means the stored label.
    /// `including` is the key of a doubt to give even if it is weak.
    #[kind = Read(Cancellable), host = [], role = Reviewer]
    doubts(request => DoubtsRequest) -> Vec<DoubtView> {
        caller.session.open_workspace()?.doubts(&request.sample, request.label.as_deref(), request.including.as_deref(), &job).await
    }

    /// The first rows of the sheet of doubts. In a large set it starts a job that examines the rest.
    #[kind = Read(Cancellable), host = [], role = Reviewer]
    doubt_sheet(request => SheetRequest) -> DoubtSheet {
        caller.doubt_sheet(&caller.allowed_filter(request.filter, &job).await?, request.limit, &job).await
    }

    #[kind = Read(Plain), host = [], role = Reviewer]
    doubt_group(request => GroupRequest) -> Vec<ListedDoubt> {
        let filter = caller.allowed_filter(request.filter, &job).await?;
        caller.interactive()?.doubt_group(&request.group_id, &filter, &job).await
    }

    #[kind = Read(Plain), host = [], role = Reviewer]
    doubt_states(doubts => Vec<DoubtRef>) -> Vec<DoubtState> { caller.interactive()?.doubt_states(&doubts).await }

    #[kind = Write, host = [], role = Reviewer]
    answer_doubts(AnswerRequest { doubts, answer, reason } => AnswerRequest) -> Applied {
        let gesture = Gesture { id: None, reason: &reason };
        caller.interactive()?.answer_doubts(&caller.author(), &doubts, &answer, gesture, &job).await
    }

    /// Adds a convention's rule to the comparison rules.
    #[kind = Write, host = [], role = Curator]
    adopt_convention(convention => Convention) -> () {
        caller.workspace()?.adopt_convention(&caller.author(), convention, &job).await
    }

    #[kind = Read(Cancellable), host = [], role = Reviewer]
    characters(filter => Filter) -> Vec<CharacterCount> {
        caller.workspace()?.characters(&caller.allowed_filter(filter, &job).await?, &job).await
    }

    #[kind = Read(Cancellable), host = [], role = Reviewer]
    samples_with_character(request => CharacterRequest) -> Vec<String> {
        let filter = caller.allowed_filter(request.filter, &job).await?;
        caller.workspace()?.samples_with_character(request.character, &filter, &job).await
    }

    /// What the runs vote for on one sample. Null with fewer than two predictions.
    #[kind = Read(Cancellable), host = [], role = Reviewer]
    draft(request => SampleRequest) -> Option<ConsensusLabel> { caller.workspace()?.draft(&request.id, &job).await }

    #[kind = Read(Cancellable), host = [], role = Reviewer]
    self_check_counts(filter => Filter) -> CheckCounts {
        caller.workspace()?.self_check_counts(&caller.allowed_filter(filter, &job).await?, &job).await
    }

    #[kind = Read(Cancellable), host = [], role = Reviewer]
    agreement(() => ()) -> Agreement { caller.workspace()?.agreement(&job).await }

    #[kind = Read(Cancellable), host = [], role = Reviewer]
    confusions(() => ()) -> Vec<RunConfusions> { caller.workspace()?.confusions(&job).await }

    #[kind = Read(Cancellable), host = [], role = Reviewer]
    preview_consensus(request => ConsensusRequest) -> ConsensusPreview {
        let request = ConsensusRequest { filter: caller.allowed_filter(request.filter, &job).await?, ..request };
        caller.workspace()?.preview_consensus(&request, &job).await
    }

    /// Labels the unlabelled samples with the runs' consensus, as one gesture.
    #[kind = Job, host = [], role = Curator]
    label_by_consensus(request => ConsensusRequest) -> Applied {
        let request = ConsensusRequest { filter: caller.allowed_filter(request.filter, &job).await?, ..request };
        caller.workspace()?.label_by_consensus(&caller.author(), &request, &job).await
    }

    #[kind = Read(Cancellable), host = [], role = Reviewer]
    spot_check(() => ()) -> Option<SpotCheck> { caller.interactive()?.spot_check(&job).await }

    #[kind = Write, host = [], role = Curator]
    draw_spot_check(request => DrawRequest) -> () {
        caller.workspace()?.draw_spot_check(&caller.author(), request, &job).await
    }
}
