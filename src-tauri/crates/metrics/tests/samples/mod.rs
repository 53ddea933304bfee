//! A seeded workspace of made-up code, read by made-up runs.

use errata_metrics::doubts::SampleTexts;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const WORDS: &[&str] = &[
    "ferry", "harbour", "tide", "cargo", "berth", "crew", "ticket", "route", "anchor", "signal", "weather", "engine",
    "deck", "pilot", "buoy", "chart",
];

pub struct Sample {
    pub text: String,
    pub predictions: Vec<String>,
}

impl Sample {
    pub fn labelled<'a>(&'a self, label: Option<&'a str>) -> SampleTexts<'a> {
        SampleTexts { label, predictions: self.predictions.iter().map(|text| Some(text.as_str())).collect() }
    }
}

/// Samples read by four runs that each misread a fraction of the letters. Only the first keeps indentation, and the
/// last splits `a.b`.
pub fn samples(count: usize, noise: f64) -> Vec<Sample> {
    let mut rng = ChaCha8Rng::seed_from_u64(7);
    let sample = |_| {
        let [a, b, c, d, e, f] = [(); 6].map(|()| *WORDS.choose(&mut rng).unwrap());
        let limit = rng.random_range(100..999);
        let text =
            format!("def {a}_{b}({c}):\n    if {c}.{d} > {limit}:\n        return {e}({f})\n    {f}.{a} = [{d}, {b}]");
        let mut misread = |text: String| -> String {
            let slip =
                |c: char| if c.is_alphabetic() && rng.random_bool(noise) { rng.random_range('A'..='Z') } else { c };
            text.chars().map(slip).collect()
        };
        let predictions = [text.clone(), flat(&text), flat(&text), flat(&text).replace('.', ". ")].map(&mut misread);
        Sample { text, predictions: predictions.into() }
    };
    (0..count).map(sample).collect()
}

pub fn flat(text: &str) -> String {
    text.lines().map(str::trim_start).collect::<Vec<_>>().join("\n")
}

/// A runaway prediction: the text, and then one line over and over.
pub fn runaway(text: &str) -> String {
    text.chars().chain("\nprint(tide)".chars().cycle()).take(77_000).collect()
}
