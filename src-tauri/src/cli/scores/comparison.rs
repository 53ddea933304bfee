//! The comparison of two runs as text.

use errata_core::scores::HeadToHead;

use crate::cli::text::{figure, interval, row, table};

const SAMPLES_SHOWN: usize = 10;

pub fn text(compared: &HeadToHead) -> String {
    let [first, second] = &compared.runs;
    let estimates = [(first.as_str(), compared.scores[0]), (second, compared.scores[1]), ("gap", compared.gap)];
    let rows = estimates.map(|(name, score)| row(name, [figure(score.estimate), interval(Some(score))]));
    let mut parts = vec![table(&["", ">score", ">95% interval"], rows)];

    let [first_ahead, second_ahead] = compared.ahead;
    parts.push(format!(
        "{}\nSamples that speak for {first}: {first_ahead}; for {second}: {second_ahead}; for neither: {}.",
        conclusion(compared),
        compared.level
    ));

    for (run, samples) in compared.runs.iter().zip(&compared.samples) {
        if samples.is_empty() {
            continue;
        }
        let headings = [format!("most for {run}"), format!(">{first}"), format!(">{second}"), ">of the gap".into()];
        let rows = samples.iter().take(SAMPLES_SHOWN).map(|sample| {
            row(&sample.id, [figure(sample.scores[0]), figure(sample.scores[1]), format!("{:+.4}", sample.gap)])
        });
        parts.push(table(&headings, rows));
    }
    parts.join("\n\n")
}

fn conclusion(compared: &HeadToHead) -> String {
    match &compared.winner {
        Some(winner) => format!("{winner} is better, by more than the choice of samples explains."),
        None if compared.partial.contains(&true) => {
            "A partial run is not ranked. It is scored here as if it had failed what it left out.".into()
        }
        None if compared.tied => "It is a tie.".into(),
        None => "Another set of samples could turn this gap around.".into(),
    }
}
