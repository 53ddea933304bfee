//! Results as people read them.

use comfy_table::{CellAlignment, Table};
use errata_core::import::ImportReport;
use errata_core::review::{Listed, RunInfo, RunResult, SampleView};
use errata_core::scores::{Board, RunScore, Scores};
use errata_core::{Estimate, Judge};
use serde::Serialize;
use serde_json::Value;

pub const NONE: &str = "-";

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A heading that starts with `>` stands over numbers, which align right.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table
        .load_preset(comfy_table::presets::NOTHING)
        .set_header(headings.iter().map(|heading| heading.trim_start_matches('>')));
    table.add_rows(rows);
    for (column, heading) in table.column_iter_mut().zip(headings) {
        column.set_padding((0, 2));
        column.set_cell_alignment(if heading.starts_with('>') { CellAlignment::Right } else { CellAlignment::Left });
    }
    table.trim_fmt()
}

/// A value as JSON spells it, without the quotes of a text.
pub fn word(value: &impl Serialize) -> String {
    match serde_json::json!(value) {
        Value::String(text) => text,
        Value::Null => NONE.into(),
        other => other.to_string(),
    }
}

pub fn figure(value: impl Into<Option<f64>>) -> String {
    value.into().map_or(NONE.into(), |value| format!("{value:.4}"))
}

fn those_that_hold<'a>(words: impl IntoIterator<Item = (bool, &'a str)>) -> String {
    words.into_iter().filter_map(|(holds, word)| holds.then_some(word)).collect::<Vec<_>>().join(", ")
}

pub fn range(interval: Option<Estimate>) -> String {
    interval.map_or(NONE.into(), |Estimate { low, high, .. }| format!("{low:.4} to {high:.4}"))
}

pub fn judge(judge: &Judge) -> String {
    let reasoning = judge.reasoning.as_ref().map(|mode| format!(", reasoning {mode}")).unwrap_or_default();
    format!("{} ({}{reasoning})", judge.model, judge.prompt_version)
}

/// `intervals` are by board and run, or there are none.
pub fn boards(scores: &Scores, intervals: &[Vec<Option<Estimate>>]) -> String {
    if scores.boards.is_empty() {
        return "There are no runs to score. Add one with `errata add-run`.".into();
    }
    let advice = scores.shape_warning.iter().zip(&scores.suggested_scheme);
    let advice =
        advice.map(|(warning, scheme)| format!("{warning} `errata scheme WS --set {scheme}` scores without that."));
    let boards = scores.boards.iter().enumerate().map(|(index, each)| board(each, intervals.get(index)));
    let conflicts = scores.conflict_warning.iter().map(|warning| format!("{warning} `errata settle` settles them."));
    boards.chain(advice).chain(conflicts).collect::<Vec<_>>().join("\n\n")
}

