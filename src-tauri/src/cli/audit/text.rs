//! Audits and comparisons of judges as text.

use errata_core::Estimate;
use errata_core::audit::{
    AssumedScore, BoardAudit, FlagAgreement, JudgeAgreement, JudgeComparison, RankGap, RunAudit, VerdictAgreement,
};

use crate::cli::text::{NO_VALUE, figure, judge_name, row, table};

const DISPUTES_SHOWN: usize = 10;

pub fn audit(audit: &RunAudit, board: &BoardAudit) -> String {
    let mut parts = vec![corrected_score_text(audit, board)];
    if audit.agreement.overall.count > 0 {
        parts.extend(agreement_tables(&audit.agreement, "person"));
    }
    let answered: Vec<&RunAudit> = board.runs.iter().filter(|run| run.agreement.overall.count > 0).collect();
    if answered.len() > 1 {
        parts.push(verdicts_table("run", answered.iter().map(|audit| (audit.run.as_str(), &audit.agreement.overall))));
        parts.push(favoured_runs_text(&answered));
    }
    let gaps: Vec<String> = board.ranks.iter().filter(|gap| gap.runs.contains(&audit.run)).map(rank_gap_text).collect();
    if !gaps.is_empty() {
        parts.push(gaps.join("\n"));
    }
    parts.join("\n\n")
}

pub fn judges(comparisons: &[JudgeComparison]) -> String {
    if comparisons.is_empty() {
        return "No run has a second opinion. Ask another model with `errata judge`.".into();
    }
    let mut parts = Vec::new();
    for comparison in comparisons {
        let [primary, second] = comparison.judges.each_ref().map(judge_name);
        let [primary_mean, second_mean] = comparison.mean_scores;
        parts.push(format!(
            "{}: {second} gives {second_mean:.2} on average where {primary} gives {primary_mean:.2}.",
            comparison.run
        ));
        parts.extend(agreement_tables(&comparison.agreement, "primary"));
        if !comparison.disputes.is_empty() {
            let widest = comparison.disputes.iter().take(DISPUTES_SHOWN);
            let rows = widest.map(|dispute| row(&dispute.id, dispute.scores.map(figure)));
            parts.push(table(&["widest disputes", ">primary", ">second"], rows));
        }
    }
    parts.join("\n\n")
}

fn corrected_score_text(audit: &RunAudit, board: &BoardAudit) -> String {
    let RunAudit { run, answered, waiting, judge_score, .. } = audit;
    let mut lines =
        vec![format!("{run}, judged by {}: {answered} answered, {waiting} waiting.", judge_name(&board.judge))];
    lines.push(match audit.corrected_score {
        Some(Estimate { estimate, low, high }) => format!(
            "Corrected score {estimate:.2} (95% interval {low:.2} to {high:.2}); the judge alone gives {judge_score:.2}."
        ),
        None => "There is no corrected score.".into(),
    });
    if audit.corrected_score.is_some() && audit.judge_weight < 1.0 {
        lines.push(format!("The judge has a weight of {:.2} in it, by how well it predicts you.", audit.judge_weight));
    }
    if let Some(advice) = &audit.advice {
        lines.push(advice.en.clone());
    }
    lines.join("\n")
}

fn favoured_runs_text(audits: &[&RunAudit]) -> String {
    let mut lines = Vec::new();
    for RunAudit { run, favour, .. } in audits {
        if let Some(Estimate { estimate, low, high }) = favour.filter(|favour| favour.excludes_zero()) {
            let how = if estimate > 0.0 { "kinder to" } else { "harder on" };
            lines.push(format!(
                "The judge is {how} {run} than the others: {estimate:+.1} points a verdict ({low:+.1} to {high:+.1})."
            ));
        }
    }
    if lines.is_empty() {
        return "The answers so far show no run that the judge favours.".into();
    }
    lines.join("\n")
}

fn rank_gap_text(RankGap { runs: [first, second], gap, assumed, tied, more }: &RankGap) -> String {
    let mut text = format!("{first} against {second}, {gap:+.2}");
    if let Some(AssumedScore { run, score }) = assumed {
        text += &format!(" if the judge is as biased on {run} as on the audited runs, which puts it at {score:.2}");
    }
    let conclusion = match more {
        _ if *tied => "a tie.".into(),
        [0, 0] => "settled.".into(),
        [on_first, 0] => format!("about {on_first} more answers on {first} would settle it."),
        [0, on_second] => format!("about {on_second} more answers on {second} would settle it."),
        [on_first, on_second] => {
            format!("about {on_first} more answers on {first} and {on_second} on {second} would settle it.")
        }
    };
    format!("{text}: {conclusion}")
}

/// The agreement by category, by dimension and by tag. `reference` names whoever the judge is measured against.
fn agreement_tables(agreement: &JudgeAgreement, reference: &str) -> [String; 3] {
    let JudgeAgreement { overall, dimensions, tags, categories } = agreement;
    let categories = categories.iter().map(|(id, agreement)| (id.as_str(), agreement));
    let dimensions = dimensions
        .iter()
        .map(|(id, marks)| row(id, [signed(marks.bias), two_decimals(marks.mean_error), two_decimals(marks.kappa)]));
    let mut tag_rows = vec![tag_row("(severe)", &overall.severe)];
    tag_rows.extend(tags.iter().map(|(id, agreement)| tag_row(id, agreement)));
    let only_reference = format!(">only {reference}");
    [
        verdicts_table("category", [("(all)", overall)].into_iter().chain(categories)),
        table(&["dimension", ">bias", ">mean error", ">kappa"], dimensions),
        table(&["tag", ">both", ">only judge", &only_reference, ">precision", ">recall", ">kappa"], tag_rows),
    ]
}

fn verdicts_table<'a>(title: &str, groups: impl Iterator<Item = (&'a str, &'a VerdictAgreement)>) -> String {
    let rows = groups.map(|(name, VerdictAgreement { count, bias, mean_error, kappa, severe, .. })| {
        let mut cells = row(name, [count.to_string(), signed(*bias)]);
        cells.extend([*mean_error, *kappa, severe.precision, severe.recall].map(two_decimals));
        cells
    });
    table(&[title, ">verdicts", ">bias", ">mean error", ">kappa", ">severe precision", ">severe recall"], rows)
}

fn tag_row(name: &str, tag: &FlagAgreement) -> Vec<String> {
    let mut cells = row(name, [tag.both, tag.only_judge, tag.only_reference].map(|count| count.to_string()));
    cells.extend([tag.precision, tag.recall, tag.kappa].map(two_decimals));
    cells
}

fn two_decimals(value: Option<f64>) -> String {
    value.map_or(NO_VALUE.into(), |value| format!("{value:.2}"))
}

fn signed(value: Option<f64>) -> String {
    value.map_or(NO_VALUE.into(), |value| format!("{value:+.2}"))
}
