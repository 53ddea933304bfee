//! The boards of the leaderboard: which runs are compared on each, and how they rank.

use errata_metrics::run_scores::{Charge, Part, TextMetric, round4};
use errata_metrics::tally::Count;
use indexmap::IndexMap;

use super::coverage::answered_only;
use super::run_scorer::RunScorer;
use super::source::BoardTallies;
use super::{Board, Coverage, RankChange, RunScore, ScoreRequest, Scores, Slice, Tallies, pages};
use crate::base::message::{Localised, localised};
use crate::model::scheme::{Scheme, neutral_scheme};
use crate::model::{Catalog, Judge, Run};

/// A run as it appears on one board.
#[derive(Clone, Copy)]
pub(super) struct BoardRun<'a> {
    pub run: &'a Run,
    /// The run's own key for the board's judge. Empty on a board without a judge.
    pub judge: &'a str,
}

/// A board before it is scored: the runs that may be compared with each other.
pub(super) struct BoardRuns<'a> {
    prompt_group: &'a str,
    pub judge: Option<&'a Judge>,
    /// Whether it is scored as OmniDocBench scores pages.
    pub pages: bool,
    pub entries: Vec<BoardRun<'a>>,
}

impl<'a> BoardRuns<'a> {
    pub fn runs(&self) -> Vec<&'a Run> {
        self.entries.iter().map(|entry| entry.run).collect()
    }

    /// The text metric that it ranks by. None on a board of a judge or of pages.
    pub fn metric(&self, scheme: &Scheme, request: &ScoreRequest) -> Option<TextMetric> {
        (self.judge.is_none() && !self.pages).then(|| request.metric.unwrap_or(scheme.ranking_metric))
    }
}

/// The kinds of board, in the order in which they are shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum BoardKind {
    Pages,
    PrimaryJudge,
    Text,
    SecondOpinion,
}

/// Groups the shown runs into boards, one for each prompt group and judge.
pub(super) fn group_into_boards<'a>(catalog: &'a Catalog, request: &ScoreRequest) -> Vec<BoardRuns<'a>> {
    let are_pages = catalog.scheme().is_for_documents() && !request.text_only;
    let mut entries = Vec::new();
    for run in catalog.shown_runs() {
        if are_pages {
            entries.push((BoardKind::Pages, BoardRun { run, judge: "" }, None));
        } else if request.text_only || run.primary.is_none() {
            entries.push((BoardKind::Text, BoardRun { run, judge: "" }, None));
        }
        if !request.text_only {
            for (key, judge) in &run.judges {
                let is_primary = run.primary.as_ref() == Some(key);
                let kind = if is_primary { BoardKind::PrimaryJudge } else { BoardKind::SecondOpinion };
                entries.push((kind, BoardRun { run, judge: key }, Some(judge)));
            }
        }
    }
    entries.sort_by_key(|(kind, ..)| *kind);
    let mut boards: IndexMap<(&'a str, Option<&'a Judge>), Vec<BoardRun<'a>>> = IndexMap::new();
    for (_, entry, judge) in entries {
        boards.entry((entry.run.prompt_group.as_str(), judge)).or_default().push(entry);
    }
    let mut grouped = Vec::new();
    for ((prompt_group, judge), entries) in boards {
        grouped.push(BoardRuns { prompt_group, judge, pages: are_pages && judge.is_none(), entries });
    }
    grouped
}

