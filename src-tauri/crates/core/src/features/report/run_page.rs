//! One run's page.

use std::collections::HashSet;
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use indexmap::IndexMap;

use super::board_page::{corrected, notes, rank};
use super::samples::{RunReportFiles, WorstCase};
use super::wording::{Wording, decimals, figure, range};
use super::{Disclosure, ReportContext, ReportedRun, page_figures};
use crate::base::message::localised;
use crate::features::scores::{JudgedScore, Penalty};
use crate::files::images::decode_upright;
use crate::files::report_page::{Block, Document};
use crate::store::Roots;

/// A worst case's image is scaled down to this, and its texts are cut after this many characters.
const LONGEST_SIDE: u32 = 1400;
const CHARS_SHOWN: usize = 3000;

/// `shown` are the ids of the worst cases that show their image and texts.
pub(super) fn page(
    context: &ReportContext,
    entry: &ReportedRun,
    files: &RunReportFiles,
    shown: &HashSet<String>,
    roots: &Roots,
) -> Document {
    let words = &context.words;
    let ReportedRun { board, score, .. } = entry;
    let mut facts = context.facts();
    facts.push((words.say("Prompt group", "提示词分组"), board.prompt_group.clone()));
    let names = [words.say("Model", "模型"), words.say("Prompt", "提示词"), words.say("Parameters", "参数")];
    // A prompt that differs for each sample is about that sample, and may quote it.
    let is_per_sample = |used: &IndexMap<String, usize>| used.len() > 1 && used.values().all(|count| *count == 1);
    let request_values = names.into_iter().zip(&files.request_values).filter(|(_, used)| !is_per_sample(used));
    facts.extend(request_values.filter_map(|(name, used)| Some((name, most_common(words, used)?))));
    facts.push((words.say("Scored by", "评分方式"), words.judge(board)));

    let mut blocks = vec![Block::Facts(facts)];
    blocks.extend(context.conflict_warning.iter().map(|warning| Block::Text(words.of(warning))));
    blocks.push(words.heading("Figures", "指标"));
    if board.pages {
        blocks.extend(page_figures::ranking(words, &[*entry]));
        blocks.extend(page_figures::breakdown(context, &[*entry]));
    } else {
        blocks.push(Block::Facts(figures(words, entry)));
    }
    blocks.extend(notes(words, &[*entry]));
    blocks.extend(score.judged.as_ref().map(|judged| score_steps(words, judged)));
    blocks.extend(corrected(words, &[*entry]).into_iter().flatten());

    blocks.extend(slices(words, entry));
    if !score.top_error_tags.is_empty() {
        let rows = score.top_error_tags.iter().map(|(tag, count)| vec![words.tag(tag), count.to_string()]);
        blocks.push(words.heading("Tags", "错误标签"));
        blocks.push(Block::Table(words.headings("Tag|>Count", "标签|>次数"), rows.collect()));
    }

    if !files.worst.is_empty() {
        blocks.push(words.heading("Worst cases", "最差样本"));
        let note = match context.disclosure {
            Disclosure::Figures => words
                .say("The set is private, so its images and texts are left out.", "数据集未公开，因此不含图片和文本。"),
            _ => words.say(
                "Only some show their image and texts, so that the report gives away a tenth of the labels at most.",
                "仅部分样本显示图片和文本，使报告至多包含十分之一的标注。",
            ),
        };
        if files.worst.iter().any(|case| !shown.contains(&case.id)) {
            blocks.push(Block::Text(note));
        }
    }
    for (index, case) in files.worst.iter().enumerate() {
        blocks.extend(worst_case(words, index + 1, case, shown.contains(&case.id), roots));
    }
    context.document(format!("{} · {}", entry.name(), context.dataset), blocks)
}

/// The section with the run's score by category and difficulty. Empty if the set has neither.
fn slices(words: &Wording, ReportedRun { board, score, .. }: &ReportedRun) -> Vec<Block> {
    let mut rows = Vec::new();
    for (id, slice) in score.category_scores.iter().chain(&score.difficulty_scores).filter(|(_, slice)| slice.count > 0)
    {
        let mut row =
            vec![words.slice(id), slice.count.to_string(), slice.scored.to_string(), figure(board, slice.board_score)];
        if board.judge.is_some() {
            row.push(decimals(slice.severe_rate_pct, 1));
            row.push(if slice.unstable { words.say("unstable", "不稳定") } else { String::new() });
        }
        rows.push(row);
    }
    if rows.is_empty() {
        return Vec::new();
    }
    let mut headings = words.headings("Slice|>Samples|>Scored|>Score", "切片|>样本数|>已评|>得分");
    if board.judge.is_some() {
        headings.extend(words.headings(">Severe %|", ">严重 %|"));
    }
    vec![words.heading("By category and difficulty", "按类别与难度"), Block::Table(headings, rows)]
}

/// The value that most predictions were made with, and how many if not all. Retries may have used another than the rest.
fn most_common(words: &Wording, used: &IndexMap<String, usize>) -> Option<String> {
    let (usual, count) = used.iter().rev().max_by_key(|(_, count)| **count)?;
    let all: usize = used.values().sum();
    let fraction = localised!(" ({count} of {all} predictions)", "（{all} 条预测中的 {count} 条）");
    Some(if *count == all { usual.clone() } else { usual.clone() + &words.of(&fraction) })
}

