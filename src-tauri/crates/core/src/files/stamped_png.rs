//! A PNG file that carries a record of what wrote it in a text chunk. Labels' renderings are saved this way.

use std::io::BufReader;
use std::path::Path;

use image::RgbImage;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::base::hash::sha256;
use crate::base::json::to_json;
use crate::files::images::decode_upright;
use crate::files::live_files::open_file;
use crate::files::text::has_extension;

/// The keyword of the PNG text chunk that holds the `Stamp`.
const KEYWORD: &str = "errata";

/// The content of the text chunk. It is stored in users' files, so its keys must stay.
#[derive(Serialize, Deserialize)]
struct Stamp<Record> {
    written_by: Record,
    /// The SHA-256 of the pixels. An image editor keeps the text chunks, so only this tells that someone drew on it.
    pixels: String,
}

pub(crate) fn write_stamped_png(file: &Path, image: RgbImage, written_by: impl Serialize) -> std::io::Result<()> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.add_text_chunk(KEYWORD.into(), to_json(&Stamp { written_by, pixels: sha256(image.as_raw()) }))?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&image)?;
    writer.finish()?;
    std::fs::write(file, bytes)
}

/// Whether the file is a rendering that Errata saved and nobody has changed.
pub(crate) fn is_saved_rendering(file: &Path) -> bool {
    has_extension(file, &["png"]) && record_in_png::<IgnoredAny>(file).is_some()
}

/// What wrote the file. None if it has no stamp, or its pixels have changed since.
pub(crate) fn record_in_png<Record: DeserializeOwned>(file: &Path) -> Option<Record> {
    let reader = png::Decoder::new(BufReader::new(open_file(file).ok()?)).read_info().ok()?;
    let chunk = reader.info().uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == KEYWORD)?;
    let stamp: Stamp<Record> = serde_json::from_str(&chunk.text).ok()?;
    let pixels = sha256(decode_upright(file).ok()?.as_bytes());
    (pixels == stamp.pixels).then_some(stamp.written_by)
}
