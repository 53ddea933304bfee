//! What can be wrong with a formula, and the limits past which it is refused.

use crate::document::Flaw;

pub const MAX_CHARACTERS: usize = 20_000;
pub const MAX_TOKENS: usize = 2_500;
pub const MAX_DEPTH: usize = 32;
pub const MAX_CELLS: usize = 10_000;
pub const MAX_LENGTH_EM: f64 = 1_000.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    TooLong,
    TooManyTokens,
    TooDeep,
    TooManyCells,
    TooWide,
    NoSymbols,
    UnclosedBrace,
    Malformed,
    Comment,
    Definition,
    ExtraCell,
    Unknown(String),
    Unicode(String),
    Stray(String),
    Unclosed(String),
    MissingArgument(String),
    DoubleScript,
}

impl Fault {
    pub fn refuses(&self) -> bool {
        matches!(self, Self::TooLong | Self::TooManyTokens | Self::TooDeep | Self::TooManyCells | Self::TooWide)
    }

    pub fn flaw(&self) -> Flaw {
        let (en, zh): (String, String) = match self {
            Self::TooLong => (
                format!("The formula has over {MAX_CHARACTERS} characters, so it scores 0."),
                format!("公式超过 {MAX_CHARACTERS} 个字符，因此得 0 分。"),
            ),
            Self::TooManyTokens => (
                format!("The formula has over {MAX_TOKENS} symbols, so it scores 0."),
                format!("公式超过 {MAX_TOKENS} 个符号，因此得 0 分。"),
            ),
            Self::TooDeep => (
                format!("The formula nests over {MAX_DEPTH} deep, so it scores 0."),
                format!("公式嵌套超过 {MAX_DEPTH} 层，因此得 0 分。"),
            ),
            Self::TooManyCells => (
                format!("The formula’s arrays have over {MAX_CELLS} cells, so it scores 0."),
                format!("公式中的阵列超过 {MAX_CELLS} 个单元格，因此得 0 分。"),
            ),
            Self::TooWide => (
                format!("The formula has a space or rule of over {MAX_LENGTH_EM} em, so it scores 0."),
                format!("公式中有超过 {MAX_LENGTH_EM} em 的空白或线条，因此得 0 分。"),
            ),
            Self::NoSymbols => (
                "The formula has no visible symbol, so it scores 0.".into(),
                "公式没有可见的符号，因此得 0 分。".into(),
            ),
            Self::UnclosedBrace => (
                "A brace is never closed, so the formula matches nothing but itself.".into(),
                "有花括号未闭合，因此该公式只能与其自身匹配。".into(),
            ),
            Self::Malformed => (
                "The formula is unbalanced or very long, so whatever stands between two spaces counts as one symbol."
                    .into(),
                "公式的括号或环境不配对，或公式过长，因此两个空格之间的内容被算作一个符号。".into(),
            ),
            Self::Comment => {
                ("Everything after an unescaped % is left out.".into(), "未转义的 % 之后的内容全部被忽略。".into())
            }
            Self::Definition => ("Macros are not expanded.".into(), "宏定义不会被展开。".into()),
            Self::ExtraCell => (
                "A row has more cells than its array has columns, so it wraps.".into(),
                "某一行的单元格多于阵列的列数，因此被折行。".into(),
            ),
            Self::Unknown(name) => {
                (format!("{name} is unknown, and is left out."), format!("无法识别 {name}，已将其忽略。"))
            }
            Self::Unicode(character) => (
                format!("“{character}” cannot be typeset as it stands, and is left out."),
                format!("“{character}”无法直接排版，已将其忽略。"),
            ),
            Self::Stray(name) => {
                (format!("{name} is out of place, and is left out."), format!("{name} 的位置不当，已将其忽略。"))
            }
            Self::Unclosed(name) => (format!("{name} is not closed."), format!("{name} 未闭合。")),
            Self::MissingArgument(name) => (format!("{name} lacks an argument."), format!("{name} 缺少参数。")),
            Self::DoubleScript => {
                ("A symbol has two superscripts or two subscripts.".into(), "某个符号带有两个上标或两个下标。".into())
            }
        };
        Flaw { en, zh }
    }
}
