//! The reason for a doubt, in a few words for a person.

use errata_metrics::doubts::{Doubt, DoubtKind, Grounds, is_invisible};

use crate::base::message::{Localised, localised};

const QUOTED_CHARS: usize = 24;

/// The start of a text on one line, in backticks.
fn quoted(text: &str) -> String {
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let line = text.trim().lines().map(words).collect::<Vec<_>>().join("↵");
    let short = line.chars().take(QUOTED_CHARS).chain(line.chars().nth(QUOTED_CHARS).map(|_| '…'));
    format!("`{}`", short.collect::<String>())
}

/// What a character that cannot be seen is called.
fn invisible_name(character: char) -> Localised {
    match character {
        '\u{a0}' | '\u{202f}' => localised!("a no-break space", "不换行空格"),
        '\u{ad}' => localised!("a soft hyphen", "软连字符"),
        '\u{200b}' => localised!("a zero-width space", "零宽空格"),
        '\u{200c}' => localised!("a zero-width non-joiner", "零宽不连字"),
        '\u{200d}' | '\u{2060}' => localised!("a zero-width joiner", "零宽连字"),
        '\u{feff}' => localised!("a byte order mark", "字节顺序标记"),
        '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            localised!("a mark of writing direction", "书写方向标记")
        }
        _ if character.is_control() => localised!("a control character", "控制字符"),
        _ if character.is_whitespace() => localised!("a space of another width", "特殊宽度的空格"),
        _ => localised!("an invisible character", "不可见字符"),
    }
}

/// An invisible character that one text has more often than the other, and whether that is the label's text. None if
/// the texts also differ in what can be seen, since quoting them then shows the change.
fn invisible_change(written: &str, read: &str) -> Option<(char, bool)> {
    let visible = |text: &str| text.chars().filter(|&c| !is_invisible(c) && !c.is_whitespace()).collect::<String>();
    if visible(written) != visible(read) {
        return None;
    }
    written.chars().chain(read.chars()).filter(|&c| is_invisible(c)).find_map(|character| {
        let (in_label, in_reading) = (written.matches(character).count(), read.matches(character).count());
        (in_label != in_reading).then_some((character, in_label > in_reading))
    })
}

pub(super) fn swapped_with(other: &str) -> Localised {
    localised!(
        "the label of {other} fits this image; they may be swapped",
        "{other} 的标注与这张图片相符，两者可能对调了"
    )
}

