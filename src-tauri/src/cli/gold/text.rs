//! The judges' ranking, and what a judge changes, as text.

use errata_core::Estimate;
use errata_core::gold::{
    ChangedVerdict, FEWEST_GOLD_SAMPLES, GoldRanking, GoldSource, JudgeChange, JudgeChangeRequest, PartChange,
    RankedJudge, ScoreAgreement,
};

use crate::cli::text::{NO_VALUE, counted, judge_name, row, table};

const CHANGES_SHOWN: usize = 10;

fn with_interval(value: Option<Estimate>, digits: usize) -> String {
    value.map_or(NO_VALUE.into(), |Estimate { estimate, low, high }| {
        format!("{estimate:.digits$} ({low:.digits$} to {high:.digits$})")
    })
}

fn source_text(source: GoldSource) -> &'static str {
    match source {
        GoldSource::Drawn => "drawn at random and marked by a person",
        GoldSource::Imported => "with people's imported ratings",
        GoldSource::Picked => "picked by a person, who saw the primary judge's marks",
    }
}

fn agreement_row(rank: String, name: String, count: usize, agreement: &ScoreAgreement) -> Vec<String> {
    let ScoreAgreement { bias, mean_error, kappa, rank_correlation, .. } = *agreement;
    let figures = [(kappa, 2), (rank_correlation, 2), (mean_error, 1), (bias, 1)];
    [rank, name, count.to_string()]
        .into_iter()
        .chain(figures.map(|(figure, digits)| with_interval(figure, digits)))
        .collect()
}

fn ranking(ranking: &GoldRanking) -> String {
    let judge = |RankedJudge { judge, rank, primary, agreement, kappa_gap, .. }: &RankedJudge| {
        let is_close = kappa_gap.is_some_and(|gap| !gap.excludes_zero());
        let rank = rank.map_or(NO_VALUE.into(), |rank| format!("{rank}{}", if is_close { " ≈" } else { "" }));
        let name = judge_name(judge) + if *primary { ", primary" } else { "" };
        agreement_row(rank, name, agreement.count, agreement)
    };
    let mut rows = Vec::from_iter(ranking.judges.iter().map(judge));
    rows.extend(ranking.people.as_ref().map(|people| {
        let name = format!("each of {} people against the others", people.people);
        agreement_row(String::new(), name, people.verdicts, &ScoreAgreement { bias: None, ..people.agreement.clone() })
    }));
    let mut text = format!(
        "{} {}:\n{}",
        counted(ranking.verdicts, "verdict"),
        source_text(ranking.source),
        table(&["rank", "judge", ">verdicts", "kappa", "rank correlation", "mean error", "bias"], rows)
    );
    if ranking.judges.iter().any(|judge| judge.agreement.bias.is_none()) {
        text += &format!("\nFigures need verdicts on {FEWEST_GOLD_SAMPLES} samples.");
    } else if ranking.judges.iter().any(|judge| judge.rank.is_none()) {
        text += "\nA judge is ranked once it has marked 90% of these verdicts. Ask it with `errata judge --gold`, for each run.";
    }
    text
}

pub fn rankings(rankings: &[GoldRanking]) -> String {
    if rankings.is_empty() {
        return "The gold set is empty. Mark verdicts after `errata audit --draw`, or use `errata add-ratings`.".into();
    }
    let key = "Errors are in points out of 100, with 95% intervals. ≈ marks a judge whose kappa is not clearly below the first's.";
    Vec::from_iter(rankings.iter().map(ranking).chain([key.into()])).join("\n\n")
}

pub fn change(request: &JudgeChangeRequest, change: &JudgeChange) -> String {
    let name = judge_name(&request.judge);
    let earlier = request.against.as_ref().map_or("the primary judge".into(), judge_name);
    if change.open.verdicts + change.held_back.verdicts == 0 {
        return format!("{name} and {earlier} are not two judges with a gold verdict in common.");
    }
    let part = |(title, part): (&str, &PartChange)| {
        let errors = part.mean_errors.map_or(NO_VALUE.into(), |[before, after]| format!("{before:.1} to {after:.1}"));
        let mut cells = row(title, [part.verdicts, part.fixed, part.broken].map(|count| count.to_string()));
        cells.extend([errors, with_interval(part.error_gap, 1)]);
        cells
    };
    let parts = [("open", &change.open), ("held back", &change.held_back)].map(part);
    let [before, after] =
        change.tokens.map(|tokens| tokens.map_or("not known".into(), |tokens| format!("{tokens:.0}")));
    let mut sections = vec![format!(
        "{name} in place of {earlier}, on the verdicts {}:\n{}\nIts tokens: {after}. The other's: {before}.",
        source_text(request.source),
        table(&["part", ">verdicts", ">fixed", ">broken", "mean error", "change"], parts)
    )];
    for (title, verdicts) in [("fixed", &change.fixed), ("broken", &change.broken)] {
        let listed = |ChangedVerdict { sample, run, people, scores: [before, after], .. }: &ChangedVerdict| {
            [sample.clone(), run.clone()]
                .into_iter()
                .chain([people, before, after].map(|score| format!("{score:.0}")))
                .collect()
        };
        if !verdicts.is_empty() {
            sections.push(table(
                &[title, "run", ">people", ">before", ">after"],
                verdicts.iter().take(CHANGES_SHOWN).map(listed),
            ));
        }
    }
    sections.join("\n\n")
}
