//! The audit of one run, as `audit --json` prints it.

use serde::Serialize;

use super::{BoardAudit, RunAudit};
use crate::base::error::{Error, Result, input_error};
use crate::base::job::Job;
use crate::base::message::localised;
use crate::model::Run;
use crate::model::defaults::DEFAULTS;
use crate::store::Workspace;

#[derive(Clone, Debug, Serialize)]
pub struct AuditOnBoard {
    #[serde(flatten)]
    pub run: RunAudit,
    /// The audit of the board that the run is on.
    pub board: BoardAudit,
}

impl Workspace {
    /// It is refused until some of the run's verdicts have been drawn. `name` may be in either Unicode form.
    pub async fn run_audit(&self, name: &str, job: &Job) -> Result<AuditOnBoard> {
        let board = self.audit(name, job).await?;
        let as_written = board.runs.iter().find(|audit| audit.run == name);
        match as_written.or_else(|| board.runs.iter().find(|audit| Run::is_same_name(&audit.run, name))).cloned() {
            Some(run) if !run.drawn.is_empty() => Ok(AuditOnBoard { run, board }),
            Some(run) => Err(nothing_drawn(name, run.strata.iter().map(|stratum| stratum.verdicts).sum())),
            None => Err(nothing_drawn(name, 0)),
        }
    }
}

fn nothing_drawn(name: &str, verdicts: usize) -> Error {
    if verdicts == 0 {
        return input_error!(
            "`{name}` has no verdicts to draw. Have it judged first.",
            "`{name}` 没有可抽取的评审，请先评审该模型。"
        );
    }
    let size = verdicts.min(DEFAULTS.audit_size);
    input_error!(
        "no verdicts of `{name}` have been drawn yet. Start by drawing {size}.",
        "尚未抽取 `{name}` 的评审。可先抽取 {size} 条。"
    )
    .on_command_line(localised!(
        "no verdicts of `{name}` have been drawn yet. Start with `--draw {size}`.",
        "尚未抽取 `{name}` 的评审。可先用 `--draw {size}` 抽取。"
    ))
}
