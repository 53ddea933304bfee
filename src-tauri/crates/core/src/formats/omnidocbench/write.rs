//! Writing pages as OmniDocBench files, and each run as a folder of Markdown.

use std::collections::BTreeSet;

use errata_metrics::document::layout::{LayoutBlock, write_lines};
use serde::Serialize;
use serde_json::Value;

use super::page_images::PageImages;
use super::records::{PageWriting, has_own_record, page_record};
use crate::base::error::Result;
use crate::files::names::{UniquePaths, safe_name};
use crate::files::package::Package;
use crate::formats::writing::{
    ImageOrNotices, OutgoingSample, Output, Prepared, RunCounts, SampleWriter, SetContext, SetWriter, in_conflict,
};
use crate::model::privacy::without_folders;
use crate::model::{Run, Sample};

/// The file for pages that came in another format.
const USUAL_FILE: &str = "OmniDocBench.json";

pub(super) fn start<'a>(context: SetContext<'a>, _: &mut Output) -> Result<SetWriter<'a>> {
    let mut paths = UniquePaths::default();
    let mut run_folders = Vec::new();
    for &run in &context.runs {
        run_folders.push((run, paths.reserve(&format!("runs/{}", safe_name(without_folders(&run.name))), "")));
    }
    let writer = PageWriter { context, run_folders, images: PageImages::default(), open_files: BTreeSet::new() };
    Ok(SetWriter { preparer: None, writer: Box::new(writer) })
}

struct PageWriter<'a> {
    context: SetContext<'a>,
    run_folders: Vec<(&'a Run, String)>,
    images: PageImages,
    /// The JSON files whose lists have been started.
    open_files: BTreeSet<String>,
}

impl SampleWriter for PageWriter<'_> {
    fn add(&mut self, outgoing: OutgoingSample, image: ImageOrNotices, _: Prepared, output: &mut Output) -> Result<()> {
        let OutgoingSample { log, sample, earlier } = outgoing;
        let page = outgoing.page();
        // The benchmark's own pages go back as they came: in their own file, and with their image untouched.
        let is_own = has_own_record(page);
        let name = self.images.copy(outgoing, image, !is_own, output)?;
        if log.has_conflicts(self.context.catalog) {
            output.notices.add(in_conflict(), &log.sample);
        }
        // The evaluator cuts four characters off an image's name, and otherwise looks for the whole name.
        let stem = if name.image.len() == name.stem.len() + 4 { &name.stem } else { &name.image };
        self.write_predictions(sample, stem, output.package)?;

        let writing = PageWriting { scrubber: self.context.scrubber, earlier, with_history: self.context.with_history };
        let record = page_record(log, sample, page, &name.image, &writing, output.notices)?;
        let file = if is_own { safe_name(&page.file) } else { USUAL_FILE.into() };
        let lead = if self.open_files.insert(file.clone()) { "[" } else { "," };
        output.package.append(&file, format!("{lead}{}", as_list_item(&record)))
    }

    fn finish(self: Box<Self>, output: &mut Output) -> Result<RunCounts> {
        for file in &self.open_files {
            output.package.append(file, "\n]\n")?;
        }
        Ok(RunCounts { runs: self.run_folders.len(), ..RunCounts::default() })
    }
}

impl PageWriter<'_> {
    /// Writes each run's text for the page, and as layout lines the regions that it found.
    fn write_predictions(&self, sample: &Sample, stem: &str, package: &mut Package) -> Result<()> {
        for (run, folder) in &self.run_folders {
            let Some(prediction) = &sample.output(&run.id).prediction else { continue };
            package.write(&format!("{folder}/{stem}.md"), &prediction.text)?;
            if prediction.regions.is_empty() {
                continue;
            }
            let blocks = prediction.regions.iter().map(|found| LayoutBlock {
                label: found.class.clone(),
                outline: found.outline.clone(),
                rotation: found.rotation,
            });
            package.write(&format!("{folder}/{stem}.txt"), write_lines(&Vec::from_iter(blocks)))?;
        }
        Ok(())
    }
}

/// A record indented as the benchmark's own file has it.
fn as_list_item(record: &Value) -> String {
    let formatter = serde_json::ser::PrettyFormatter::with_indent(b"    ");
    let mut writer = serde_json::Serializer::with_formatter(Vec::new(), formatter);
    record.serialize(&mut writer).expect("JSON serialises");
    format!("\n{}", String::from_utf8_lossy(&writer.into_inner())).replace('\n', "\n    ")
}
