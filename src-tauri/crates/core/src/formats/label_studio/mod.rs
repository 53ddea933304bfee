//! Label Studio's JSON: a list of tasks, each an image with people's annotations and models' predictions.

mod results;
mod tasks;
mod writer;

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::regions::{Locator, mention_other_tools};
use super::{Format, Input, Intake, Setting, Writer};
use crate::base::error::Result;
use crate::base::message::localised;
use crate::features::import::SourceFormat;
use crate::files::folders::total_size;
use crate::files::text::{has_extension, read_start};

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
    fn recognises(&self, input: &Input) -> bool {
        input.files.iter().any(|file| is_of_tasks(input, file))
    }

    fn read(&self, input: &Input, intake: &mut Intake) -> Result<()> {
        let files: Vec<_> = input.files.iter().filter(|file| !input.is_folder || is_of_tasks(input, file)).collect();
        let (paths, locator) = (Vec::from_iter(files.iter().map(|file| input.root.join(file))), Locator::new(input)?);
        intake.reader.job.begin(localised!("Reading tasks", "正在读取任务"), total_size(&paths));
        for (file, path) in files.iter().zip(&paths) {
            intake.reader.rows(path, |task, place, notices| {
                let entry = tasks::Task { input, file, place, notices }.entry(task, &locator)?;
                (intake.take)(entry, place)
            })?;
        }
        mention_other_tools(input, &[SourceFormat::LabelStudio], &mut intake.reader.notices);
        Ok(())
    }

    fn writer(&self, _setting: &Setting) -> Option<Box<dyn Writer>> {
        Some(Box::<writer::Tasks>::default())
    }
}
