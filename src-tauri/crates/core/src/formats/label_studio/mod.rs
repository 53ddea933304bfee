//! Label Studio's JSON: a list of tasks, each an image with people's annotations and models' predictions.

mod results;
mod tasks;
mod writer;

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::reading::{EntrySink, ImageSearch, Importer, Input};
use super::regions::note_other_tools;
use super::writing::{Exporter, Purpose, RowExporter};
use super::{Format, FormatName};
use crate::base::error::Result;
use crate::base::message::localised;
use crate::files::folders::total_size;
use crate::files::text::{has_extension, read_start};
use crate::model::stored::SourceFormat;

const TOOL: &str = "label_studio";

pub(super) struct LabelStudio;

fn is_of_tasks(input: &Input, file: &str) -> bool {
    static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
        let keys = r#""(from_name|completed_by|file_upload|annotator)"\s*:"#;
        let image = r#""data"\s*:\s*\{[^{}]*"(ocr|image|img)"\s*:|"/data/(upload|local-files)/"#;
        Regex::new(&format!("{keys}|{image}")).expect("a valid pattern")
    });
    let is_like = |start: String| SIGNS.is_match(&start) && !start.contains("\"shapes\"");
    has_extension(Path::new(file), &["json"]) && read_start(&input.root.join(file)).is_ok_and(is_like)
}

impl Format for LabelStudio {
    fn name(&self) -> FormatName {
        FormatName {
            id: SourceFormat::LabelStudio.into(),
            name: "label_studio",
            aliases: &[],
            title: "Label Studio tasks",
        }
    }

    fn importer(&self) -> Option<&dyn Importer> {
        Some(self)
    }

    fn exporter(&self) -> Option<Exporter> {
        let exporter = RowExporter::new(Purpose::Annotation, |_| Box::<writer::Tasks>::default());
        Some(Exporter::Rows(exporter))
    }
}

impl Importer for LabelStudio {
    fn recognises(&self, input: &Input) -> bool {
        input.files.iter().any(|file| is_of_tasks(input, file))
    }

    fn read(&self, input: &Input, sink: &mut EntrySink) -> Result<()> {
        let files: Vec<_> = input.files.iter().filter(|file| !input.is_folder || is_of_tasks(input, file)).collect();
        let paths = Vec::from_iter(files.iter().map(|file| input.root.join(file)));
        let search = ImageSearch::indexed(input)?;
        sink.reader.job.begin(localised!("Reading tasks", "正在读取任务"), total_size(&paths));
        for (file, path) in files.iter().zip(&paths) {
            sink.reader.rows(path, |task, place, notices| {
                let entry = tasks::Task { input, file, place, notices }.entry(task, &search)?;
                sink.collector.add(entry, place)
            })?;
        }
        note_other_tools(input, &[SourceFormat::LabelStudio], &mut sink.reader.notices);
        Ok(())
    }
}
