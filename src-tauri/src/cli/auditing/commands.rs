//! Each of them, as a call to core.

use errata_core::Workspace;
use errata_core::audit::AuditDraw;
use errata_core::report::ReportRequest;
use errata_core::scores::CompareRequest;
use serde_json::json;

use super::arguments::*;
use super::tables;
use crate::cli::commands::{Context, Outcome};
use crate::cli::curation::arguments::Nothing;
use crate::cli::tables::counted;
use crate::cli::terminal::Output;

const USUAL_DRAW: usize = 60;

impl Context<'_> {
    pub async fn audit_or_publish(&self, command: Auditing) -> Outcome {
        match command {
            Auditing::Audit(on) => self.within(on, Self::audit).await,
            Auditing::Judges(on) => self.within(on, Self::judges).await,
            Auditing::Compare(on) => self.within(on, Self::compare).await,
            Auditing::Report(on) => self.within(on, Self::report).await,
        }
    }

    async fn audit(&self, workspace: &Workspace, Audit { run, draw, seed, author }: Audit) -> Outcome {
        if let Some(size) = draw {
            let request = AuditDraw { runs: vec![run.clone()], size, seed };
            let drawn = &workspace.draw_audit(&self.author(author), &request).await?[&run];
            let text = format!(
                "Drew {} of {run}. Mark them blind on the window's Audit screen, or with `errata edit`.\n{}",
                counted(drawn.len(), "verdict"),
                drawn.join("\n")
            );
            return Ok(Output::new(text, &json!({"drawn": drawn})));
        }
        let board = workspace.audit(&run).await?;
        let own = board.runs.iter().find(|each| each.run == run);
        let Some(own) = own.filter(|own| !own.drawn.is_empty()) else {
            let size = own.iter().flat_map(|own| &own.strata).map(|each| each.verdicts).sum::<usize>().min(USUAL_DRAW);
            return Err(match size {
                0 => format!("`{run}` has no verdicts to draw. Have it judged first."),
                _ => format!("no verdicts of `{run}` have been drawn yet. Start with `--draw {size}`."),
            }
            .into());
        };
        let mut json = json!(own);
        json["board"] = json!(board);
        Ok(Output::new(tables::audit(own, &board), &json))
    }

    async fn judges(&self, workspace: &Workspace, _: Nothing) -> Outcome {
        let comparisons = workspace.judge_comparisons().await?;
        Ok(Output::new(tables::judges(&comparisons), &comparisons))
    }

    async fn compare(&self, workspace: &Workspace, Compare { run, other, judge, view }: Compare) -> Outcome {
        let compared = workspace.compare(&CompareRequest { runs: [run, other], judge, scores: view.into() }).await?;
        Ok(Output::new(tables::head_to_head(&compared), &compared))
    }

    async fn report(&self, workspace: &Workspace, flags: Report) -> Outcome {
        let Report { folder, version, private, with_texts, language, overwrite, author } = flags;
        let request = ReportRequest { folder, version, private, with_texts, language, overwrite };
        let written = workspace.report(&self.author(author), &request, self.job).await?;
        let content = match written.private {
            true => "The set is private, so no image or text of it is in them.",
            false if with_texts => "They hold every label of the set.",
            false => "They show a few worst cases, and no other label; --private leaves those out too.",
        };
        let text = format!("Wrote reports on {}. {content}\n{}", counted(written.runs, "run"), written.page);
        Ok(Output::new(text, &written))
    }
}
