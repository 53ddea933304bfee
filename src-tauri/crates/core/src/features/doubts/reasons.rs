//! The reason for a doubt, in a few words for a person.

use errata_metrics::doubts::{Doubt, DoubtKind};

use crate::base::message::{Localised, localised};

const QUOTED_CHARS: usize = 24;

/// The start of a text on one line, in backticks.
fn quoted(text: &str) -> String {
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let line = text.trim().lines().map(words).collect::<Vec<_>>().join("↵");
    let short = line.chars().take(QUOTED_CHARS).chain(line.chars().nth(QUOTED_CHARS).map(|_| '…'));
    format!("`{}`", short.collect::<String>())
}

pub(super) fn swapped_with(other: &str) -> Localised {
    localised!(
        "the label of {other} fits this image; they may be swapped",
        "{other} 的标注与这张图片相符，两者可能对调了"
    )
}

/// Whether the image adds enough to a doubt's log odds to be named.
pub(super) fn image_agrees(doubt: &Doubt) -> bool {
    doubt.pixels.as_ref().is_some_and(|pixels| pixels.weight > 1.0)
}

/// What raised the doubt, and then who else agrees.
pub(super) fn reason(label: &str, doubt: &Doubt) -> Localised {
    let Localised { en, zh } = cause(label, doubt);
    let (votes, of) = (doubt.voters.len(), doubt.of);
    match doubt.kind {
        _ if votes == 0 => Localised { en, zh },
        DoubtKind::Misread if of == 1 => localised!("{en}; the run agrees", "{zh}，运行也是如此"),
        DoubtKind::Misread => {
            let s = if votes == 1 { "s" } else { "" };
            localised!("{en}; {votes} of {of} runs agree{s}", "{zh}，{of} 个运行中有 {votes} 个也是如此")
        }
        _ if image_agrees(doubt) => localised!("{en}; the image agrees", "{zh}，图片也是如此"),
        _ => Localised { en, zh },
    }
}

fn cause(label: &str, doubt: &Doubt) -> Localised {
    let votes = doubt.voters.len();
    let of = doubt.of;
    let written = &label[doubt.span.clone()];
    let found = quoted(written);
    let read = quoted(&doubt.alternative);
    let line = label[..doubt.span.end].matches('\n').count() + 1;
    let runs =
        if (votes, of) == (1, 1) { "the only run with a say".to_owned() } else { format!("{votes} of {of} runs") };
    // The ending of an English verb whose subject is `runs`.
    let s = if votes == 1 { "s" } else { "" };
    let without_spaces = |text: &str| text.split_whitespace().collect::<String>();
    let code = written.chars().find(|c| !c.is_ascii_graphic() && *c != ' ').map_or(0, u32::from);
    match doubt.kind {
        DoubtKind::Misread if without_spaces(&doubt.alternative) == without_spaces(written) => {
            localised!("the image spaces line {line} differently", "图片中第 {line} 行的空白不同")
        }
        DoubtKind::Misread if doubt.alternative.trim().is_empty() => {
            localised!("the image does not show {found}", "图片中没有 {found}")
        }
        DoubtKind::Misread if written.trim().is_empty() => {
            localised!("the image also reads {read}", "图片中还有 {read}")
        }
        DoubtKind::Misread => localised!("the image reads {read}, not {found}", "图片中是 {read} 而非 {found}"),
        DoubtKind::DroppedLine => {
            localised!("the image has a line that the label lacks: {read}", "图片中有一行是标注没有的：{read}")
        }
        DoubtKind::ExtraLine => localised!("the image does not show the line {found}", "图片中没有 {found} 这一行"),
        DoubtKind::Indentation if votes == 0 => {
            localised!("the image indents line {line} differently", "图片中第 {line} 行的缩进不同")
        }
        DoubtKind::Unrelated if votes == 0 => {
            localised!("the image reads another text altogether", "图片中是完全不同的文本")
        }
        DoubtKind::Text if without_spaces(&doubt.alternative) == without_spaces(written) => {
            localised!("{runs} space{s} line {line} differently", "{of} 个运行中有 {votes} 个在第 {line} 行的空白不同")
        }
        DoubtKind::Text if doubt.alternative.trim().is_empty() => {
            localised!("{runs} leave{s} out {found}", "{of} 个运行中有 {votes} 个没有 {found}")
        }
        DoubtKind::Text if written.trim().is_empty() => {
            localised!("{runs} also read{s} {read}", "{of} 个运行中有 {votes} 个还读到 {read}")
        }
        DoubtKind::Text => {
            localised!("{runs} read{s} {read}, not {found}", "{of} 个运行中有 {votes} 个读作 {read} 而非 {found}")
        }
        DoubtKind::Indentation => {
            localised!("{runs} indent{s} line {line} differently", "{of} 个运行中有 {votes} 个在第 {line} 行的缩进不同")
        }
        DoubtKind::CutShort => {
            localised!(
                "{runs} read{s} on past the end: {read}",
                "{of} 个运行中有 {votes} 个在标注结尾之后还读到 {read}"
            )
        }
        DoubtKind::Unrelated => {
            localised!("{runs} read{s} another text altogether", "{of} 个运行中有 {votes} 个读到完全不同的文本")
        }
        DoubtKind::Invisible => {
            localised!("an invisible character, U+{code:04X}, on line {line}", "第 {line} 行有不可见字符 U+{code:04X}")
        }
        DoubtKind::LookAlike => {
            localised!(
                "{found} has a look-alike character; {read} may be meant",
                "{found} 含有形近字符，可能应为 {read}"
            )
        }
        DoubtKind::FullWidth => localised!("full-width {found} in code", "代码中有全角字符 {found}"),
        DoubtKind::MixedIndentation => {
            localised!("line {line} mixes tabs and spaces with the rest", "第 {line} 行与其他行混用了制表符和空格")
        }
        DoubtKind::Fence => {
            localised!("a Markdown fence that may be left from pre-labelling", "可能是预标注遗留的 Markdown 代码围栏")
        }
        DoubtKind::Preamble => localised!("{found} may be left from pre-labelling", "{found} 可能是预标注遗留的说明"),
    }
}
