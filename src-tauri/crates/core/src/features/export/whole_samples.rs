//! Feeding whole samples to the writer of a benchmark format.

use std::collections::BTreeSet;

use super::changes::append_changes;
use super::image_files::image_file;
use super::recorder::{Recorder, refusal};
use super::release::Release;
use super::selection::{SelectedSample, Selection};
use super::{ExportRequest, exporting};
use crate::base::error::{Result, input_error};
use crate::base::message::{Localised, Notices, localised};
use crate::base::parallel::in_parallel;
use crate::formats::writing::{
    ImageOrNotices, OutgoingSample, Output, Prepared, Preparer, SampleExporter, SetContext, SetWriter,
};
use crate::model::Sample;
use crate::store::Snapshot;

pub(super) async fn write(
    db: &mut Snapshot,
    exporter: SampleExporter,
    selection: &Selection<'_>,
    request: &ExportRequest,
    recorder: &mut Recorder,
) -> Result<()> {
    let mut attributes = BTreeSet::new();
    let mut release = None;
    if exporter.is_whole_set {
        // They are the columns of a table, which have to be known before its first row.
        selection
            .summarise(db, |chunk| {
                attributes.extend(chunk.into_iter().flat_map(|it| it.attributes.into_keys()));
                Ok(())
            })
            .await?;
        release = selection.version_view.frozen.as_ref().map(Release::new);
    }
    let context = SetContext {
        catalog: &selection.version_view.catalog,
        runs: selection.shown_runs().collect(),
        scrubber: &selection.scrubber,
        attributes,
        with_history: selection.with_history,
        by_slice: request.by_slice,
        without_stale: request.without_stale,
    };
    let SetWriter { mut preparer, mut writer } = (exporter.start)(context, &mut output_of(recorder))?;

    let reason_to_skip = |sample: &Sample| {
        if exporter.needs_pages && sample.page.is_none() {
            return Some(localised!("The sample is no page", "该样本不是页面"));
        }
        let refusal = refusal(sample, request.without_model_made);
        if refusal.is_none() && exporter.needs_pages && sample.label.is_none() {
            return Some(localised!("The page has no regions yet", "该页面还没有区域"));
        }
        refusal
    };
    let prepare = |chunk: &[SelectedSample]| prepare_chunk(chunk, selection, reason_to_skip, &mut preparer);
    let add = |selected: SelectedSample, ready: Ready| {
        let id = &selected.log.sample;
        // A format of pages says nothing at all about other samples.
        if !exporter.needs_pages || selected.sample.page.is_some() {
            append_changes(selection, &selected, recorder)?;
            recorder.count_if_rejected(&selected.sample);
        }
        let (image, prepared) = match ready {
            Ok(ready) => ready,
            Err(reason) => return recorder.skip(id, id, reason),
        };
        recorder.count_sample();
        if let Some(release) = &mut release {
            release.count(&selected.sample);
        }
        writer.add(outgoing(&selected), image, prepared, &mut output_of(recorder))
    };
    selection.each(db, exporting(), prepare, add).await?;
    if exporter.needs_pages && recorder.report.samples == 0 {
        return Err(input_error!(
            "the set has no pages with a label. Label some, or export it as v5.",
            "数据集中没有已标注的页面。请先标注，或导出为 v5 格式。"
        ));
    }

    let counts = writer.finish(&mut output_of(recorder))?;
    recorder.report.runs = counts.runs;
    recorder.report.verdicts = counts.verdicts;
    recorder.report.overridden = counts.overridden;
    recorder.report.stale = counts.stale;
    if let Some(release) = release {
        recorder.package.close_files()?;
        release.finish(selection, recorder)?;
    }
    Ok(())
}

/// All that the writer needs for a sample, or the reason to skip the sample.
type Ready = Result<(ImageOrNotices, Prepared), Localised>;

fn prepare_chunk(
    chunk: &[SelectedSample],
    selection: &Selection,
    reason_to_skip: impl Fn(&Sample) -> Option<Localised>,
    preparer: &mut Option<Box<dyn Preparer + '_>>,
) -> Result<Vec<Ready>> {
    let reasons: Vec<Option<Localised>> = chunk.iter().map(|selected| reason_to_skip(&selected.sample)).collect();
    let written: Vec<&SelectedSample> =
        chunk.iter().zip(&reasons).filter(|(_, reason)| reason.is_none()).map(|(selected, _)| selected).collect();
    let images = in_parallel(&written, |selected| image_or_notices(selection, selected))?;
    let prepared = match preparer {
        Some(preparer) => preparer.prepare(&Vec::from_iter(written.iter().copied().map(outgoing)))?,
        None => vec![Prepared::default(); written.len()],
    };
    let mut ready = images.into_iter().zip(prepared);
    let in_order = reasons.into_iter().map(|reason| match reason {
        Some(reason) => Err(reason),
        None => Ok(ready.next().expect("each sample that is written has been prepared")),
    });
    Ok(in_order.collect())
}

/// These formats write a sample even without its image.
fn image_or_notices(selection: &Selection, selected: &SelectedSample) -> Result<ImageOrNotices> {
    Ok(image_file(selection, selected)?.map_err(|fault| {
        let lead = localised!("Written without their images.", "以下样本仅写出标注和模型记录，不含图片。");
        let mut notices = Notices::default();
        notices.add(lead.then(fault.reason()), &selected.log.sample);
        fault.name_folder(&mut notices);
        notices
    }))
}

fn outgoing(selected: &SelectedSample) -> OutgoingSample<'_> {
    OutgoingSample { log: &selected.log, sample: &selected.sample, earlier: &selected.earlier }
}

fn output_of(recorder: &mut Recorder) -> Output<'_> {
    Output { package: &mut recorder.package, notices: &mut recorder.notices }
}
