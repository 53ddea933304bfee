//! Fingerprints of labels, by which an import compares a source's labels with the workspace's.

use crate::base::error::Result;
use crate::base::json::to_json;
use crate::files::paths::Fingerprint;
use crate::formats::reading::SourcePage;
use crate::model::log::Log;
use crate::model::{Region, Sample};

/// Stands for a label in comparisons. A page's is made of its regions' contents, in any order.
pub(crate) fn label_fingerprint(label: Option<&str>, page: Option<&SourcePage>) -> Option<Fingerprint> {
    page.map_or_else(|| label.map(Fingerprint::of), |page| page_fingerprint(page.regions()))
}

fn page_fingerprint<'r>(regions: impl Iterator<Item = &'r Region>) -> Option<Fingerprint> {
    let mut contents: Vec<&String> = regions.filter_map(|region| region.content.as_ref()).collect();
    contents.sort();
    (!contents.is_empty()).then(|| Fingerprint::of(&to_json(&contents)))
}

/// The fingerprints of a sample's current label, its first label, and the one that was imported last.
pub(crate) fn labels_of(log: &Log) -> Result<Vec<Fingerprint>> {
    let last_imported = log.histories().filter_map(|(slot, history)| Some((slot, history.sourced().next_back()?)));
    let mut labels = Vec::new();
    for edits in [log.current(), log.original(), last_imported.collect()] {
        labels.extend(label_of(&Sample::from_edits(&edits)?));
    }
    Ok(labels)
}

/// The fingerprint of the label that a sample has.
pub(super) fn label_of(sample: &Sample) -> Option<Fingerprint> {
    match sample.page {
        Some(_) => page_fingerprint(sample.regions_as_filed().into_iter()),
        None => sample.label.as_deref().map(Fingerprint::of),
    }
}
