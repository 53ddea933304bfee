//! Layout lines: a text file for each page, with a line for each region, as a layout model is trained to answer.

use errata_metrics::document::layout::write_lines;

use super::omnidocbench::page_images::PageImages;
use super::writing::{
    Exporter, ImageOrNotices, OutgoingSample, Output, Prepared, RunCounts, SampleExporter, SampleWriter, SetContext,
    SetWriter, in_conflict,
};
use super::{ExportFormat, Format, FormatName};
use crate::base::error::Result;
use crate::model::Catalog;

pub(super) struct LayoutLines;

impl Format for LayoutLines {
    fn name(&self) -> FormatName {
        FormatName { id: ExportFormat::Layout, name: "layout", aliases: &[], title: "layout lines" }
    }

    fn exporter(&self) -> Option<Exporter> {
        Some(Exporter::Samples(SampleExporter { needs_pages: true, has_runs: false, is_whole_set: false, start }))
    }
}

fn start<'a>(context: SetContext<'a>, _: &mut Output) -> Result<SetWriter<'a>> {
    let writer = LayoutWriter { catalog: context.catalog, images: PageImages::default() };
    Ok(SetWriter { preparer: None, writer: Box::new(writer) })
}

struct LayoutWriter<'a> {
    catalog: &'a Catalog,
    images: PageImages,
}

impl SampleWriter for LayoutWriter<'_> {
    fn add(&mut self, outgoing: OutgoingSample, image: ImageOrNotices, _: Prepared, output: &mut Output) -> Result<()> {
        let OutgoingSample { log, sample, .. } = outgoing;
        let name = self.images.copy(outgoing, image, true, output)?;
        if log.has_conflicts(self.catalog) {
            output.notices.add(in_conflict(), &log.sample);
        }
        let size = outgoing.page().size;
        let regions =
            sample.regions_as_read().into_iter().filter(|region| !region.ignore && !region.outline.is_empty());
        let blocks = regions.map(|region| region.as_layout_block(self.catalog.scheme(), &region.outline, size));
        output.package.write(&format!("layouts/{}.txt", name.stem), write_lines(&Vec::from_iter(blocks)))
    }

    fn finish(self: Box<Self>, _: &mut Output) -> Result<RunCounts> {
        Ok(RunCounts::default())
    }
}
