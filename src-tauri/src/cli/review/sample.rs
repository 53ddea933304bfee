//! One sample as text.

use errata_core::audit::DoubtfulVerdict;
use errata_core::doubts::DoubtView;
use errata_core::review::{Change, RunResult, SampleDetails, SampleView};

use super::places::{outline_text, places_text};
use crate::cli::edits::conflict_text;
use crate::cli::inference::self_check_text;
use crate::cli::pages::page_text;
use crate::cli::text::{NO_VALUE, figure, indented, join_if, plain, row, table};

/// The most characters of a value that the history shows.
const LONGEST_VALUE: usize = 60;

pub fn text(details: &SampleDetails) -> String {
    let mut text = sample_text(&details.sample);
    if let Some(results) = &details.page_results {
        text += &page_text(&details.sample.regions, results);
    }
    if let Some(doubts) = &details.doubts {
        text += &format!("\n\n{}", doubts_table(doubts));
    }
    for verdict in details.doubtful_verdicts.iter().flatten() {
        text += &format!("\n\n{}", doubtful_verdict_text(verdict));
    }
    if let Some(places) = &details.places {
        text += &format!("\n\n{}", places_text(&details.sample, places, details.region_places.as_ref()));
    }
    text
}

fn sample_text(sample: &SampleView) -> String {
    let label = match &sample.label {
        Some(label) => format!("Label\n{}", indented(label)),
        None => "No label yet.".into(),
    };
    let mut parts = vec![fields_table(sample), label];
    parts.extend(sample.runs.iter().map(|(name, result)| run_text(name, result)));
    if sample.model_made {
        parts.push("The label is model-made, until someone approves it.".into());
    }
    parts.extend(sample.proposals.iter().map(|(source, label)| format!("Proposed by {source}\n{}", indented(label))));
    if !sample.self_check.is_empty() {
        parts.push(sample.self_check.iter().map(self_check_text).collect::<Vec<_>>().join("\n"));
    }
    parts.extend(sample.conflicts.iter().map(conflict_text));
    if !sample.history.is_empty() {
        parts.push(table(&["time", "author", "kind", "run", "field", "value"], sample.history.iter().map(history_row)));
    }
    parts.join("\n\n")
}

fn fields_table(sample: &SampleView) -> String {
    let mut image_state = plain(&sample.image.state);
    if let Some(folder) = &sample.image.folder {
        image_state += &format!(": relink {folder} to allow it");
    }
    let mut rows = vec![
        row("image", [format!("{} ({image_state})", sample.image.path)]),
        row("category", [plain(&sample.category)]),
        row("difficulty", [plain(&sample.difficulty)]),
        row("status", [plain(&sample.status)]),
    ];
    rows.extend(sample.attributes.iter().map(|(name, values)| row(name, [values.clone()])));
    if !sample.note.is_empty() {
        rows.push(row("note", [sample.note.clone()]));
    }
    table(&["id", &sample.id], rows)
}

fn run_text(name: &str, result: &RunResult) -> String {
    let is_overridden = !result.r#override.dimension_scores.is_empty() || result.r#override.error_tags.is_some();
    let marks: Vec<String> = result.dimension_scores.iter().flatten().map(|(_, mark)| mark.to_string()).collect();
    let fields = [
        ("marks", marks.join(" ")),
        ("tags", result.error_tags.join(", ")),
        ("severe", result.severe.iter().map(|reason| &*reason.en).collect::<Vec<_>>().join("; ")),
        ("reason", result.verdict.as_ref().map(|verdict| verdict.reason.en.clone()).unwrap_or_default()),
        ("state", join_if([(result.stale, "stale"), (is_overridden, "overridden"), (result.confirmed, "confirmed")])),
        ("note", result.note.clone()),
    ];
    let mut lines = vec![format!("{name}: score {}, NED {}", figure(result.score), figure(result.ned))];
    for (field, value) in fields {
        if !value.is_empty() {
            lines.push(format!("  {field}: {value}"));
        }
    }
    lines.push(result.prediction.as_deref().map_or("  No prediction.".into(), indented));
    lines.join("\n")
}

fn history_row(change: &Change) -> Vec<String> {
    let field = match &change.region {
        Some(region) => format!("region {region} {}", change.field),
        None => change.field.clone(),
    };
    let mut value = change.after.to_string();
    if value.chars().count() > LONGEST_VALUE {
        value = value.chars().take(LONGEST_VALUE - 1).chain(['…']).collect();
    }
    vec![change.time.clone(), change.author.clone(), plain(&change.kind), plain(&change.run), field, value]
}

fn doubts_table(doubts: &[DoubtView]) -> String {
    if doubts.is_empty() {
        return "No doubts.".into();
    }
    let rows = doubts.iter().map(|doubt| {
        let probability = format!("{:.2}", doubt.probability);
        let outline = doubt.outline.map_or(NO_VALUE.into(), outline_text);
        row(&doubt.key, [doubt.reason.en.clone(), doubt.runs.join(", "), probability, outline])
    });
    table(&["doubt", "reason", "runs", ">probability", "on the image"], rows)
}

fn doubtful_verdict_text(DoubtfulVerdict { run, reasons, points, .. }: &DoubtfulVerdict) -> String {
    let mut text = format!("The verdict on {run} is doubtful, by {points:+.2} of its final score");
    text.extend(reasons.iter().map(|reason| format!("\n  {reason}")));
    text
}
