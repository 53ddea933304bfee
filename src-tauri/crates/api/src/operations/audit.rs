//! The operations for auditing a judge.

use errata_core::audit::{AuditDraw, BlindAnswer, BlindItem, BoardAudit, DoubtfulVerdict, JudgeComparison, Revealed};
use indexmap::IndexMap;

use super::SampleRequest;

operations! { caller, job:
    #[kind = Read(Cancellable), host = [], role = Reviewer]
    audits(() => ()) -> Vec<BoardAudit> { caller.workspace()?.audits(&job).await }

    /// Draws more verdicts to audit, and returns the newly drawn samples by run.
    #[kind = Write, host = [], role = Curator]
    draw_audit(request => AuditDraw) -> IndexMap<String, Vec<String>> {
        caller.workspace()?.draw_audit(&caller.author(), &request, &job).await
    }

    #[kind = Read(Cancellable), host = [], role = Reviewer]
    next_blind(own => Option<Vec<String>>) -> Option<BlindItem> {
        caller.workspace()?.next_blind(&own.unwrap_or_default(), &caller.deal().await?.taken, &job).await
    }

    #[kind = Write, host = [], role = Reviewer]
    answer_blind(answer => BlindAnswer) -> Vec<Revealed> {
        caller.workspace()?.answer_blind(&caller.author(), &answer).await
    }

    #[kind = Read(Cancellable), host = [], role = Reviewer]
    judge_comparisons(() => ()) -> Vec<JudgeComparison> {
        caller.blinded(caller.workspace()?.judge_comparisons(&job).await?).await
    }

    #[kind = Read(Plain), host = [], role = Reviewer]
    doubtful_verdicts(request => SampleRequest) -> Vec<DoubtfulVerdict> {
        let doubts = caller.interactive()?.doubtful_verdicts(&request.id).await?;
        Ok(if caller.is_blind_to(&request.id).await? { Vec::new() } else { doubts })
    }
}
