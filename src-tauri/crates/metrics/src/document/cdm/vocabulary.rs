//! The role of each command in LaTeX with amsmath, amssymb, upgreek, xcolor and booktabs.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::scanner::Scanner;
use super::snippets::parsed;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Spelt out in upright letters.
    Function,
    /// Spelt out in upright letters, unless it is written with `\operatorname`.
    LimitFunction,
    Ellipsis,
    Font,
    FontSwitch,
    Text,
    Style,
    Fraction,
    Infix,
    /// A token over, under or around one argument.
    Decoration,
    /// A decoration that also takes an optional argument in brackets.
    DecorationWithOption,
    /// Places one argument, and is no token.
    Wrapper,
    Stack,
    SizedDelimiter,
    Length,
    Definition,
    /// Draws nothing, and skips this many arguments.
    Silent(usize),
    /// RaTeX knows it, but LaTeX with these packages does not.
    Unsupported,
}

const ROLES: &[(Role, &str)] = &[
    (
        Role::Function,
        "sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan log ln lg exp min max ker hom deg arg dim mod",
    ),
    (Role::LimitFunction, "lim det gcd sup inf Pr limsup liminf"),
    (Role::Ellipsis, "dots ldots cdots dotsb dotsc dotsi dotsm dotso mathellipsis textellipsis"),
    (
        Role::Font,
        "mathrm mathbf mathit mathsf mathtt mathcal mathbb mathfrak mathscr mathnormal boldsymbol bm pmb Bbb bold frak",
    ),
    (Role::FontSwitch, "rm bf it sf tt cal"),
    (Role::Text, "text textrm textnormal textup textmd textbf textit textsl textsc textsf texttt emph mbox hbox"),
    (Role::Style, "displaystyle textstyle scriptstyle scriptscriptstyle"),
    (Role::Fraction, "frac dfrac tfrac cfrac binom dbinom tbinom"),
    (Role::Infix, "over choose atop"),
    (
        Role::Decoration,
        "hat check tilde acute grave dot ddot dddot ddddot breve bar vec mathring widehat widetilde Hat Check Tilde \
         Acute Grave Dot Ddot Breve Bar Vec overline underline overbrace underbrace overrightarrow overleftarrow \
         overleftrightarrow underrightarrow underleftarrow underleftrightarrow boxed fbox textcircled ' ` ^ \" ~ = . u v",
    ),
    (Role::DecorationWithOption, "sqrt xrightarrow xleftarrow"),
    (
        Role::Wrapper,
        "mathop mathbin mathrel mathord mathopen mathclose mathpunct mathinner phantom hphantom vphantom smash",
    ),
    (Role::Stack, "overset underset stackrel"),
    (
        Role::SizedDelimiter,
        "big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr bigm Bigm biggm Biggm middle",
    ),
    (Role::Length, "hspace mspace kern mkern hskip mskip rule"),
    (Role::Definition, "def gdef edef xdef let newcommand renewcommand providecommand DeclareMathOperator"),
    (
        Role::Silent(0),
        "hline toprule midrule bottomrule nonumber notag relax protect hfill hfil strut mathstrut newline allowbreak \
         nobreak noindent centering boldmath unboldmath tiny scriptsize footnotesize small normalsize large Large LARGE \
         huge Huge begingroup endgroup bgroup egroup ensuremath vcenter tag / - ( ) [ ]",
    ),
    (Role::Silent(1), "label cline cmidrule vspace color textcolor colorbox raisebox noalign"),
    (Role::Silent(2), "multicolumn setlength fcolorbox"),
    (
        Role::Unsupported,
        "N R Z Alpha Beta Chi Epsilon Eta Iota Kappa Mu Nu Omicron Rho Tau Zeta omicron alef alefsym bull clubs cnums \
         Complex Dagger diamonds empty exist harr hArr Harr hearts image infin isin larr lArr Larr lrarr lrArr Lrarr \
         natnums plusmn rarr rArr Rarr real reals Reals sdot sect spades sub sube supe thetasym weierp darr dArr Darr \
         uarr uArr Uarr lang rang lt gt degree argmin argmax plim arctg arcctg ch cosec cotg ctg cth sh tg th oiint \
         oiiint coloneqq eqqcolon coloneq eqcolon Coloneqq dblcolon llbracket rrbracket lBrace rBrace notni KaTeX",
    ),
];

