//! The operations for scores and comparisons.

use errata_core::TextMetric;
use errata_core::scores::{
    CaptureComparison, CommonScores, CompareRequest, HeadToHead, PageBreakdown, RanksInDoubt, ScoreRequest, Scores,
};
use errata_metrics::interval::Estimate;
use indexmap::IndexMap;

operations! { caller, job:
    #[kind = Read(Cancellable), host = [], role = Reviewer]
    scores(request => ScoreRequest) -> Scores {
        let is_from_tallies = request.attribute.is_none() && request.version.is_none() && !request.common;
        let workspace = if is_from_tallies { caller.interactive()? } else { caller.workspace()? };
        workspace.scores(&request, &job).await
    }

    /// For each board of `scores`, in the same order, each run's 95% sampling interval.
    #[kind = Read(Cancellable), host = [], role = Reviewer]
    intervals(request => ScoreRequest) -> Vec<IndexMap<String, Estimate>> {
        caller.workspace()?.intervals(&request, &job).await
    }

    #[kind = Read(Cancellable), host = [], role = Reviewer]
    compare(request => CompareRequest) -> HeadToHead { caller.blinded(caller.workspace()?.compare(&request, &job).await?).await }

    /// Each partial run against each other run of its board, on the samples that both have.
    #[kind = Read(Cancellable), host = [], role = Reviewer]
    partial_runs(request => ScoreRequest) -> Vec<CommonScores> { caller.workspace()?.partial_runs(&request, &job).await }

    #[kind = Read(Cancellable), host = [], role = Reviewer]
    ranks_in_doubt(request => ScoreRequest) -> RanksInDoubt { caller.workspace()?.ranks_in_doubt(&request, &job).await }

    #[kind = Read(Cancellable), host = [], role = Reviewer]
    page_breakdown(request => ScoreRequest) -> PageBreakdown { caller.workspace()?.page_breakdown(&request, &job).await }

    /// Compares the scores on captures by a metric. Null means Overall for pages, else the scheme's metric.
    #[kind = Read(Cancellable), host = []]
    compare_captures(metric => Option<TextMetric>) -> CaptureComparison {
        caller.workspace()?.compare_captures(metric, &job).await
    }
}
