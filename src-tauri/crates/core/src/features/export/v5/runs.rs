//! The folder of each run. Its lines are most of an export's work, so they can be made on any thread.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::base::error::Result;
use crate::base::json::pretty;
use crate::features::export::ledger::Ledger;
use crate::features::export::records::{prediction_line, public_judge, review, verdict_line};
use crate::features::export::{Chosen, Selection};
use crate::features::import::run_files::RunSettings;
use crate::files::names::{Paths, safe_name};
use crate::model::privacy::{Scrubber, without_folders};
use crate::model::{Catalog, EffectiveVerdict, Examiner, Run};

pub(super) struct RunFiles<'a> {
    catalog: &'a Catalog,
    without_stale: bool,
    scrubber: &'a Scrubber,
    folders: Vec<RunFolder<'a>>,
}

struct RunFolder<'a> {
    run: &'a Run,
    predictions: String,
    verdicts: String,
    /// By judge key.
    second_opinions: HashMap<&'a str, String>,
}

/// What one sample adds to the runs' files, and to the counts.
#[derive(Default)]
pub(super) struct RunLines<'a> {
    lines: Vec<(&'a str, Vec<u8>)>,
    stale: usize,
    verdicts: usize,
    overridden: usize,
}

impl<'a> RunFiles<'a> {
    pub fn begin(selection: &'a Selection, without_stale: bool, ledger: &mut Ledger) -> Result<Self> {
        let (mut paths, mut folders) = (Paths::default(), Vec::new());
        for run in selection.shown_runs() {
            let name = without_folders(&run.name);
            let folder = paths.claim(&format!("runs/{}", safe_name(name)), "");
            let settings = RunSettings {
                name: Some(name.to_owned()),
                prompt_group: Some(run.prompt_group.clone()),
                diagnostic: run.diagnostic,
                hidden: run.hidden,
                primary_judge: run.primary_judge().map(public_judge),
            };
            let (predictions, verdicts) = (format!("{folder}/predictions.jsonl"), format!("{folder}/judge.jsonl"));
            ledger.package.write(&format!("{folder}/run.json"), pretty(&settings))?;
            ledger.package.append(&predictions, "")?;
            if run.primary.is_some() {
                ledger.package.append(&verdicts, "")?;
            }
            let files = run.judges.iter().map(|(key, judge)| {
                (&**key, paths.claim(&format!("{folder}/judges/{}", safe_name(&public_judge(judge).key())), ".jsonl"))
            });
            folders.push(RunFolder { run, predictions, verdicts, second_opinions: files.collect() });
        }
        ledger.report.runs = folders.len();
        Ok(Self { catalog: &selection.moment.catalog, without_stale, scrubber: &selection.scrubber, folders })
    }

    /// `image` is the sample's path in the export.
    pub fn lines(&self, Chosen { sample, earlier, .. }: &Chosen, image: &str) -> RunLines<'_> {
        let (mut lines, scheme) = (RunLines::default(), self.catalog.scheme());
        let examiner = Examiner::new(self.catalog, sample);
        for folder in self.folders.iter().filter(|folder| folder.run.has_result_for(sample)) {
            let examined = examiner.examine(folder.run);
            let (run, standing) = (folder.run, examined.official());
            let is_kept = |standing: &EffectiveVerdict| !(self.without_stale && standing.stale.is_some());
            let line_of = |key: &str, standing: &EffectiveVerdict| {
                verdict_line(image, run.judges.get(key)?, &examined, standing, scheme, self.scrubber, earlier)
                    .filter(|_| is_kept(standing))
            };
            let mut prediction =
                prediction_line(image, sample.label.as_deref(), &examined, &standing, self.scrubber, earlier);
            let mut verdict = run.primary.as_ref().and_then(|key| line_of(key, &standing));
            let review = review(&examined, &standing, scheme, self.scrubber, earlier).filter(|_| is_kept(&standing));
            if let Some((line, review)) = verdict.as_mut().or(prediction.as_mut()).zip(review) {
                line["review"] = json!(review);
            }
            lines.stale += usize::from(standing.stale.is_some());
            lines.verdicts += usize::from(verdict.is_some());
            lines.overridden += usize::from(standing.overridden && is_kept(&standing));
            lines.add(&folder.predictions, prediction);
            lines.add(&folder.verdicts, verdict);
            for (key, opinion) in examined.second_opinions() {
                lines.add(&folder.second_opinions[key], line_of(key, &opinion));
            }
        }
        lines
    }
}

impl<'a> RunLines<'a> {
    fn add(&mut self, file: &'a str, line: Option<Value>) {
        const USUAL_BYTES: usize = 4096;
        let Some(line) = line else { return };
        let mut bytes = Vec::with_capacity(USUAL_BYTES);
        serde_json::to_writer(&mut bytes, &line).expect("writing JSON to memory does not fail");
        bytes.push(b'\n');
        self.lines.push((file, bytes));
    }

    pub fn append(self, ledger: &mut Ledger) -> Result<()> {
        ledger.report.stale += self.stale;
        ledger.report.verdicts += self.verdicts;
        ledger.report.overridden += self.overridden;
        self.lines.into_iter().try_for_each(|(file, line)| ledger.package.append(file, line))
    }
}