pub fn role(lexeme: &str) -> Option<Role> {
    static BY_NAME: LazyLock<HashMap<&str, Role>> = LazyLock::new(|| {
        ROLES.iter().flat_map(|&(role, names)| names.split(' ').map(move |name| (name, role))).collect()
    });
    BY_NAME.get(lexeme.strip_prefix('\\')?).copied()
}

/// The font that a font command, switch or text command selects, where it changes a letter's size.
pub fn font(command: &str) -> Option<&'static str> {
    let family = command[1..].trim_start_matches("math").trim_start_matches("text");
    Some(match family {
        "bf" | "bold" => r"\mathbf",
        "boldsymbol" | "bm" | "pmb" => r"\boldsymbol",
        "sf" => r"\mathsf",
        "tt" => r"\mathtt",
        "cal" | "scr" => r"\mathcal",
        "bb" | "Bbb" => r"\mathbb",
        "frak" => r"\mathfrak",
        "it" | "sl" | "emph" => return None,
        "normal" if command == r"\mathnormal" => return None,
        _ => UPRIGHT,
    })
}

pub const UPRIGHT: &str = r"\mathrm";

/// The width of a spacing command, in em.
pub fn space(command: &str) -> Option<f64> {
    let mu = match command {
        r"\!" => -3.0,
        r"\," => 3.0,
        r"\:" | r"\>" => 4.0,
        r"\;" => 5.0,
        r"\quad" => 18.0,
        r"\qquad" => 36.0,
        _ => return None,
    };
    Some(mu / 18.0)
}

/// The command with which the typesetters draw a decoration in mathematics.
pub fn decoration(command: &str) -> String {
    match command {
        r"\'" => r"\acute",
        r"\`" => r"\grave",
        r"\^" => r"\hat",
        "\\\"" => r"\ddot",
        r"\~" => r"\tilde",
        r"\=" => r"\bar",
        r"\." => r"\dot",
        r"\u" => r"\breve",
        r"\v" => r"\check",
        r"\fbox" | r"\textcircled" => r"\boxed",
        _ => command,
    }
    .to_lowercase()
}

/// LaTeX that draws a command or character on its own, if anything does.
pub fn drawing(lexeme: &str) -> Option<String> {
    let greek = || lexeme.strip_prefix(r"\up").or(lexeme.strip_prefix(r"\Up"));
    let known = |latex: String| is_drawable(&latex).then_some(latex);
    match lexeme {
        r"\slash" => Some("/".into()),
        r"\textlangle" => Some(r"\langle".into()),
        r"\textrangle" => Some(r"\rangle".into()),
        _ => known(lexeme.into()).or_else(|| known(format!(r"\text{{{lexeme}}}"))).or_else(|| {
            let (initial, rest) = greek()?.split_at_checked(1)?;
            let initial = if lexeme.starts_with(r"\U") { initial.to_uppercase() } else { initial.into() };
            let latex = format!(r"\{initial}{rest}");
            let letter = ratex_font::get_math_symbol(&latex)?.codepoint?;
            ('Α'..='ϵ').contains(&letter).then_some(latex)
        }),
    }
}

fn is_drawable(latex: &str) -> bool {
    !parsed(latex).is_empty()
}

pub fn is_delimiter(lexeme: &str) -> bool {
    lexeme.is_ascii()
        && Scanner::new(lexeme).count() == 1
        && role(lexeme).is_none()
        && is_drawable(&format!(r"\big{lexeme}"))
}

pub fn is_cjk(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{4dbf}' | '\u{4e00}'..='\u{9fff}' | '\u{f900}'..='\u{faff}')
}
