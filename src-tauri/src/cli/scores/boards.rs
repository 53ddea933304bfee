//! The leaderboards as text.

use errata_core::scores::{Board, BoardSummary, RunScore, ScoreSummary, Scores};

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
const UNJUDGED_HEADINGS: [&str; 7] = [">score", ">change", ">NED", ">CER", ">WER", ">exact", ">predicted"];
/// The interval follows the rank, the run and the score.
const INTERVAL_COLUMN: usize = 3;

/// Every board, then the warnings. `summary` has the intervals, if they were asked for.
pub fn text(scores: &Scores, summary: &ScoreSummary) -> String {
    if scores.boards.is_empty() {
        return "There are no runs to score. Add one with `errata add-run`.".into();
    }
    let mut parts = Vec::new();
    for (board, summary) in scores.boards.iter().zip(&summary.boards) {
        parts.push(board_text(board, summary));
        parts.extend(attribute_table(board));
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
        format!("no judge, ranked by {}", plain(&board.metric))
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

/// Each run's score for each value of the attribute, if one was asked for.
fn attribute_table(board: &Board) -> Option<String> {
    let slices = &board.runs.first()?.attribute_scores;
    if slices.is_empty() {
        return None;
    }
    let mut headings = vec!["value".to_owned(), ">samples".to_owned()];
    headings.extend(board.runs.iter().map(|run| format!(">{}", run.run_name)));
    let rows = slices.iter().map(|(value, slice)| {
        let mut cells = row(if value.is_empty() { NO_VALUE } else { value }, [slice.count.to_string()]);
        cells.extend(board.runs.iter().map(|run| figure(run.attribute_scores[value].board_score)));
        cells
    });
    Some(table(&headings, rows))
}
