//! Reading a scheme from a user's TOML file, with the guide files that it names.

use std::path::Path;

use crate::base::error::{Result, input_error};
use crate::files::text::read_text;
use crate::model::scheme::{SchemeFile, built_in_schemes};

impl SchemeFile {
    /// `name` is a built-in scheme's id, or the path of a file.
    pub fn find(name: &str) -> Result<Self> {
        if let Some(built_in) = Self::built_in_named(name) {
            return built_in;
        }
        if !Path::new(name).is_file() {
            let known = built_in_schemes().into_iter().map(|choice| choice.id).collect::<Vec<_>>().join(", ");
            return Err(input_error!(
                "there is no scheme `{name}`. Give one of {known}, or the path of a TOML file.",
                "没有方案 `{name}`。请使用 {known} 之一，或给出 TOML 文件的路径。"
            ));
        }
        Self::read(Path::new(name))
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::from_toml(&read_text(path)?, &path.display().to_string(), |guide| read_guide(path, guide))
    }
}

/// Reads a guide that lies in the scheme's folder. A guide is exported with its scheme, so a link must not bring in a
/// file from elsewhere.
fn read_guide(scheme: &Path, guide: &str) -> Result<String> {
    let resolve = |path: &Path| dunce::canonicalize(path).ok();
    let file = scheme.with_file_name(guide);
    // The scheme may itself be a link. Both the link's folder and its target's are allowed.
    let folders = [resolve(&scheme.with_file_name(".")), resolve(scheme).map(|scheme| scheme.with_file_name(""))];
    if resolve(&file).is_some_and(|file| !folders.iter().flatten().any(|folder| file.starts_with(folder))) {
        return Err(input_error!(
            "`{guide}` is a link that leads out of the scheme's folder. Copy the guide itself into the folder.",
            "`{guide}` 是指向方案所在文件夹之外的链接。请把指南文件本身复制进来。"
        ));
    }
    read_text(&file)
}
