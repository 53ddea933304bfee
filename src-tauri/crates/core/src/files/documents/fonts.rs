//! The installed fonts that stand in for those that a PDF names and does not embed.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use fontdb::{Database, FaceInfo, ID};
use hayro::hayro_interpret::font::{FallbackFontQuery, FontData};
use hayro::hayro_interpret::hayro_cmap::CidFamily;

/// The usual families of Linux, Windows and macOS for each script.
const SIMPLIFIED: &[&str] = &[
    "Noto Serif CJK SC",
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "SimSun",
    "Microsoft YaHei",
    "Songti SC",
    "PingFang SC",
    "WenQuanYi Zen Hei",
    "WenQuanYi Micro Hei",
];
const TRADITIONAL: &[&str] = &["Noto Serif CJK TC", "Noto Sans CJK TC", "MingLiU", "Microsoft JhengHei", "PingFang TC"];
const JAPANESE: &[&str] = &["Noto Serif CJK JP", "Noto Sans CJK JP", "MS Mincho", "Yu Gothic", "Hiragino Sans"];
const KOREAN: &[&str] = &["Noto Serif CJK KR", "Noto Sans CJK KR", "Batang", "Malgun Gothic", "Apple SD Gothic Neo"];

static INSTALLED: LazyLock<Database> = LazyLock::new(|| {
    let mut installed = Database::new();
    installed.load_system_fonts();
    installed
});

/// A font's bytes, and its index in them.
pub(super) type LoadedFont = (FontData, u32);

/// The font to draw with. None for a font of Chinese, Japanese or Korean if no font of that script is installed, since
/// any other would draw wrong characters.
pub(super) fn substitute_for(wanted: &FallbackFontQuery) -> Option<LoadedFont> {
    let same = INSTALLED.faces().find(|face| Some(&face.post_script_name) == wanted.post_script_name.as_ref());
    let families = match wanted.character_collection.as_ref().map(|collection| &collection.family) {
        _ if same.is_some() => return loaded(same?.id),
        None => return Some(wanted.pick_standard_font().get_font_data()),
        Some(CidFamily::AdobeCNS1) => TRADITIONAL,
        Some(CidFamily::AdobeJapan1) => JAPANESE,
        Some(CidFamily::AdobeKorea1) => KOREAN,
        Some(_) => SIMPLIFIED,
    };
    let nearest_in = |family: &&str| {
        let is_of_it = |face: &&FaceInfo| face.families.iter().any(|(name, _)| name == family);
        let weight: u16 = if wanted.is_bold { 700 } else { 400 };
        INSTALLED.faces().filter(is_of_it).min_by_key(|face| (face.weight.0.abs_diff(weight), &face.post_script_name))
    };
    loaded(families.iter().find_map(nearest_in)?.id)
}

fn loaded(id: ID) -> Option<LoadedFont> {
    static LOADED: LazyLock<Mutex<HashMap<ID, Option<LoadedFont>>>> = LazyLock::new(Mutex::default);
    let load = || INSTALLED.with_face_data(id, |bytes, index| (Arc::new(bytes.to_vec()) as FontData, index));
    LOADED.lock().unwrap_or_else(PoisonError::into_inner).entry(id).or_insert_with(load).clone()
}
