//! The leaderboard, as a page and as CSV.

use crate::features::scores::Slice;
use serde_json::json;

use super::wording::{NONE, Wording, decimals, figure, range};
use super::{ReportContext, ReportedRun, page_figures, spreadsheet};
use crate::base::message::{Localised, localised};
use crate::files::report_page::{Block, Document};

/// Each column of leaderboard.csv, as a path into a run's summary.
const COLUMNS: [&str; 31] = [
    "prompt_group",
    "judge/model",
    "judge/prompt_version",
    "judge/reasoning",
    "rank",
    "tied",
    "run_name",
    "score",
    "interval/low",
    "interval/high",
    "corrected_score/estimate",
    "corrected_score/low",
    "corrected_score/high",
    "total_manifest_records",
    "scored_records",
    "raw_score_v5",
    "category_weighted_score_v5",
    "global_sample_mean_score_v5",
    "weakest_category",
    "weakest_difficulty",
    "direct_usable_rate_pct",
    "completion_rate_pct",
    "safety_score_pct",
    "avg_ned",
    "text/ned",
    "text/cer",
    "text/wer",
    "text/exact",
    "stale_verdicts",
    "overridden_verdicts",
    "second_opinion",
];

/// The last columns, after any for document pages.
const COVERAGE_COLUMNS: [&str; 4] = ["partial", "coverage/answered", "coverage/expected", "final_score_v5"];

pub(super) fn leaderboard_csv(context: &ReportContext, boards: &[Vec<ReportedRun>]) -> String {
    let mut columns = COLUMNS.to_vec();
    if context.breakdown.is_some() {
        columns.extend(page_figures::KEYS);
        columns.push("missing_pages");
    }
    columns.extend(COVERAGE_COLUMNS);
    let row = |entry: &ReportedRun| {
        let summary = entry.summary(context);
        spreadsheet::row(columns.iter().map(|path| json!(summary.pointer(&format!("/{path}")))))
    };
    let rows: String = boards.iter().flatten().map(row).collect();
    spreadsheet::head(columns.iter().map(|path| path.replace('/', "_"))) + &rows
}

pub(super) fn page(
    context: &ReportContext,
    boards: &[Vec<ReportedRun>],
    warning: Option<&Localised>,
    links: Vec<(String, String)>,
) -> Document {
    let words = &context.words;
    let gap = words.scheme.tie_gap;
    let mut blocks = vec![Block::Facts(context.facts())];
    blocks.extend(context.conflict_warning.iter().chain(warning).map(|warning| Block::Text(words.of(warning))));
    for entries in boards {
        let board = entries[0].board;
        blocks.push(Block::Heading(2, format!("{} · {}", board.prompt_group, words.judge(board))));
        if board.pages {
            blocks.extend(page_figures::ranking(words, entries));
            blocks.extend(notes(words, entries));
            blocks.extend(page_figures::breakdown(context, entries));
            continue;
        }
        blocks.push(ranking(words, entries));
        blocks.extend(notes(words, entries));
        let samples = board.samples;
        let mut note = localised!(
            "Of {samples} samples. The interval is where the score would fall, 95 times in 100, on another set from the same source.",
            "共 {samples} 个样本。区间表示换一批同来源的样本时，得分有 95% 的把握落在其中。"
        );
        if board.judge.is_some() {
            note = note.then(localised!("A gap under {gap} is a tie (=).", "分差小于 {gap} 视为并列（=）。"));
        }
        let unofficial = entries.iter().filter(|entry| entry.score.second_opinion).map(ReportedRun::name);
        let runs = unofficial.collect::<Vec<_>>().join(", ");
        if !runs.is_empty() {
            note = note.then(localised!("For {runs} this is a second opinion.", "对 {runs} 而言，这是第二意见。"));
        }
        blocks.push(Block::Text(words.of(&note)));
        blocks.extend(corrected(words, entries).into_iter().flatten());
        blocks.extend(slices(words, entries).into_iter().flatten());
    }
    blocks.extend([words.heading("Each run", "各模型的报告"), Block::Links(links)]);
    context.document(format!("{} · {}", words.say("Leaderboard", "排行榜"), context.dataset), blocks)
}

pub(super) fn rank(ReportedRun { score, .. }: &ReportedRun) -> String {
    score.shown_rank.clone().unwrap_or_else(|| NONE.into())
}

/// For each run that is partial or lacks verdicts, how its score was worked out.
pub(super) fn notes(words: &Wording, entries: &[ReportedRun]) -> Vec<Block> {
    let note =
        |entry: &ReportedRun| Some(Block::Text(format!("{} · {}", entry.name(), words.of(entry.score.note.as_ref()?))));
    entries.iter().filter_map(note).collect()
}

