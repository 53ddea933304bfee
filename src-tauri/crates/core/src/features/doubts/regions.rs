//! The doubts about a page, a table or a formula: those of the runs, weighed against the image, and those of the image
//! and of lint.

use errata_metrics::document::page::MatchKind;
use errata_metrics::doubts::{Convention, Doubt, DoubtKind, Grounds, SampleTexts, Strength, Trust, suspicion};
use errata_metrics::span_change::SpanChange;
use errata_reader::Reading;
use tokio::task::block_in_place;

use super::examiner::{Examiner, read_image};
use super::reasons::reason;
use super::sample_doubts::{SampleDoubt, is_dismissed, text_of};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::features::pages::{PageResults, RegionDoubt, RegionVote, ShownChange, Voted, region_votes};
use crate::features::places::{ReadText, read_texts};
use crate::model::log::Log;
use crate::model::stored::{change_key, region_doubt_key};
use crate::model::{Catalog, Sample};
use crate::store::readings::StoredReading;
use crate::store::{Workspace, read_log};

/// From this log likelihood ratio, either way, the image has a clear say on what the runs propose.
const CLEAR_EVIDENCE: f64 = 4.0;
/// The log odds that each run adds to a doubt by voting for it, or takes away by not doing so.
const WEIGHT_OF_A_VOTE: f64 = 1.5;

/// All the doubts about a sample. `read` is None if its image has not been read.
pub(super) fn region_doubts(
    catalog: &Catalog,
    log: &Log,
    sample: &Sample,
    read: Option<(&Examiner, &StoredReading)>,
) -> Vec<SampleDoubt> {
    let mut doubts = Vec::from_iter(region_votes(catalog, sample).into_iter().filter_map(|vote| voted(sample, vote)));
    drop_dismissed_regions(&mut doubts, log, sample);
    let (unread, lint_alone) = (Reading::default(), Trust::learn(&[], &catalog.comparison));
    for text in read_texts(sample, read.map_or(&unread, |(_, stored)| &stored.reading)) {
        let texts = SampleTexts { label: Some(&text.shown), predictions: Vec::new() };
        let own = match read {
            Some((examiner, stored)) => {
                let image = read_image(catalog, stored, &text.reading);
                let weigh =
                    |change: &SpanChange| image.weigh(&examiner.habits, &text.shown, &change.applied_to(&text.shown));
                doubts.retain_mut(|doubt| doubt.region != text.region || survives_the_image(doubt, &text, weigh));
                image.examine(&examiner.trust, &examiner.habits, &texts)
            }
            None => lint_alone.examine(&texts),
        };
        let is_new = |own: &&Doubt| {
            let mut changes =
                doubts.iter().filter(|doubt| doubt.region == text.region).filter_map(|doubt| doubt.change.as_ref());
            changes.all(|change| change.end < own.span.start || own.span.end < change.start)
        };
        let of_span = |own: &Doubt| SampleDoubt {
            reason: reason(&text.shown, own),
            ..SampleDoubt::of_span(catalog, text.region, text.stored, own)
        };
        doubts
            .extend(Vec::from_iter(own.iter().filter(|own| is_worth_raising(&text, own)).filter(is_new).map(of_span)));
    }
    doubts
}

fn voted(sample: &Sample, RegionVote { region, voted, reason, runs, of }: RegionVote) -> Option<SampleDoubt> {
    let (text, holds) = text_of(sample, &region)?;
    let (key, change, other_outline) = match voted {
        Voted::Change(change) => (change_key(&region, text, &change), Some(change), None),
        Voted::Structure(content) => (region_doubt_key(&region, Some(&content), None), None, None),
        Voted::Outline(outline) => (region_doubt_key(&region, None, Some(&outline)), None, Some(outline)),
    };
    let convention =
        change.as_ref().filter(|_| holds == MatchKind::Text).and_then(|change| Convention::of(text, change));
    let weight = WEIGHT_OF_A_VOTE * (2 * runs.len() - of) as f64;
    let strength = Strength { grounds: Grounds::of_votes(runs.len(), of), convention, weight };
    let kind = DoubtKind::Text;
    Some(SampleDoubt {
        key,
        region,
        kind,
        change,
        other_outline,
        strength,
        reason,
        runs,
        of,
        is_seen: false,
        unlabelled: None,
    })
}

