//! What the runs say together about the labels: suspects, and labels by vote.

mod consensus;
mod sheet;
mod suspects;

use serde_json::json;

use crate::support::Folder;

const WORDS: [&str; 8] = ["cache", "route", "token", "batch", "layer", "frame", "queue", "shard"];

fn truth(n: usize) -> String {
    let word = |step: usize| WORDS[(n + step) % WORDS.len()];
    format!(
        "# 🚀 {}\ndef {}_{n}(self, {}):\n    return self.{}[{}]",
        word(5).repeat(n % 3 + 1),
        word(0),
        word(2),
        word(3),
        n * 37
    )
}

/// Eight samples, and three runs that each misread one place of their own in each.
fn with_readers(label: impl Fn(usize) -> Option<String>) -> Folder {
    let folder = Folder::new();
    for n in 0..WORDS.len() {
        folder.image(&format!("set/s{n}.png"), n);
        if let Some(label) = label(n) {
            folder.write(&format!("set/s{n}.txt"), label);
        }
    }
    for (run, (right, wrong)) in [("a", ("def", "det")), ("b", ("return", "retum")), ("c", ("):", ");"))] {
        let row = |n| json!({"image": format!("s{n}.png"), "prediction": truth(n).replace(right, wrong)});
        folder.rows(&format!("set/runs/{run}/predictions.jsonl"), &Vec::from_iter((0..WORDS.len()).map(row)));
    }
    folder
}