fn ranking(words: &Wording, entries: &[ReportedRun]) -> Block {
    let mut headings = words.headings(">Rank|Run|>Score|>95% interval", ">名次|模型|>得分|>95% 区间");
    headings.extend(match entries[0].board.judge {
        Some(_) => words.headings(
            ">Scored|>Raw|>Weighted|>Mean|Weakest|>Usable %|>Complete %|>Safety %|>NED|>Overridden|>Stale",
            ">已评|>原始分|>加权分|>均分|最弱项|>可用 %|>完成 %|>安全 %|>NED|>已改判|>已过期",
        ),
        None => words.headings(">Predicted|>NED|>CER|>WER|>Exact", ">已预测|>NED|>CER|>WER|>完全一致"),
    });
    let row = |entry @ ReportedRun { board, score, interval, .. }: &ReportedRun| {
        let mut row = vec![rank(entry), entry.name().into(), figure(board, score.score), range(board, *interval)];
        let Some(judged) = &score.judged else {
            let text = &score.text;
            row.push(text.predicted.to_string());
            row.extend([text.ned, text.cer, text.wer, text.exact].map(|value| decimals(value, 4)));
            return row;
        };
        row.push(judged.scored_records.to_string());
        let scores = [judged.raw_score_v5, judged.category_weighted_score_v5, judged.global_sample_mean_score_v5];
        row.extend(scores.map(|value| decimals(value, 2)));
        let difficulty = judged.weakest_difficulty.as_ref().map(|id| words.slice(id));
        row.push(judged.weakest_category.clone().into_iter().chain(difficulty).collect::<Vec<_>>().join(", "));
        let rates = [judged.direct_usable_rate_pct, judged.completion_rate_pct, judged.safety_score_pct];
        row.extend(rates.map(|value| decimals(value, 1)));
        row.extend([
            decimals(judged.avg_ned, 4),
            score.overridden_verdicts.to_string(),
            score.stale_verdicts.to_string(),
        ]);
        row
    };
    Block::Table(headings, entries.iter().map(row).collect())
}

/// The section on the judge's audit. None unless a run has a corrected score.
pub(super) fn corrected(words: &Wording, entries: &[ReportedRun]) -> Option<[Block; 3]> {
    let row = |entry @ ReportedRun { board, audit, .. }: &ReportedRun| {
        let audit = (*audit)?;
        let corrected = audit.corrected_score?;
        let agreement = &audit.agreement.overall;
        Some(vec![
            entry.name().into(),
            format!("{} / {}", audit.answered, audit.answered + audit.waiting),
            figure(board, audit.judge_score),
            figure(board, corrected.estimate),
            range(board, Some(corrected)),
            decimals(agreement.bias, 2),
            decimals(agreement.kappa, 2),
        ])
    };
    let rows: Vec<_> = entries.iter().filter_map(row).collect();
    let headings = words.headings(
        "Run|>Audited|>Judge alone|>Corrected|>95% interval|>Bias|>Kappa",
        "模型|>已审计|>仅评审|>校正分|>95% 区间|>偏差|>Kappa",
    );
    let note = words.say(
        "The corrected score estimates, from a random draw, what the score would be had a person marked every verdict. Bias is how many points more the judge gave a verdict, on average.",
        "校正分根据随机抽样，估计由人工评完全部样本时的得分。偏差是评审平均每条比人工多给的分数。",
    );
    if rows.is_empty() {
        return None;
    }
    Some([Block::Heading(3, words.say("Judge audit", "评审审计")), Block::Table(headings, rows), Block::Text(note)])
}

/// The section with each run's score by category and difficulty. None if the set has neither.
fn slices(words: &Wording, entries: &[ReportedRun]) -> Option<[Block; 2]> {
    let board = entries[0].board;
    let sign = if board.metric.is_some_and(|metric| metric.lower_is_better()) { -1.0 } else { 1.0 };
    let slices: Vec<Vec<_>> = entries
        .iter()
        .map(|entry| entry.score.category_scores.iter().chain(&entry.score.difficulty_scores).collect())
        .collect();
    let row = |(index, (id, slice)): (usize, &(&String, &Slice))| {
        if slice.count == 0 {
            return None;
        }
        let scores = || entries.iter().zip(&slices).map(|(entry, slices)| (entry, slices[index].1.board_score));
        let ranked = || scores().filter(|(entry, _)| entry.score.rank.is_some());
        let top = ranked().filter_map(|(_, score)| score).max_by(|a, b| (sign * a).total_cmp(&(sign * b)));
        let best: Vec<&str> =
            ranked().filter(|(_, score)| top.is_some() && *score == top).map(|(entry, _)| entry.name()).collect();
        let figures = scores().map(|(_, score)| figure(board, score));
        Some([words.slice(id), slice.count.to_string()].into_iter().chain(figures).chain([best.join(", ")]).collect())
    };
    let rows: Vec<Vec<String>> = slices[0].iter().enumerate().filter_map(row).collect();
    let mut headings = words.headings("Slice|>Samples", "切片|>样本数");
    headings.extend(entries.iter().map(|entry| format!(">{}", entry.name())).chain([words.say("Best", "最佳")]));
    if rows.is_empty() {
        return None;
    }
    Some([Block::Heading(3, words.say("By category and difficulty", "按类别与难度")), Block::Table(headings, rows)])
}
