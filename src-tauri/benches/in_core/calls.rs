//! Times the window's operations, from the request to the answer as JSON. Each figure is a median in milliseconds.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use errata_api::{Caller, UserSettings};
use serde_json::{Value, json};

use crate::Result;

const ROUNDS: usize = 101;
/// Work on the whole set is repeated less often.
const LIST_ROUNDS: usize = 9;
const PAGE_SIZE: usize = 100;

pub struct TimedWorkspace {
    pub caller: Caller,
    ids: Vec<String>,
    times: BTreeMap<&'static str, Vec<f64>>,
}

impl TimedWorkspace {
    pub async fn open(workspace: &Path, home: &Path) -> Result<Self> {
        let caller =
            Caller::with_new_session(UserSettings { config: home.into(), data: home.into(), user: "benchmark".into() });
        caller.session.open(workspace).await?;
        let ids = serde_json::from_str(caller.call("ids", json!({})).await?.get())?;
        Ok(Self { caller, ids, times: BTreeMap::new() })
    }

    /// Calls an operation, and records its time under `name`. It returns the answer and that time.
    pub async fn call(&mut self, name: &'static str, operation: &str, request: Value) -> Result<(Value, f64)> {
        let started = Instant::now();
        let answer = self.caller.call(operation, request).await?;
        let elapsed = 1000.0 * started.elapsed().as_secs_f64();
        self.times.entry(name).or_default().push(elapsed);
        Ok((serde_json::from_str(answer.get())?, elapsed))
    }

    /// Opens a sample, saves a correction and reads the board. Each round takes its sample from another part of the
    /// set, so that none is in SQLite's cache.
    pub async fn correct(&mut self, round: usize) -> Result<()> {
        let id = self.ids[round * self.ids.len() / ROUNDS].clone();
        let (sample, _) = self.call("open_sample", "sample", json!({"id": id})).await?;
        let seen = sample["label"].as_str().ok_or("a sample has no label")?;
        let save =
            json!({"sample": id, "label": format!("#{seen}"), "seen": seen, "gesture": format!("{id} {seen:.40}")});
        let (applied, saving) = self.call("save", "save_label", save).await?;
        assert_eq!(applied["edits"], 1);
        let (_, scoring) = self.call("board", "scores", json!({})).await?;
        self.times.entry("save_and_board").or_default().push(saving + scoring);
        Ok(())
    }

    /// Closes the workspace, and gives the median of each name's times.
    pub async fn close(self) -> BTreeMap<&'static str, f64> {
        self.caller.session.close().await;
        self.times.into_iter().map(|(name, times)| (name, median(times))).collect()
    }

    async fn list(&mut self, round: usize) -> Result<()> {
        let filters = [
            ("filter", json!({"categories": [format!("P0{}", 1 + round % 9)], "difficulties": ["hard"]})),
            ("search_labels", json!({"text": format!("E0{}", 100 + round), "search_in": "labels"})),
            ("search", json!({"text": format!("E0{}", 100 + round)})),
        ];
        for (name, filter) in filters {
            let request = json!({"query": {"filter": filter}, "sample": null, "page_size": PAGE_SIZE});
            self.call(name, "open_queue", request).await?;
        }
        Ok(())
    }
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// The workspaces take turns in each round, so that a change in the machine's speed affects them alike.
pub async fn measure(workspaces: &[PathBuf]) -> Result<Vec<BTreeMap<&'static str, f64>>> {
    let home = tempfile::tempdir()?;
    let mut opened = Vec::new();
    for workspace in workspaces {
        opened.push(TimedWorkspace::open(workspace, home.path()).await?);
    }
    for round in 0..ROUNDS {
        for timed in &mut opened {
            timed.correct(round).await?;
        }
    }
    for round in 0..LIST_ROUNDS {
        for timed in &mut opened {
            timed.list(round).await?;
        }
    }
    let mut medians = Vec::new();
    for timed in opened {
        medians.push(timed.close().await);
    }
    Ok(medians)
}

/// The median time to place a label, for the sample on which that is longest.
pub async fn slowest_placing(workspace: &Path) -> Result<f64> {
    let home = tempfile::tempdir()?;
    let mut timed = TimedWorkspace::open(workspace, home.path()).await?;
    let mut slowest: f64 = 0.0;
    for id in timed.ids.clone() {
        let mut times = Vec::new();
        for _ in 0..LIST_ROUNDS {
            let (_, elapsed) = timed.call("places", "places", json!({"id": id})).await?;
            times.push(elapsed);
        }
        slowest = slowest.max(median(times));
    }
    timed.caller.session.close().await;
    Ok(slowest)
}
