//! Their results as people read them.

use errata_core::Estimate;
use errata_core::audit::{
    AssumedScore, BoardAudit, DoubtfulVerdict, FlagAgreement, JudgeAgreement, JudgeComparison, RankGap, RunAudit,
    VerdictAgreement,
};
use errata_core::scores::{HeadToHead, SampleGap};

use crate::cli::tables::{NONE, figure, judge, range, table};

const SAMPLES_SHOWN: usize = 10;
const VERDICT_HEADINGS: [&str; 6] =
    [">verdicts", ">bias", ">mean error", ">kappa", ">severe precision", ">severe recall"];

fn short(value: Option<f64>) -> String {
    value.map_or(NONE.into(), |value| format!("{value:.2}"))
}

fn signed(value: Option<f64>) -> String {
    value.map_or(NONE.into(), |value| format!("{value:+.2}"))
}

fn verdicts(title: &str, rows: impl IntoIterator<Item = (String, VerdictAgreement)>) -> String {
    let row = |(name, it): (String, VerdictAgreement)| {
        let figures = [it.mean_error, it.kappa, it.severe.precision, it.severe.recall].map(short);
        [name, it.count.to_string(), signed(it.bias)].into_iter().chain(figures).collect()
    };
    table(&[&[title][..], &VERDICT_HEADINGS].concat(), rows.into_iter().map(row))
}

/// `reference` names whoever the judge is measured against.
fn agreement(
    JudgeAgreement { overall, dimensions, tags, categories }: &JudgeAgreement,
    reference: &str,
) -> [String; 3] {
    let dimensions =
        dimensions.iter().map(|(id, it)| vec![id.clone(), signed(it.bias), short(it.mean_error), short(it.kappa)]);
    let flag = |(name, it): (&String, &FlagAgreement)| {
        let counts = [it.both, it.only_judge, it.only_reference].map(|count| count.to_string());
        [name.clone()].into_iter().chain(counts).chain([it.precision, it.recall, it.kappa].map(short)).collect()
    };
    let (severe, only) = ("(severe)".to_owned(), format!(">only {reference}"));
    [
        verdicts("category", [("(all)".to_owned(), overall.clone())].into_iter().chain(categories.clone())),
        table(&["dimension", ">bias", ">mean error", ">kappa"], dimensions),
        table(
            &["tag", ">both", ">only judge", &only, ">precision", ">recall", ">kappa"],
            [(&severe, &overall.severe)].into_iter().chain(tags).map(flag),
        ),
    ]
}

fn rank(RankGap { runs: [first, second], gap, assumed, tied, more }: &RankGap) -> String {
    let outcome = match more {
        _ if *tied => "a tie.".into(),
        [0, 0] => "settled.".into(),
        [ours, 0] => format!("about {ours} more answers on {first} would settle it."),
        [0, theirs] => format!("about {theirs} more answers on {second} would settle it."),
        [ours, theirs] => format!("about {ours} more answers on {first} and {theirs} on {second} would settle it."),
    };
    let assumption = assumed.as_ref().map(|AssumedScore { run, score }| {
        format!(" if the judge is as biased on {run} as on the audited runs, which puts it at {score:.2}")
    });
    format!("{first} against {second}, {gap:+.2}{}: {outcome}", assumption.unwrap_or_default())
}

