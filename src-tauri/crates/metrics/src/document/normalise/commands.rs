//! What each LaTeX command is in plain text. The choices are those of pylatexenc 2.10, which the evaluator uses.

use std::collections::HashMap;
use std::sync::LazyLock;

use Effect::{Accent, Alphabet, Capitals, Content, Template};

#[derive(Clone, Copy)]
pub enum Effect {
    /// `#1` stands for the first braced argument, and so on.
    Template(&'static str),
    /// Its last argument.
    Content,
    /// A template whose argument is put in capitals.
    Capitals(&'static str),
    /// A combining mark for each character.
    Accent(char),
    /// A math alphabet: its capital A, and the letters that Unicode keeps outside its block, each after its ASCII form.
    Alphabet(char, &'static str),
}

#[derive(Clone, Copy)]
pub struct Command {
    /// One character for each argument: `*` for an optional star, `[` for an optional argument, `{` for a required one.
    pub arguments: &'static str,
    pub effect: Effect,
}

/// The commands without arguments. Each word of the file is a text, followed by the commands that give it.
const SYMBOLS: &str = include_str!("symbols.txt");

/// The other commands, as their names, their arguments and their effect.
const OTHERS: &[(&str, &str, Effect)] = &[
    (", : ;", "", Template(" ")),
    ("quad", "", Template("  ")),
    ("qquad", "", Template("    ")),
    ("enskip", "", Template("\u{2002}")),
    ("-", "", Template("\u{ad}")),
    ("nolinebreak", "", Template("\u{2060}")),
    ("textcompwordmark", "", Template("\u{200c}")),
    ("liminf", "", Template("lim inf")),
    ("limsup", "", Template("lim sup")),
    ("textfrac", "", Template("%s/%s")),
    ("paragraph", "", Template("\n\n  \n")),
    ("part", "", Template("\n\nPART: \n")),
    ("item", "", Template("\n  * ")),
    ("\\", "*[", Template("\n")),
    ("vspace", "*{", Template("\n")),
    ("frac nicefrac", "{{", Template("#1/#2")),
    ("sqrt", "[{", Template("√(#1)")),
    ("bra", "{", Template("⟨#1|")),
    ("ket", "{", Template("|#1⟩")),
    ("braket", "{{", Template("⟨#1|#2⟩")),
    ("ketbra", "{{", Template("|#1⟩⟨#2|")),
    ("text textrm textit textbf textsc textsl emph mathrm", "{", Content),
    ("overline underline widehat widetilde wideparen overleftharpoon overrightharpoon", "{", Template("#1")),
    ("overleftarrow overrightarrow overleftrightarrow overbrace overbracket", "{", Template("#1")),
    ("underleftarrow underrightarrow underleftrightarrow underbrace underbracket", "{", Template("#1")),
    ("overgroup undergroup overlinesegment underlinesegment", "{", Template("#1")),
    ("textcolor colorbox", "[{{", Content),
    ("texorpdfstring", "{{", Content),
    ("fcolorbox", "[{[{{", Content),
    ("footnote", "[{", Template("[#1]")),
    ("url", "{", Template("<#1>")),
    ("ref autoref cref", "{", Template("<ref>")),
    ("Cref", "{", Template("<Ref>")),
    ("eqref", "{", Template("(<ref>)")),
    ("cite citet citep", "*[[{", Template("<cit.>")),
    ("includegraphics", "[{", Template("\n    < g r a p h i c s >\n")),
    ("chapter", "*[{", Capitals("\n\nCHAPTER: #1\n")),
    ("section", "*[{", Capitals("\n\n§ #1\n")),
    ("subsection", "*[{", Template("\n\n §.§ #1\n")),
    ("subsubsection", "*[{", Template("\n\n  §.§.§ #1\n")),
    ("subparagraph", "*[{", Template("\n\n    #1\n")),
    ("exercise uebung", "{[", Template("\n#1\n")),
    ("hint", "{", Template("Hint: #1")),
    ("hints", "{", Template("Hints: #1")),
    ("hinweis", "{", Template("Hinweis: #1")),
    ("hinweise", "{", Template("Hinweise: #1")),
    // These are deleted together with their arguments.
    ("mbox textmd textsf texttt textup ensuremath label keywords hypersetup", "{", Template("")),
    ("title author date input include bibliography citetext citenum", "{", Template("")),
    ("xleftarrow xrightarrow hphantom vphantom color pagecolor", "[{", Template("")),
    ("documentclass usepackage RequirePackage selectlanguage", "[{", Template("")),
    ("hspace", "*{", Template("")),
    ("setlength addlength setcounter addcounter", "[{{", Template("")),
    ("newcommand renewcommand providecommand", "*{[[{", Template("")),
    ("newenvironment renewenvironment provideenvironment", "*{[[{{", Template("")),
    ("DeclareMathOperator", "*{{", Template("")),
    ("definecolor providecolor rowcolors", "*[{{{", Template("")),
    ("citealt citealp citeauthor citeyear citeyearpar Citet Citep Citealt Citealp Citeauthor", "*[[{", Template("")),
    ("` grave", "{", Accent('\u{300}')),
    ("' acute", "{", Accent('\u{301}')),
    ("^ hat", "{", Accent('\u{302}')),
    ("~ tilde", "{", Accent('\u{303}')),
    ("=", "{", Accent('\u{304}')),
    ("bar", "{", Accent('\u{305}')),
    ("u breve", "{", Accent('\u{306}')),
    (". dot", "{", Accent('\u{307}')),
    ("\" ddot", "{", Accent('\u{308}')),
    ("r", "{", Accent('\u{30a}')),
    ("H", "{", Accent('\u{30b}')),
    ("v check", "{", Accent('\u{30c}')),
    ("d", "{", Accent('\u{323}')),
    ("c", "{", Accent('\u{327}')),
    ("k", "{", Accent('\u{328}')),
    ("b", "{", Accent('\u{331}')),
    ("not", "{", Accent('\u{338}')),
    ("vec", "{", Accent('\u{20d7}')),
    // Quirk::MathAlphabetsDiffer
    ("mathbf", "{", Alphabet('𝐀', "")),
    ("mathit", "{", Alphabet('𝐴', "hℎ")),
    ("mathcal mathscr", "{", Alphabet('𝒜', "BℬEℰFℱHℋIℐLℒMℳRℛeℯgℊoℴ")),
    ("mathfrak", "{", Alphabet('𝔄', "CℭHℌIℑRℜZℨ")),
    ("mathbb", "{", Alphabet('𝔸', "CℂHℍNℕPℙQℚRℝZℤ")),
    ("mathsf", "{", Alphabet('𝖠', "")),
    ("mathtt", "{", Alphabet('𝙰', "")),
];

static COMMANDS: LazyLock<HashMap<&str, Command>> = LazyLock::new(|| {
    let symbols = SYMBOLS.split_whitespace().flat_map(|word| {
        // The text itself may be a backslash.
        let (end, _) = word.match_indices('\\').find(|(at, _)| *at > 0).expect("a symbol has a command");
        word[end + 1..].split('\\').map(move |name| (name, "", Template(&word[..end])))
    });
    let others = OTHERS
        .iter()
        .flat_map(|&(names, arguments, effect)| names.split(' ').map(move |name| (name, arguments, effect)));
    let all = symbols.chain(others).chain([(" ", "", Template(" "))]);
    all.map(|(name, arguments, effect)| (name, Command { arguments, effect })).collect()
});

/// Looks up a command. An unknown one is deleted, and its arguments remain as text.
pub fn command(name: &str) -> Command {
    COMMANDS.get(name).copied().unwrap_or(Command { arguments: "", effect: Template("") })
}
