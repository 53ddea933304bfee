//! The rows that one sample makes: itself, its regions, or its label against each wrong answer.

use std::collections::HashSet;

use errata_metrics::document::page::MatchKind;

use super::recorder::model_made;
use crate::base::message::{Localised, localised};
use crate::features::training::{Piece, pieces};
use crate::model::privacy::without_folders;
use crate::model::scheme::Scheme;
use crate::model::task::Task;
use crate::model::{Catalog, ComparedPrediction, Kind, Region, Run, Sample};

/// One row of an export, before its image is found.
pub(super) struct Row {
    pub id: String,
    pub kind: Kind,
    pub label: Option<String>,
    /// The part of the page to cut out.
    pub region: Option<Region>,
    /// In a preference pair: the wrong answer.
    pub rejected: Option<String>,
    /// Why it cannot be written.
    pub fault: Option<Localised>,
}

pub(super) fn whole(id: &str, sample: &Sample) -> Row {
    Row { id: id.into(), kind: sample.kind, label: sample.label.clone(), region: None, rejected: None, fault: None }
}

/// A row for each region of a page.
pub(super) fn of_regions(id: &str, page: &Sample) -> Vec<Row> {
    let row = |region: &Region| Row {
        id: format!("{id}_{}", region.id),
        kind: match region.holds() {
            Some(MatchKind::Table) => Kind::Table,
            Some(MatchKind::Formula) => Kind::Formula,
            _ => Kind::Text,
        },
        label: region.published_content(),
        region: Some(region.clone()),
        rejected: None,
        fault: if region.ignore {
            Some(localised!("The region is marked to be ignored", "该区域已标记为忽略"))
        } else if region.holds().is_none() {
            Some(localised!("The region is a picture, with no text", "该区域是图片，没有文字"))
        } else {
            None
        },
    };
    match &page.regions_as_read()[..] {
        [] => {
            vec![Row { fault: Some(localised!("The page has no regions", "该页面没有区域")), ..whole(id, page) }]
        }
        regions => regions.iter().copied().map(row).collect(),
    }
}

/// A row for each of the sample's training examples for a task.
pub(super) fn of_task(id: &str, sample: &Sample, task: Task, scheme: &Scheme) -> Vec<Row> {
    let row = |Piece { region, kind, target }| Row {
        id: region.as_ref().map_or(id.into(), |region: &Region| format!("{id}_{}", region.id)),
        kind,
        region,
        rejected: None,
        fault: target.clone().err(),
        label: target.ok(),
    };
    pieces(task, scheme, sample).into_iter().map(row).collect()
}

/// A preference pair for each run: the label, with the run's answer as the rejected one.
pub(super) fn of_pairs(id: &str, sample: &Sample, catalog: &Catalog, runs: &[Run]) -> Vec<Row> {
    let mut answers = HashSet::new();
    let row = |run: &Run| {
        let prediction = sample.output(&run.id).prediction.as_ref();
        let is_right = ComparedPrediction::new(catalog, sample, run)
            .folded_distance()
            .is_some_and(|distance| distance.char_edits == 0);
        let fault = match prediction {
            _ if sample.is_model_made() => Some(model_made()),
            Some(_) if is_right => Some(localised!("The run's answer is right", "该模型的回答是正确的")),
            Some(answer) if answer.is_of_another_image(sample.image.sha256.as_deref()) => {
                Some(localised!("The run's answer is for an earlier image", "该模型的回答针对的是先前的图片"))
            }
            Some(answer) if !answer.text.trim().is_empty() => {
                let is_new = answers.insert(&answer.text);
                if is_new {
                    None
                } else {
                    Some(localised!("An earlier run gave the same wrong answer", "前面的模型已给出相同的错误回答"))
                }
            }
            _ => Some(localised!("The run has no answer", "该模型没有回答")),
        };
        Row {
            id: if runs.len() == 1 { id.into() } else { format!("{id}@{}", without_folders(&run.name)) },
            rejected: prediction.map(|answer| answer.text.clone()),
            fault,
            ..whole(id, sample)
        }
    };
    runs.iter().map(row).collect()
}
