//! Times page scoring against the reference evaluator, cold and on one thread.
//!
//! `cargo run --release -p errata-metrics --example pages_benchmark -- CASES`

#[path = "../tests/vectors/pages.rs"]
mod pages;

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use errata_metrics::api;
use errata_metrics::document::table::{normalise, teds};
use serde_json::Value;

fn main() {
    let cases = PathBuf::from(std::env::args_os().nth(1).expect("the folder of cases is the one argument"));
    let demo = pages::demo_pages(&cases, "pages/predictions");
    time(&format!("{} pages, with CDM", demo.len()), 53.0, || {
        for (page, markdown) in &demo {
            black_box(api::page(&pages::truth(page), markdown));
        }
    });

    let tables = std::fs::read_to_string(cases.join("pages/golden/teds.jsonl")).expect("the cases hold teds.jsonl");
    let largest: Value = serde_json::from_str(tables.lines().last().unwrap()).unwrap();
    time("the 1,000-cell table", 77.0, || {
        let [gt, pred] = ["gt", "pred"].map(|side| normalise(largest[side].as_str().unwrap()));
        black_box(teds(&gt, &pred));
    });
}

/// The clock never shows less than the CPU time of one thread, so a busy machine only understates the ratio.
fn time(what: &str, reference_seconds: f64, work: impl FnOnce()) {
    let start = Instant::now();
    work();
    let seconds = start.elapsed().as_secs_f64();
    let ratio = reference_seconds / seconds;
    println!("{what}: {seconds:.3} s, {ratio:.0} times as fast as the reference's {reference_seconds} CPU seconds");
}
