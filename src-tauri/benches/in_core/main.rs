//! The part of `scripts/benchmark` that has to run inside a Rust process. Each command prints its figures as JSON.

mod calls;
mod doubts;
mod generate;

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use clap::Parser;
use errata_metrics::api;
use errata_metrics::distance::{Distance, Words};
use serde_json::{Value, json};

/// The allocator that the program uses, so that the times are comparable.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
enum Command {
    /// Writes a synthetic Benchmark v5 folder
    Generate {
        folder: PathBuf,
        samples: u64,
        /// The number of the first sample
        #[arg(long, default_value_t = 0)]
        first: u64,
        #[arg(long, default_value_t = 8)]
        runs: usize,
    },
    /// Times what the window asks of core, in each workspace by turns. It edits them
    Calls { workspaces: Vec<PathBuf> },
    /// Times the first and later openings of the sheet of doubts and of the ranked queues. It edits the workspaces
    Doubts { workspaces: Vec<PathBuf> },
    /// Times the placing of each label on its image's reading
    Places { workspace: PathBuf },
    /// Times the distances of a run's predictions.jsonl, on one core
    Ned { predictions: PathBuf },
}

fn ned(predictions: &str) -> Result<Value> {
    #[derive(serde::Deserialize)]
    struct Pair {
        label: String,
        prediction: String,
    }
    let pairs: Vec<Pair> = predictions.lines().map(serde_json::from_str).collect::<serde_json::Result<_>>()?;
    let timed = |ned: fn(&str, &str) -> f64| {
        let started = Instant::now();
        let sum: f64 = pairs.iter().map(|pair| ned(&pair.label, &pair.prediction)).sum();
        json!({"seconds": started.elapsed().as_secs_f64(), "sum": sum})
    };
    let with_words = |label: &str, prediction: &str| {
        let distance = Distance::in_chars(label, prediction);
        // As in scoring, texts with no character edits are not split into words.
        if distance.char_edits > 0 {
            black_box(Words::of(label).edits_to(prediction));
        }
        distance.ned()
    };
    Ok(json!({"alone": timed(api::ned), "with_words": timed(with_words)}))
}

#[tokio::main]
async fn main() -> Result<()> {
    let figures = match Command::parse() {
        Command::Generate { folder, samples, first, runs } => {
            generate::write(&folder, first..first + samples, runs)?;
            json!({"samples": samples})
        }
        Command::Calls { workspaces } => json!(calls::measure(&workspaces).await?),
        Command::Doubts { workspaces } => json!(doubts::measure(&workspaces).await?),
        Command::Places { workspace } => json!({"slowest": calls::slowest_placing(&workspace).await?}),
        Command::Ned { predictions } => ned(&std::fs::read_to_string(predictions)?)?,
    };
    println!("{figures}");
    Ok(())
}