fn board(board: &Board, intervals: Option<&Vec<Option<Estimate>>>) -> String {
    let (ranked_by, headings): (String, &[&str]) = match &board.judge {
        Some(by) => {
            let headings = &[
                ">score",
                ">change",
                ">final",
                ">raw",
                ">weighted",
                ">scored",
                ">usable %",
                ">safety %",
                ">NED",
                ">stale",
                ">overridden",
                "unstable",
            ];
            (format!("judged by {}", judge(by)), headings)
        }
        None if board.pages => {
            ("scored as OmniDocBench v1.6, with CDM approximated".into(), &super::page_tables::BOARD_HEADINGS)
        }
        None => (
            format!("no judge, ranked by {}", word(&board.metric)),
            &[">score", ">change", ">NED", ">CER", ">WER", ">exact", ">predicted"],
        ),
    };
    let (mut headings, mut rows) =
        ([&["rank", "run"], headings].concat(), Vec::from_iter(board.runs.iter().map(board_row)));
    if let Some(intervals) = intervals {
        headings.insert(3, ">95% interval");
        rows.iter_mut().zip(intervals).for_each(|(row, interval)| row.insert(3, range(*interval)));
    }
    let figures = table(&headings, rows);
    let mut text =
        format!("{}, {ranked_by}, {}\n{figures}", board.prompt_group, counted(board.samples as usize, "sample"));
    text.extend(board.runs.iter().filter_map(|run| Some(format!("\n{}: {}", run.run_name, run.note.as_ref()?))));
    let unofficial: Vec<&str> = board.runs.iter().filter(|run| run.second_opinion).map(|run| &*run.run_name).collect();
    if !unofficial.is_empty() {
        text += &format!("\nA second opinion on {}. What it has not judged counts as missing.", unofficial.join(", "));
    }

    if let Some(first) = board.runs.first().filter(|run| !run.attribute_scores.is_empty()) {
        let names: Vec<String> = board.runs.iter().map(|run| format!(">{}", run.run_name)).collect();
        let rows = first.attribute_scores.iter().map(|(value, slice)| {
            let scores = board.runs.iter().map(|run| figure(run.attribute_scores[value].board_score));
            [if value.is_empty() { NONE } else { value }.to_owned(), slice.count.to_string()]
                .into_iter()
                .chain(scores)
                .collect()
        });
        let headings: Vec<&str> = ["value", ">samples"].into_iter().chain(names.iter().map(String::as_str)).collect();
        text += &format!("\n\n{}", table(&headings, rows));
    }
    text
}

fn board_row(run: &RunScore) -> Vec<String> {
    let rank = if run.partial { "partial".into() } else { word(&run.rank) + if run.tied { " (tie)" } else { "" } };
    let change = run.change.filter(|&change| change != 0.0).map_or(NONE.into(), |change| format!("{change:+.4}"));
    let mut row = vec![rank, run.run_name.clone(), figure(run.score), change];
    if let Some(pages) = &run.pages {
        row.extend(
            super::page_tables::figures(&pages.figures)
                .into_iter()
                .chain([format!("{} of {}", pages.missing, pages.samples)]),
        );
    } else if let Some(judged) = &run.judged {
        let slices = run.category_scores.iter().chain(&run.difficulty_scores);
        row.extend([
            figure(judged.final_score_v5),
            figure(judged.raw_score_v5),
            figure(judged.category_weighted_score_v5),
            judged.scored_records.to_string(),
        ]);
        row.extend([judged.direct_usable_rate_pct, judged.safety_score_pct].map(|rate| format!("{rate:.1}")));
        row.extend([figure(judged.avg_ned), run.stale_verdicts.to_string(), run.overridden_verdicts.to_string()]);
        row.push(those_that_hold(slices.map(|(id, slice)| (slice.unstable, id.as_str()))));
    } else {
        row.extend([run.text.ned, run.text.cer, run.text.wer, run.text.exact].map(figure));
        row.push(format!("{} of {}", run.text.predicted, run.text.labelled));
    }
    row
}

pub fn queue(listed: &[Listed]) -> String {
    if listed.is_empty() {
        return "No samples.".into();
    }
    let row =
        |row: &Listed| vec![row.id.clone(), word(&row.status), row.reason.iter().map(|reason| &*reason.en).collect()];
    let has_reasons = listed.iter().any(|row| row.reason.is_some());
    table(&["id", "status", if has_reasons { "reason" } else { "" }], listed.iter().map(row))
}

pub fn indented(text: &str) -> String {
    text.split('\n').map(|line| format!("  | {line}")).collect::<Vec<_>>().join("\n")
}

