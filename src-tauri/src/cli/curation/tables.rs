//! Their results as people read them.

use errata_core::Estimate;
use errata_core::doubts::{Agreement, ConsensusPreview, DoubtView, RunConfusions};
use errata_core::edits::ReplacePreview;
use errata_core::spot_check::SpotCheck;
use errata_core::validation::{Blockers, CheckReport, Finding};
use errata_core::versions::{Difference, FieldChange, Placing, Presence, RunEffect, SampleChanges, Version};
use similar::{ChangeTag, TextDiff};

use crate::cli::tables::{NONE, counted, figure, table, word};

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn first_few(ids: &[String]) -> String {
    const SHOWN: usize = 3;
    let more = ids.get(SHOWN).map(|_| format!(" and {} more", ids.len() - SHOWN)).unwrap_or_default();
    ids[..ids.len().min(SHOWN)].join(", ") + &more
}

pub fn doubts(doubts: &[DoubtView]) -> String {
    let row = |doubt: &DoubtView| vec![doubt.key.clone(), doubt.reason.en.clone(), doubt.runs.join(", ")];
    if doubts.is_empty() { "No doubts.".into() } else { table(&["doubt", "reason", "runs"], doubts.iter().map(row)) }
}

pub fn spot_check(check: &SpotCheck) -> String {
    let SpotCheck { seed, population, checked, .. } = check;
    let (drawn, wrong) = (check.drawn.len(), check.wrong.len());
    let mut lines =
        vec![format!("Drew {drawn} of {population} labels with seed {seed}. Checked: {checked}. Wrong: {wrong}.")];
    lines.extend(check.rate.map(|rate| rate.map(|share| 100.0 * share)).map(|Estimate { estimate, low, high }| {
        format!("{estimate:.1}% of those labels were wrong at the draw (95% interval {low:.1}% to {high:.1}%).")
    }));
    lines.extend(
        check
            .still_wrong
            .map(|Estimate { estimate, low, high }| format!("About {estimate:.0} still are ({low:.0} to {high:.0}).")),
    );
    match &check.advice {
        Some(advice) => lines.push(advice.en.clone()),
        None if *checked == 0 => {
            lines.push("Approve, correct or send back each sample of the `spot_check` queue, in its order.".into());
        }
        None => {}
    }
    lines.join("\n")
}

pub fn consensus(preview: &ConsensusPreview, threshold: f64) -> String {
    let row =
        |least: f64| vec![least.to_string(), preview.confidences.partition_point(|&sure| sure >= least).to_string()];
    let others = table(&[">threshold", ">would pass"], [1.0, 0.99, 0.98, 0.95, 0.9, 0.8, 0.7, 0.5].map(row));
    format!(
        "{} of {} would pass at {threshold}.\n\n{others}",
        preview.passing,
        counted(preview.unlabelled, "unlabelled sample")
    )
}

pub fn agreement(agreement: &Agreement) -> String {
    let names: Vec<String> = agreement.runs.iter().map(|run| format!(">{run}")).collect();
    let headings: Vec<&str> = std::iter::once("").chain(names.iter().map(String::as_str)).collect();
    let rows = agreement
        .runs
        .iter()
        .zip(&agreement.matrix)
        .map(|(run, row)| [run.clone()].into_iter().chain(row.iter().copied().map(figure)).collect());
    let mut text =
        format!("Mean 1 - NED between runs, on {}\n{}", counted(agreement.samples, "sample"), table(&headings, rows));
    if !agreement.contenders.is_empty() {
        let rows = agreement.contenders.iter().map(|each| {
            vec![
                each.run.clone().unwrap_or_else(|| format!("vote: {}", word(&each.vote))),
                figure(each.ned),
                each.covered.to_string(),
            ]
        });
        text += &format!("\n\n{}", table(&["against the labels", ">NED", ">samples"], rows));
    }
    text
}

pub fn confusions(runs: &[RunConfusions]) -> String {
    const SHOWN: usize = 10;
    let rows = runs.iter().flat_map(|run| {
        run.confusions.iter().take(SHOWN).map(|each| {
            vec![
                run.run.clone(),
                quoted(&each.label),
                quoted(&each.read),
                each.count.to_string(),
                first_few(&each.samples),
            ]
        })
    });
    table(&["run", "label", "read as", ">times", "samples"], rows)
}

pub fn matches(preview: &ReplacePreview) -> String {
    let rows = preview.shown.iter().map(|each| {
        let [old, new] =
            [&each.found, &each.replacement].map(|middle| quoted(&format!("{}{middle}{}", each.before, each.after)));
        vec![each.sample.clone(), each.line.to_string(), old, new]
    });
    let total =
        format!("Would make {} in {}.", counted(preview.matches, "replacement"), counted(preview.samples, "label"));
    if preview.shown.is_empty() {
        total
    } else {
        format!("{}\n{total}", table(&["sample", ">line", "now", "then"], rows))
    }
}

