//! Training targets: for a task and a sample, the part of the image to show and the answer in the model's own syntax.

use crate::base::error::Error;
use errata_metrics::document::layout::{LayoutBlock, write_lines};
use errata_metrics::document::single::table_html;
use errata_metrics::document::table::{GridChange, Notation, change_grid, is_otsl};
use errata_metrics::geometry::corners;
use errata_synth::render::{FORMULA_DELIMITERS, bounds};

use super::structure;
use crate::base::message::{Localised, localised};
use crate::model::scheme::Scheme;
use crate::model::task::Task;
use crate::model::{Kind, Region, Sample};

const FORMULA: &str = "equation_isolated";
const FORMULA_NUMBER: &str = "equation_caption";

/// One training example, before its image is cropped.
pub(crate) struct Piece {
    /// None for the whole image.
    pub region: Option<Region>,
    pub kind: Kind,
    /// The answer, or why there is none.
    pub target: Result<String, Localised>,
}

/// A formula without the `$$` or other delimiters around it.
fn undelimited(latex: &str) -> &str {
    let latex = latex.trim();
    let inside = |(open, close): (&str, &str)| {
        latex.strip_prefix(open)?.strip_suffix(close).filter(|inner| !inner.contains(close))
    };
    FORMULA_DELIMITERS.into_iter().find_map(inside).map_or(latex, str::trim)
}

/// A page's regions in reading order, with each formula's number made a part of it, as `\tag`.
fn numbered_regions(page: &Sample) -> Vec<Region> {
    let mut regions: Vec<Region> = page.regions_as_read().into_iter().cloned().collect();
    regions.retain(|region| !region.outline.is_empty());
    let top_and_bottom = |region: &Region| bounds(&region.outline).map(|corner| corner[1]);
    let mut taken = Vec::new();
    for at in (0..regions.len()).filter(|&at| regions[at].class == FORMULA).collect::<Vec<_>>() {
        let [top, bottom] = top_and_bottom(&regions[at]);
        let is_beside = |other: &usize| {
            let number = &regions[*other];
            let [start, end] = top_and_bottom(number);
            number.class == FORMULA_NUMBER && (top..=bottom).contains(&start.midpoint(end)) && !taken.contains(other)
        };
        let near = at.saturating_sub(2)..regions.len().min(at + 3);
        // A formula with several numbers has several lines. It is left alone, since no number can be matched to its line.
        let [other] = near.filter(is_beside).collect::<Vec<_>>()[..] else { continue };
        let formula = &regions[at];
        let number = &regions[other];
        let texts = formula.content.as_deref().filter(|latex| !latex.contains(r"\tag")).zip(number.content.as_deref());
        let Some((latex, tag)) = texts else { continue };
        let tag = undelimited(tag).trim_start_matches(['(', '（']).trim_end_matches([')', '）']).trim();
        let content = Some(format!("{} \\tag{{{tag}}}", undelimited(latex)));
        let outline = corners(bounds(&[&formula.outline[..], &number.outline].concat()));
        regions[at].content = content;
        regions[at].outline = outline;
        taken.push(other);
    }
    regions.into_iter().enumerate().filter(|(at, _)| !taken.contains(at)).map(|(_, region)| region).collect()
}

fn layout(task: Task, scheme: &Scheme, page: &Sample, size: [u32; 2]) -> Result<String, Localised> {
    let block = |region: &Region| {
        let outline = if task == Task::Layout { corners(bounds(&region.outline)) } else { region.outline.clone() };
        region.as_layout_block(scheme, &outline, size)
    };
    let blocks: Vec<LayoutBlock> = numbered_regions(page).iter().filter(|region| !region.ignore).map(block).collect();
    if blocks.is_empty() {
        Err(localised!("The page has no regions", "该页面没有区域"))
    } else {
        Ok(write_lines(&blocks))
    }
}

