//! The operations for measuring judges against people.

use errata_core::Judge;
use errata_core::gold::{Adoption, GoldExportRequest, GoldRanking, JudgeChange, JudgeChangeRequest};
use errata_core::import::{ColumnReading, RatingsReport, RatingsRequest};
use errata_core::training::GeneratedSetReport;

operations! { caller, job:
    #[kind = Read(Cancellable), host = [], role = Reviewer]
    rank_judges(() => ()) -> Vec<GoldRanking> { caller.workspace()?.rank_judges(&job).await }

    #[kind = Read(Cancellable), host = [], role = Reviewer]
    judge_change(request => JudgeChangeRequest) -> JudgeChange {
        caller.blinded(caller.workspace()?.judge_change(&request, &job).await?).await
    }

    #[kind = Job, host = [], role = Curator]
    adopt_judge(judge => Judge) -> Adoption { caller.workspace()?.adopt_judge(&caller.author(), &judge, &job).await }

    #[kind = Job, host = [Files]]
    export_gold(request => GoldExportRequest) -> GeneratedSetReport {
        caller.workspace()?.export_gold(&request, &job).await
    }

    #[kind = Read(Plain), host = [Files]]
    preview_ratings(request => RatingsRequest) -> Vec<ColumnReading> {
        caller.workspace()?.preview_ratings(&request).await
    }

    #[kind = Job, host = [Files]]
    add_ratings(request => RatingsRequest) -> RatingsReport {
        caller.workspace()?.add_ratings(&caller.author(), &request, &job).await
    }
}
