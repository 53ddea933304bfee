//! The comparison of two runs as text.

use errata_core::scores::{HeadToHead, PartGap};

use crate::cli::text::{counted, figure, interval, row, table};

const SAMPLES_SHOWN: usize = 10;

pub fn text(compared: &HeadToHead) -> String {
    let [first, second] = &compared.runs;
    let estimates = [(first.as_str(), compared.scores[0]), (second, compared.scores[1]), ("gap", compared.gap)];
    let rows = estimates.map(|(name, score)| row(name, [figure(score.estimate), interval(Some(score))]));
    let mut parts = vec![table(&["", ">score", ">95% interval"], rows)];

    if !compared.parts.is_empty() {
        let headings =
            ["part".to_owned(), format!(">{first}"), format!(">{second}"), ">gap".into(), ">95% interval".into()];
        let rows = compared.parts.iter().map(|PartGap { part, scores, gap }| {
            row(
                part,
                [figure(scores[0].estimate), figure(scores[1].estimate), figure(gap.estimate), interval(Some(*gap))],
            )
        });
        parts.push(table(&headings, rows));
    }
    if compared.partial.contains(&true) {
        let common = compared.level + compared.ahead[0] + compared.ahead[1];
        parts.push(format!(
            "A run is partial, so they are compared on the {} that both have.",
            counted(common, "sample")
        ));
    }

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
        None if compared.tied => "It is a tie.".into(),
        None => "Another set of samples could turn this gap around.".into(),
    }
}
