//! Which runs share a board, and their order.

use errata_metrics::run_scores::{Charge, TextMetric, round4};
use errata_metrics::tally::Count;
use indexmap::IndexMap;

use super::coverage::own_samples;
use super::reading::Reading;
use super::source::Views;
use super::{Board, Coverage, RunScore, ScoreRequest, Scores, Tallies, pages};
use crate::base::message::{Localised, localised};
use crate::model::scheme::{Scheme, neutral_scheme};
use crate::model::{Catalog, Judge, Run};

/// Runs that may be compared, each with its own key for the judge.
pub(super) struct LineUp<'a> {
    prompt_group: &'a str,
    pub judge: Option<&'a Judge>,
    pub pages: bool,
    pub entrants: Vec<(&'a Run, &'a str)>,
}

impl<'a> LineUp<'a> {
    pub fn runs(&self) -> Vec<&'a Run> {
        self.entrants.iter().map(|(run, _)| *run).collect()
    }

    /// What it ranks by, where there is no judge.
    pub fn metric(&self, scheme: &Scheme, request: &ScoreRequest) -> Option<TextMetric> {
        (self.judge.is_none() && !self.pages).then(|| request.metric.unwrap_or(scheme.ranking_metric))
    }
}

/// A board of pages comes first, then those of primary judges, then those with no judge, then second opinions.
pub(super) fn line_ups<'a>(catalog: &'a Catalog, request: &ScoreRequest) -> Vec<LineUp<'a>> {
    let (mut entries, are_pages) = (Vec::new(), catalog.scheme().is_for_documents() && !request.text_only);
    for run in catalog.shown_runs() {
        if are_pages || request.text_only || run.judges.is_empty() {
            entries.push((if are_pages { -1 } else { 1 }, run, "", None));
        }
        if !request.text_only {
            let place = |key| if run.primary.as_ref() == Some(key) { 0 } else { 2 };
            entries.extend(run.judges.iter().map(|(key, judge)| (place(key), run, key.as_str(), Some(judge))));
        }
    }
    entries.sort_by_key(|(place, ..)| *place);
    let mut boards: IndexMap<_, Vec<_>> = IndexMap::new();
    for (_, run, key, judge) in entries {
        boards.entry((run.prompt_group.as_str(), judge)).or_default().push((run, key));
    }
    boards
        .into_iter()
        .map(|((prompt_group, judge), entrants)| LineUp {
            prompt_group,
            judge,
            pages: are_pages && judge.is_none(),
            entrants,
        })
        .collect()
}

/// One run's row, but for its rank and its change. A partial run is scored on its own samples.
fn row(
    scheme: &Scheme,
    line_up: &LineUp,
    tallies: &Tallies,
    (run, judge): (&Run, &str),
    metric: Option<TextMetric>,
) -> RunScore {
    let by_text = metric.or(line_up.pages.then_some(scheme.ranking_metric));
    let whole = Reading::new(scheme, tallies, run, judge, by_text);
    let figures = |reading: &Reading, tallies: &Tallies| {
        let mut row = reading.run_score();
        if line_up.pages {
            pages::rescore(&mut row, tallies, run);
        }
        row
    };
    let mut row = figures(&whole, tallies);
    row.partial = row.coverage.is_partial();
    if row.partial {
        let tallies = own_samples(tallies, run, judge);
        let reading = Reading::new(scheme, &tallies, run, judge, by_text);
        let own = figures(&reading, &tallies);
        let is_judged = by_text.is_none() && row.coverage.answered > 0;
        row.score = if is_judged { reading.board_score(&whole) } else { own.score };
        let slices = row.category_scores.values_mut().chain(row.difficulty_scores.values_mut());
        let own_slices = own.category_scores.values().chain(own.difficulty_scores.values());
        let both = slices.chain(row.attribute_scores.values_mut()).zip(own_slices.chain(own.attribute_scores.values()));
        both.for_each(|(slice, own)| slice.board_score = own.board_score);
    }
    RunScore { note: note(&row), ..row }
}

fn note(RunScore { score, partial, coverage, judged, .. }: &RunScore) -> Option<Localised> {
    let Coverage { answered, expected } = *coverage;
    if *partial && answered == 0 {
        return Some(localised!(
            "Partial and not ranked: none of the {expected} samples is scored.",
            "不完整，不参与排名：{expected} 个样本均未计分。"
        ));
    }
    if *partial {
        return Some(localised!(
            "Partial and not ranked: it covers {answered} of {expected} samples, and scores {score} on those. Its other overall figures count the rest as missing.",
            "不完整，不参与排名：仅覆盖 {expected} 个样本中的 {answered} 个，在这些样本上得分 {score}。其余总体指标把未覆盖的样本按缺失计。"
        ));
    }
    let official = judged.as_ref().map(|judged| judged.final_score_v5).filter(|official| official != score)?;
    Some(localised!(
        "It has verdicts on {answered} of {expected} samples, and the rest count as 0. The benchmark's final score leaves them out of its means, and is {official}.",
        "{expected} 个样本中 {answered} 个有评审，其余按 0 分计。基准的最终分不把它们计入均值，为 {official}。"
    ))
}

