//! The catalog: what the log says about the workspace itself, which is its scheme, its runs and their judges.

use std::collections::BTreeMap;

use errata_metrics::comparison::Comparison;
use errata_metrics::grading::Rubric;

use super::{Judge, LabelDraw, RULES_MODEL, TotalsCache};
use crate::base::error::{Error, ErrorCode, Result, input_error};
use crate::base::json::to_json;
use crate::files::paths::composed;
use crate::model::log::{Field, FieldConflict, Log, NULL, NewEdit, Slot};
use crate::model::privacy::public_judge;
use crate::model::scheme::{Scheme, SchemeFile};

/// One model's predictions for the set, with the judges that marked them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Run {
    /// The name that it first had.
    pub id: String,
    pub name: String,
    pub prompt_group: String,
    /// Whether it is shown for comparison only, and not ranked.
    pub diagnostic: bool,
    pub hidden: bool,
    /// The key of the judge whose verdicts give the run its score.
    pub primary: Option<String>,
    /// By key.
    pub judges: BTreeMap<String, Judge>,
}

impl Run {
    pub fn primary_judge(&self) -> Option<&Judge> {
        self.judges.get(self.primary.as_ref()?)
    }

    /// The key under which the run has this judge. A share has a judge that is named by a folder under its last part.
    pub fn key_of(&self, judge: &Judge) -> Option<&String> {
        let find = |wanted: &Judge| self.judges.iter().find(|(_, known)| *known == wanted).map(|(key, _)| key);
        find(judge).or_else(|| find(&public_judge(judge)))
    }

    /// The name without outer spaces, or an error if a run cannot have it.
    pub fn checked_name(name: &str) -> Result<&str> {
        let name = name.trim();
        if name.is_empty() || name.chars().any(char::is_control) {
            return Err(input_error!("a run needs a name, on one line.", "模型需要一个单行的名字。"));
        }
        Ok(name)
    }

    /// Whether two names are equal after Unicode normalisation.
    pub fn is_same_name(one: &str, other: &str) -> bool {
        composed(one) == composed(other)
    }

    /// The id for a new run. It is in Unicode's composed form, so that two copies which each add a run of this name, in
    /// whichever form, have one run when they merge.
    pub fn new_id(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
        super::free_name(&composed(name), is_taken)
    }
}

#[derive(Debug)]
pub(crate) struct Catalog {
    pub log: Log,
    pub file: SchemeFile,
    pub rubric: Rubric,
    pub comparison: Comparison,
    pub spot_check: Option<LabelDraw>,
    /// In the order in which they were added.
    pub runs: Vec<Run>,
    /// A name that two runs have, as can happen after a merge. In `runs`, the later run has it with a number added.
    pub duplicate_name: Option<String>,
    pub totals_cache: TotalsCache,
}

/// The runs that have a name, in the order in which they were added.
fn read_runs(log: &Log) -> Result<Vec<Run>> {
    let mut runs: BTreeMap<&str, Run> = BTreeMap::new();
    for (slot, edit) in log.current().into_iter().filter(|(slot, _)| !slot.run.is_empty()) {
        let run = runs.entry(&slot.run).or_insert_with(|| Run { id: slot.run.clone(), ..Run::default() });
        match &slot.field {
            Field::Name => run.name = edit.read::<Option<String>>()?.unwrap_or_default(),
            Field::PromptGroup => run.prompt_group = edit.read::<Option<String>>()?.unwrap_or_default(),
            Field::Diagnostic => run.diagnostic = edit.read::<Option<bool>>()?.unwrap_or_default(),
            Field::Hidden => run.hidden = edit.read::<Option<bool>>()?.unwrap_or_default(),
            Field::PrimaryJudge => run.primary = edit.read()?,
            Field::Judge(key) => run.judges.extend(edit.read::<Option<Judge>>()?.map(|judge| (key.clone(), judge))),
            _ => {}
        }
    }
    // A run has no name if it was removed, or if a patch changed it and this copy has not been given the run itself.
    let mut runs: Vec<Run> = runs.into_values().filter(|run| !run.name.is_empty()).collect();
    runs.sort_by_key(|run| log.history(&Field::Name.of(&run.id)).0.first().map(|edit| edit.position()));
    Ok(runs)
}

/// Adds a number to the name of each run that an earlier run's name repeats. Returns the last such name.
fn number_duplicate_names(runs: &mut [Run]) -> Option<String> {
    let names: Vec<String> = runs.iter().map(|run| run.name.clone()).collect();
    let mut duplicate = None;
    for (at, name) in names.iter().enumerate() {
        if names[..at].iter().any(|earlier| Run::is_same_name(earlier, name)) {
            let is_taken = |numbered: &str| runs.iter().any(|run| Run::is_same_name(&run.name, numbered));
            runs[at].name = super::free_name(name, is_taken);
            duplicate = Some(name.clone());
        }
    }
    duplicate
}

