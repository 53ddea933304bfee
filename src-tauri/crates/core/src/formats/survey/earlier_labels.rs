//! Where a folder's labels were at its last import. They stay there, so a file that is added later cannot take their place.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{PlanRow, Role};
use crate::model::stored::SourceFormat;

/// A workspace remembers it in this form.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EarlierLabels {
    pub(super) format: SourceFormat,
    /// Their paths in the plan.
    parts: Vec<String>,
}

impl EarlierLabels {
    /// None if the plan has no labels.
    pub(crate) fn of(format: SourceFormat, plan: &[PlanRow]) -> Option<Self> {
        let parts = Vec::from_iter(plan.iter().filter(|row| row.role == Role::Labels).map(|row| row.path.clone()));
        (!parts.is_empty()).then_some(Self { format, parts })
    }

    /// Whether the folder still has any of the parts.
    pub(crate) fn are_in(&self, folder: &Path) -> bool {
        let is_there = |part: &String| match part.split_once("*.") {
            Some((inner, _)) if inner.starts_with("**/") => true,
            Some((inner, ending)) => folder.join(inner).read_dir().is_ok_and(|files| {
                files.flatten().any(|file| file.file_name().to_string_lossy().to_lowercase().ends_with(ending))
            }),
            None => folder.join(part).exists(),
        };
        self.parts.iter().any(is_there)
    }

    pub(super) fn has(&self, part: &str) -> bool {
        self.parts.iter().any(|own| own == part)
    }

    pub(super) fn has_a_folder(&self) -> bool {
        self.parts.iter().any(|part| part.ends_with('/'))
    }

    /// The folder of the text files that lay beside their images, or in a parallel folder. It starts with `**/` for several.
    pub(super) fn folder_of_files(&self) -> Option<&str> {
        self.parts.iter().find_map(|part| part.strip_suffix("*.txt").or(part.strip_suffix("*.gt.txt")))
    }
}
