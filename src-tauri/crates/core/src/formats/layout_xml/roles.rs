//! Whether a file is ground truth or an engine's output.

use crate::files::paths::{folder_of, last_part, without_extension};

const TRUTH: [&str; 4] = ["gt", "groundtruth", "truth", "gold"];
const OUTPUT: [&str; 11] =
    ["ocr", "htr", "tess", "tesseract", "calamari", "kraken", "abbyy", "pred", "prediction", "predictions", "output"];
const DIALECTS: [&str; 3] = ["page", "alto", "hocr"];

/// What a file seems to be, with the likeliest ground truth first. A name counts for more than confidences do, because
/// those stay in a file that a person has corrected.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    NamedTruth,
    Unknown,
    Recognised,
    NamedOutput,
}

impl Role {
    /// A file's own name counts before its folders' names. `ocr-d` is ignored, since OCR-D puts it before the names of
    /// ground truth too.
    pub fn of(file: &str, is_recognised: bool) -> Self {
        let named = |part: &str| {
            let part = part.to_lowercase().replace("ocr-d", "");
            let has = |signs: &[&str]| part.split(|c: char| !c.is_alphabetic()).any(|word| signs.contains(&word));
            if has(&TRUTH) { Some(Self::NamedTruth) } else { has(&OUTPUT).then_some(Self::NamedOutput) }
        };
        file.rsplit('/').find_map(named).unwrap_or(if is_recognised { Self::Recognised } else { Self::Unknown })
    }

    pub fn is_output(self) -> bool {
        self >= Self::Recognised
    }
}

/// The name of the run that a file belongs to: what its name has besides the page's name or number, or else its
/// folder's name.
pub(super) fn run_name(file: &str, image: &str) -> String {
    let name = without_extension(last_part(file));
    let page = without_extension(last_part(image));
    let rest = name.strip_prefix(page).or_else(|| name.strip_suffix(page)).unwrap_or(name);
    let parts: Vec<&str> = rest.split('.').filter(|part| !DIALECTS.contains(&part.to_lowercase().as_str())).collect();
    let rest = parts.join(".");
    let rest = if name.contains(page) { &rest } else { rest.trim_end_matches(|c: char| c.is_ascii_digit()) };
    let names = [rest.trim_matches(['.', '_', '-', ' ']), last_part(folder_of(file).trim_end_matches('/'))];
    names.into_iter().find(|name| !name.is_empty()).unwrap_or("ocr").to_owned()
}