impl Catalog {
    /// `log` is the workspace's own.
    pub fn read(log: Log) -> Result<Self> {
        let mut runs = read_runs(&log)?;
        let duplicate_name = number_duplicate_names(&mut runs);
        let file = log.scheme()?;
        Ok(Self {
            rubric: file.scheme.rubric(),
            comparison: file.scheme.compiled_comparison()?,
            spot_check: log.read(&Field::SpotCheck.own())?,
            file,
            runs,
            duplicate_name,
            log,
            totals_cache: TotalsCache::default(),
        })
    }

    /// Whether an edit of this slot can change what any sample scores.
    pub fn is_rescored_by(slot: &Slot) -> bool {
        matches!(&slot.field, Field::Scheme | Field::PrimaryJudge | Field::Name)
            || slot.field == Field::Judge(RULES_MODEL.into())
    }

    /// The same as `is_rescored_by`, for a planned edit.
    /// A change of name matters only if it removes a run or brings one back.
    pub fn is_rescored_by_edit(&self, edit: &NewEdit) -> bool {
        match edit.slot.field {
            Field::Name => edit.value == NULL || self.has_removed(&edit.slot.run),
            _ => Self::is_rescored_by(&edit.slot),
        }
    }

    /// Whether the run of this id has been removed. Its predictions and verdicts stay in the log, but are not shown.
    pub fn has_removed(&self, run: &str) -> bool {
        !run.is_empty() && self.run_by_id(run).is_none() && self.log.slots.contains_key(&Field::Name.of(run))
    }

    /// Fails if the run has been removed since a job on it began.
    pub fn require_not_removed(&self, Run { id, name, .. }: &Run) -> Result<()> {
        if self.has_removed(id) && self.is_run_id_taken(id) {
            return Err(input_error!(
                "the run `{name}` was removed, so the job has stopped.",
                "模型 `{name}` 已被移除，因此任务已停止。"
            ));
        }
        Ok(())
    }

    /// Whether a new run must get another id. A removed run keeps its id, so that a new run of the same name inherits
    /// none of its records. A run whose import was undone has no records, so its id is free again.
    pub fn is_run_id_taken(&self, id: &str) -> bool {
        self.log.history(&Field::Name.of(id)).in_force().next().is_some()
    }

    /// The edit that changes the scheme as from `before` to `after`, and keeps any other changes made meanwhile.
    pub fn scheme_edit(&self, before: &SchemeFile, after: &SchemeFile) -> Result<Option<NewEdit>> {
        let slot = Field::Scheme.own();
        let file = after.merged_with(&self.file, Some(before)).file;
        let history = self.log.history(&slot);
        if !history.0.is_empty() && file.is_same_as(&self.file) {
            return Ok(None);
        }
        Ok(Some(match FieldConflict::of(&slot, history) {
            // Only the side in use is replaced, so the conflict stays for a person to settle.
            Some(FieldConflict { sides, .. }) => {
                let side = file.merged_with(&sides[0].scheme()?, Some(&self.file)).file;
                NewEdit::new(slot.clone(), to_json(&side.to_stored()), [sides[0]])
            }
            None => NewEdit::new(slot.clone(), to_json(&file.to_stored()), history.heads()),
        }))
    }

    /// Fails if two runs have one name, which renaming, undoing and reverting could each cause.
    pub fn require_distinct_names(&self) -> Result<()> {
        match &self.duplicate_name {
            Some(name) => Err(input_error!(
                "two runs would be called `{name}`. Rename the other one first.",
                "这会让两个模型都叫 `{name}`，请先重命名另一个。"
            )),
            None => Ok(()),
        }
    }

    pub fn scheme(&self) -> &Scheme {
        &self.file.scheme
    }

    pub fn shown_runs(&self) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(|run| !run.hidden)
    }

    pub fn run_by_id(&self, id: &str) -> Option<&Run> {
        self.runs.iter().find(|run| run.id == id)
    }

    pub fn run_named(&self, name: &str) -> Result<&Run> {
        let as_written = self.runs.iter().find(|run| run.name == name);
        let found = as_written.or_else(|| self.runs.iter().find(|run| Run::is_same_name(&run.name, name)));
        found.ok_or_else(|| self.no_such_run(name).coded(ErrorCode::NotFound))
    }

    fn no_such_run(&self, name: &str) -> Error {
        if self.runs.is_empty() {
            return input_error!(
                "there is no run `{name}`. Add a run first.",
                "没有名为 `{name}` 的模型，请先添加模型。"
            );
        }
        let known = self.runs.iter().map(|run| run.name.as_str()).collect::<Vec<_>>().join(", ");
        input_error!(
            "there is no run `{name}`. The runs are: {known}.",
            "没有名为 `{name}` 的模型。现有模型：{known}。"
        )
    }
}
