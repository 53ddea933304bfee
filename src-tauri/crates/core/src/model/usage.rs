//! What a prediction or a verdict cost to make, as far as its record says.

use serde_json::{Map, Value};

use super::Fields;

/// The key under which Errata records how long an answer took.
pub(crate) const SECONDS: &str = "seconds";
const TIME_KEYS: [(&str, f64); 5] =
    [(SECONDS, 1.0), ("latency_seconds", 1.0), ("elapsed_seconds", 1.0), ("latency_s", 1.0), ("latency_ms", 0.001)];

#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub tokens: Option<f64>,
    pub seconds: Option<f64>,
    /// In the record's own currency.
    pub cost: Option<f64>,
}

impl Usage {
    /// Each figure may be at the top of the record, or under `usage`.
    pub fn of(fields: &Fields) -> Self {
        if !["tokens", "cost", SECONDS, "latency"].iter().any(|word| fields.mentions(word)) {
            return Self::default();
        }
        let record = fields.to_map();
        let places: Vec<&Map<String, Value>> =
            record.get("usage").and_then(Value::as_object).into_iter().chain([&record]).collect();
        // A figure beyond this is no real one, and would overflow the totals.
        let is_real = |figure: &f64| (0.0..1e7).contains(figure);
        let figure = |key: &str| places.iter().find_map(|place| place.get(key)?.as_f64()).filter(is_real);
        let sum = |keys: [&str; 2]| keys.into_iter().filter_map(figure).reduce(|sum, more| sum + more);
        Self {
            tokens: figure("total_tokens")
                .or_else(|| sum(["prompt_tokens", "completion_tokens"]))
                .or_else(|| sum(["input_tokens", "output_tokens"])),
            seconds: TIME_KEYS.iter().find_map(|(key, unit)| Some(figure(key)? * unit)),
            cost: figure("cost").or_else(|| figure("cost_usd")).filter(|cost| *cost < 1e3),
        }
    }
}
