//! Mutation fuzzing. Each parser must give a result or an error for any input, on a thread's usual stack.
//!
//! `ERRATA_FUZZ=N` runs N times as many rounds, and `ERRATA_SEED` picks other mutations. The current input is kept in
//! `target/tmp/fuzz-<name>`, so that it can be looked at after a hang or an abort.

mod files;
mod markup;
mod mutation;

use std::panic::AssertUnwindSafe;
use std::path::Path;

use futures_util::FutureExt;
use mutation::Mutator;

fn number_from_env(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |written| written.parse().expect("a whole number"))
}

/// Calls `read` for each round, with the index of a seed input and a mutation of that input. It fails if any call panics.
async fn fuzz(name: &str, rounds: u64, seeds: &[impl AsRef<[u8]>], mut read: impl AsyncFnMut(usize, &[u8])) {
    let seeds = Vec::from_iter(seeds.iter().map(AsRef::as_ref));
    let input_file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("fuzz-{name}"));
    let mut mutator = Mutator::new(number_from_env("ERRATA_SEED", 0), &seeds);
    let mut failures = Vec::new();
    for (round, seed) in (0..rounds * number_from_env("ERRATA_FUZZ", 1)).zip((0..seeds.len()).cycle()) {
        let input = mutator.mutate(seeds[seed]);
        std::fs::write(&input_file, &input).unwrap();
        if AssertUnwindSafe(read(seed, &input)).catch_unwind().await.is_err() {
            failures.push(input_file.with_extension(round.to_string()));
            std::fs::write(&failures[failures.len() - 1], &input).unwrap();
        }
    }
    assert!(failures.is_empty(), "these inputs caused a panic: {failures:?}");
}

/// `fuzz` for text. `read` is given a seed input and a mutation of it.
async fn fuzz_text(name: &str, rounds: u64, seeds: &[&str], mut read: impl AsyncFnMut(&str, &str)) {
    fuzz(name, rounds, seeds, async |seed, input| read(seeds[seed], &String::from_utf8_lossy(input)).await).await
}

/// Bad input must never be reported as damage to the workspace, or as a failure to read or write it.
fn assert_not_a_storage_error(error: errata_core::Error) {
    assert!(!error.message.en.contains("the workspace is damaged"), "{error}");
    assert!(!error.message.en.contains("the workspace could not"), "{error}");
}
