//! The errata list: each correction with the words around it and its part of the image, in Markdown and HTML.

use std::ops::Range;
use std::path::PathBuf;

use errata_metrics::diff::{Piece, diff};
use errata_metrics::prose::{by_word, looks_like_code};
use image::{DynamicImage, ImageFormat};
use tokio::task::block_in_place;

use super::corrections::is_corrected;
use super::nothing_corrected;
use crate::base::error::Result;
use crate::base::message::localised;
use crate::features::export::exporting;
use crate::features::export::image_files::image_file;
use crate::features::export::recorder::{Recorder, model_made};
use crate::features::export::selection::{SelectedSample, Selection};
use crate::features::places::PlaceView;
use crate::files::images::{decode_legible, encoded};
use crate::files::paths::last_part;
use crate::files::report_page::{Block, Document};
use crate::model::Status;
use crate::model::log::{BatchKind, Field};
use crate::model::privacy::public_id;
use crate::store::{Snapshot, Workspace};

/// How many characters are shown on each side of a change, and of the change itself.
const CONTEXT_CHARS: usize = 40;
const CHANGE_CHARS: usize = 400;
/// A label with more changes than this is shown as one change.
const MOST_CHANGES: usize = 30;
/// The longest side of a crop, in pixels.
const CROP_SIDE: u32 = 800;
/// The margin around a crop whose words are only estimated to be there, as a fraction of the image's height.
const ESTIMATE_MARGIN: f64 = 0.15;

/// A label or a region's text that has been corrected.
struct CorrectedText {
    /// Empty for a label.
    region: String,
    old: String,
    new: String,
}

struct CorrectedSample {
    id: String,
    image_name: String,
    file: Option<PathBuf>,
    texts: Vec<CorrectedText>,
}

/// One change with its surroundings, and where it is in the new text, in UTF-16 units.
struct Excerpt {
    parts: Vec<(String, String)>,
    span: Range<usize>,
}

pub(super) async fn write(
    workspace: &Workspace,
    db: &mut Snapshot,
    selection: &Selection<'_>,
    recorder: &mut Recorder,
) -> Result<()> {
    let mut samples = Vec::new();
    let add = |selected: SelectedSample, ()| {
        let SelectedSample { log, sample, .. } = &selected;
        let texts = if sample.status != Status::Rejected && is_corrected(log) {
            corrected_texts(&selected)?
        } else {
            Vec::new()
        };
        if !texts.is_empty() && sample.is_model_made() {
            recorder.skip(&log.sample, &log.sample, model_made())?;
        } else if !texts.is_empty() {
            let file = image_file(selection, &selected)?.ok();
            samples.push(CorrectedSample {
                id: log.sample.clone(),
                image_name: last_part(&sample.image.path).to_owned(),
                file,
                texts,
            });
        }
        Ok(())
    };
    selection.each(db, exporting(), |chunk| Ok(vec![(); chunk.len()]), add).await?;
    if samples.is_empty() {
        return Err(nothing_corrected());
    }

    selection.job.begin(localised!("Cropping the corrections", "正在裁出修改之处"), samples.len());
    let mut blocks = Vec::new();
    for sample in &samples {
        selection.job.advance(1)?;
        recorder.count_sample();
        blocks.push(Block::Heading(3, format!("{} ({})", public_id(&sample.id), sample.image_name)));
        let file = sample.file.as_ref().filter(|_| !recorder.package.is_preview());
        let image = block_in_place(|| decode_legible(file?).ok());
        for CorrectedText { region, old, new } in &sample.texts {
            let places =
                if image.is_some() { workspace.places(&sample.id, Some(region), Some(new)).await.ok() } else { None };
            for Excerpt { parts, span } in excerpts(old, new) {
                recorder.report.changes += 1;
                let places = places.as_ref().map_or(&[][..], |view| &view.places);
                if let Some(bytes) = block_in_place(|| crop(image.as_ref()?, places, &span)) {
                    let path = format!("crops/{}.jpg", recorder.report.changes);
                    recorder.package.write(&path, &bytes)?;
                    blocks.push(Block::Image { path, name: sample.image_name.clone(), bytes });
                }
                blocks.push(Block::Changed(parts));
            }
        }
    }
    let counts = [("Samples corrected", samples.len()), ("Changes", recorder.report.changes)];
    let legend =
        [("What the label had", ""), ("", "What it should have")].map(|(old, new)| (old.to_owned(), new.to_owned()));
    let head = [
        Block::Facts(counts.map(|(name, count)| (name.to_owned(), count.to_string())).into()),
        Block::Changed(legend.into()),
    ];
    let title = format!("Errata for {}", workspace.name());
    let document = Document { title, language: "en", blocks: head.into_iter().chain(blocks).collect() };
    recorder.package.write("errata.md", document.markdown())?;
    recorder.package.write("errata.html", document.html())
}

