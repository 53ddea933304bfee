//! The folder of each run in a v5 export, and the lines that a sample adds to its files.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::base::error::Result;
use crate::base::json::pretty;
use crate::files::names::{UniquePaths, safe_name};
use crate::files::package::Package;
use crate::formats::runs::files::RunSettings;
use crate::formats::runs::lines::{prediction_line, review, verdict_line};
use crate::formats::writing::{OutgoingSample, Prepared, SetContext};
use crate::model::privacy::{Scrubber, public_judge, without_folders};
use crate::model::{Catalog, EffectiveVerdict, PredictionComparer, Run};

pub(super) struct RunFolders<'a> {
    catalog: &'a Catalog,
    scrubber: &'a Scrubber,
    without_stale: bool,
    folders: Vec<RunFolder<'a>>,
}

/// The paths of one run's files in the export.
struct RunFolder<'a> {
    run: &'a Run,
    predictions: Arc<str>,
    verdicts: Arc<str>,
    /// By judge key.
    second_opinions: HashMap<&'a str, Arc<str>>,
}

impl<'a> RunFolders<'a> {
    /// Writes each run's run.json, and starts its other files.
    pub fn begin(context: &SetContext<'a>, package: &mut Package) -> Result<Self> {
        let mut paths = UniquePaths::default();
        let mut folders = Vec::new();
        for &run in &context.runs {
            let name = without_folders(&run.name);
            let folder = paths.reserve(&format!("runs/{}", safe_name(name)), "");
            let settings = RunSettings {
                name: Some(name.to_owned()),
                prompt_group: Some(run.prompt_group.clone()),
                diagnostic: run.diagnostic,
                hidden: run.hidden,
                primary_judge: run.primary_judge().map(public_judge),
            };
            let predictions: Arc<str> = format!("{folder}/predictions.jsonl").into();
            let verdicts: Arc<str> = format!("{folder}/judge.jsonl").into();
            package.write(&format!("{folder}/run.json"), pretty(&settings))?;
            package.append(&predictions, "")?;
            if run.primary.is_some() {
                package.append(&verdicts, "")?;
            }
            let mut second_opinions = HashMap::new();
            for (key, judge) in &run.judges {
                let stem = format!("{folder}/judges/{}", safe_name(&public_judge(judge).key()));
                second_opinions.insert(key.as_str(), paths.reserve(&stem, ".jsonl").into());
            }
            folders.push(RunFolder { run, predictions, verdicts, second_opinions });
        }
        Ok(Self { catalog: context.catalog, scrubber: context.scrubber, without_stale: context.without_stale, folders })
    }

    /// Adds the sample's lines and their counts to `prepared`, which has the image's path already.
    pub fn add_lines(&self, &OutgoingSample { sample, earlier, .. }: &OutgoingSample, prepared: &mut Prepared) {
        let Prepared { image_path: image, lines, counts, .. } = prepared;
        let scheme = self.catalog.scheme();
        let comparer = PredictionComparer::new(self.catalog, sample);
        let is_written = |verdict: &EffectiveVerdict| !(self.without_stale && verdict.stale.is_some());
        let mut add = |file: &Arc<str>, line: Option<Value>| {
            if let Some(line) = line {
                lines.push((file.clone(), json_line(&line)));
            }
        };
        for folder in self.folders.iter().filter(|folder| folder.run.has_result_for(sample)) {
            let compared = comparer.compare(folder.run);
            let official = compared.effective_verdict();
            let line_of = |judge: &str, verdict: &EffectiveVerdict| {
                let judge = folder.run.judges.get(judge)?;
                let line = verdict_line(image, judge, &compared, verdict, scheme, self.scrubber, earlier)?;
                is_written(verdict).then_some(line)
            };
            let mut prediction =
                prediction_line(image, sample.label.as_deref(), &compared, &official, self.scrubber, earlier);
            let mut verdict = folder.run.primary.as_ref().and_then(|judge| line_of(judge, &official));
            if let Some(review) = review(&compared, &official, scheme, self.scrubber, earlier)
                && is_written(&official)
                && let Some(line) = verdict.as_mut().or(prediction.as_mut())
            {
                line["review"] = json!(review);
            }
            counts.stale += usize::from(official.stale.is_some());
            counts.verdicts += usize::from(verdict.is_some());
            counts.overridden += usize::from(official.overridden && is_written(&official));
            add(&folder.predictions, prediction);
            add(&folder.verdicts, verdict);
            for (judge, opinion) in compared.second_opinions() {
                add(&folder.second_opinions[judge], line_of(judge, &opinion));
            }
        }
    }
}

fn json_line(line: &Value) -> Vec<u8> {
    const USUAL_BYTES: usize = 4096;
    let mut bytes = Vec::with_capacity(USUAL_BYTES);
    serde_json::to_writer(&mut bytes, line).expect("writing JSON to memory does not fail");
    bytes.push(b'\n');
    bytes
}