pub fn sample(sample: &SampleView) -> String {
    let folder =
        sample.image.folder.as_ref().map(|folder| format!(": relink {folder} to allow it")).unwrap_or_default();
    let mut facts = vec![
        vec!["image".into(), format!("{} ({}{folder})", sample.image.path, word(&sample.image.state))],
        vec!["category".into(), word(&sample.category)],
        vec!["difficulty".into(), word(&sample.difficulty)],
        vec!["status".into(), word(&sample.status)],
    ];
    facts.extend(sample.attributes.iter().map(|(name, values)| vec![name.clone(), values.clone()]));
    facts.extend((!sample.note.is_empty()).then(|| vec!["note".into(), sample.note.clone()]));
    let label = sample.label.as_deref().map_or("No label yet.".into(), |label| format!("Label\n{}", indented(label)));
    let mut parts = vec![table(&["id", &sample.id], facts), label];

    for (name, result) in &sample.runs {
        let prediction = result.prediction.as_deref().map_or("  No prediction.".into(), indented);
        parts.push(format!("{name}: {}\n{prediction}", standing(result)));
    }
    parts.extend(sample.model_made.then(|| "The label is model-made, until someone approves it.".into()));
    parts.extend(sample.proposals.iter().map(|(source, label)| format!("Proposed by {source}\n{}", indented(label))));
    parts
        .extend(sample.self_check.iter().map(super::calling::checks::described).reduce(|all, next| all + "\n" + &next));
    parts.extend(sample.conflicts.iter().map(super::conflicts::described));
    let history = sample.history.iter().map(|change| {
        let value = change.after.to_string();
        let value = if value.chars().count() > 60 { value.chars().take(59).chain(['…']).collect() } else { value };
        vec![
            change.time.clone(),
            change.author.clone(),
            word(&change.kind),
            word(&change.run),
            change.region.iter().map(|region| format!("region {region} ")).collect::<String>() + &change.field,
            value,
        ]
    });
    parts.extend(
        (!sample.history.is_empty()).then(|| table(&["time", "author", "kind", "run", "field", "value"], history)),
    );
    parts.join("\n\n")
}

fn standing(result: &RunResult) -> String {
    let is_overridden = !result.r#override.dimension_scores.is_empty() || result.r#override.error_tags.is_some();
    let states = [(result.stale, "stale"), (is_overridden, "overridden"), (result.confirmed, "confirmed")];
    let marks: Vec<String> = result.dimension_scores.iter().flatten().map(|(_, mark)| mark.to_string()).collect();
    let lines = [
        ("marks", marks.join(" ")),
        ("tags", result.error_tags.join(", ")),
        ("severe", result.severe.iter().map(|reason| &*reason.en).collect::<Vec<_>>().join("; ")),
        ("reason", result.verdict.iter().map(|verdict| &*verdict.reason.en).collect()),
        ("state", those_that_hold(states)),
        ("note", result.note.clone()),
    ];
    let lines =
        lines.into_iter().filter(|(_, text)| !text.is_empty()).map(|(name, text)| format!("\n  {name}: {text}"));
    format!("score {}, NED {}{}", figure(result.score), figure(result.ned), lines.collect::<String>())
}

pub fn runs(runs: &[RunInfo]) -> String {
    let row = |run: &RunInfo| {
        let judges =
            run.judges.iter().map(|judge| format!("{}{}", judge.key, if judge.primary { " (primary)" } else { "" }));
        let states = those_that_hold([(run.hidden, "hidden"), (run.diagnostic, "diagnostic")]);
        vec![run.name.clone(), run.prompt_group.clone(), judges.collect::<Vec<_>>().join(", "), states]
    };
    table(&["run", "prompt group", "judges", ""], runs.iter().map(row))
}

pub fn runs_read(report: &ImportReport) -> String {
    let rows = report.runs.iter().map(|run| {
        let counts = [run.predictions, run.verdicts, run.unmatched].map(|count| count.to_string());
        std::iter::once(run.name.clone()).chain(counts).chain(run.is_new.then(|| "new".into())).collect()
    });
    let runs = (!report.runs.is_empty()).then(|| table(&["run", ">predictions", ">verdicts", ">unmatched", ""], rows));
    let unchanged = (report.changes == 0).then(|| "The workspace had all of it already.".to_owned());
    runs.into_iter().chain(unchanged).collect::<Vec<_>>().join("\n")
}
