//! The tables of a report on document pages: the ranking, and the scores by attribute.

use super::board_page::rank;
use super::wording::{Wording, decimals};
use super::{ReportContext, ReportedRun};
use crate::base::message::localised;
use crate::features::scores::BreakdownRow;
use crate::files::report_page::Block;
use crate::model::page_figures::PageFigures;

/// The names of the figures in JSON and CSV.
pub(super) const KEYS: [&str; 9] = [
    "overall",
    "text_edit",
    "formula_cdm",
    "formula_edit",
    "table_teds",
    "table_teds_s",
    "table_edit",
    "read_order_edit",
    "layout_iou",
];

fn headings(words: &Wording) -> Vec<String> {
    words.headings(
        ">Overall|>Text edit|>CDM (approx.)|>TEDS|>TEDS-S|>Order edit|>Layout IoU",
        ">总分|>文本编辑距离|>CDM（近似）|>TEDS|>TEDS-S|>顺序编辑距离|>版面 IoU",
    )
}

fn cells(page: &PageFigures) -> [String; 7] {
    let figures = [
        (page.score, 2),
        (page.text_edit, 4),
        (page.formula_cdm, 2),
        (page.table_teds, 2),
        (page.table_teds_s, 2),
        (page.read_order_edit, 4),
        (page.layout_iou, 2),
    ];
    figures.map(|(value, places)| decimals(value, places))
}

pub(super) fn ranking(words: &Wording, entries: &[ReportedRun]) -> [Block; 2] {
    let row = |entry: &ReportedRun| {
        let pages = entry.score.pages.as_ref()?;
        let start = [rank(entry), entry.name().into()].into_iter();
        Some(start.chain(cells(&pages.figures)).chain([pages.missing.to_string()]).collect())
    };
    let headings = [words.headings(">Rank|Run", ">名次|模型"), headings(words), words.headings(">Missing", ">缺失")];
    let samples = entries[0].board.samples;
    let note = localised!(
        "Of {samples} samples. A missing prediction is scored as an empty one. Where there are no texts, tables or formulas, Overall is the mean of the rest.",
        "共 {samples} 个样本。缺失的预测按空白计分。若没有文本、表格或公式中的某一类，总分取其余各项的平均。"
    );
    [Block::Table(headings.concat(), entries.iter().filter_map(row).collect()), Block::Text(words.of(&note))]
}

pub(super) fn breakdown(
    ReportContext { words, breakdown, scrubber, .. }: &ReportContext,
    entries: &[ReportedRun],
) -> Vec<Block> {
    let table = |(title, rows): (String, &Vec<BreakdownRow>)| {
        let line = |(row, entry): (&BreakdownRow, &ReportedRun)| {
            let value = scrubber.attribute(&row.attribute, &row.value)?;
            let start = [format!("{}: {value}", row.attribute), row.count.to_string(), entry.name().into()];
            Some(start.into_iter().chain(cells(row.runs.get(&entry.score.run_name)?)).collect())
        };
        let lines = rows.iter().flat_map(|row| entries.iter().map(move |entry| (row, entry))).filter_map(line);
        let headings = [words.headings("Attribute|>Count|Run", "属性|>数量|模型"), headings(words)].concat();
        [Block::Heading(3, title), Block::Table(headings, lines.collect())]
    };
    let parts = breakdown.iter().flat_map(|breakdown| {
        [
            (words.say("By page attribute", "按页面属性"), &breakdown.pages),
            (words.say("By block attribute", "按区块属性"), &breakdown.blocks),
        ]
    });
    parts.filter(|(_, rows)| !rows.is_empty()).flat_map(table).collect()
}
