//! The values that describe a run and its judges. They are stored in the log.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The model name of the built-in judge, and its key in every run.
pub const RULES_MODEL: &str = "rules";
const RULES_VERSION: &str = "errata_rules_v1";
/// The prompt version of a person whose ratings were imported. They are stored as a judge's verdicts are.
const PERSON_VERSION: &str = "person";
/// The prompt version of a judge whose ratings came in a table.
const IMPORTED_VERSION: &str = "imported";

/// The value of `Field::Judge`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct Judge {
    pub model: String,
    pub prompt_version: String,
    pub reasoning: Option<String>,
}

impl Judge {
    pub(crate) fn built_in() -> Self {
        Self { model: RULES_MODEL.into(), prompt_version: RULES_VERSION.into(), reasoning: None }
    }

    /// Whoever gave the ratings of a table.
    pub(crate) fn rater(name: &str, is_person: bool) -> Self {
        let version = if is_person { PERSON_VERSION } else { IMPORTED_VERSION };
        Self { model: name.into(), prompt_version: version.into(), reasoning: None }
    }

    /// Whether its verdicts are ratings from a table, so that there is no prompt to ask it with.
    pub(crate) fn is_rater(&self) -> bool {
        [PERSON_VERSION, IMPORTED_VERSION].contains(&&*self.prompt_version)
    }

    pub fn is_person(&self) -> bool {
        self.prompt_version == PERSON_VERSION
    }

    /// The key that a run gives this judge when it is added. The key stays if the reasoning mode is set later.
    pub(crate) fn key(&self) -> String {
        if self.model == RULES_MODEL && self.prompt_version == RULES_VERSION {
            return RULES_MODEL.into();
        }
        let reasoning = self.reasoning.as_ref().map(|mode| format!("+{mode}")).unwrap_or_default();
        format!("{}@{}{reasoning}", self.model, self.prompt_version)
    }
}

/// The value of `Field::Prompt`: the text of one version of a judge's prompt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct JudgePrompt {
    pub text: String,
    pub system: Option<String>,
}

/// The value of `Field::Surplus`: a run's records that matched no sample when its files were last read.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Surplus {
    pub count: usize,
    /// The image of the first such record.
    pub example: String,
}
