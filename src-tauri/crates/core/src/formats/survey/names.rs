//! What the words in a path say about the files there.

use super::Role;
use crate::files::paths::folder_of;

/// The words that say a folder holds labels.
const LABEL_WORDS: &str = "gt gts groundtruth truth label labels annotation annotations transcription transcriptions \
                           transcript transcripts reference references";
/// The words that say a folder holds a model's output.
const RUN_WORDS: &str = "ocr result results pred preds prediction predictions output outputs out run runs model models \
                         hypothesis hypotheses predict predicts predicted infer inference auto pseudo";
/// The words that say only that a folder holds text.
const TEXT_WORDS: &str = "txt text texts";
/// Chinese has no spaces, so these count anywhere in a name.
const CHINESE_LABEL_WORDS: [&str; 3] = ["标注", "标签", "真值"];
const CHINESE_RUN_WORDS: [&str; 4] = ["预测", "结果", "输出", "模型"];

/// What a path says that its folder holds. One such as `results/labels` says both, and so is `Unused`.
pub(crate) fn role_in_name(path: &str) -> Option<Role> {
    let is_label = has_word(path, LABEL_WORDS) || CHINESE_LABEL_WORDS.iter().any(|word| path.contains(word));
    let is_run = has_word(path, RUN_WORDS) || CHINESE_RUN_WORDS.iter().any(|word| path.contains(word));
    match (is_label, is_run) {
        (true, true) => Some(Role::Unused),
        (true, false) => Some(Role::Labels),
        (false, true) => Some(Role::Run),
        (false, false) => None,
    }
}

/// Whether a path says that it holds a model's output. The word `ocr` alone does not, since it names many a training set.
pub(super) fn is_named_as_output(path: &str) -> bool {
    role_in_name(&path.to_lowercase().replace("ocr", "")) == Some(Role::Run)
}

fn words_in(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// Whether a name has one of `words`, which are written with spaces between them.
fn has_word(name: &str, words: &str) -> bool {
    words_in(name).any(|word| words.split(' ').any(|listed| listed.eq_ignore_ascii_case(word)))
}

/// Whether a folder's path says that it holds text, and otherwise only what its image's path says too. So `set-txt` beside
/// `set-images` passes, and `tesseract/txt` does not.
pub(super) fn is_named_as_text(path: &str, image: &str) -> bool {
    let of_image = Vec::from_iter(words_in(folder_of(image))).join(" ");
    has_word(path, TEXT_WORDS) && words_in(path).all(|word| has_word(word, TEXT_WORDS) || has_word(word, &of_image))
}
