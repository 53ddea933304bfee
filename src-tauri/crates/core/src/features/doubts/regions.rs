//! The doubts about a page, a table or a formula: those of the runs, weighed against the image, and the image's own.

use errata_metrics::doubts::{Doubt, DoubtKind, SampleTexts};
use tokio::task::block_in_place;

use super::examiner::{Examiner, read_image};
use super::reasons::reason;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::features::pages::{PageResults, RegionDoubt, keep_open, region_doubts};
use crate::features::places::{ReadText, read_texts};
use crate::model::log::Log;
use crate::model::{Catalog, Sample};
use crate::store::readings::StoredReading;
use crate::store::{Workspace, read_log};

/// From this log likelihood ratio, either way, the image has a clear say on what the runs propose.
const CLEAR_EVIDENCE: f64 = 4.0;

/// The doubts that nobody has dismissed, the weightiest first.
pub(super) fn open_region_doubts(
    catalog: &Catalog,
    log: &Log,
    sample: &Sample,
    read: Option<(&Examiner, &StoredReading)>,
) -> Vec<RegionDoubt> {
    let mut doubts = region_doubts(catalog, sample);
    if let Some((examiner, stored)) = read {
        for text in read_texts(sample, &stored.reading) {
            add_evidence(&mut doubts, catalog, examiner, stored, &text);
        }
    }
    keep_open(doubts, log)
}

fn add_evidence(
    doubts: &mut Vec<RegionDoubt>,
    catalog: &Catalog,
    examiner: &Examiner,
    stored: &StoredReading,
    text: &ReadText,
) {
    let image = read_image(catalog, stored, &text.reading);
    let of_runs = doubts.iter().position(|doubt| doubt.region == text.region && doubt.content.is_some());
    if let Some(index) = of_runs {
        let doubt = &mut doubts[index];
        let proposed = doubt.content.as_deref().unwrap_or_default();
        let is_comparable = !text.is_table && !text.touches_notation(&(0..text.stored.len()));
        match image.weigh(&examiner.habits, text.stored, proposed).filter(|_| is_comparable) {
            Some(weight) if weight < -CLEAR_EVIDENCE => drop(doubts.remove(index)),
            Some(weight) if weight > CLEAR_EVIDENCE => {
                let (en, zh) = (&doubt.reason.en, &doubt.reason.zh);
                doubt.reason = localised!("{en}; the image agrees", "{zh}，图片也是如此");
                doubt.weight += 1.0;
                return;
            }
            // A second doubt about the same content would mostly repeat the first.
            _ => return,
        }
    }
    let texts = SampleTexts { label: Some(&text.shown), predictions: Vec::new() };
    let own = image
        .examine(&examiner.trust, &examiner.habits, &texts)
        .into_iter()
        .filter(|doubt| is_worth_raising(text, doubt));
    doubts.extend(own.map(|doubt| RegionDoubt {
        key: String::new(),
        region: text.region.to_owned(),
        reason: reason(&text.shown, &doubt),
        runs: Vec::new(),
        content: Some([&text.stored[..doubt.span.start], &doubt.alternative, &text.stored[doubt.span.end..]].concat()),
        outline: None,
        rendered: false,
        weight: doubt.probability(),
    }));
}

/// Documents are scored without their spacing, and in a table only a cell's own text can be replaced safely.
fn is_worth_raising(text: &ReadText, doubt: &Doubt) -> bool {
    let visible = |text: &str| text.split_whitespace().collect::<String>();
    let is_within_a_cell =
        doubt.kind == DoubtKind::Misread && !doubt.span.is_empty() && !doubt.alternative.contains(['<', '>', '&', '|']);
    doubt.is_strong
        && matches!(
            doubt.kind,
            DoubtKind::Misread | DoubtKind::DroppedLine | DoubtKind::ExtraLine | DoubtKind::Unrelated
        )
        && visible(&text.shown[doubt.span.clone()]) != visible(&doubt.alternative)
        && !text.touches_notation(&doubt.span)
        && (!text.is_table || is_within_a_cell)
}

impl Workspace {
    /// Each run's results on a page, and the doubts about it. A single table, formula or text works too: it counts as a
    /// page with one region, whose id is empty.
    pub async fn page_results(&self, id: &str, job: &Job) -> Result<PageResults> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let log = read_log(&mut db, id).await?;
        let sample = Sample::current(&log)?;
        let stored = self.reading_of(&mut db, &sample).await?;
        let examiner = match stored {
            Some(_) => Some(self.examiner(&mut db, &catalog, job).await?),
            None => None,
        };
        drop(db);
        block_in_place(|| {
            let doubts = open_region_doubts(&catalog, &log, &sample, examiner.as_ref().zip(stored.as_ref()));
            PageResults::new(&catalog, &log, &sample, doubts)
        })
    }
}
