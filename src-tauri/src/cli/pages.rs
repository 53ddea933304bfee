//! `metric`, and the results of document pages as text for `score` and `show`.

use std::error::Error;
use std::process::ExitCode;

use clap::Subcommand;
use errata_core::PageFigures;
use errata_core::pages::{Metric, PageResults, RegionView, answer_lines};
use errata_core::scores::{BreakdownRow, PageBreakdown};

use super::flags::parse_enum;
use super::text::{figure, plain, row, table};

/// The headings over `figure_cells`.
pub const FIGURE_HEADINGS: [&str; 9] = [
    ">text edit",
    ">CDM (approx.)",
    ">formula edit",
    ">TEDS",
    ">TEDS-S",
    ">table edit",
    ">order edit",
    ">layout IoU",
    ">content",
];
const CONTENT_CHARACTERS_SHOWN: usize = 40;

#[derive(Subcommand)]
pub enum Command {
    /// Score or convert each line of JSONL on standard input
    Metric {
        /// ned, teds, cdm (an approximation), or table or formula (the content score), for lines of {"gt", "pred"}; reward,
        /// whose lines also have "task"; or otsl, which converts lines of {"otsl"} to HTML
        #[arg(value_parser = parse_enum::<Metric>)]
        metric: Metric,
    },
}

/// Answers each line as it arrives, so unlike the other commands it has no `Output`.
pub fn run(Command::Metric { metric }: Command) -> Result<ExitCode, Box<dyn Error>> {
    answer_lines(metric, std::io::stdin(), std::io::stdout())?;
    Ok(ExitCode::SUCCESS)
}

pub fn figure_cells(figures: &PageFigures) -> [String; 9] {
    [
        figures.text_edit,
        figures.formula_cdm,
        figures.formula_edit,
        figures.table_teds,
        figures.table_teds_s,
        figures.table_edit,
        figures.read_order_edit,
        figures.layout_iou,
        figures.content,
    ]
    .map(figure)
}

/// The tables that `score --breakdown` appends to the boards.
pub fn breakdown_text(breakdown: &PageBreakdown) -> String {
    let mut text = String::new();
    for (title, groups) in [("page attribute", &breakdown.pages), ("block attribute", &breakdown.blocks)] {
        if !groups.is_empty() {
            text += &format!("\n\n{}", breakdown_table(title, groups));
        }
    }
    text
}

fn breakdown_table(title: &str, groups: &[BreakdownRow]) -> String {
    let mut rows = Vec::new();
    for group in groups {
        for (run, figures) in &group.runs {
            let mut cells = vec![format!("{}: {}", group.attribute, group.value), group.count.to_string(), run.clone()];
            cells.extend(figure_cells(figures));
            rows.push(cells);
        }
    }
    table(&[&[title, ">count", "run"][..], &FIGURE_HEADINGS].concat(), rows)
}

/// What `show` appends for a page: its regions, each run's figures, the evaluator's quirks and the doubts.
pub fn page_text(regions: &[RegionView], results: &PageResults) -> String {
    let mut text = String::new();
    if !regions.is_empty() {
        text += &format!("\n\nRegions, with each run's edit distance\n{}", regions_table(regions, results));
    }
    if !results.runs.is_empty() {
        let rows = results.runs.iter().map(|(name, run)| row(name, figure_cells(&run.figures)));
        text += &format!("\n\n{}", table(&[&["run"][..], &FIGURE_HEADINGS].concat(), rows));
    }
    for (name, run) in &results.runs {
        text.extend(run.quirks.iter().map(|quirk| format!("\n{name}: {}", quirk.message)));
    }
    text.extend(results.doubts.iter().map(|doubt| format!("\nIn doubt {}: {}", doubt.region, doubt.reason)));
    text
}

fn regions_table(regions: &[RegionView], results: &PageResults) -> String {
    let mut headings = ["region", ">order", "class"].map(String::from).to_vec();
    headings.extend(results.runs.keys().map(|name| format!(">{name}")));
    headings.push("content".into());
    let rows = regions.iter().map(|region| {
        let mut cells = vec![region.id.clone(), plain(&region.place), region.class.clone()];
        cells.extend(results.runs.values().map(|run| figure(run.edit_distance_of(&region.id))));
        let start = region.content.as_deref().unwrap_or_default().chars().take(CONTENT_CHARACTERS_SHOWN);
        cells.push(start.map(|c| if c.is_control() { ' ' } else { c }).collect());
        cells
    });
    table(&headings, rows)
}
