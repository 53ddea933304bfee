//! The normal form of a formula.

use std::sync::LazyLock;

use regex::Regex;

use super::chars::{trim, without_spaces};
use super::markup::{undelimit, untag, without_command};
use super::spans::{self, Reach, splice};
use super::{uncircle, without_each};

/// The most rounds of removing braces, each of which removes at least one level. Deeper braces stay, so that the time
/// is linear.
const MOST_ROUNDS: usize = 64;
const LONGEST_UNWRAPPED: usize = 160;

const STYLES: &str = r"\mathbf \mathrm \mathnormal \mathit \mathbb \mathcal \mathscr \mathfrak \mathsf \mathtt \textbf
    \text \boldmath \boldsymbol \operatorname \bm \symbfit \mathbfcal \symbf \scriptscriptstyle \notag \setlength
    \coloneqq \space \thickspace \thinspace \medspace \nobreakspace \negmedspace \quad \qquad \enspace \substackw";

static ENCLOSED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\\[.*?[^\\\n]\\\]|\\\(.*?[^\\\n]\\\)").expect("a valid pattern"));

pub fn formula(latex: &str) -> String {
    let untagged = untag(undelimit(&uncircle(latex)));
    let body = ENCLOSED.find(&untagged).map_or(&*untagged, |found| trim(&untagged[found.start() + 2..found.end() - 2]));
    let bare = without_layout(without_spacing(body));
    // Quirk::ArrowsConflated
    let deleted = STYLES.split_whitespace().chain([" ", "$$", r"\left", r"\right", r"\displaystyle", r"\text"]);
    without_spaces(&without_needless_braces(without_each(bare, deleted)).to_lowercase())
}

fn without_spacing(latex: &str) -> String {
    let tight = without_each(without_command(latex, r"\phantom", |rest| rest), [r"\!", r"\,", r"\;", r"\:"]);
    let tabs = tight.match_indices('&').filter(|(at, _)| !tight[..*at].ends_with('\\'));
    let barred = splice(&tight, tabs.map(|(at, _)| (at..at + 1, ""))).replace(r"\mid", "|").replace(r"\vert", "|");
    without_each(barred, [r"\{", r"\}", "~"])
}

fn without_layout(mut latex: String) -> String {
    for opener in [r"\hspace{", r"\begin{", r"\end{", r"\arraycolsep"] {
        latex = spans::replace(&latex, &[(opener, "}")], Reach::OneLine, |_| "");
    }
    // Quirk::ColumnLettersDropped
    let is_columns = |inner: &str| !inner.is_empty() && inner.chars().all(|c| "lcr| ".contains(c));
    replace_groups(&latex, |inner| is_columns(inner).then_some("")).trim_matches('.').to_owned()
}

fn without_needless_braces(mut latex: String) -> String {
    let is_atom =
        |inner: &str| !inner.is_empty() && inner.chars().all(|c| c.is_ascii_alphanumeric() || ".+-".contains(c));
    let is_expression = |inner: &str| {
        inner.chars().count() <= LONGEST_UNWRAPPED
            && (inner.contains(['=', '+', '-', '^', '_', '[', ']', '(', ')']) || inner.contains(r"\\"))
    };
    for _ in 0..MOST_ROUNDS {
        let unwrapped = replace_groups(&latex, |inner| is_atom(inner).then_some(inner)).replace("{}", "");
        let next = replace_groups(&without_repeated_braces(unwrapped), |inner| is_expression(inner).then_some(inner));
        if next.len() == latex.len() {
            break;
        }
        latex = next;
    }
    latex
}

fn without_repeated_braces(mut latex: String) -> String {
    let mut previous = None;
    latex.retain(|c| previous.replace(c) != Some(c) || !matches!(c, '{' | '}'));
    latex
}

/// Replaces each innermost group with what `with` returns for its content. None leaves the group as it is.
fn replace_groups<'a>(latex: &'a str, with: impl Fn(&'a str) -> Option<&'a str>) -> String {
    let mut opener = None;
    let changes = latex.bytes().enumerate().filter_map(|(at, byte)| match byte {
        b'{' => {
            opener = Some(at);
            None
        }
        b'}' => opener.take().and_then(|start| Some((start..at + 1, with(&latex[start + 1..at])?))),
        _ => None,
    });
    splice(latex, changes)
}