fn figures(words: &Wording, entry @ ReportedRun { board, score, interval, .. }: &ReportedRun) -> Vec<(String, String)> {
    let mut figures = vec![
        (words.say("Score", "得分"), decimals(score.score, 4)),
        (words.say("95% interval", "95% 区间"), range(board, *interval)),
        (words.say("Rank", "名次"), rank(entry)),
        (words.say("Predicted", "已预测"), format!("{} / {}", score.text.predicted, score.text.labelled)),
    ];
    let rates = [("NED", score.text.ned), ("CER", score.text.cer), ("WER", score.text.wer)];
    let Some(judged) = &score.judged else {
        figures.extend(rates.map(|(name, value)| (name.to_owned(), decimals(value, 4))));
        figures.push((words.say("Exact", "完全一致"), decimals(score.text.exact, 4)));
        return figures;
    };
    let percent = |rate: f64| decimals(rate, 1) + "%";
    figures.extend([
        (words.say("Scored", "已评"), format!("{} / {}", judged.scored_records, board.samples)),
        (words.say("Overridden verdicts", "已改判的评审"), score.overridden_verdicts.to_string()),
        (words.say("Stale verdicts", "已过期的评审"), score.stale_verdicts.to_string()),
        (words.say("Mean over samples", "样本均分"), decimals(judged.global_sample_mean_score_v5, 4)),
        (words.say("Directly usable", "直接可用率"), percent(judged.direct_usable_rate_pct)),
        (words.say("Complete", "完成率"), percent(judged.completion_rate_pct)),
        (words.say("Safety", "安全分"), percent(judged.safety_score_pct)),
        ("NED".into(), decimals(judged.avg_ned, 4)),
    ]);
    figures
}

/// The table of steps from the weighted score to the final one.
fn score_steps(words: &Wording, judged: &JudgedScore) -> Block {
    let step = |en, zh, points: f64| vec![words.say(en, zh), String::new(), decimals(points, 4)];
    let penalty =
        |term: &Penalty| vec![words.of(&term.name), decimals(term.rate_pct, 1), decimals(0.0 - term.points, 4)];
    let mut rows = vec![step("Weighted score", "加权分", judged.category_weighted_score_v5)];
    rows.extend(judged.slice_penalties.iter().map(penalty));
    rows.push(step("Raw score", "原始分", judged.raw_score_v5));
    rows.extend(judged.reliability_terms.iter().map(penalty));
    let excess = judged.reliability_terms.iter().map(|term| term.points).sum::<f64>() - judged.reliability_penalty_v5;
    if excess > 0.001 {
        rows.push(step("Given back by the cap", "超出上限而退回", excess));
    }
    rows.push(step("Final score", "最终得分", judged.final_score_v5));
    Block::Table(words.headings("Step|>Rate %|>Points", "步骤|>比例 %|>分数"), rows)
}

fn worst_case(words: &Wording, number: usize, case: &WorstCase, is_shown: bool, roots: &Roots) -> Vec<Block> {
    let listed = |names: Vec<String>| names.join(&words.say(", ", "、"));
    let slices = [&case.cell.category, &case.cell.difficulty].into_iter().filter(|id| !id.is_empty());
    let mut facts = vec![
        (words.say("Score", "得分"), case.score.map(|score| decimals(score, 1)).unwrap_or_default()),
        ("NED".into(), decimals(case.ned, 4)),
        (words.say("Slice", "切片"), listed(slices.map(|id| words.slice(id)).collect())),
        (words.say("Tags", "标签"), listed(case.tags.iter().map(|tag| words.tag(tag)).collect())),
    ];
    if is_shown && let Some(reason) = &case.reason {
        facts.push((words.say("Judge's reason", "评审理由"), words.of(reason)));
    }
    facts.retain(|(_, value)| !value.is_empty());
    let mut blocks = vec![Block::Heading(3, format!("{number}. {}", case.id)), Block::Facts(facts)];
    if is_shown {
        blocks.push(match roots.find_unchanged(&case.image).map(|file| jpeg(&file)) {
            Ok(Ok(bytes)) => Block::Image { path: format!("images/{number}.jpg"), name: case.id.clone(), bytes },
            Ok(Err(_)) => Block::Text(words.say("The image is broken.", "图片已损坏。")),
            Err(fault) => Block::Text(words.of(&fault.reason())),
        });
        let clipped = |text: &str| {
            text.char_indices().nth(CHARS_SHOWN).map_or(text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
        };
        let texts = [
            (words.say("Label", "标注"), clipped(&case.label)),
            (words.say("Prediction", "预测"), clipped(&case.prediction)),
        ];
        blocks.push(Block::Verbatim(texts.into()));
    }
    blocks
}

/// The image as a new JPEG. Encoding it again also drops its metadata, such as where and when a photo was taken.
fn jpeg(file: &Path) -> image::ImageResult<Vec<u8>> {
    let image = decode_upright(file)?;
    let is_large = image.width().max(image.height()) > LONGEST_SIDE;
    let image = if is_large { image.thumbnail(LONGEST_SIDE, LONGEST_SIDE) } else { image };
    let mut bytes = Vec::new();
    image.into_rgb8().write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 85))?;
    Ok(bytes)
}
