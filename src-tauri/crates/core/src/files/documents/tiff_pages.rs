//! The pages of a TIFF file.

use std::io::{BufReader, Cursor, Read, Seek};
use std::path::Path;

use image::{ImageFormat, ImageReader};
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use crate::base::error::Result;
use crate::base::limits::MOST_PAGES;
use crate::files::images::{decode_from, undecodable};
use crate::files::live_files::open_file;
use crate::files::text::has_extension;

/// The bits of `NewSubfileType` that mark a thumbnail or a mask.
const IS_NO_PAGE: u32 = 0b101;
/// The version in the header of a file with offsets of 64 bits.
const BIG_TIFF: u8 = 43;

pub(crate) struct TiffFile {
    bytes: Vec<u8>,
    /// Where each page's directory starts.
    pages: Vec<u64>,
}

/// How many pages a TIFF file has. It is 0 for any other file.
pub(crate) fn tiff_page_count(file: &Path) -> usize {
    match has_extension(file, &["tif", "tiff"]) {
        true => open_file(file).map_or(0, |file| page_offsets(BufReader::new(file)).len()),
        false => 0,
    }
}

/// It stops one page past the limit. A page whose directory cannot be read is the last, and fails when it is drawn.
fn page_offsets(source: impl Read + Seek) -> Vec<u64> {
    let Ok(mut decoder) = Decoder::new(source) else { return Vec::new() };
    let mut offsets = Vec::new();
    let mut next = decoder.ifd_pointer();
    for _ in 0..=2 * MOST_PAGES {
        let Some(pointer) = next.filter(|pointer| !offsets.contains(&pointer.0)) else { break };
        let directory = decoder.read_directory(pointer).ok();
        let kind =
            directory.as_ref().and_then(|it| decoder.read_directory_tags(it).get_tag_u32(Tag::NewSubfileType).ok());
        if offsets.is_empty() || kind.unwrap_or(0) & IS_NO_PAGE == 0 {
            offsets.push(pointer.0);
        }
        next = directory.and_then(|directory| directory.next());
    }
    offsets
}

impl TiffFile {
    pub(super) fn open(bytes: Vec<u8>) -> Self {
        Self { pages: page_offsets(Cursor::new(&bytes)), bytes }
    }

    pub(super) fn page_count(&self) -> usize {
        self.pages.len()
    }

    /// The image library decodes only the page that the header points to, so it is given a header that points to this one.
    pub(super) fn draw(&self, index: usize) -> Result<Vec<u8>> {
        let width = if self.bytes[2..4].contains(&BIG_TIFF) { 8 } else { 4 };
        let mut offset = self.pages[index].to_le_bytes()[..width].to_vec();
        if self.bytes.starts_with(b"MM") {
            offset.reverse();
        }
        let header = [&self.bytes[..width], &offset].concat();
        let file = WithHeader { header, file: Cursor::new(&self.bytes) };
        let image =
            decode_from(ImageReader::with_format(BufReader::new(file), ImageFormat::Tiff)).map_err(undecodable)?;
        Ok(super::as_png(&crate::files::images::on_white(image).into_rgb8(), None))
    }
}

/// A file that is read as if it started with other bytes.
struct WithHeader<'a> {
    header: Vec<u8>,
    file: Cursor<&'a Vec<u8>>,
}

impl Read for WithHeader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let header = self.header.get(self.file.position() as usize..).unwrap_or_default();
        let count = self.file.read(buffer)?;
        let replaced = count.min(header.len());
        buffer[..replaced].copy_from_slice(&header[..replaced]);
        Ok(count)
    }
}

impl Seek for WithHeader<'_> {
    fn seek(&mut self, to: std::io::SeekFrom) -> std::io::Result<u64> {
        self.file.seek(to)
    }
}
