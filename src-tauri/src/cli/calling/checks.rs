//! What the self-check has found, and how good its checker is.

use errata_core::doubts::{CheckCounts, CheckView};
use errata_core::inference::{Flagged, Measurement};

use crate::cli::tables::{figure, indented, range, table, word};

pub fn counts(CheckCounts { passed, failed, doubtful, dismissed, stale, unchecked }: &CheckCounts) -> String {
    let queue = if failed + doubtful > 0 { " `errata list WS --queue suspects` has the findings." } else { "" };
    format!(
        "{passed} passed, {failed} failed, {doubtful} doubtful, {dismissed} dismissed, {stale} stale, {unchecked} unchecked.{queue}"
    )
}

pub fn described(check: &CheckView) -> String {
    let CheckView { key, region, summary, model, .. } = check;
    let place = if region.is_empty() { String::new() } else { format!(", region {region}") };
    let state = match (check.stale, check.open) {
        (true, _) => ", stale".into(),
        (_, true) => format!(", key {key}"),
        _ => String::new(),
    };
    let correction = check.opinion.correction.as_deref().filter(|_| check.open);
    let correction = correction.map(|text| format!("\nIt proposes\n{}", indented(text))).unwrap_or_default();
    format!("By {model}{place}{state}: {summary}{correction}")
}

pub fn measurement(Measurement { caught, false_alarms, elements }: &Measurement) -> String {
    let mut rows = vec![row("all", "caught", caught, true), row("", "false alarms", false_alarms, false)];
    for each in elements {
        rows.push(row(&word(&each.element), "caught", &each.caught, true));
        rows.extend(each.damages.iter().map(|kind| row("", &format!("  {}", word(&kind.damage)), &kind.caught, true)));
        rows.push(row("", "false alarms", &each.false_alarms, false));
    }
    table(&["element", "", ">asked", ">flagged", ">share", "95% interval", ">right kind"], rows)
}

fn row(element: &str, what: &str, Flagged { asked, flagged, named, share }: &Flagged, is_damaged: bool) -> Vec<String> {
    vec![
        element.into(),
        what.into(),
        asked.to_string(),
        flagged.to_string(),
        figure(share.map(|share| share.estimate)),
        range(*share),
        if is_damaged { named.to_string() } else { String::new() },
    ]
}