/// Leaves out the changes to a region that were dismissed together, which is how format 3 stored such a dismissal.
fn drop_dismissed_regions(doubts: &mut Vec<SampleDoubt>, log: &Log, sample: &Sample) {
    let is_dismissed_whole = |of_region: &&[SampleDoubt]| {
        let region = &of_region[0].region;
        let text = text_of(sample, region).map_or("", |(text, _)| text);
        let changes = of_region.iter().filter_map(|doubt| doubt.change.as_ref());
        let changed = changes.fold(text.to_owned(), |changed, change| {
            change.carried_over(text, &changed).map(|change| change.applied_to(&changed)).unwrap_or(changed)
        });
        is_dismissed(log, &region_doubt_key(region, Some(&changed), None))
    };
    let by_region = doubts.chunk_by(|one, next| one.region == next.region);
    let dismissed = Vec::from_iter(by_region.filter(is_dismissed_whole).map(|of_region| of_region[0].region.clone()));
    doubts.retain(|doubt| doubt.change.is_none() || !dismissed.contains(&doubt.region));
}

/// Adds the image's evidence to a doubt of the runs. False if the image refutes it.
fn survives_the_image(doubt: &mut SampleDoubt, text: &ReadText, weigh: impl Fn(&SpanChange) -> Option<f64>) -> bool {
    let is_printed = |change: &&SpanChange| !text.touches_notation(&change.span()) && !has_markup(&change.alternative);
    let Some(weight) = doubt.change.as_ref().filter(is_printed).and_then(weigh) else { return true };
    doubt.strength.weight += weight.clamp(-CLEAR_EVIDENCE, CLEAR_EVIDENCE);
    doubt.strength.grounds = doubt.strength.grounds.with_image(weight);
    if weight > CLEAR_EVIDENCE {
        let (en, zh) = (&doubt.reason.en, &doubt.reason.zh);
        doubt.reason = localised!("{en}; the image agrees", "{zh}，图片也是如此");
        doubt.is_seen = true;
    }
    weight > -CLEAR_EVIDENCE
}

fn has_markup(text: &str) -> bool {
    text.contains(['<', '>', '&', '|', '$', '\\'])
}

/// Documents are scored without their spacing, and the reader cannot tell the width of their signs. In a table only a cell's own text can be replaced safely.
fn is_worth_raising(text: &ReadText, doubt: &Doubt) -> bool {
    use DoubtKind::*;
    let fits = match doubt.kind {
        Misread => !text.is_table || !doubt.span.is_empty() && !has_markup(&doubt.alternative),
        Invisible | LookAlike | Mojibake | LostCharacter | Variant | RareWord => true,
        // A region was drawn around something, so where nothing was read the detector has more likely missed it.
        Unrelated if doubt.alternative.is_empty() => false,
        DroppedLine | ExtraLine | Unrelated => !text.is_table,
        _ => false,
    };
    fits && !matches!(Convention::of(&text.shown, &doubt.change()), Some(Convention::Spacing | Convention::Width))
        && !text.touches_notation(&doubt.span)
}

/// A weak doubt that no run supports is only on the sheet. A page would have too many.
pub(super) fn is_shown_on_the_page(doubt: &SampleDoubt) -> bool {
    doubt.is_strong() || !doubt.runs.is_empty()
}

fn view(sample: &Sample, doubt: SampleDoubt) -> Option<RegionDoubt> {
    let SampleDoubt { key, region, change, other_outline, strength, reason, runs, .. } = doubt;
    let (text, holds) = text_of(sample, &region)?;
    Some(RegionDoubt {
        key,
        region,
        reason,
        runs,
        content: change.as_ref().map(|change| change.applied_to(text)),
        change: change.as_ref().map(|change| ShownChange::new(holds, text, Some(change))),
        outline: other_outline,
        rendered: false,
        suspicion: suspicion([strength.weight]),
    })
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
            let doubts = region_doubts(&catalog, &log, &sample, examiner.as_ref().zip(stored.as_ref()));
            let open =
                doubts.into_iter().filter(|doubt| is_shown_on_the_page(doubt) && !is_dismissed(&log, &doubt.key));
            PageResults::new(&catalog, &log, &sample, open.filter_map(|doubt| view(&sample, doubt)).collect())
        })
    }
}