/// One run's row, without its rank and its change. A partial run is scored only on the samples that it answered.
fn row(
    scheme: &Scheme,
    board_runs: &BoardRuns,
    tallies: &Tallies,
    entry: BoardRun,
    metric: Option<TextMetric>,
) -> RunScore {
    let BoardRun { run, judge } = entry;
    // A row of pages starts as a row of text metrics.
    let text_metric = metric.or(board_runs.pages.then_some(scheme.ranking_metric));
    let figures = |scorer: &RunScorer, tallies: &Tallies| {
        let mut row = scorer.run_score();
        if board_runs.pages {
            pages::rescore(&mut row, tallies, run);
        }
        row
    };
    let whole_set = RunScorer::new(scheme, tallies, run, judge, text_metric);
    let mut row = figures(&whole_set, tallies);
    row.partial = row.coverage.is_partial();
    if row.partial {
        let own_tallies = answered_only(tallies, run, judge);
        let own_scorer = RunScorer::new(scheme, &own_tallies, run, judge, text_metric);
        let own_row = figures(&own_scorer, &own_tallies);
        let is_judged = text_metric.is_none() && row.coverage.answered > 0;
        row.score = if is_judged { own_scorer.board_score(&whole_set) } else { own_row.score };
        copy_board_scores(&own_row.category_scores, &mut row.category_scores);
        copy_board_scores(&own_row.difficulty_scores, &mut row.difficulty_scores);
        copy_board_scores(&own_row.attribute_scores, &mut row.attribute_scores);
    }
    RunScore { note: note(&row), ..row }
}

/// Both maps have the same slices, in the same order.
fn copy_board_scores(from: &IndexMap<String, Slice>, to: &mut IndexMap<String, Slice>) {
    for (from, to) in from.values().zip(to.values_mut()) {
        to.board_score = from.board_score;
    }
}

/// Why a run's score is not the benchmark's figure over the whole set. None if it is.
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

/// For each run that has both scores, how its rank among those runs differs between the two.
pub(super) fn rank_changes(scores: &[Option<[f64; 2]>], lower_is_better: bool) -> Vec<Option<RankChange>> {
    let change = |own: [f64; 2]| {
        let is_ahead = |other: f64, own: f64| if lower_is_better { other < own } else { other > own };
        let [from, to] =
            [0, 1].map(|at| 1 + scores.iter().flatten().filter(|other| is_ahead(other[at], own[at])).count());
        (from != to).then_some(RankChange { from, to })
    };
    scores.iter().map(|own| change((*own)?)).collect()
}

/// Scores and ranks the runs of one board.
pub(super) fn score(
    catalog: &Catalog,
    board_runs: &BoardRuns,
    board_tallies: &BoardTallies,
    request: &ScoreRequest,
) -> Board {
    let scheme = catalog.scheme();
    let metric = board_runs.metric(scheme, request);
    let scored = |&entry: &BoardRun| {
        let mut shown = row(scheme, board_runs, &board_tallies.shown, entry, metric);
        let before = row(scheme, board_runs, &board_tallies.original, entry, metric);
        // A score on a run's own samples cannot be compared with a score on all of them.
        let is_comparable = before.coverage.answered > 0 && before.partial == shown.partial;
        shown.change = is_comparable.then(|| round4(shown.score - before.score));
        if let Some(metric) = metric.filter(|_| is_comparable && !shown.partial && !board_runs.pages) {
            let [now, then] = [&board_tallies.shown, &board_tallies.original].map(|tallies| {
                let mut whole = Part::default();
                tallies.all_totals().for_each(|totals| totals.add_to(&mut whole, &entry.run.id, ""));
                whole.text_metric(metric)
            });
            shown.fine_change = Some(now - then);
        }
        (entry.run.diagnostic, shown)
    };
    let mut runs: Vec<(bool, RunScore)> = board_runs.entries.iter().map(scored).collect();
    let lower_is_better = metric.is_some_and(TextMetric::lower_is_better);
    let then_and_now = |(is_diagnostic, run): &(bool, RunScore)| {
        let change = run.change.filter(|_| !is_diagnostic && !run.partial)?;
        Some([round4(run.score - change), run.score])
    };
    let changes = rank_changes(&Vec::from_iter(runs.iter().map(then_and_now)), lower_is_better);
    runs.iter_mut().zip(changes).for_each(|((_, run), change)| run.rank_change = change);
    let sort_key = |run: &RunScore| if lower_is_better { run.score } else { -run.score };
    runs.sort_by(|(a_is_diagnostic, a), (b_is_diagnostic, b)| {
        let by_group = (a_is_diagnostic, a.partial).cmp(&(b_is_diagnostic, b.partial));
        by_group.then(sort_key(a).total_cmp(&sort_key(b))).then(a.run_name.cmp(&b.run_name))
    });

    // The ranked runs are sorted first, so their indices are the same in both lists.
    let ranked: Vec<f64> = runs
        .iter()
        .filter(|(is_diagnostic, run)| !is_diagnostic && !run.partial && run.coverage.expected > 0)
        .map(|(_, run)| run.score)
        .collect();
    let is_tie = |a: f64, b: f64| a == b || (board_runs.judge.is_some() && round4((a - b).abs()) < scheme.tie_gap);
    for (index, &score) in ranked.iter().enumerate() {
        let (_, run) = &mut runs[index];
        run.rank = ranked.iter().position(|&other| other == score).map(|ahead| ahead + 1);
        run.tied = ranked.iter().enumerate().any(|(at, &other)| at != index && is_tie(score, other));
    }
    let mut first = 0;
    while let Some(&best) = ranked.get(first) {
        let count = ranked[first..].iter().take_while(|&&score| is_tie(best, score)).count().max(1);
        for (_, run) in &mut runs[first..first + count] {
            run.shown_rank = Some(format!("{}{}", if count > 1 { "=" } else { "" }, first + 1));
        }
        first += count;
    }
    let counted = if board_runs.judge.is_none() { Count::Labelled } else { Count::Samples };
    Board {
        prompt_group: board_runs.prompt_group.to_owned(),
        judge: board_runs.judge.cloned(),
        metric,
        pages: board_runs.pages,
        samples: board_tallies.shown.cells.values().map(|totals| totals.set[counted]).sum(),
        runs: runs.into_iter().map(|(_, run)| run).collect(),
    }
}