pub fn findings(report: &CheckReport) -> String {
    let row = |finding: &Finding| {
        let state = match &finding.waiver {
            Some(waiver) => format!("waived: {}", waiver.reason),
            None => if finding.blocks { "blocks" } else { "warns" }.into(),
        };
        vec![finding.key.clone(), word(&finding.kind), first_few(&finding.samples), finding.message.en.clone(), state]
    };
    let folders = std::collections::BTreeSet::from_iter(report.findings.iter().filter_map(|it| it.folder.as_ref()));
    let steps = String::from_iter(
        folders.iter().map(|it| format!("\nTo allow {it}, run `errata relink WS` with that folder.")),
    );
    let listed = match report.findings.is_empty() {
        true => format!("No findings in {}.", counted(report.samples, "sample")),
        false => table(&["key", "kind", "samples", "finding", ""], report.findings.iter().map(row)) + &steps,
    };
    let Blockers { findings, stale_verdicts, rework, conflicts, partial_copy } = report.blockers;
    let counts = [
        (findings, "unwaived finding"),
        (stale_verdicts, "stale verdict"),
        (rework, "rework sample"),
        (conflicts, "conflict"),
    ];
    let blockers: Vec<String> =
        counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)).collect();
    let verdict = if partial_copy {
        "This copy holds only part of the set or of its history, so it cannot be frozen. Use the full workspace, or merge that in.".into()
    } else if blockers.is_empty() {
        "The set can be frozen.".into()
    } else {
        format!("Freezing is blocked by {}.", blockers.join(", "))
    };
    format!("{listed}\n{verdict}")
}

pub fn versions(versions: &[Version]) -> String {
    let row = |each: &Version| {
        [&each.name, &each.dataset_id, &each.samples.to_string(), &each.time, &each.author, &each.note]
            .map(String::clone)
            .into()
    };
    if versions.is_empty() {
        return "No version has been frozen yet.".into();
    }
    table(&["version", "dataset", ">samples", "frozen", "by", "note"], versions.iter().map(row))
}

pub fn difference(difference: &Difference) -> String {
    let mut parts: Vec<String> = difference.samples.iter().map(sample_changes).collect();
    if !difference.settings.is_empty() {
        parts.push(format!(
            "The scheme and the runs{}",
            difference.settings.iter().map(field_change).collect::<String>()
        ));
    }
    if parts.is_empty() {
        parts.push("Nothing changed.".into());
    }
    let row = |effect: &RunEffect| {
        let board = effect.judge.as_ref().map_or_else(|| word(&effect.metric), |judge| judge.model.clone());
        let [before, after] = [&effect.before, &effect.after].map(|side| side.as_ref().map(|side| side.score));
        let change = before.zip(after).filter(|(a, b)| a != b).map_or(NONE.into(), |(a, b)| format!("{:+.4}", b - a));
        let rank = |side: &Option<Placing>| word(&side.as_ref().and_then(|side| side.rank));
        let ranks = format!("{} -> {}", rank(&effect.before), rank(&effect.after));
        vec![
            effect.run.clone(),
            format!("{}, {board}", effect.prompt_group),
            figure(before),
            figure(after),
            change,
            ranks,
        ]
    };
    let headings = ["run", "board", ">before", ">after", ">change", "rank"];
    parts.extend((!difference.runs.is_empty()).then(|| table(&headings, difference.runs.iter().map(row))));
    parts.join("\n\n")
}

fn sample_changes(sample: &SampleChanges) -> String {
    if sample.presence != Presence::Kept {
        return format!("{}: {}", sample.sample, word(&sample.presence));
    }
    let effects = sample.effects.iter().map(|effect| {
        let unit = if effect.judged { "score" } else { "NED" };
        format!("\n  {} {unit}: {} -> {}", effect.run, figure(effect.before), figure(effect.after))
    });
    sample.sample.clone() + &sample.changes.iter().map(field_change).chain(effects).collect::<String>()
}

fn field_change(change: &FieldChange) -> String {
    let region = change.region.as_ref().map(|region| format!("region {region}"));
    let owner: String = change.run.iter().chain(&region).map(|name| format!("{name} ")).collect();
    let why: String = change.why.iter().map(|why| format!("\n    why: {why}")).collect();
    let values =
        match change.before.as_str().zip(change.after.as_str()).filter(|(a, b)| a.contains('\n') || b.contains('\n')) {
            Some((before, after)) => {
                let lines = TextDiff::from_lines(before, after);
                let changed = lines.iter_all_changes().filter(|line| line.tag() != ChangeTag::Equal);
                changed.map(|line| format!("\n    {} {}", line.tag(), line.value().trim_end_matches('\n'))).collect()
            }
            None => format!("\n    {} -> {}", change.before, change.after),
        };
    format!("\n  {owner}{}, by {} (edit {}){values}{why}", change.field, change.authors.join(", "), change.edit)
}
