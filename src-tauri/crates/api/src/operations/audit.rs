//! The operations for auditing a judge.

use errata_core::audit::{AuditDraw, BlindAnswer, BlindItem, BoardAudit, DoubtfulVerdict, JudgeComparison, Revealed};
use indexmap::IndexMap;

use super::SampleRequest;

operations! { caller, job:
    #[kind = Read(Cancellable), host = []]
    audits(() => ()) -> Vec<BoardAudit> { caller.workspace()?.audits(&job).await }

    /// Draws more verdicts to audit, and returns the newly drawn samples by run.
    #[kind = Write, host = []]
    draw_audit(request => AuditDraw) -> IndexMap<String, Vec<String>> {
        caller.workspace()?.draw_audit(&caller.author(), &request, &job).await
    }

    #[kind = Read(Cancellable), host = []]
    next_blind(() => ()) -> Option<BlindItem> { caller.workspace()?.next_blind(&job).await }

    #[kind = Write, host = []]
    answer_blind(answer => BlindAnswer) -> Revealed {
        caller.workspace()?.answer_blind(&caller.author(), &answer).await
    }

    #[kind = Read(Cancellable), host = []]
    judge_comparisons(() => ()) -> Vec<JudgeComparison> { caller.workspace()?.judge_comparisons(&job).await }

    #[kind = Read(Plain), host = []]
    doubtful_verdicts(request => SampleRequest) -> Vec<DoubtfulVerdict> {
        caller.interactive()?.doubtful_verdicts(&request.id).await
    }
}