fn otsl(markup: &str) -> Result<String, Localised> {
    let converted = || change_grid(&table_html(markup)?, &GridChange::Convert { to: Notation::Otsl });
    let otsl = if is_otsl(markup) {
        markup.trim().to_owned()
    } else {
        converted().map_err(|flaw| Error::from(flaw).message)?
    };
    if !is_otsl(&otsl) || markup.to_ascii_lowercase().matches("<table").count() > 1 {
        return Err(localised!("The label is not one table", "标注不是一个表格"));
    }
    Ok(otsl.replace(r"\(", "$").replace(r"\)", "$"))
}

/// The code as a Markdown block, unless it is one already. The fence is longer than any run of backticks in the code.
pub(super) fn fenced(code: &str, language: Option<&String>) -> String {
    if code.starts_with("```") && code.trim_end().ends_with("```") {
        return code.to_owned();
    }
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(3.max(longest + 1));
    let end = if code.ends_with('\n') { "" } else { "\n" };
    let language = language.and_then(|names| names.split(['|', '`', ' ', '\n']).next()).unwrap_or_default();
    format!("{fence}{}\n{code}{end}{fence}", language.to_lowercase())
}

fn target(task: Task, content: Option<&str>, language: Option<&String>) -> Result<String, Localised> {
    let content = content.ok_or_else(|| localised!("It has no label", "没有标注"))?;
    if content.trim().is_empty() {
        return Err(localised!("The label is empty", "标注为空"));
    }
    match task {
        Task::Table | Task::Chart => otsl(content),
        Task::TableStructure => otsl(content).map(|otsl| structure::of_table(&otsl)),
        Task::Formula => Ok(undelimited(content).to_owned()),
        Task::FormulaStructure => {
            Some(structure::of_formula(content)).filter(|structure| !structure.is_empty()).ok_or_else(|| {
                localised!("The formula is one plain row, with no structure", "该公式只有一行普通符号，没有结构")
            })
        }
        Task::Code => Ok(fenced(content, language)),
        _ => Ok(content.to_owned()),
    }
}

/// A sample's examples for a task. There is at least one, so that a sample with nothing for the task is reported too.
pub(crate) fn pieces(task: Task, scheme: &Scheme, sample: &Sample) -> Vec<Piece> {
    let (kind, read_as) = match task {
        Task::Layout | Task::Segmentation | Task::Text => (Kind::Text, task),
        Task::Formula | Task::FormulaStructure => (Kind::Formula, Task::Formula),
        Task::Table | Task::TableStructure => (Kind::Table, Task::Table),
        Task::Code => (Kind::Code, task),
        Task::Chart => (Kind::Chart, task),
        Task::Seal => (Kind::Seal, task),
    };
    let whole = |target| vec![Piece { region: None, kind, target }];
    let Some(page) = &sample.page else {
        let language = ["code_language", "language"].into_iter().find_map(|name| sample.attributes.get(name));
        return whole(if task.is_of_layout() {
            Err(localised!("It is no page", "该样本不是页面"))
        } else if sample.kind == kind {
            target(task, sample.label.as_deref(), language)
        } else {
            Err(localised!("The sample's kind is not the task's", "样本的类型与任务不符"))
        });
    };
    if task.is_of_layout() {
        return whole(layout(task, scheme, sample, page.size));
    }
    let is_of_the_task =
        |region: &Region| region.holds().is_some() && Task::for_label(region.layout_label(scheme)) == Some(read_as);
    let piece = |region: Region| {
        let target = if region.ignore {
            Err(localised!("The region is marked to be ignored", "该区域已标记为忽略"))
        } else {
            target(task, region.content.as_deref(), region.attributes.get("code_language"))
        };
        Piece { region: Some(region), kind, target }
    };
    let found: Vec<Piece> = numbered_regions(sample).into_iter().filter(is_of_the_task).map(piece).collect();
    if found.is_empty() {
        whole(Err(localised!("The page has no region for the task", "该页面没有适用于此任务的区域")))
    } else {
        found
    }
}
