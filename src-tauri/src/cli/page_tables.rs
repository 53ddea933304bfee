//! Document pages' results as people read them.

use errata_core::PageFigures;
use errata_core::pages::PageResults;
use errata_core::review::SampleView;
use errata_core::scores::{BreakdownRow, PageBreakdown};

use super::tables::{NONE, figure, table, word};

pub const BOARD_HEADINGS: [&str; 11] = [
    ">overall",
    ">change",
    ">text edit",
    ">CDM (approx.)",
    ">formula edit",
    ">TEDS",
    ">TEDS-S",
    ">table edit",
    ">order edit",
    ">layout IoU",
    ">missing",
];
const FIGURE_HEADINGS: std::ops::Range<usize> = 2..10;

pub fn figures(it: &PageFigures) -> [String; 8] {
    let PageFigures { text_edit, formula_cdm, formula_edit, table_teds, table_teds_s, table_edit, .. } = *it;
    [text_edit, formula_cdm, formula_edit, table_teds, table_teds_s, table_edit, it.read_order_edit, it.layout_iou]
        .map(figure)
}

pub fn breakdown(PageBreakdown { pages, blocks }: &PageBreakdown) -> String {
    let part = |(title, rows): (&str, &Vec<BreakdownRow>)| {
        let lines = rows.iter().flat_map(|row| {
            let label = [format!("{}: {}", row.attribute, row.value), row.count.to_string()];
            row.runs
                .iter()
                .map(move |(run, it)| label.clone().into_iter().chain([run.clone()]).chain(figures(it)).collect())
        });
        let headings = [&[title, ">count", "run"], &BOARD_HEADINGS[FIGURE_HEADINGS]].concat();
        (!rows.is_empty()).then(|| format!("\n\n{}", table(&headings, lines)))
    };
    [("page attribute", pages), ("block attribute", blocks)].into_iter().filter_map(part).collect()
}

pub fn page(sample: &SampleView, PageResults { runs, doubts }: &PageResults) -> String {
    let names: Vec<String> = runs.keys().map(|name| format!(">{name}")).collect();
    let region = |region: &errata_core::pages::RegionView| {
        let losses = runs.values().map(|run| {
            let held = run.matches.iter().filter(|found| found.blocks.contains(&region.id));
            let (edits, length) =
                held.fold((0, 0), |(edits, length), found| (edits + found.edits, length + found.length));
            if length == 0 { NONE.into() } else { figure(f64::from(edits) / f64::from(length)) }
        });
        let start = region
            .content
            .iter()
            .flat_map(|content| content.chars())
            .take(40)
            .map(|c| if c.is_control() { ' ' } else { c });
        [region.id.clone(), word(&region.place), region.class.clone()]
            .into_iter()
            .chain(losses)
            .chain([start.collect()])
            .collect()
    };
    let headings: Vec<&str> =
        ["region", ">order", "class"].into_iter().chain(names.iter().map(String::as_str)).chain(["content"]).collect();
    let regions =
        format!("Regions, with each run's edit distance\n{}", table(&headings, sample.regions.iter().map(region)));
    let scores = runs.iter().map(|(name, run)| [name.clone()].into_iter().chain(figures(&run.figures)).collect());
    let scores = table(&[&["run"], &BOARD_HEADINGS[FIGURE_HEADINGS]].concat(), scores);
    let quirks =
        runs.iter().flat_map(|(name, run)| run.quirks.iter().map(move |quirk| format!("\n{name}: {}", quirk.message)));
    let doubts = doubts.iter().map(|doubt| format!("\nIn doubt {}: {}", doubt.region, doubt.reason));
    let parts = [(!sample.regions.is_empty(), regions), (!runs.is_empty(), scores)]
        .into_iter()
        .filter(|(is_shown, _)| *is_shown);
    parts.map(|(_, part)| format!("\n\n{part}")).chain(quirks).chain(doubts).collect()
}
