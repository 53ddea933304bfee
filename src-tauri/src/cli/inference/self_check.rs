//! The self-check's findings, and the measurement of its model, as text.

use errata_core::doubts::{CheckCounts, CheckView};
use errata_core::inference::{Flagged, Measurement};

use crate::cli::text::{figure, indented, interval, plain, table};

pub fn counts_text(CheckCounts { passed, failed, doubtful, dismissed, stale, unchecked }: &CheckCounts) -> String {
    let mut text = format!(
        "{passed} passed, {failed} failed, {doubtful} doubtful, {dismissed} dismissed, {stale} stale, {unchecked} unchecked."
    );
    if failed + doubtful > 0 {
        text += " `errata list WS --queue suspects` has the findings.";
    }
    text
}

/// What the self-check said of one label, layout or region.
pub fn self_check_text(check: &CheckView) -> String {
    let mut text = format!("By {}", check.model);
    if !check.region.is_empty() {
        text += &format!(", region {}", check.region);
    }
    if check.stale {
        text += ", stale";
    } else if check.open {
        text += &format!(", key {}", check.key);
    }
    text += &format!(": {}", check.summary);
    if check.open
        && let Some(correction) = &check.opinion.correction
    {
        text += &format!("\nIt proposes\n{}", indented(correction));
    }
    text
}

pub fn measurement_table(measurement: &Measurement) -> String {
    let mut rows = vec![caught_row("all", "caught", &measurement.caught), false_alarms_row(&measurement.false_alarms)];
    for element in &measurement.elements {
        rows.push(caught_row(&plain(&element.element), "caught", &element.caught));
        for kind in &element.damages {
            rows.push(caught_row("", &format!("  {}", plain(&kind.damage)), &kind.caught));
        }
        rows.push(false_alarms_row(&element.false_alarms));
    }
    table(&["element", "", ">asked", ">flagged", ">share", "95% interval", ">right kind"], rows)
}

/// A row for damaged labels, with how often the model named the right kind of error.
fn caught_row(element: &str, title: &str, counts: &Flagged) -> Vec<String> {
    flagged_row(element, title, counts, counts.named.to_string())
}

fn false_alarms_row(counts: &Flagged) -> Vec<String> {
    flagged_row("", "false alarms", counts, String::new())
}

fn flagged_row(element: &str, title: &str, counts: &Flagged, right_kind: String) -> Vec<String> {
    vec![
        element.into(),
        title.into(),
        counts.asked.to_string(),
        counts.flagged.to_string(),
        figure(counts.share.map(|fraction| fraction.estimate)),
        interval(counts.share),
        right_kind,
    ]
}
