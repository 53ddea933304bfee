//! Seeded mutations of good input. Each reader must give an answer or an error, on a thread's usual stack.
//!
//! `ERRATA_FUZZ=N` runs N times as many rounds, and `ERRATA_SEED` picks others. The input at hand is kept in
//! `target/tmp/fuzz-<name>`, to be looked at after a hang or an abort.

mod files;
mod markup;
mod mutation;

use std::panic::AssertUnwindSafe;
use std::path::Path;

use futures_util::FutureExt;
use mutation::Mutator;

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |written| written.parse().expect("a whole number"))
}

/// `read` is given the index of a seed and a mutation of it.
async fn fuzz(name: &str, rounds: u64, seeds: &[impl AsRef<[u8]>], mut read: impl AsyncFnMut(usize, &[u8])) {
    let seeds = Vec::from_iter(seeds.iter().map(AsRef::as_ref));
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("fuzz-{name}"));
    let (mut mutator, mut failures) = (Mutator::new(setting("ERRATA_SEED", 0), &seeds), Vec::new());
    for (round, seed) in (0..rounds * setting("ERRATA_FUZZ", 1)).zip((0..seeds.len()).cycle()) {
        let input = mutator.mutate(seeds[seed]);
        std::fs::write(&kept, &input).unwrap();
        if AssertUnwindSafe(read(seed, &input)).catch_unwind().await.is_err() {
            failures.push(kept.with_extension(round.to_string()));
            std::fs::write(&failures[failures.len() - 1], &input).unwrap();
        }
    }
    assert!(failures.is_empty(), "these inputs caused a panic: {failures:?}");
}

/// `read` is given a seed and a mutation of it.
async fn fuzz_text(name: &str, rounds: u64, seeds: &[&str], mut read: impl AsyncFnMut(&str, &str)) {
    fuzz(name, rounds, seeds, async |seed, input| read(seeds[seed], &String::from_utf8_lossy(input)).await).await
}

/// Bad input is never reported as a fault of the workspace.
fn require_blameless(error: errata_core::Error) {
    assert!(!error.message.en.contains("the workspace is damaged"), "{error}");
    assert!(!error.message.en.contains("the workspace could not"), "{error}");
}
