//! The encoding of a user's text file: decoding it, and writing a changed text back in the same way.

use std::io::Read;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::base::error::{Error, Result, input_error};
use crate::base::message::localised;

/// Windows' names for encodings, with the standard ones.
const CODE_PAGES: [(&str, &str); 4] = [("cp936", "gbk"), ("cp932", "sjis"), ("cp949", "euc-kr"), ("cp950", "big5")];

/// The encoding of files that have no byte-order mark. The default is UTF-8. It is never guessed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TextEncoding(Option<&'static Encoding>);

impl TextEncoding {
    pub const UNICODE: Self = Self(None);

    /// The encoding that a user has named, such as `gbk`, or else the default.
    pub fn named(name: Option<&str>) -> Result<Self> {
        let Some(name) = name.map(str::trim) else { return Ok(Self::UNICODE) };
        let standard = CODE_PAGES.iter().find(|(page, _)| page.eq_ignore_ascii_case(name)).map_or(name, |(_, it)| it);
        match Encoding::for_label_no_replacement(standard.as_bytes()) {
            Some(encoding) => Ok(Self(Some(encoding).filter(|encoding| *encoding != UTF_8))),
            None => Err(input_error!(
                "no encoding is called `{name}`. Some usual ones are gbk, big5, shift_jis, euc-kr and windows-1252.",
                "没有名为 `{name}` 的编码。常用的有 gbk、big5、shift_jis、euc-kr 和 windows-1252。"
            )),
        }
    }

    /// The encoding that an XML or HTML file declares in its `start`, or else this one. A declaration that can be read
    /// is not in UTF-16, whatever it says.
    pub fn or_declared_in(self, start: &str) -> Self {
        let head = start.split("<body").next().unwrap_or(start);
        let prolog = head.split_once("?>").map_or("", |(prolog, _)| prolog);
        let rest = prolog.split_once("encoding").or(head.split_once("charset=")).map(|(_, rest)| rest);
        let name = rest.and_then(|rest| rest.split(['=', '"', '\'', ' ', '>']).find(|word| !word.is_empty()));
        let declared = Self::named(name).ok().and_then(|declared| declared.0);
        Self(declared.filter(|declared| declared.is_ascii_compatible()).or(self.0))
    }

    /// The source as UTF-8 with no byte-order mark. A mark counts before this encoding.
    pub fn decode<R: Read>(self, source: R) -> impl Read + use<R> {
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(self.0).bom_override(true).utf8_passthru(self.0.is_none()).strip_bom(true).build(source)
    }

    /// Where decoding has replaced bytes that mean nothing in this encoding.
    pub(super) fn first_fault(self, decoded: &[u8]) -> Option<usize> {
        self.0.and_then(|_| memchr::memmem::find(decoded, "\u{fffd}".as_bytes()))
    }

    /// The error for a text that is not in this encoding.
    pub fn mismatch(self) -> Error {
        let Some(name) = self.0.map(Encoding::name) else {
            return input_error!(
                "the text is neither UTF-8 nor UTF-16. Save the file as UTF-8, or import it with its encoding, such as GBK or Windows-1252, chosen under “Encoding”.",
                "文本既不是 UTF-8 也不是 UTF-16。请将文件另存为 UTF-8，或在导入时于“编码”中选择其编码，如 GBK。"
            )
            .on_command_line(localised!(
                "the text is neither UTF-8 nor UTF-16. Save the file as UTF-8, or import it with its encoding, such as `--encoding gbk` or `--encoding windows-1252`.",
                "文本既不是 UTF-8 也不是 UTF-16。请将文件另存为 UTF-8，或在导入时指定其编码，如 `--encoding gbk`。"
            ));
        };
        input_error!("the text is not in {name}. Choose its own encoding.", "文本不是 {name} 编码，请选择正确的编码。")
    }

    /// A text in the encoding of the file whose bytes are `original`, with that file's byte-order mark. None if the
    /// encoding lacks one of its characters.
    pub fn encode_like(self, original: &[u8], text: &str) -> Option<Vec<u8>> {
        let (encoding, mark) = Encoding::for_bom(original).unwrap_or((self.0.unwrap_or(UTF_8), 0));
        let mut bytes = original[..mark].to_vec();
        if encoding == UTF_16LE || encoding == UTF_16BE {
            let as_bytes = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            bytes.extend(text.encode_utf16().flat_map(as_bytes));
            return Some(bytes);
        }
        let (encoded, _, lacks_a_character) = encoding.encode(text);
        bytes.extend_from_slice(&encoded);
        (!lacks_a_character).then_some(bytes)
    }
}