pub(super) fn score(catalog: &Catalog, line_up: &LineUp, views: &Views, request: &ScoreRequest) -> Board {
    let scheme = catalog.scheme();
    let metric = line_up.metric(scheme, request);
    let entrant = |&entrant: &(&Run, &str)| {
        let [mut shown, before] =
            [&views.shown, &views.original].map(|tallies| row(scheme, line_up, tallies, entrant, metric));
        // A score on a run's own samples and one on all of them are not on one scale.
        let is_comparable = before.coverage.answered > 0 && before.partial == shown.partial;
        shown.change = is_comparable.then(|| round4(shown.score - before.score));
        (entrant.0.diagnostic, shown)
    };
    let mut runs: Vec<(bool, RunScore)> = line_up.entrants.iter().map(entrant).collect();
    let badness = |run: &RunScore| if metric.is_some_and(TextMetric::lower_is_better) { run.score } else { -run.score };
    runs.sort_by(|(x, a), (y, b)| {
        (x, a.partial).cmp(&(y, b.partial)).then(badness(a).total_cmp(&badness(b))).then(a.run_name.cmp(&b.run_name))
    });

    let official: Vec<f64> = runs
        .iter()
        .filter(|(diagnostic, run)| !diagnostic && !run.partial && run.coverage.expected > 0)
        .map(|(_, run)| run.score)
        .collect();
    let is_tie = |a: f64, b: f64| a == b || (line_up.judge.is_some() && round4((a - b).abs()) < scheme.tie_gap);
    for (index, &score) in official.iter().enumerate() {
        runs[index].1.rank = official.iter().position(|&other| other == score).map(|ahead| ahead + 1);
        runs[index].1.tied = official.iter().enumerate().any(|(place, &other)| place != index && is_tie(score, other));
    }
    let counted = if line_up.judge.is_none() { Count::Labelled } else { Count::Samples };
    Board {
        prompt_group: line_up.prompt_group.to_owned(),
        judge: line_up.judge.cloned(),
        metric,
        pages: line_up.pages,
        samples: views.shown.cells.values().map(|sheet| sheet.set[counted]).sum(),
        runs: runs.into_iter().map(|(_, run)| run).collect(),
    }
}

fn samples_where(tallies: &Tallies, keep: impl Fn(&str, &str) -> bool) -> i64 {
    let kept = tallies.cells.iter().filter(|((category, difficulty), _)| keep(category, difficulty));
    kept.map(|(_, sheet)| sheet.set[Count::Samples]).sum()
}

pub(super) fn with_warnings(catalog: &Catalog, boards: Vec<Board>, tallies: &Tallies) -> Scores {
    let scheme = catalog.scheme();
    let weighted =
        || scheme.categories.iter().filter(|category| category.weight > 0.0).map(|category| category.id.as_str());
    let mut faults = Vec::new();
    let absent: Vec<&str> =
        weighted().filter(|id| samples_where(tallies, |category, _| category == *id) == 0).collect();
    if !absent.is_empty() {
        let absent = absent.join(", ");
        faults.push(localised!(
            "The set has no samples in {absent}, and each adds 0 to the weighted score.",
            "数据集在 {absent} 中没有样本，这些类别按 0 分计入加权分。"
        ));
    }
    for difficulty in &scheme.difficulties {
        let Some(penalty) = difficulty.penalty.as_ref().filter(|penalty| penalty.on == Charge::Unusable) else {
            continue;
        };
        if samples_where(tallies, |_, id| id == difficulty.id) == 0 {
            let (id, zh, points) = (&difficulty.id, &difficulty.name.zh, penalty.points);
            faults.push(localised!(
                "The set has no {id} samples, which costs every run {points} points.",
                "数据集没有“{zh}”样本，每个运行因此被扣 {points} 分。"
            ));
        }
    }
    let outside = samples_where(tallies, |category, _| weighted().all(|id| id != category));
    if outside > 0 && scheme.weighs_categories() {
        faults.push(localised!(
            "Samples in no weighted category ({outside}) count only in the penalties.",
            "有 {outside} 个样本不属于任何带权重的类别，只计入扣分项。"
        ));
    }
    let is_judged = boards.iter().any(|board| board.judge.is_some());
    let shape_warning = faults.into_iter().reduce(Localised::then).filter(|_| is_judged);
    Scores {
        conflicts: 0,
        conflict_warning: None,
        boards,
        suggested_scheme: shape_warning.as_ref().map(|_| neutral_scheme().scheme.id),
        shape_warning,
    }
}