/// Each text that differs from the one that was last imported.
fn corrected_texts(SelectedSample { log, sample, .. }: &SelectedSample) -> Result<Vec<CorrectedText>> {
    let mut texts = Vec::new();
    for (slot, history) in log.histories() {
        let new = match slot.field {
            Field::Label if sample.page.is_none() => sample.label.clone(),
            Field::Content => {
                sample.regions.get(&slot.region).filter(|it| it.exists()).and_then(|it| it.content.clone())
            }
            _ => None,
        };
        let Some(new) = new else { continue };
        let imported = history.sourced().rfind(|edit| edit.batch.kind == BatchKind::Import);
        let old = imported.map(|edit| edit.read::<Option<String>>()).transpose()?.flatten().unwrap_or_default();
        if old != new {
            texts.push(CorrectedText { region: slot.region.clone(), old, new });
        }
    }
    Ok(texts)
}

fn excerpts(old: &str, new: &str) -> Vec<Excerpt> {
    let mut pieces = if looks_like_code(new) { diff(old, new) } else { by_word(diff(old, new)) };
    if pieces.iter().filter(|piece| piece.left != piece.right).count() > MOST_CHANGES {
        pieces = vec![Piece { left: old.to_owned(), right: new.to_owned(), ignored: false }];
    }
    let start_of = |text: &str, chars: usize| match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    };
    let end_of = |text: &str| match text.char_indices().nth_back(CONTEXT_CHARS) {
        Some((start, _)) => format!("…{}", &text[start..]),
        None => text.to_owned(),
    };
    let mut excerpts = Vec::new();
    let mut at = 0;
    for Piece { left, right, .. } in &pieces {
        let (before, after) = (&new[..at], &new[at + right.len()..]);
        at += right.len();
        if left != right {
            let start = before.encode_utf16().count();
            let before = end_of(before.rsplit('\n').next().unwrap_or_default());
            let after = start_of(after.lines().next().unwrap_or_default(), CONTEXT_CHARS);
            let change = (start_of(left, CHANGE_CHARS), start_of(right, CHANGE_CHARS));
            let parts = vec![(before.clone(), before), change, (after.clone(), after)];
            excerpts.push(Excerpt { parts, span: start..start + right.encode_utf16().count() });
        }
    }
    excerpts
}

/// The part of the image with the changed words and their neighbours, as a JPEG. With no places, it is the whole image.
fn crop(image: &DynamicImage, places: &[PlaceView], span: &Range<usize>) -> Option<Vec<u8>> {
    let distance = |place: &PlaceView| place.from.saturating_sub(span.end).max(span.start.saturating_sub(place.to));
    let least = places.iter().map(distance).min();
    let nearest = Vec::from_iter(places.iter().filter(|place| Some(distance(place)) == least));
    let [width, height] = [image.width(), image.height()].map(f64::from);
    let extent = |axis: usize| {
        let values = || nearest.iter().flat_map(|place| place.outline.0).map(|corner| corner[axis]);
        values().reduce(f64::min).zip(values().reduce(f64::max))
    };
    let [(left, right), (top, bottom)] = [extent(0).unwrap_or((0.0, width)), extent(1).unwrap_or((0.0, height))];
    let line_height = bottom - top;
    let [across, down] = match nearest.iter().all(|place| place.exact) {
        true => [6.0 * line_height, 0.5 * line_height],
        false => [width, line_height.max(ESTIMATE_MARGIN * height)],
    };
    let [left, top] = [left - across, top - down].map(|start| start.max(0.0));
    let [crop_width, crop_height] =
        [(right + across).min(width) - left, (bottom + down).min(height) - top].map(|it| it as u32);
    let mut cropped = image.crop_imm(left as u32, top as u32, crop_width, crop_height);
    if cropped.width().max(cropped.height()) > CROP_SIDE {
        cropped = cropped.thumbnail(CROP_SIDE, CROP_SIDE);
    }
    encoded(cropped, ImageFormat::Jpeg).ok()
}
