//! The plan of an import: each part of a folder with its role, and the evidence for that.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::base::error::{Result, input_error};
use crate::base::message::{Localised, localised};
use crate::files::paths::tidy;

/// What a part of a folder is read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "PlanRole")]
pub enum Role {
    Images,
    Labels,
    Run,
    Verdicts,
    Attributes,
    Split,
    Unused,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct PlanRow {
    /// From the imported folder. A folder's ends in `/`, and `*` stands for any name.
    pub path: String,
    pub role: Role,
    /// How many images it holds, or says something about. None where only reading it tells.
    pub count: Option<usize>,
    pub example: Option<String>,
    pub evidence: Localised,
    /// The roles that it can be given. Empty if its format decides.
    pub choices: Vec<Role>,
    /// The runs that it holds.
    pub runs: Vec<String>,
}

impl PlanRow {
    pub(super) fn new(path: impl Into<String>, role: Role, evidence: Localised) -> Self {
        let path = Some(path.into()).filter(|path| !path.is_empty()).unwrap_or("./".into());
        Self { path, role, count: None, example: None, evidence, choices: Vec::new(), runs: Vec::new() }
    }

    pub(super) fn counting(self, count: usize, example: Option<impl Into<String>>) -> Self {
        Self { count: Some(count), example: example.map(Into::into), ..self }
    }
}

/// The roles that the user has given, by path.
#[derive(Clone, Copy)]
pub(super) struct ChosenRoles<'a>(pub &'a BTreeMap<String, Role>);

impl ChosenRoles<'_> {
    pub fn of(self, path: &str) -> Option<Role> {
        self.0.iter().find(|(chosen, _)| tidy(chosen) == tidy(path)).map(|(_, role)| *role)
    }

    /// The row with the role that the user gave it, if that is one of the `choices`.
    pub fn apply(self, row: PlanRow, choices: &[Role]) -> PlanRow {
        let row = PlanRow { choices: choices.to_vec(), ..row };
        match self.of(&row.path).filter(|role| choices.contains(role)) {
            Some(role) => PlanRow { role, evidence: localised!("As you chose", "按你的选择"), ..row },
            None => row,
        }
    }

    /// Fails for a role that the plan could not follow, which is most likely a mistyped path.
    pub fn require_followed(self, plan: &[PlanRow], folder: &Path) -> Result<()> {
        for (path, role) in self.0 {
            let row = plan.iter().find(|row| tidy(&row.path) == tidy(path));
            let is_unread_anyway = *role == Role::Unused && folder.join(path).exists();
            if row.map_or(!is_unread_anyway, |row| row.role != *role) {
                let paths = plan.iter().filter(|row| row.choices.contains(role)).take(10).map(|row| &*row.path);
                let paths = Vec::from_iter(paths).join("`, `");
                return Err(match paths.is_empty() {
                    true => input_error!(
                        "nothing in this folder can have the role that `{path}` was given.",
                        "此文件夹中没有任何内容能担任为 `{path}` 指定的用途。"
                    ),
                    false => input_error!(
                        "`{path}` cannot have that role. These can: `{paths}`.",
                        "`{path}` 不能担任该用途。可以担任的有：`{paths}`。"
                    ),
                });
            }
        }
        Ok(())
    }
}
