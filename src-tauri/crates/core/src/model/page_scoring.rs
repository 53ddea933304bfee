//! Scoring one prediction against one sample as OmniDocBench does, under a scheme for documents.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, LazyLock, Mutex};

use errata_metrics::api;
use errata_metrics::canonical::composed;
use errata_metrics::document::content;
use errata_metrics::document::layout::match_layouts;
use errata_metrics::document::page::{Block, MatchKind, PageScore, Truth};
use errata_metrics::document::single::score_single;
use errata_metrics::geometry::Point;
use errata_metrics::tally::Sum;
use serde::Serialize;
use ts_rs::TS;

use super::stored::{Groups, Measures};
use crate::base::hash::sha256;
use crate::model::{Kind, Prediction, Region, Sample};

const CACHE_SIZE: usize = 256;

/// A page's ground truth, as the evaluator takes it.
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

/// Computes a score, or takes it from a cache. An edit scores its page both as it is and as it was imported, and the
/// window then asks for the same score again.
fn cached(inputs: impl std::fmt::Debug, compute: impl FnOnce() -> PageScore) -> Arc<PageScore> {
    static CACHE: LazyLock<Mutex<HashMap<String, Arc<PageScore>>>> = LazyLock::new(Mutex::default);
    let lock = || CACHE.lock().expect("scores are only copied under the lock");
    let key = sha256(format!("{inputs:?}"));
    if let Some(score) = lock().get(&key) {
        return score.clone();
    }
    let score = Arc::new(compute());
    let mut cache = lock();
    if cache.len() >= CACHE_SIZE {
        cache.clear();
    }
    cache.insert(key, score.clone());
    score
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

/// One prediction's score on one sample.
pub(crate) struct ScoredPage {
    pub score: Arc<PageScore>,
    pub regions: Vec<RunRegion>,
    /// The layout's score. None if the run gave no regions.
    layout: Option<f64>,
    /// The content scores of its formulas and of its tables.
    content: [Option<f64>; 2],
}

impl ScoredPage {
    /// A missing prediction is scored as an empty one. A sample with no label has no score.
    pub fn of(sample: &Sample, prediction: Option<&Prediction>) -> Self {
        Self::with_texts(sample, prediction, |text| text.into())
    }

    /// The same as `of`, after Unicode normalisation. The evaluator does not normalise, so this is only for doubts.
    pub fn composed(sample: &Sample, prediction: &Prediction) -> Self {
        Self::with_texts(sample, Some(prediction), composed)
    }

    fn with_texts(sample: &Sample, prediction: Option<&Prediction>, normalise: fn(&str) -> Cow<str>) -> Self {
        let text: &str = &normalise(prediction.map_or("", |prediction| &prediction.text));
        let score = match (sample.kind, &sample.label) {
            (Kind::Page, Some(_)) => {
                let mut truth = truth(sample);
                for block in &mut truth.blocks {
                    block.content = normalise(&block.content).into_owned();
                }
                cached((&truth, text), || api::page(&truth, text))
            }
            (kind, Some(label)) => cached((kind, label, text), || score_single(kind.compared_as(), label, text)),
            (_, None) => Arc::default(),
        };
        let [width, height] = sample.page.as_ref().map_or([0; 2], |page| page.size).map(f64::from);
        let found = match prediction {
            Some(prediction) if width > 0.0 => prediction.regions.as_slice(),
            _ => &[],
        };
        let mut regions: Vec<RunRegion> = found
            .iter()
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
        let content = match (sample.kind.compared_as(), &sample.label) {
            (_, None) => [None; 2],
            _ if sample.kind == Kind::Page => content::of_page(&score, text),
            (kind, Some(label)) => [MatchKind::Formula, MatchKind::Table]
                .map(|each| (each == kind).then(|| content::of_element(kind, label, text)).flatten()),
        };
        Self { score, regions, layout, content }
    }

    pub fn measures(&self) -> Measures {
        Measures::of(self.score.figures, self.layout).with_content(self.content)
    }

    /// The measures of the whole page, and of its matches by each block attribute.
    pub fn groups(&self, sample: &Sample) -> Groups {
        // If a run gave no regions, the page's layout scores 0. Otherwise leaving hard pages out would raise the mean.
        let has_layout = sample.page.is_some() && !scored_regions(sample).is_empty();
        let layout = self.layout.or(has_layout.then_some(0.0));
        let mut groups =
            Groups::from([(String::new(), Measures::of(self.score.figures, layout).with_content(self.content))]);
        for found in &self.score.matches {
            let regions = found.counted_under.iter().filter_map(|id| sample.regions.get(id));
            for (name, value) in regions.flat_map(|region| &region.attributes).collect::<BTreeSet<_>>() {
                groups.entry(format!("{name}: {value}")).or_default().add(&Measures::of(found.figures(), None), 1);
            }
        }
        groups
    }
}

/// The regions that a layout is scored on. Ignored ones, and those that are not content, are left out.
fn scored_regions(sample: &Sample) -> Vec<&Region> {
    let mut regions = sample.regions_as_filed();
    regions.retain(|region| !region.ignore && region.class != "abandon" && !region.outline.is_empty());
    regions
}

/// Gives each found region its partner in the ground truth, and returns the layout's score.
fn pair_regions(sample: &Sample, found: &mut [RunRegion]) -> f64 {
    let labelled = scored_regions(sample);
    let outlines: [Vec<&[Point]>; 2] = [
        labelled.iter().map(|region| &*region.outline).collect(),
        found.iter().map(|region| &*region.outline).collect(),
    ];
    let matched = match_layouts(&outlines[0], &outlines[1]);
    for (labelled_at, found_at, iou) in matched.pairs {
        found[found_at].partner = Some(labelled[labelled_at].id.clone());
        found[found_at].iou = Some(iou);
    }
    matched.score
}
