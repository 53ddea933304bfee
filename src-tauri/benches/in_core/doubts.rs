//! Times the opening of the sheet of doubts and of the queues that are ranked by doubts. Each figure is in milliseconds.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::Result;
use crate::calls::TimedWorkspace;

const ROUNDS: usize = 15;
/// As many rows as the window asks for.
const ROWS: usize = 60;

type Figures = BTreeMap<&'static str, f64>;

async fn open_sheet(timed: &mut TimedWorkspace, name: &'static str) -> Result<()> {
    let (sheet, _) = timed.call(name, "doubt_sheet", json!({"filter": {}, "limit": ROWS})).await?;
    assert!(sheet["rows"].as_array().is_some_and(|rows| !rows.is_empty()), "the set has no doubts");
    Ok(())
}

async fn open_queue(timed: &mut TimedWorkspace, name: &'static str, queue: &str) -> Result<()> {
    timed.call(name, "open_queue", json!({"query": {"queue": queue}, "sample": null, "page_size": ROWS})).await?;
    Ok(())
}

/// The times to the first doubts, and then those to examine the rest.
async fn first_opening(workspace: &Path, home: &Path) -> Result<Figures> {
    let mut timed = TimedWorkspace::open(workspace, home).await?;
    open_sheet(&mut timed, "first_sheet").await?;
    timed.call("all_labels", "ids", json!({"queue": "suspects"})).await?;
    open_queue(&mut timed, "first_verdicts", "verdicts").await?;
    timed.call("all_verdicts", "ids", json!({"queue": "verdicts"})).await?;
    Ok(timed.close().await)
}

/// The later openings are in a new session, and the workspaces take turns.
pub async fn measure(workspaces: &[PathBuf]) -> Result<Vec<Figures>> {
    let home = tempfile::tempdir()?;
    let (mut figures, mut opened) = (Vec::new(), Vec::new());
    for workspace in workspaces {
        figures.push(first_opening(workspace, home.path()).await?);
    }
    for workspace in workspaces {
        opened.push(TimedWorkspace::open(workspace, home.path()).await?);
    }
    for _ in 0..ROUNDS {
        for timed in &mut opened {
            open_sheet(timed, "sheet").await?;
            open_queue(timed, "suspects", "suspects").await?;
            open_queue(timed, "verdicts", "verdicts").await?;
        }
    }
    for round in 0..ROUNDS {
        for timed in &mut opened {
            timed.correct(round).await?;
            open_sheet(timed, if round == 0 { "sheet_after_first_edit" } else { "sheet_after_edit" }).await?;
        }
    }
    for (figures, timed) in figures.iter_mut().zip(opened) {
        figures.extend(timed.close().await);
    }
    Ok(figures)
}
