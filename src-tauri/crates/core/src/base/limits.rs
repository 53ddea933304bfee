//! Size limits on input, and the checks that refuse anything larger. docs/limits.md states them.

use crate::base::error::{Result, input_error};

/// Code points in one label or prediction.
const TEXT_CHARS: usize = 1_000_000;
/// Bytes in one line of a JSONL file, or one text file.
pub const LINE_BYTES: u64 = 32 << 20;
/// Bytes in a file that has to be parsed whole, such as test.json.
pub const FILE_BYTES: u64 = 1 << 30;
/// Bytes in a workbook.
pub const WORKBOOK_BYTES: u64 = 100 << 20;
/// Bytes in a parser's JSON for one document.
pub const PARSER_BYTES: u64 = 256 << 20;
/// Pages in one PDF or TIFF file.
pub const MOST_PAGES: usize = 5000;
/// Bytes in one reply of a server, or in a program's output.
pub const REPLY_BYTES: usize = 16 << 20;
/// An archive or a Parquet file may unpack to this many times its size, plus `EXPANSION_SLACK_BYTES`.
const EXPANSION: u64 = 200;
const EXPANSION_SLACK_BYTES: u64 = 64 << 20;
/// Values in one JSON record or XML file. A value can take 2 bytes in the file, and about 70 in memory.
pub const MOST_VALUES: usize = 2_000_000;
/// Pixels in one image that is shown or decoded.
pub const IMAGE_PIXELS: u64 = 200_000_000;
/// Regions on one page.
pub const MOST_REGIONS: usize = 5000;
/// Columns in a table that is imported.
pub const MOST_COLUMNS: usize = 1000;
/// Code points in a column's name. Every row holds a copy of the name, so a long one multiplies.
pub const COLUMN_NAME_CHARS: usize = 10_000;

pub fn check_text(text: &str) -> Result<()> {
    // Counting code points reads the whole text, and a text has no more of them than bytes.
    if text.len() > TEXT_CHARS { check_length(text.chars().count()) } else { Ok(()) }
}

pub fn check_length(chars: usize) -> Result<()> {
    if chars > TEXT_CHARS {
        return Err(input_error!(
            "the text is longer than the limit of {TEXT_CHARS} characters. Shorten or split it.",
            "文本超过 {TEXT_CHARS} 个字符的上限，请缩短或拆分。"
        ));
    }
    Ok(())
}

pub fn check_pixels((width, height): (u32, u32)) -> Result<()> {
    if u64::from(width) * u64::from(height) > IMAGE_PIXELS {
        let megapixels = IMAGE_PIXELS / 1_000_000;
        return Err(input_error!(
            "the image is {width} × {height} pixels, over the limit of {megapixels} megapixels. Cut it into parts, or scale it down.",
            "图片为 {width} × {height} 像素，超过 {megapixels} 百万像素的上限。请将其切分或缩小。"
        ));
    }
    Ok(())
}

pub fn check_region_count(regions: usize) -> Result<()> {
    if regions > MOST_REGIONS {
        return Err(input_error!(
            "the page has over {MOST_REGIONS} regions, which is the limit.",
            "该页面的区域超过了 {MOST_REGIONS} 个的上限。"
        ));
    }
    Ok(())
}

pub fn check_expansion(packed: u64, unpacked: u64) -> Result<()> {
    if unpacked > packed.saturating_mul(EXPANSION).saturating_add(EXPANSION_SLACK_BYTES) {
        return Err(input_error!(
            "the file would unpack to over {EXPANSION} times its size, which is the limit.",
            "文件解压后会超过其大小的 {EXPANSION} 倍，超出了上限。"
        ));
    }
    Ok(())
}

/// Refuses a JSON text with too many values. It counts them without parsing, which would use the memory.
pub fn check_values(json: &[u8]) -> Result<()> {
    if json.len() <= MOST_VALUES {
        return Ok(());
    }
    let mut values = 0;
    let mut is_in_string = false;
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => _ = bytes.next(),
            b',' | b'[' | b'{' if !is_in_string => values += 1,
            _ => {}
        }
        if values > MOST_VALUES {
            return Err(input_error!(
                "the record holds over {MOST_VALUES} values, which is the limit. Check that it is one sample.",
                "该记录包含的值超过了 {MOST_VALUES} 个的上限，请确认它是否只是一个样本。"
            ));
        }
    }
    Ok(())
}
