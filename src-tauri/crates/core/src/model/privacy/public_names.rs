//! The names of models and samples as they are written out: without the folders of anyone's computer.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::base::hash::sha256;
use crate::files::image_places::is_image_name;
use crate::files::paths::{is_from_elsewhere, last_part, tidy};
use crate::model::Judge;

static WHOLE_PATH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(~?/[^/\s][^\n]*|[A-Za-z]:[\\/][^\n]*|\\\\[^\n]+)$").expect("the pattern is valid"));

/// A model's name as it is written out. A model that was served from a folder is named by its path, and keeps the last part.
pub(crate) fn without_folders(name: &str) -> &str {
    if name.contains(['/', '\\']) && WHOLE_PATH.is_match(name) {
        last_part(name.trim_end_matches(['/', '\\']))
    } else {
        name
    }
}

/// A sample's id as it is written out. One that is its image's path on someone's computer loses the folders.
pub(crate) fn public_id(id: &str) -> Cow<'_, str> {
    if id.contains(['/', '\\']) && is_image_name(id) && is_from_elsewhere(&tidy(id)) {
        format!("{}-{}", &sha256(id)[..8], last_part(id)).into()
    } else {
        id.into()
    }
}

/// Whether a name is a path on someone's computer.
pub(crate) fn has_folders(name: &str) -> bool {
    without_folders(name) != name
}

/// A judge as it is written out. A run's key for a new judge is made from this, since a share cannot change a key.
pub(crate) fn public_judge(judge: &Judge) -> Judge {
    Judge {
        model: without_folders(&judge.model).into(),
        prompt_version: without_folders(&judge.prompt_version).into(),
        ..judge.clone()
    }
}
