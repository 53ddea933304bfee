//! Drawing, retracing, splitting and merging a page's regions. Each is turned into edit lines.

use errata_metrics::geometry::{Point, cut, enclose, simplify};
use serde::Deserialize;
use serde_json::json;
use ts_rs::TS;

use super::{EditLine, plan};
use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::model::log::{BatchKind, Log};
use crate::model::{Catalog, Region, Sample, read_outline};
use crate::store::{NewBatch, Workspace};

/// How much more than its distance a corner counts when a trace is thinned.
const CURVATURE: f64 = 1.0;

/// A change to the shape of a page's regions. `tolerance` is in pixels, and thins a freehand trace.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Reshaping {
    Draw {
        outline: Vec<Point>,
        class: String,
        /// The region that it follows in the reading order. Without one it comes last.
        after: Option<String>,
        #[ts(optional)]
        tolerance: Option<f64>,
    },
    Retrace {
        region: String,
        outline: Vec<Point>,
        tolerance: f64,
    },
    /// The part that is read first keeps the content.
    Split {
        region: String,
        line: [Point; 2],
    },
    /// The region that is read first stays, and gets the outlines and contents of the others.
    Merge {
        regions: Vec<String>,
    },
}

/// A cut across the page puts the upper part first, and a cut down it the left one.
fn in_reading_order(mut parts: [Vec<Point>; 2], [from, to]: [Point; 2]) -> [Vec<Point>; 2] {
    let axis = usize::from((to[0] - from[0]).abs() >= (to[1] - from[1]).abs());
    let middle = |part: &Vec<Point>| part.iter().map(|point| point[axis]).sum::<f64>() / part.len() as f64;
    parts.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
    parts
}

fn thinned(outline: &[Point], tolerance: Option<f64>) -> Result<Vec<Point>> {
    let outline = read_outline(&json!(outline))?;
    Ok(tolerance.map_or(outline.clone(), |tolerance| simplify(&outline, tolerance, CURVATURE)))
}

impl Reshaping {
    /// The edit lines for this change, without their `sample`. `new` is the id to give a new region.
    fn lines(&self, sample: &Sample, new: &str) -> Result<Vec<serde_json::Value>> {
        Ok(match self {
            Self::Draw { outline, class, after, tolerance } => {
                let mut line = json!({"region": new, "outline": thinned(outline, *tolerance)?, "class": class});
                if let Some(after) = after.as_ref().filter(|id| sample.region(id).is_ok_and(|it| it.order.is_some())) {
                    line["after"] = json!(after);
                }
                vec![line]
            }
            Self::Retrace { region, outline, tolerance } => {
                vec![json!({"region": region, "outline": thinned(outline, Some(*tolerance))?})]
            }
            Self::Split { region, line } => {
                let Region { outline, class, rotation, order, ignore, attributes, .. } = sample.region(region)?;
                let missed = || {
                    input_error!(
                        "the line does not cross the region. Draw it right across.",
                        "分割线没有穿过该区域，请画一条贯穿的线。"
                    )
                };
                let [first, second] = in_reading_order(cut(outline, *line).ok_or_else(missed)?, *line);
                let mut other = json!({"region": new, "outline": second, "class": class, "rotation": rotation, "ignore": ignore, "attributes": attributes});
                if order.is_some() {
                    other["after"] = json!(region);
                } else {
                    other["order"] = json!(null);
                }
                vec![json!({"region": region, "outline": first}), other]
            }
            Self::Merge { regions } => {
                regions.iter().try_for_each(|id| sample.region(id).map(drop))?;
                let mut merged = sample.regions_as_read();
                merged.retain(|region| regions.contains(&region.id));
                let [first, _, ..] = merged[..] else {
                    return Err(input_error!("merging takes two regions or more.", "至少需要两个区域才能合并。"));
                };
                let outline = enclose(&merged.iter().map(|region| &*region.outline).collect::<Vec<_>>());
                let contents =
                    merged.iter().filter_map(|region| region.content.clone()).filter(|text| !text.is_empty());
                let content = contents.reduce(|all, next| format!("{all}\n{next}")).or(first.content.clone());
                let others = merged[1..].iter().map(|region| json!({"region": region.id, "deleted": true}));
                [json!({"region": first.id, "outline": outline, "content": content})]
                    .into_iter()
                    .chain(others)
                    .collect()
            }
        })
    }
}

impl Workspace {
    /// Makes the change as one gesture. Returns the ids of the regions that result, in reading order.
    pub async fn reshape(&self, author: &str, sample: &str, change: &Reshaping) -> Result<Vec<String>> {
        let new = format!("r{}", &uuid::Uuid::new_v4().simple().to_string()[..8]);
        let resulting = std::sync::OnceLock::new();
        let plan = |catalog: &Catalog, log: &Log| {
            log.require_sample()?;
            let line = |mut line: serde_json::Value| {
                line["sample"] = sample.into();
                serde_json::from_value::<EditLine>(line).expect("these keys make an edit line")
            };
            let lines: Vec<EditLine> = change.lines(&Sample::current(log)?, &new)?.into_iter().map(line).collect();
            let _ = resulting.set(
                lines.iter().filter(|line| line.deleted.is_none()).filter_map(|line| line.region.clone()).collect(),
            );
            plan::edits_for(catalog, log, author, &lines.iter().collect::<Vec<_>>())
        };
        self.write(NewBatch::new(BatchKind::Edit, author), &[sample.to_owned()], &Job::default(), plan).await?;
        Ok(resulting.into_inner().unwrap_or_default())
    }
}
