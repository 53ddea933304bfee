//! Feeding whole samples to the writer of a benchmark format.

use std::collections::BTreeSet;

use super::changes::append_changes;
use super::image_files::image_file;
use super::ledger::{Ledger, refusal};
use super::release::Release;
use super::selection::{Chosen, Selection};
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
    ledger: &mut Ledger,
) -> Result<()> {
    let mut attributes = BTreeSet::new();
    let mut release = None;
    if exporter.is_whole_set {
        // They are the columns of a table, which have to be known before its first row.
        selection.survey(db, |summary| attributes.extend(summary.attributes.into_keys())).await?;
        release = selection.moment.frozen.as_ref().map(Release::new);
    }
    let context = SetContext {
        catalog: &selection.moment.catalog,
        runs: selection.shown_runs().collect(),
        scrubber: &selection.scrubber,
        attributes,
        with_history: selection.with_history,
        by_slice: request.by_slice,
        without_stale: request.without_stale,
    };
    let SetWriter { mut preparer, mut writer } = (exporter.start)(context, &mut output_of(ledger))?;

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
    let prepare = |chunk: &[Chosen]| prepare_chunk(chunk, selection, reason_to_skip, &mut preparer);
    let add = |chosen: Chosen, ready: Ready| {
        let id = &chosen.log.sample;
        // A format of pages says nothing at all about other samples.
        if !exporter.needs_pages || chosen.sample.page.is_some() {
            append_changes(selection, &chosen, ledger)?;
            ledger.count_if_rejected(&chosen.sample);
        }
        let (image, prepared) = match ready {
            Ok(ready) => ready,
            Err(reason) => return ledger.skip(id, id, reason),
        };
        ledger.count_sample();
        if let Some(release) = &mut release {
            release.count(&chosen.sample);
        }
        writer.add(outgoing(&chosen), image, prepared, &mut output_of(ledger))
    };
    selection.each(db, exporting(), prepare, add).await?;
    if exporter.needs_pages && ledger.report.samples == 0 {
        return Err(input_error!(
            "the set has no pages with a label. Label some, or export it as v5.",
            "数据集中没有已标注的页面。请先标注，或导出为 v5 格式。"
        ));
    }

    let counts = writer.finish(&mut output_of(ledger))?;
    ledger.report.runs = counts.runs;
    ledger.report.verdicts = counts.verdicts;
    ledger.report.overridden = counts.overridden;
    ledger.report.stale = counts.stale;
    if let Some(release) = release {
        ledger.package.close_files()?;
        release.finish(selection, ledger)?;
    }
    Ok(())
}

/// All that the writer needs for a sample, or the reason to skip the sample.
type Ready = Result<(ImageOrNotices, Prepared), Localised>;

fn prepare_chunk(
    chunk: &[Chosen],
    selection: &Selection,
    reason_to_skip: impl Fn(&Sample) -> Option<Localised>,
    preparer: &mut Option<Box<dyn Preparer + '_>>,
) -> Result<Vec<Ready>> {
    let reasons: Vec<Option<Localised>> = chunk.iter().map(|chosen| reason_to_skip(&chosen.sample)).collect();
    let written: Vec<&Chosen> =
        chunk.iter().zip(&reasons).filter(|(_, reason)| reason.is_none()).map(|(chosen, _)| chosen).collect();
    let images = in_parallel(&written, |chosen| image_or_notices(selection, chosen))?;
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
fn image_or_notices(selection: &Selection, chosen: &Chosen) -> Result<ImageOrNotices> {
    Ok(image_file(selection, chosen)?.map_err(|fault| {
        let lead = localised!("Written without their images.", "以下样本仅写出标注和运行记录，不含图片。");
        let mut notices = Notices::default();
        notices.add(lead.then(fault.reason()), &chosen.log.sample);
        fault.name_folder(&mut notices);
        notices
    }))
}

fn outgoing(chosen: &Chosen) -> OutgoingSample<'_> {
    OutgoingSample { log: &chosen.log, sample: &chosen.sample, earlier: &chosen.earlier }
}

fn output_of(ledger: &mut Ledger) -> Output<'_> {
    Output { package: &mut ledger.package, notices: &mut ledger.notices }
}