pub fn audit(own: &RunAudit, board: &BoardAudit) -> String {
    let RunAudit { run, answered, waiting, judge_score, advice, .. } = own;
    let mut head = format!("{run}, judged by {}: {answered} answered, {waiting} waiting.\n", judge(&board.judge));
    head += &match own.corrected_score {
        Some(it) => format!(
            "Corrected score {:.2} (95% interval {:.2} to {:.2}); the judge alone gives {judge_score:.2}.",
            it.estimate, it.low, it.high
        ),
        None => "There is no corrected score.".into(),
    };
    head.extend(advice.as_ref().map(|advice| format!("\n{}", advice.en)));
    let mut parts = vec![head];
    if own.agreement.overall.count > 0 {
        parts.extend(agreement(&own.agreement, "person"));
    }
    let audited: Vec<&RunAudit> = board.runs.iter().filter(|each| each.agreement.overall.count > 0).collect();
    if audited.len() > 1 {
        parts.push(verdicts("run", audited.iter().map(|each| (each.run.clone(), each.agreement.overall.clone()))));
        let favour = |each: &&RunAudit| {
            let Estimate { estimate, low, high } = each.favour.filter(|favour| favour.excludes_zero())?;
            let (run, how) = (&each.run, if estimate > 0.0 { "kinder to" } else { "harder on" });
            Some(format!(
                "The judge is {how} {run} than the others: {estimate:+.1} points a verdict ({low:+.1} to {high:+.1})."
            ))
        };
        let favours: Vec<String> = audited.iter().filter_map(favour).collect();
        parts.push(if favours.is_empty() {
            "The answers so far show no run that the judge favours.".into()
        } else {
            favours.join("\n")
        });
    }
    let ranks: Vec<String> = board.ranks.iter().filter(|gap| gap.runs.contains(run)).map(rank).collect();
    parts.extend((!ranks.is_empty()).then(|| ranks.join("\n")));
    parts.join("\n\n")
}

pub fn judges(comparisons: &[JudgeComparison]) -> String {
    if comparisons.is_empty() {
        return "No run has a second opinion. Ask another model with `errata judge`.".into();
    }
    let compared = |it: &JudgeComparison| {
        let ([primary, other], [theirs, ours]) = (it.judges.each_ref().map(judge), it.mean_scores);
        let head = format!("{}: {other} gives {ours:.2} on average where {primary} gives {theirs:.2}.", it.run);
        let disputes = it
            .disputes
            .iter()
            .take(SAMPLES_SHOWN)
            .map(|each| [each.id.clone()].into_iter().chain(each.scores.map(figure)).collect());
        let disputes = (!it.disputes.is_empty()).then(|| table(&["widest disputes", ">primary", ">second"], disputes));
        [head].into_iter().chain(agreement(&it.agreement, "primary")).chain(disputes).collect::<Vec<_>>()
    };
    comparisons.iter().flat_map(compared).collect::<Vec<_>>().join("\n\n")
}

pub fn head_to_head(it: &HeadToHead) -> String {
    let ([first, second], [ours, theirs]) = (&it.runs, it.ahead);
    let rows = [(first.as_str(), it.scores[0]), (second, it.scores[1]), ("gap", it.gap)];
    let figures = table(
        &["", ">score", ">95% interval"],
        rows.map(|(name, it)| vec![name.into(), figure(it.estimate), range(Some(it))]),
    );
    let outcome = match &it.winner {
        Some(winner) => format!("{winner} is better, by more than the choice of samples explains."),
        None if it.partial.contains(&true) => {
            "A partial run is not ranked. It is scored here as if it had failed what it left out.".into()
        }
        None if it.tied => "It is a tie.".into(),
        None => "Another set of samples could turn this gap around.".into(),
    };
    let counts = format!("Samples that speak for {first}: {ours}; for {second}: {theirs}; for neither: {}.", it.level);
    let samples = |(run, samples): (&String, &Vec<SampleGap>)| {
        let row =
            |it: &SampleGap| vec![it.id.clone(), figure(it.scores[0]), figure(it.scores[1]), format!("{:+.4}", it.gap)];
        let headings = [&format!("most for {run}"), &format!(">{first}"), &format!(">{second}"), ">of the gap"];
        (!samples.is_empty()).then(|| table(&headings, samples.iter().take(SAMPLES_SHOWN).map(row)))
    };
    let samples = it.runs.iter().zip(&it.samples).filter_map(samples);
    [figures, format!("{outcome}\n{counts}")].into_iter().chain(samples).collect::<Vec<_>>().join("\n\n")
}

pub fn doubtful_verdict(DoubtfulVerdict { run, reasons, points, .. }: &DoubtfulVerdict) -> String {
    let reasons = reasons.iter().map(|reason| format!("\n  {reason}"));
    format!("\n\nThe verdict on {run} is doubtful, by {points:+.2} of its final score{}", reasons.collect::<String>())
}
