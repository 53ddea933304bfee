//! What the log says about the workspace itself: its scheme, its runs and their judges.

use std::collections::BTreeMap;

use errata_metrics::comparison::Comparison;
use errata_metrics::grading::Rubric;

use super::{Draw, Judge, RULES_MODEL, TotalsCache};
use crate::base::error::{ErrorCode, Result, input_error};
use crate::base::json::to_json;
use crate::files::paths::composed;
use crate::model::log::{Dispute, Field, Log, NULL, NewEdit, Slot};
use crate::model::scheme::{Scheme, SchemeFile};

#[derive(Clone, Debug, Default)]
pub(crate) struct Run {
    /// The name it first had.
    pub id: String,
    pub name: String,
    pub prompt_group: String,
    pub diagnostic: bool,
    pub hidden: bool,
    pub primary: Option<String>,
    pub judges: BTreeMap<String, Judge>,
}

impl Run {
    pub fn primary_judge(&self) -> Option<&Judge> {
        self.judges.get(self.primary.as_ref()?)
    }

    pub fn checked_name(name: &str) -> Result<&str> {
        let name = name.trim();
        if name.is_empty() || name.chars().any(char::is_control) {
            return Err(input_error!("a run needs a name, on one line.", "运行需要一个单行的名字。"));
        }
        Ok(name)
    }

    /// Whether two names differ in their Unicode form at most.
    pub fn is_same_name(one: &str, other: &str) -> bool {
        composed(one) == composed(other)
    }
}

#[derive(Debug)]
pub(crate) struct Catalog {
    pub log: Log,
    pub file: SchemeFile,
    pub rubric: Rubric,
    pub comparison: Comparison,
    pub spot_check: Option<Draw>,
    /// In the order they were added.
    pub runs: Vec<Run>,
    /// One that merged copies gave to two runs. The later run is called by it with a number.
    pub shared_name: Option<String>,
    pub totals_cache: TotalsCache,
}

impl Catalog {
    pub fn read(log: Log) -> Result<Self> {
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
        let mut runs: Vec<Run> = runs.into_values().collect();
        // A run with no name has been removed, or a patch changes it and this copy has yet to be given it.
        runs.retain(|run| !run.name.is_empty());
        runs.sort_by_key(|run| log.trail(&Field::Name.of(&run.id)).0.first().map(|edit| edit.place()));
        let (names, mut shared_name): (Vec<String>, _) = (runs.iter().map(|run| run.name.clone()).collect(), None);
        for at in (0..runs.len()).filter(|&at| names[..at].contains(&names[at])) {
            runs[at].name = super::unclaimed(&names[at], |name| runs.iter().any(|run| run.name == name));
            shared_name = Some(names[at].clone());
        }
        let file = log.scheme()?;
        let (comparison, spot_check) = (file.scheme.compiled_comparison()?, log.read(&Field::SpotCheck.own())?);
        Ok(Self {
            rubric: file.scheme.rubric(),
            comparison,
            spot_check,
            file,
            runs,
            shared_name,
            log,
            totals_cache: TotalsCache::default(),
        })
    }

    /// Whether an edit of this slot can change what any sample scores.
    pub fn is_rescored_by(slot: &Slot) -> bool {
        matches!(&slot.field, Field::Scheme | Field::PrimaryJudge | Field::Name)
            || slot.field == Field::Judge(RULES_MODEL.into())
    }

    /// The same for an edit that is about to be made. A name matters only if it removes a run or brings one back.
    pub fn is_rescored_by_edit(&self, edit: &NewEdit) -> bool {
        match edit.slot.field {
            Field::Name => edit.value == NULL || self.has_removed(&edit.slot.run),
            _ => Self::is_rescored_by(&edit.slot),
        }
    }

    /// Whether it had a run of this id, and has it no longer. What samples' logs hold of such a run is shown nowhere.
    pub fn has_removed(&self, run: &str) -> bool {
        !run.is_empty() && self.run_by_id(run).is_none() && self.log.slots.contains_key(&Field::Name.of(run))
    }

    /// For a job that began before the run was removed.
    pub fn require_not_removed(&self, Run { id, name, .. }: &Run) -> Result<()> {
        if self.has_removed(id) && self.is_run_id_taken(id) {
            return Err(input_error!(
                "the run `{name}` was removed, so the job has stopped.",
                "运行 `{name}` 已被移除，因此任务已停止。"
            ));
        }
        Ok(())
    }

    /// A removed run keeps its id, so that a new run of its name inherits nothing. An undone one does not: it has no records.
    pub fn is_run_id_taken(&self, id: &str) -> bool {
        self.log.trail(&Field::Name.of(id)).in_force().next().is_some()
    }

    /// The edit that makes the change from `before` to `after`, and keeps what else has changed in the scheme meanwhile.
    pub fn scheme_edit(&self, before: &SchemeFile, after: &SchemeFile) -> Result<Option<NewEdit>> {
        let (slot, file) = (Field::Scheme.own(), after.merged_with(&self.file, Some(before)).file);
        let trail = self.log.trail(&slot);
        if !trail.0.is_empty() && file.is_same_as(&self.file) {
            return Ok(None);
        }
        Ok(Some(match Dispute::of(&slot, trail) {
            // Only the side in use is replaced, so the conflict stays for a person to settle.
            Some(Dispute { sides, .. }) => {
                let side = file.merged_with(&sides[0].scheme()?, Some(&self.file)).file;
                NewEdit::new(slot.clone(), to_json(&side.to_stored()), [sides[0]])
            }
            None => NewEdit::new(slot.clone(), to_json(&file.to_stored()), trail.heads()),
        }))
    }

    /// Renaming, undoing and reverting could each give two runs one name.
    pub fn require_distinct_names(&self) -> Result<()> {
        match &self.shared_name {
            Some(name) => Err(input_error!(
                "two runs would be called `{name}`. Rename the other one first.",
                "这会让两个运行都叫 `{name}`，请先重命名另一个。"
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

    pub fn named_or_shown(&self, name: Option<&str>) -> Result<Vec<&Run>> {
        name.map_or_else(|| Ok(self.shown_runs().collect()), |name| Ok(vec![self.run_named(name)?]))
    }

    pub fn run_by_id(&self, id: &str) -> Option<&Run> {
        self.runs.iter().find(|run| run.id == id)
    }

    pub fn run_named(&self, name: &str) -> Result<&Run> {
        let as_written = self.runs.iter().find(|run| run.name == name);
        as_written.or_else(|| self.runs.iter().find(|run| Run::is_same_name(&run.name, name))).ok_or_else(|| {
            let known = self.runs.iter().map(|run| run.name.as_str()).collect::<Vec<_>>().join(", ");
            let error = match known.is_empty() {
                true => input_error!(
                    "there is no run `{name}`. Add a run first.",
                    "没有名为 `{name}` 的运行，请先添加运行。"
                ),
                false => input_error!(
                    "there is no run `{name}`. The runs are: {known}.",
                    "没有名为 `{name}` 的运行。现有运行：{known}。"
                ),
            };
            error.coded(ErrorCode::NotFound)
        })
    }
}
