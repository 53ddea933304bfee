//! The evaluator's oddities. Published figures depend on them, so they are kept, and named here.

use serde::Serialize;
use ts_rs::TS;

macro_rules! quirks {
    ($($name:ident: $en:literal $zh:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, TS)]
        #[serde(rename_all = "snake_case")]
        pub enum Quirk {
            $($name,)*
        }

        impl Quirk {
            /// In the order in which scoring meets them.
            pub const ALL: &[Quirk] = &[$(Quirk::$name,)*];

            /// One sentence for the reviewer, in English and in Simplified Chinese.
            pub fn explanation(self) -> [&'static str; 2] {
                match self {
                    $(Quirk::$name => [$en, $zh],)*
                }
            }
        }
    };
}

quirks! {
    MathAlphabetsDiffer:
        r"In text, \mathbf{x} and the like become special letters that differ from a plain x."
        r"正文中的 \mathbf{x} 等会变成特殊字母，与普通的 x 不相等。"
    SlashLetterDropped:
        "In text, “/n” and “/t” are deleted, so “km/night” loses a letter."
        "正文中的“/n”和“/t”会被删除，因此“km/night”会少一个字母。"
    ColumnLettersDropped:
        "In a formula, braces that hold only l, c, r or | are deleted, so x_{r} loses its subscript."
        "公式中只含 l、c、r 或 | 的花括号会被删除，因此 x_{r} 会丢失下标。"
    ArrowsConflated:
        r"In a formula, \rightarrow and \leftarrow both become “arrow”."
        r"公式中的 \rightarrow 和 \leftarrow 都会变成“arrow”。"
    CellSymbolPrefix:
        r"In a cell, symbols are replaced even inside longer commands, so \pmod becomes “±od”."
        r"单元格中的符号即使位于更长的命令里也会被替换，因此 \pmod 会变成“±od”。"
    CellSpacesDropped:
        "In a cell, spaces next to an inline tag vanish, and a comment can become text."
        "单元格中紧邻行内标签的空格会消失，注释也可能变成文字。"
    EscapedTagDecoded:
        "In a cell, an escaped “<” before a letter is read as the start of a tag."
        "单元格中位于字母前的转义“<”会被当作标签的开头。"
    FenceLanguageKept:
        "A code fence is not recognised, so its language word counts as text."
        "代码围栏不会被识别，因此其语言名称会被算作正文。"
    DollarsPairUp:
        "Any two dollar signs form a formula, even when they are escaped or are prices."
        "任意两个美元符号都会构成公式，即使它们已转义或表示价格。"
    TextOffsetsDrift:
        "Positions of text leave out the blank lines, so text seems to come before a formula or table that it follows."
        "正文的位置不计空行，因此位于公式或表格之后的正文可能被当作在其之前。"
    PipeCellDropped:
        "In a pipe table, a cell that holds “:” or “---” is deleted."
        "竖线表格中含有“:”或“---”的单元格会被删除。"
    PipeEscapeIgnored:
        r"In a pipe table, “\|” still divides cells."
        r"竖线表格中的“\|”仍会分隔单元格。"
    PipeSwallowsText:
        "The line before a pipe table is lost, and stray bars in prose can swallow paragraphs."
        "竖线表格的前一行会丢失，正文中零散的竖线还可能吞掉整段文字。"
    FirstRowEaten:
        "A formula’s first row is lost when it is written in braces right after the environment opens."
        "公式的第一行若紧跟环境开头并写在花括号内，就会丢失。"
    FirstTableUnplaced:
        "The first predicted table of a page has no position, so reading order counts it as missing."
        "页面中第一个预测表格没有位置，因此阅读顺序把它算作缺失。"
    IndicesShift:
        "After an entry with nothing to compare, such as a rule, later entries take a neighbour’s position and type."
        "在没有可比内容的条目（如分隔线）之后，后续条目会错用相邻条目的位置和类型。"
    PredictionReused:
        "A paragraph that contains a block can be spent without being paired, or be paired twice."
        "包含某个文本块的段落可能未配对就被用掉，也可能被配对两次。"
    RepairIndicesShift:
        "A badly matched text is repaired from the wrong neighbourhood when entries before it were split or dropped."
        "若前面的条目被拆分或丢弃，匹配不佳的文本会在错误的邻近范围内修复。"
    JoiningSpacesCharged:
        "When several predicted formulas are joined to match one, each space between them counts as an error."
        "多个预测公式合并后与一个公式匹配时，它们之间的每个空格都算作错误。"
    OmissionsMisorder:
        "A block that was not predicted also counts as an error of reading order."
        "未被预测的块还会被算作阅读顺序错误。"
    InlineTagsCounted:
        "TEDS counts the tags inside cells towards a table’s size, although they are not nodes of its tree."
        "TEDS 把单元格内的标签计入表格大小，尽管它们不是树的节点。"
    OverNotRewritten:
        r"CDM does not treat \over and \choose as \frac and \binom."
        r"CDM 不会把 \over 和 \choose 视为 \frac 和 \binom。"
    OperatorNameWhole:
        r"CDM takes \operatorname{det} as one symbol, but \det as three letters."
        r"CDM 把 \operatorname{det} 当作一个符号，却把 \det 当作三个字母。"
    BigCommandClipped:
        r"CDM reduces a command that starts with \big to its last letter, so \bigcup equals p."
        r"CDM 把以 \big 开头的命令缩减为最后一个字母，因此 \bigcup 等同于 p。"
    NeDiffersFromNeq:
        r"CDM takes \ne and \neq as different symbols."
        r"CDM 把 \ne 和 \neq 当作不同的符号。"
    LoosePlacement:
        "CDM lets a symbol lie about a line’s height from its place, so x^2 equals x_2."
        "CDM 允许符号偏离约一行的高度，因此 x^2 等同于 x_2。"
    RawUnicodeLost:
        "CDM cannot typeset a character such as α that is not written as a command, so it is lost."
        "CDM 无法排版未写成命令的字符（如 α），因此该字符会丢失。"
}
