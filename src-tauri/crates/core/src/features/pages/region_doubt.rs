//! A doubt about a region, as the page's view shows it.

use errata_metrics::document::excerpt::Excerpt;
use errata_metrics::document::page::MatchKind;
use errata_metrics::geometry::Point;
use errata_metrics::span_change::SpanChange;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::base::message::Localised;
use crate::model::CheckView;

#[derive(Clone, Debug, Serialize, TS)]
pub struct RegionDoubt {
    /// The key to give in an edit line's `dismiss`.
    pub key: String,
    /// Empty for the label of a sample that has no regions.
    pub region: String,
    pub reason: Localised,
    /// The runs that vote for the content or the outline below.
    pub runs: Vec<String>,
    /// The region's whole content, as it would be after accepting.
    pub content: Option<String>,
    /// The one word, cell or symbol in which `content` differs. Null for the self-check's doubts.
    pub change: Option<ShownChange>,
    pub outline: Option<Vec<Point>>,
    /// Whether the self-check raised it, and not the runs.
    pub rendered: bool,
    #[serde(skip)]
    #[ts(skip)]
    pub(crate) suspicion: f64,
}

/// A change to a text, with what stands around it.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct ShownChange {
    pub holds: MatchKind,
    /// In UTF-16 units, as an editor counts. They are equal where something is missing.
    pub from: usize,
    pub to: usize,
    pub found: String,
    /// Null if there is nothing to accept, so that the sample has to be opened.
    pub alternative: Option<String>,
    #[serde(flatten)]
    pub excerpt: Excerpt,
}

impl ShownChange {
    pub(crate) fn new(holds: MatchKind, text: &str, change: Option<&SpanChange>) -> Self {
        let span = change.map_or(0..0, SpanChange::span);
        let [from, to] = [span.start, span.end].map(|at| text[..at].encode_utf16().count());
        Self {
            holds,
            from,
            to,
            excerpt: Excerpt::around(holds, text, span.start, span.end),
            found: text[span].to_owned(),
            alternative: change.map(|change| change.alternative.clone()),
        }
    }
}

impl From<CheckView> for RegionDoubt {
    fn from(finding: CheckView) -> Self {
        let suspicion = finding.weight();
        let CheckView { key, region, summary: reason, opinion, .. } = finding;
        let content = opinion.correction;
        Self { key, region, reason, runs: Vec::new(), content, change: None, outline: None, rendered: true, suspicion }
    }
}
