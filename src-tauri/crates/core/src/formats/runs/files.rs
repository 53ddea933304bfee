//! Finding the files of each run in a set's folder.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::records::{PREDICTIONS, model_named_in};
use super::tables::RunColumns;
use crate::base::error::{Result, input_error};
use crate::base::limits::LINE_BYTES;
use crate::files::folders::{entries, entry_named, file_name};
use crate::files::live_files::open_file;
use crate::files::paths::{composed, last_part};
use crate::files::text::{TextEncoding, decoded, has_extension, read_text};
use crate::files::values::Row;
use crate::model::{Judge, Run};

/// The settings of a run that its records do not hold. An export writes them as run.json.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RunSettings {
    pub name: Option<String>,
    pub prompt_group: Option<String>,
    pub diagnostic: bool,
    pub hidden: bool,
    pub primary_judge: Option<Judge>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct RunFiles {
    pub name: String,
    pub settings: RunSettings,
    pub settings_file: Option<PathBuf>,
    /// JSONL, a table, a parser's file, or a folder with a file for each image or document.
    pub predictions: Option<PathBuf>,
    /// Set if `predictions` is a table.
    pub columns: Option<RunColumns>,
    /// Set if `predictions` is a folder of which only these files belong to the run.
    pub only: Option<Vec<String>>,
    pub encoding: TextEncoding,
    /// The files of verdicts, with the official judge's first.
    pub verdicts: Vec<PathBuf>,
    /// The judge's reasoning mode, for verdicts that state none.
    pub reasoning: Option<String>,
    /// Whether it was only taken for a run. A fault in its files is then reported, and does not stop the import.
    pub is_guessed: bool,
}

impl RunFiles {
    /// The files in one run's folder, as an export lays them out.
    pub fn in_folder(folder: &Path) -> Result<Self> {
        let mut verdicts = Vec::from_iter(entry_named(folder, &["judge.jsonl"])?);
        verdicts.extend(entries(&folder.join("judges"))?.into_iter().filter(|file| has_extension(file, &["jsonl"])));
        let settings_file = entry_named(folder, &["run.json"])?;
        let settings = settings_file.as_deref().map(read_settings).transpose()?.unwrap_or_default();
        let name = settings.name.clone().unwrap_or_else(|| file_name(folder));
        let name = Run::checked_name(&name).map_err(|error| error.at(folder.display()))?.to_owned();
        Ok(Self {
            name,
            settings,
            settings_file,
            predictions: entry_named(folder, &["predictions.jsonl"])?,
            verdicts,
            ..Self::default()
        })
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.predictions.iter().chain(&self.verdicts)
    }
}

fn read_settings(file: &Path) -> Result<RunSettings> {
    serde_json::from_str(&read_text(file)?).map_err(|error| {
        let cause = crate::files::text::without_position(&error);
        input_error!("{cause}. Correct or remove the file.", "{cause}。请修正或删除该文件。").at(format!(
            "{}:{}",
            file.display(),
            error.line()
        ))
    })
}

/// Finds the runs in `runs/<run>/`, and then those in `<run>_predictions.jsonl` and `<run>_judge.jsonl` at the root or
/// in `evaluations/`. That folder is also a run itself if it holds predictions.jsonl, as the benchmark's commands leave it.
///
/// With `of_pages`, a run's folder may hold a file for each page in place of predictions.jsonl.
pub(crate) fn find_runs(root: &Path, of_pages: bool) -> Result<Vec<RunFiles>> {
    let under = |name| entry_named(root, &[name])?.map_or(Ok(Vec::new()), |folder| entries(&folder));
    let twice = |name: &str, path: &Path| {
        input_error!(
            "another file also holds the run `{name}`. Rename or remove one of them.",
            "另一个文件也包含模型 `{name}`，请重命名或删除其中之一。"
        )
        .at(path.display())
    };
    let mut runs: IndexMap<String, RunFiles> = IndexMap::new();
    for folder in under("runs")?.iter().filter(|folder| folder.is_dir()) {
        let mut run = RunFiles::in_folder(folder)?;
        if of_pages && run.predictions.is_none() {
            run.predictions = Some(folder.clone());
        }
        if run.files().next().is_some()
            && let Some(other) = runs.insert(composed(&run.name).into_owned(), run)
        {
            return Err(twice(&other.name, folder));
        }
    }
    for file in entries(root)?.into_iter().chain(under("evaluations")?) {
        let written = file_name(&file);
        let Some((name, kind)) = written.rsplit_once('_').filter(|(name, _)| Run::checked_name(name).is_ok()) else {
            continue;
        };
        let name = name.trim();
        let kind = kind.to_ascii_lowercase();
        if !["predictions.jsonl", "judge.jsonl"].contains(&kind.as_str()) {
            continue;
        }
        let run = runs
            .entry(composed(name).into_owned())
            .or_insert_with(|| RunFiles { name: name.to_owned(), ..RunFiles::default() });
        if kind == "judge.jsonl" {
            run.verdicts.push(file);
        } else if run.predictions.replace(file.clone()).is_some() {
            return Err(twice(name, &file));
        }
    }
    if let Some(folder) = entry_named(root, &["evaluations"])? {
        let mut run = RunFiles { is_guessed: true, ..RunFiles::in_folder(&folder)? };
        if let Some(predictions) = &run.predictions {
            run.name = run.settings.name.clone().or_else(|| first_model_in(predictions)).unwrap_or(run.name);
            runs.entry(composed(&run.name).into_owned()).or_insert(run);
        }
    }
    Ok(runs.into_values().collect())
}

/// The model that a file's first record names, without the folder or hub that it was served from.
fn first_model_in(file: &Path) -> Option<String> {
    let model = model_named_in(&first_row_in(file)?, PREDICTIONS.model_keys)?;
    Run::checked_name(last_part(model.trim_end_matches(['/', '\\']))).ok().map(str::to_owned)
}

/// The first line of a file, if that is a JSON object.
pub(super) fn first_row_in(file: &Path) -> Option<Row> {
    let lines = BufReader::new(decoded(open_file(file).ok()?).take(LINE_BYTES)).lines();
    serde_json::from_str(&lines.map_while(std::io::Result::ok).find(|line| !line.trim().is_empty())?).ok()
}
