//! One sample against one prediction, under a scheme for documents.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, LazyLock, Mutex};

use errata_metrics::canonical::composed;
use errata_metrics::document::layout::match_layouts;
use errata_metrics::document::page::{Block, MatchKind, PageScore, Truth, score_page};
use errata_metrics::document::single::{score_single, table_html};
use errata_metrics::geometry::Point;
use errata_metrics::tally::Sum;
use serde::Serialize;
use ts_rs::TS;

use super::stored::{Groups, Measures};
use crate::base::hash::sha256;
use crate::model::{Kind, Prediction, Region, Sample};

const SCORES_KEPT: usize = 256;

impl Region {
    /// As OmniDocBench has it, which is HTML for a table.
    pub(crate) fn published_content(&self) -> Option<String> {
        let content = self.content.as_deref()?;
        let is_otsl = self.holds() == Some(MatchKind::Table) && errata_metrics::document::table::is_otsl(content);
        Some(is_otsl.then(|| table_html(content).ok()).flatten().unwrap_or(content.into()).into_owned())
    }
}

pub(crate) fn truth(sample: &Sample) -> Truth {
    let block = |region: &Region| Block {
        id: region.id.clone(),
        category: region.class.clone(),
        order: region.order,
        ignore: region.ignore,
        content: region.published_content().unwrap_or_default(),
    };
    let links = sample.page.iter().flat_map(|page| &page.truncated);
    Truth {
        blocks: sample.regions_as_filed().into_iter().map(block).collect(),
        truncated: links.filter(|ends| ends.iter().all(|id| sample.region(id).is_ok())).cloned().collect(),
    }
}

/// An edit scores its page as it is and as it was imported, and the window then asks for it again.
fn remembered(inputs: impl std::fmt::Debug, score: impl FnOnce() -> PageScore) -> Arc<PageScore> {
    static KEPT: LazyLock<Mutex<HashMap<String, Arc<PageScore>>>> = LazyLock::new(Mutex::default);
    let (key, kept) = (sha256(format!("{inputs:?}")), || KEPT.lock().expect("scores are only copied under the lock"));
    let known = kept().get(&key).cloned();
    known.unwrap_or_else(|| {
        let (score, mut kept) = (Arc::new(score()), kept());
        if kept.len() >= SCORES_KEPT {
            kept.clear();
        }
        kept.insert(key, score.clone());
        score
    })
}

/// A region that a run found, in pixels, with the ground truth's region that it matches.
#[derive(Clone, Debug, Serialize, TS)]
pub struct RunRegion {
    pub class: String,
    pub outline: Vec<Point>,
    pub rotation: Option<u16>,
    pub content: Option<String>,
    /// The region of the ground truth that it is paired with.
    pub partner: Option<String>,
    pub iou: Option<f64>,
}

pub(crate) struct Scored {
    pub score: Arc<PageScore>,
    pub regions: Vec<RunRegion>,
    /// None where the run gave no regions.
    layout: Option<f64>,
}

impl Scored {
    /// No prediction is an empty one. A sample with no label has no score.
    pub fn of(sample: &Sample, prediction: Option<&Prediction>) -> Self {
        Self::with_texts(sample, prediction, |text| text.into())
    }

    /// The same with canonically equal text matched as equal, which the evaluator does not do. For doubts, not for scores.
    pub fn composed(sample: &Sample, prediction: &Prediction) -> Self {
        Self::with_texts(sample, Some(prediction), composed)
    }

    fn with_texts(sample: &Sample, prediction: Option<&Prediction>, form: fn(&str) -> Cow<str>) -> Self {
        let text: &str = &form(prediction.map_or("", |prediction| &prediction.text));
        let score = match (sample.kind, &sample.label) {
            (Kind::Page, Some(_)) => {
                let mut truth = truth(sample);
                truth.blocks.iter_mut().for_each(|block| block.content = form(&block.content).into_owned());
                remembered((&truth, text), || score_page(&truth, text))
            }
            (kind, Some(label)) => remembered((kind, label, text), || score_single(kind.compared_as(), label, text)),
            (_, None) => Arc::default(),
        };
        let [width, height] = sample.page.as_ref().map_or([0; 2], |page| page.size).map(f64::from);
        let found = prediction.iter().flat_map(|prediction| &prediction.regions).filter(|_| width > 0.0);
        let mut regions: Vec<RunRegion> = found
            .map(|found| RunRegion {
                class: found.class.clone(),
                outline: found.outline.iter().map(|[x, y]| [x * width, y * height]).collect(),
                rotation: found.rotation,
                content: found.content.clone(),
                partner: None,
                iou: None,
            })
            .collect();
        let layout = (!regions.is_empty() && sample.label.is_some()).then(|| pair_regions(sample, &mut regions));
        Self { score, regions, layout }
    }

    pub fn measures(&self) -> Measures {
        Measures::of(self.score.figures, self.layout)
    }

    pub fn groups(&self, sample: &Sample) -> Groups {
        // A page on which a run gave no regions has no overlap, or leaving hard pages out would raise the mean.
        let layout = self.layout.or((sample.page.is_some() && !scored_regions(sample).is_empty()).then_some(0.0));
        let mut groups = Groups::from([(String::new(), Measures::of(self.score.figures, layout))]);
        for found in &self.score.matches {
            let regions = found.counted_under.iter().filter_map(|id| sample.regions.get(id));
            for (name, value) in regions.flat_map(|region| &region.attributes).collect::<BTreeSet<_>>() {
                groups.entry(format!("{name}: {value}")).or_default().add(&Measures::of(found.figures(), None), 1);
            }
        }
        groups
    }
}

/// Those that the layout is scored on: not the ones that are ignored or are not content.
fn scored_regions(sample: &Sample) -> Vec<&Region> {
    let mut regions = sample.regions_as_filed();
    regions.retain(|region| !region.ignore && region.class != "abandon" && !region.outline.is_empty());
    regions
}

/// Gives the layout's score.
fn pair_regions(sample: &Sample, found: &mut [RunRegion]) -> f64 {
    let ours = scored_regions(sample);
    let outlines: [Vec<&[Point]>; 2] =
        [ours.iter().map(|region| &*region.outline).collect(), found.iter().map(|region| &*region.outline).collect()];
    let matched = match_layouts(&outlines[0], &outlines[1]);
    for (own, theirs, iou) in matched.pairs {
        (found[theirs].partner, found[theirs].iou) = (Some(ours[own].id.clone()), Some(iou));
    }
    matched.score
}
