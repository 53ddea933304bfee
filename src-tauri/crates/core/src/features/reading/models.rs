//! Finding the reader's two models in a folder, and loading them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use errata_reader::engine::{Engine, EngineError, ModelFiles};

use crate::base::error::{AtPath, Error, ErrorCode, Result, input_error};
use crate::base::message::localised;
use crate::files::live_files::read_file;
use crate::files::text::has_extension;

/// The file beside a recogniser that holds its dictionary, in the makers' layout.
pub(super) const CONFIG: &str = "inference.yml";
/// The makers' layout has each model in a folder of its own.
const DEEPEST: usize = 2;

/// The loaded models.
#[derive(Clone)]
pub struct Reader {
    pub(super) engine: Arc<Engine>,
}

impl Reader {
    /// Loads the detector and the recogniser that are in a folder, or in the folders directly inside it.
    pub fn load(folder: &Path) -> Result<Self> {
        let [detector, recogniser] = find(folder)?;
        let config = recogniser.with_file_name(CONFIG);
        let files = ModelFiles {
            detector: read_file(&detector).at_path(&detector)?,
            recogniser: read_file(&recogniser).at_path(&recogniser)?,
            recogniser_config: match config.is_file() {
                true => Some(String::from_utf8_lossy(&read_file(&config).at_path(&config)?).into_owned()),
                false => None,
            },
        };
        let engine = Engine::load(files).map_err(|error| {
            let file = if matches!(error, EngineError::BadDetector(_)) { &detector } else { &recogniser };
            let error = input_error!(
                "the model is damaged, or of another kind ({error}). Fetch the models again, or choose another folder.",
                "模型已损坏或类型不符（{error}）。请重新下载模型，或选择其他文件夹。"
            );
            error.coded(ErrorCode::NoModels).at(file.display())
        })?;
        Ok(Self { engine: Arc::new(engine) })
    }

    /// A hash of the models, under which their readings are stored.
    pub(crate) fn id(&self) -> &str {
        self.engine.id()
    }
}

/// Whether a folder has a file for each model. They may still be damaged.
pub fn has_models(folder: &Path) -> bool {
    find(folder).is_ok()
}

/// The files of the detector and the recogniser. They are told apart by `det` and `rec` in their own name, or else in
/// their folder's.
fn find(folder: &Path) -> Result<[PathBuf; 2]> {
    let files = models_in(folder);
    let only = |role: &str| match Vec::from_iter(files.iter().filter(|file| role_of(file) == Some(role)))[..] {
        [] => Err(no_models(folder)),
        [file] => Ok(file.clone()),
        [one, other, ..] => {
            let [one, other] = [one, other].map(|file| file.strip_prefix(folder).unwrap_or(file).display());
            let error = input_error!(
                "it has several models of one kind, such as {one} and {other}. Keep one detector and one recogniser in it.",
                "其中有多个同类模型，如 {one} 和 {other}。请只保留一个检测模型和一个识别模型。"
            );
            Err(error.coded(ErrorCode::NoModels).at(folder.display()))
        }
    };
    Ok([only("det")?, only("rec")?])
}

/// The files in a folder that are named like a detector or a recogniser.
pub(super) fn models_in(folder: &Path) -> Vec<PathBuf> {
    let walk = walkdir::WalkDir::new(folder).max_depth(DEEPEST).follow_links(true).sort_by_file_name().into_iter();
    let visible =
        walk.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.'));
    let files = visible.flatten().map(walkdir::DirEntry::into_path);
    files.filter(|file| has_extension(file, &["onnx"]) && role_of(file).is_some()).collect()
}

fn role_of(file: &Path) -> Option<&'static str> {
    file.iter().rev().take(DEEPEST).find_map(|name| {
        let name = name.to_string_lossy().to_lowercase();
        let has_word = |role: &&str| name.split(|c: char| !c.is_alphabetic()).any(|word| word.starts_with(role));
        ["det", "rec"].into_iter().find(has_word)
    })
}

fn no_models(folder: &Path) -> Error {
    let error = input_error!(
        "the reader's detector, its recogniser or both are not there. Fetch them, or choose a folder that has them.",
        "这里缺少识别器的检测模型或识别模型。请下载模型，或选择含有模型的文件夹。"
    );
    let error = error.on_command_line(localised!(
        "the reader's detector, its recogniser or both are not there. `errata fetch-models` fetches them, and --models DIR names a folder that has them.",
        "这里缺少识别器的检测模型或识别模型。`errata fetch-models` 可下载模型，--models DIR 可指定含有模型的文件夹。"
    ));
    error.coded(ErrorCode::NoModels).at(folder.display())
}
