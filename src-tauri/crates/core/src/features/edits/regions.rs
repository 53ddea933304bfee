//! Edits of a page's regions. Each field of each region is its own edit, so two people can work on one page.

use errata_metrics::geometry::{Point, cut, enclose, simplify};
use serde::Deserialize;
use serde_json::json;
use ts_rs::TS;

use super::{EditLine, plan};
use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::limits::check_text;
use crate::files::values::attribute_text;
use crate::model::log::{BatchKind, Field, Log, NULL};
use crate::model::{Catalog, Kind, Region, Sample, TURN, read_outline, turn_name};
use crate::store::{NewBatch, Workspace};

/// How much more than its distance a corner counts when a trace is thinned.
const CURVATURE: f64 = 1.0;

/// `tolerance` is in pixels, and thins a freehand trace.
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
    /// The one that is read first takes in the others, with their contents.
    Merge {
        regions: Vec<String>,
    },
}

/// An order that puts `moved` just after another region, or at the front.
fn order_after(sample: &Sample, moved: &str, after: Option<&str>) -> Result<f64> {
    let unordered = |id| {
        input_error!(
            "`{id}` is not in the reading order, so nothing can follow it.",
            "`{id}` 不在阅读顺序中，无法排在它之后。"
        )
    };
    // The evaluator takes an order of 0 for none, so the front is between that and the first.
    let before = after.map_or(Ok(0.0), |id| sample.region(id)?.order.ok_or_else(|| unordered(id)))?;
    let later = sample.regions_as_read().into_iter().find(|other| other.id != moved && other.order > Some(before));
    let (next, own) = (later.and_then(|other| other.order), sample.regions.get(moved).and_then(|region| region.order));
    let is_there_already = |own: &f64| *own > before && next.is_none_or(|next| *own < next);
    let whole = Some(before.floor() + 1.0).filter(is_there_already);
    Ok(own.filter(is_there_already).or(whole).unwrap_or(before.midpoint(next.unwrap_or(before))))
}

/// The values that a line gives its region's fields.
pub(super) fn values(catalog: &Catalog, sample: &Sample, id: &str, line: &EditLine) -> Result<Vec<(Field, String)>> {
    if sample.kind != Kind::Page {
        return Err(input_error!(
            "only a page has regions. Leave out `region`.",
            "只有页面才有区域，请去掉 `region`。"
        ));
    }
    let is_known = sample.regions.get(id).is_some_and(|region| !region.class.is_empty());
    let class = line.class.as_ref().or(line.category.as_ref().and_then(Option::as_ref));
    let is_new = !is_known && !id.trim().is_empty() && class.is_some() && line.outline.is_some();
    let may_be_absent = is_new || (is_known && line.deleted.is_some());
    if !may_be_absent {
        let next = crate::base::message::localised!(
            "A new one needs `class` and `outline`.",
            "新建区域须给出 `class` 和 `outline`。"
        );
        sample.region(id).map_err(|error| crate::Error { message: error.message.then(next), ..error })?;
    }
    let mut values = Vec::new();
    if let Some(content) = line.content.as_ref().or(line.label.as_ref()) {
        check_text(content.as_deref().unwrap_or_default())?;
        values.push((Field::Content, to_json(content)));
    }
    if let Some(written) = class {
        let classes = &catalog.scheme().classes;
        let known = classes.iter().find(|class| class.id.eq_ignore_ascii_case(written.trim())).ok_or_else(|| {
            let known = classes.iter().map(|class| &*class.id).collect::<Vec<_>>().join(", ");
            input_error!(
                "the scheme has no class `{written}`. Use one of [{known}].",
                "方案中没有区域类别 `{written}`。请使用 [{known}] 之一。"
            )
        })?;
        values.push((Field::Class, to_json(&known.id)));
    }
    if let Some(outline) = &line.outline {
        values.push((Field::Outline, to_json(&read_outline(outline)?)));
    }
    if let Some(rotation) = line.rotation {
        if ![0, 90, 180, 270].contains(&rotation) {
            return Err(input_error!(
                "`rotation` is {rotation}. Give 0, 90, 180 or 270.",
                "`rotation` 的值是 {rotation}，请填写 0、90、180 或 270。"
            ));
        }
        values.push((Field::Rotation, to_json(&Some(rotation).filter(|turn| *turn != 0))));
        if sample.regions.get(id).map_or(0, |region| region.rotation) != rotation {
            values.push((Field::Attribute(TURN.into()), to_json(&turn_name(rotation))));
        }
    }
    let last = || sample.regions_as_read().into_iter().rfind(|other| other.order.is_some()).map(|other| &*other.id);
    match (&line.after, line.order) {
        (Some(_), Some(_)) => {
            return Err(input_error!("give `after` or `order`, not both.", "`after` 和 `order` 只能给出其中之一。"));
        }
        (Some(after), None) => values.push((Field::Order, to_json(&order_after(sample, id, after.as_deref())?))),
        (None, Some(order)) => values.push((Field::Order, to_json(&order))),
        (None, None) if is_new => values.push((Field::Order, to_json(&order_after(sample, id, last())?))),
        (None, None) => {}
    }
    for (field, switch) in [(Field::Ignore, line.ignore), (Field::Deleted, line.deleted)] {
        values.extend(switch.map(|on| (field, if on { "true" } else { NULL }.into())));
    }
    for (name, value) in line.attributes.iter().flatten().filter(|(name, _)| !name.trim().is_empty()) {
        values.push((
            Field::Attribute(name.trim().into()),
            to_json(&attribute_text(value).map_err(|error| error.at(name))?),
        ));
    }
    Ok(values)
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
    /// The edit lines that it comes to, without their sample. `new` is the id for a region that it makes.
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
                let (key, place) = if order.is_some() { ("after", json!(region)) } else { ("order", json!(null)) };
                other[key] = place;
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
    /// One gesture. Gives the regions that it leaves, in reading order.
    pub async fn reshape(&self, author: &str, sample: &str, change: &Reshaping) -> Result<Vec<String>> {
        let new = format!("r{}", &uuid::Uuid::new_v4().simple().to_string()[..8]);
        let left = std::sync::OnceLock::new();
        let plan = |catalog: &Catalog, log: &Log| {
            log.require_sample()?;
            let line = |mut line: serde_json::Value| {
                line["sample"] = sample.into();
                serde_json::from_value::<EditLine>(line).expect("these keys make an edit line")
            };
            let lines: Vec<EditLine> = change.lines(&Sample::current(log)?, &new)?.into_iter().map(line).collect();
            let _ = left.set(
                lines.iter().filter(|line| line.deleted.is_none()).filter_map(|line| line.region.clone()).collect(),
            );
            plan::edits_for(catalog, log, author, &lines.iter().collect::<Vec<_>>())
        };
        self.write(NewBatch::new(BatchKind::Edit, author), &[sample.to_owned()], &Job::default(), plan).await?;
        Ok(left.into_inner().unwrap_or_default())
    }
}
