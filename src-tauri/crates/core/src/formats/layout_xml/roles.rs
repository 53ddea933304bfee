//! Whether a file is ground truth or an engine's output.

use crate::files::paths::{folder_of, last_part, without_extension};

const TRUTH: [&str; 4] = ["gt", "groundtruth", "truth", "gold"];
const OUTPUT: [&str; 11] =
    ["ocr", "htr", "tess", "tesseract", "calamari", "kraken", "abbyy", "pred", "prediction", "predictions", "output"];
const DIALECTS: [&str; 2] = ["page", "alto"];

/// The likeliest ground truth first. Confidences say less than a name, because they outlive a person's corrections.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    NamedTruth,
    Unknown,
    Recognised,
    NamedOutput,
}

impl Role {
    /// A file's own name counts before its folders'. OCR-D puts its name before ground truth too.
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

/// What a file's name has besides the page's name or number, or else its folder's name.
pub(super) fn run_name(file: &str, image: &str) -> String {
    let (name, page) = (without_extension(last_part(file)), without_extension(last_part(image)));
    let rest = name.strip_prefix(page).or_else(|| name.strip_suffix(page)).unwrap_or(name);
    let parts: Vec<&str> = rest.split('.').filter(|part| !DIALECTS.contains(&part.to_lowercase().as_str())).collect();
    let rest = parts.join(".");
    let rest = if name.contains(page) { &rest } else { rest.trim_end_matches(|c: char| c.is_ascii_digit()) };
    let names = [rest.trim_matches(['.', '_', '-', ' ']), last_part(folder_of(file).trim_end_matches('/'))];
    names.into_iter().find(|name| !name.is_empty()).unwrap_or("ocr").to_owned()
}
