//! The leaderboards as text.

use errata_core::scores::{Board, BoardSummary, CommonScores, RankChange, RunScore, ScoreSummary, Scores, Slices};

use crate::cli::pages;
use crate::cli::text::{NO_VALUE, counted, figure, interval, join_if, judge_name, plain, row, table};

const JUDGED_HEADINGS: [&str; 12] = [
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
const UNJUDGED_HEADINGS: [&str; 7] =
    [">score", ">change", ">NED", ">pooled CER", ">pooled WER", ">exact", ">predicted"];
/// The interval follows the rank, the run and the score.
const INTERVAL_COLUMN: usize = 3;

/// Every board, then the warnings. `summary` has the intervals, if they were asked for.
pub fn text(scores: &Scores, summary: &ScoreSummary) -> String {
    if scores.boards.is_empty() {
        return "There are no runs to score. Add one with `errata add-run`.".into();
    }
    let mut parts = Vec::new();
    for (index, board) in scores.boards.iter().enumerate() {
        parts.push(board_text(board, &summary.boards[index]));
        parts.extend(slice_table(board, "category", |run| &run.category_scores));
        parts.extend(slice_table(board, "value", |run| &run.attribute_scores));
        parts.extend(usage_table(board));
        parts.extend(common_table(summary.partial_runs.iter().filter(|pair| pair.board == index)));
        let moved = moves(board.runs.iter().filter_map(|run| Some((&run.run_name, run.rank_change?))));
        parts.extend(moved.map(|moved| format!("The corrections so far have changed these ranks: {moved}.")));
        parts.extend(summary.ranks_in_doubt.as_ref().map(|found| {
            let doubts = counted(found.doubts, "likely doubt");
            match moves(found.boards[index].iter().map(|(run, change)| (run, *change))) {
                Some(moved) => format!("The {doubts} could change these ranks: {moved}."),
                None if found.doubts == 0 => "No open doubt is likely enough to change a rank.".into(),
                None => format!("The {doubts} would change no rank."),
            }
        }));
    }
    if let (Some(warning), Some(scheme)) = (&scores.shape_warning, &scores.suggested_scheme) {
        parts.push(format!("{warning} `errata scheme WS --set {scheme}` scores without that."));
    }
    if let Some(warning) = &scores.conflict_warning {
        parts.push(format!("{warning} `errata settle` settles them."));
    }
    parts.join("\n\n")
}

fn board_text(board: &Board, summary: &BoardSummary) -> String {
    let mut headings = vec!["rank", "run"];
    let ranked_by = if let Some(judge) = &board.judge {
        headings.extend(JUDGED_HEADINGS);
        format!("judged by {}", judge_name(judge))
    } else if board.pages {
        headings.extend([">overall", ">change"]);
        headings.extend(pages::FIGURE_HEADINGS);
        headings.push(">missing");
        "scored as OmniDocBench v1.6, with CDM approximated".into()
    } else {
        headings.extend(UNJUDGED_HEADINGS);
        format!("no judge, ranked by {}", board.metric.unwrap_or_default().names()[0])
    };
    let mut rows: Vec<Vec<String>> = board.runs.iter().map(run_row).collect();
    if summary.runs.iter().any(|run| run.interval.is_some()) {
        headings.insert(INTERVAL_COLUMN, ">95% interval");
        for (cells, run) in rows.iter_mut().zip(&summary.runs) {
            cells.insert(INTERVAL_COLUMN, interval(run.interval.flatten()));
        }
    }

    let samples = counted(board.samples as usize, "sample");
    let mut lines = vec![format!("{}, {ranked_by}, {samples}", board.prompt_group), table(&headings, rows)];
    for run in &board.runs {
        if let Some(note) = &run.note {
            lines.push(format!("{}: {note}", run.run_name));
        }
    }
    let unofficial: Vec<&str> = board.runs.iter().filter(|run| run.second_opinion).map(|run| &*run.run_name).collect();
    if !unofficial.is_empty() {
        lines.push(format!("A second opinion on {}. What it has not judged counts as missing.", unofficial.join(", ")));
    }
    lines.join("\n")
}

fn run_row(run: &RunScore) -> Vec<String> {
    let rank = if run.partial { "partial".into() } else { plain(&run.shown_rank) };
    let change = match run.change {
        Some(change) if change != 0.0 => format!("{change:+.4}"),
        _ => NO_VALUE.into(),
    };
    let mut cells = vec![rank, run.run_name.clone(), figure(run.score), change];
    if let Some(page_scores) = &run.pages {
        cells.extend(pages::figure_cells(&page_scores.figures));
        cells.push(format!("{} of {}", page_scores.missing, page_scores.samples));
    } else if let Some(judged) = &run.judged {
        let slices = run.category_scores.iter().chain(&run.difficulty_scores);
        cells.extend([
            figure(judged.final_score_v5),
            figure(judged.raw_score_v5),
            figure(judged.category_weighted_score_v5),
            judged.scored_records.to_string(),
            format!("{:.1}", judged.direct_usable_rate_pct),
            format!("{:.1}", judged.safety_score_pct),
            figure(judged.avg_ned),
            run.stale_verdicts.to_string(),
            run.overridden_verdicts.to_string(),
            join_if(slices.map(|(id, slice)| (slice.unstable, id.as_str()))),
        ]);
    } else {
        cells.extend([run.text.ned, run.text.cer, run.text.wer, run.text.exact].map(figure));
        cells.push(format!("{} of {}", run.text.predicted, run.text.labelled));
    }
    cells
}

/// Each run's score in each slice that has samples.
fn slice_table(board: &Board, title: &str, slices: fn(&RunScore) -> &Slices) -> Option<String> {
    let mut headings = vec![title.to_owned(), ">samples".to_owned()];
    headings.extend(board.runs.iter().map(|run| format!(">{}", run.run_name)));
    let rows = slices(board.runs.first()?).iter().filter(|(_, slice)| slice.count > 0).map(|(value, slice)| {
        let mut cells = row(if value.is_empty() { NO_VALUE } else { value }, [slice.count.to_string()]);
        cells.extend(board.runs.iter().map(|run| figure(slices(run)[value].board_score)));
        cells
    });
    Some(Vec::from_iter(rows)).filter(|rows| !rows.is_empty()).map(|rows| table(&headings, rows))
}

fn usage_table(board: &Board) -> Option<String> {
    let figures = |run: &RunScore| [run.usage.tokens, run.usage.seconds, run.usage.cost_per_thousand];
    let runs = board.runs.iter().filter(|run| !run.second_opinion && figures(run) != [None; 3]);
    let rows = Vec::from_iter(runs.map(|run| row(&run.run_name, figures(run).map(|it| plain(&it)))));
    (!rows.is_empty()).then(|| table(&["for a prediction", ">tokens", ">seconds", ">cost of 1,000"], rows))
}

fn common_table<'a>(pairs: impl Iterator<Item = &'a CommonScores>) -> Option<String> {
    let cells = |CommonScores { runs, samples, scores, .. }: &CommonScores| {
        row(&runs[0], [runs[1].clone(), samples.to_string(), figure(scores[0]), figure(scores[1])])
    };
    let rows = Vec::from_iter(pairs.map(cells));
    (!rows.is_empty()).then(|| table(&["partial run", "against", ">both have", ">its score", ">the other's"], rows))
}

fn moves<'a>(changes: impl Iterator<Item = (&'a String, RankChange)>) -> Option<String> {
    let moves = changes.map(|(run, RankChange { from, to })| format!("{run} from {from} to {to}"));
    moves.reduce(|all, next| format!("{all}, {next}"))
}