fn samples_where(tallies: &Tallies, keep: impl Fn(&str, &str) -> bool) -> i64 {
    let kept = tallies.cells.iter().filter(|((category, difficulty), _)| keep(category, difficulty));
    kept.map(|(_, totals)| totals.set[Count::Samples]).sum()
}

/// What a judged score loses only because the set lacks categories or difficulties that the scheme expects.
fn shape_warning(scheme: &Scheme, tallies: &Tallies) -> Option<Localised> {
    let weighted =
        || scheme.categories.iter().filter(|category| category.weight > 0.0).map(|category| category.id.as_str());
    let mut warnings = Vec::new();
    let absent: Vec<&str> =
        weighted().filter(|id| samples_where(tallies, |category, _| category == *id) == 0).collect();
    if !absent.is_empty() {
        let absent = absent.join(", ");
        warnings.push(localised!(
            "The set has no samples in {absent}, and each adds 0 to the weighted score.",
            "数据集在 {absent} 中没有样本，这些类别按 0 分计入加权分。"
        ));
    }
    for difficulty in &scheme.difficulties {
        let Some(penalty) = difficulty.penalty.as_ref().filter(|penalty| penalty.on == Charge::Unusable) else {
            continue;
        };
        if samples_where(tallies, |_, id| id == difficulty.id) == 0 {
            let id = &difficulty.id;
            let zh = &difficulty.name.zh;
            let points = penalty.points;
            warnings.push(localised!(
                "The set has no {id} samples, which costs every run {points} points.",
                "数据集没有“{zh}”样本，每个模型因此被扣 {points} 分。"
            ));
        }
    }
    let outside = samples_where(tallies, |category, _| weighted().all(|id| id != category));
    if outside > 0 && scheme.weighs_categories() {
        warnings.push(localised!(
            "Samples in no weighted category ({outside}) count only in the penalties.",
            "有 {outside} 个样本不属于任何带权重的类别，只计入扣分项。"
        ));
    }
    warnings.into_iter().reduce(Localised::then)
}

pub(super) fn with_warnings(catalog: &Catalog, boards: Vec<Board>, tallies: &Tallies) -> Scores {
    let is_judged = boards.iter().any(|board| board.judge.is_some());
    let shape_warning = if is_judged { shape_warning(catalog.scheme(), tallies) } else { None };
    Scores {
        conflicts: 0,
        conflict_warning: None,
        boards,
        suggested_scheme: shape_warning.as_ref().map(|_| neutral_scheme().scheme.id),
        shape_warning,
    }
}