/// What raised the doubt, and then who else agrees.
pub(super) fn reason(label: &str, doubt: &Doubt) -> Localised {
    let Localised { en, zh } = cause(label, doubt);
    let (votes, of) = (doubt.voters.len(), doubt.of);
    match doubt.kind {
        _ if votes == 0 => Localised { en, zh },
        DoubtKind::Misread if of == 1 => localised!("{en}; the run agrees", "{zh}，模型也是如此"),
        DoubtKind::Misread => {
            let s = if votes == 1 { "s" } else { "" };
            localised!("{en}; {votes} of {of} runs agree{s}", "{zh}，{of} 个模型中有 {votes} 个也是如此")
        }
        _ if doubt.is_seen() => localised!("{en}; the image agrees", "{zh}，图片也是如此"),
        _ if doubt.grounds(label) == Grounds::AgainstImage => {
            localised!("{en}; the image favours the label", "{zh}，但图片更符合标注")
        }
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
    // Where each run has a slip of its own inside the span, none counts as a voter.
    let (runs, runs_zh) = match (votes, of) {
        (0, _) => ("the runs together".to_owned(), "综合各模型的结果，".to_owned()),
        (1, 1) => ("the only run with a say".to_owned(), "唯一参与的模型".to_owned()),
        _ => (format!("{votes} of {of} runs"), format!("{of} 个模型中有 {votes} 个")),
    };
    // The ending of an English verb whose subject is `runs`.
    let s = if votes == 1 { "s" } else { "" };
    let without_spaces = |text: &str| text.split_whitespace().collect::<String>();
    if let (DoubtKind::Text | DoubtKind::Misread, Some((character, is_in_label))) =
        (doubt.kind, invisible_change(written, &doubt.alternative))
    {
        let (Localised { en, zh }, code) = (invisible_name(character), u32::from(character));
        let (en, zh) = (format!("{en}, U+{code:04X}, on line {line}"), format!("{zh}（U+{code:04X}）"));
        return match (doubt.kind, is_in_label) {
            (DoubtKind::Misread, true) => localised!("the image does not show {en}", "图片中第 {line} 行没有{zh}"),
            (DoubtKind::Misread, false) => localised!("the image also reads {en}", "图片中第 {line} 行还有{zh}"),
            (_, true) => localised!("{runs} leave{s} out {en}", "{runs_zh}在第 {line} 行没有{zh}"),
            (_, false) => localised!("{runs} also read{s} {en}", "{runs_zh}在第 {line} 行还读到{zh}"),
        };
    }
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
        DoubtKind::Unrelated if doubt.alternative.is_empty() => {
            localised!("no text was found on the image", "图片中未找到文字")
        }
        DoubtKind::Unrelated if votes == 0 => {
            localised!("the image reads another text altogether", "图片中是完全不同的文本")
        }
        DoubtKind::Text if without_spaces(&doubt.alternative) == without_spaces(written) => {
            localised!("{runs} space{s} line {line} differently", "{runs_zh}在第 {line} 行的空白不同")
        }
        DoubtKind::Text if doubt.alternative.trim().is_empty() => {
            localised!("{runs} leave{s} out {found}", "{runs_zh}没有 {found}")
        }
        DoubtKind::Text if written.trim().is_empty() => {
            localised!("{runs} also read{s} {read}", "{runs_zh}还读到 {read}")
        }
        DoubtKind::Text => {
            localised!("{runs} read{s} {read}, not {found}", "{runs_zh}读作 {read} 而非 {found}")
        }
        DoubtKind::Indentation => {
            localised!("{runs} indent{s} line {line} differently", "{runs_zh}在第 {line} 行的缩进不同")
        }
        DoubtKind::CutShort => {
            localised!("{runs} read{s} on past the end: {read}", "{runs_zh}在标注结尾之后还读到 {read}")
        }
        DoubtKind::Unrelated => {
            localised!("{runs} read{s} another text altogether", "{runs_zh}读到完全不同的文本")
        }
        DoubtKind::Invisible => {
            let character = written.chars().next().unwrap_or_default();
            let (Localised { en, zh }, code) = (invisible_name(character), u32::from(character));
            localised!("{en}, U+{code:04X}, on line {line}", "第 {line} 行有{zh}（U+{code:04X}）")
        }
        DoubtKind::Mojibake => {
            localised!("{found} is {read} in a wrong encoding", "{found} 是 {read} 因编码错误而成的乱码")
        }
        DoubtKind::LostCharacter => {
            localised!("a character on line {line} was lost in a wrong encoding", "第 {line} 行有字符因编码错误而丢失")
        }
        DoubtKind::Variant => {
            localised!(
                "other labels have {read} in such a place, not {found}",
                "其他标注在这类位置用 {read} 而非 {found}"
            )
        }
        DoubtKind::RareWord => {
            localised!(
                "{found} is rare in this set, and {read} is common",
                "{found} 在本数据集中罕见，而 {read} 很常见"
            )
        }
        DoubtKind::LookAlike => {
            let mut pairs = written.chars().zip(doubt.alternative.chars());
            let (character, meant) = pairs.find(|(character, meant)| character != meant).unwrap_or_default();
            let code = u32::from(character);
            localised!(
                "`{meant}` is a look-alike, U+{code:04X}, in {found}",
                "{found} 中的 `{meant}` 是形近字符 U+{code:04X}"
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_doubt_with_no_voter_gives_no_count() {
        let doubt = Doubt { of: 2, ..Doubt::new(DoubtKind::Text, 0..4, "boat".into(), 1.0) };
        assert_eq!(reason("baot", &doubt).en, "the runs together read `boat`, not `baot`");
    }

    #[test]
    fn a_look_alike_is_pointed_out() {
        let doubt = Doubt::new(DoubtKind::LookAlike, 0..4, "gap".into(), 1.0);
        assert_eq!(reason("g\u{430}p", &doubt).en, "`a` is a look-alike, U+0430, in `g\u{430}p`");
    }

    #[test]
    fn a_change_that_cannot_be_seen_is_named() {
        let says =
            |label: &str, read: &str| reason(label, &Doubt::new(DoubtKind::Text, 0..label.len(), read.into(), 1.0)).en;
        let left_out = "the runs together leave out a zero-width non-joiner, U+200C, on line 1";
        assert_eq!(says("\u{200c}", ""), left_out);
        assert_eq!(says("می\u{200c}رود", "می رود"), left_out);
        assert_eq!(says("ab", "a\u{ad}b"), "the runs together also read a soft hyphen, U+00AD, on line 1");
        assert_eq!(says("a\u{200c}b", "ax"), "the runs together read `ax`, not `a\u{200c}b`");
    }

    #[test]
    fn an_invisible_character_is_named() {
        let doubt = Doubt::new(DoubtKind::Invisible, 1..4, String::new(), 1.0);
        assert_eq!(reason("a\u{200b}b", &doubt).en, "a zero-width space, U+200B, on line 1");
    }
}
