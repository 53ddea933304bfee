//! Damage to a formula: LaTeX that no longer parses, has lost some structure, or has a wrong symbol.

use std::ops::Range;

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::text::{misread, tokens};
use super::{Change, spliced};

/// Tokens whose loss leaves a formula that still parses, and what is then missing.
const STRUCTURES: [(&str, &str); 8] = [
    ("^", "A superscript has fallen to the line"),
    ("_", "A subscript has risen to the line"),
    (r"\frac \dfrac \tfrac \cfrac \over", "A fraction has lost its bar, and stands on one line"),
    (r"\binom", "A binomial has lost its brackets, and stands on one line"),
    (r"\sqrt", "A root sign is missing"),
    (r"\hat \widehat \bar \overline \tilde \widetilde \vec \dot \ddot", "An accent is missing"),
    (r"\sum \prod \int \iint \oint \lim", "A large operator is missing"),
    (r"\\", "Two rows have run together"),
];

const ALIKE: [&str; 14] = [
    r"+ - \pm \mp",
    r"= \neq \approx \equiv",
    r"< > \leq \geq \le \ge",
    r"\times \cdot \div",
    r"\alpha \sigma \delta \partial",
    r"\beta \theta \phi \varphi \psi",
    r"\mu \nu \eta \gamma \upsilon",
    r"\lambda \tau \pi \kappa",
    r"\epsilon \varepsilon \in \xi",
    r"\omega \infty \rho",
    r"\Delta \nabla \Lambda \Pi \Omega",
    r"\sum \prod \int",
    r"\sin \cos \tan",
    r"\cup \cap \subset \supset",
];

/// Where `markup` has one of the tokens in `listed`.
fn places(markup: &str, listed: &str) -> Vec<Range<usize>> {
    let mut places = tokens(markup);
    places.retain(|token| listed.split(' ').any(|known| known == &markup[token.clone()]));
    places
}

/// One of `groups` that the markup has, and one place where it does.
fn pick<T: Copy>(
    markup: &str,
    groups: impl IntoIterator<Item = (&'static str, T)>,
    rng: &mut ChaCha8Rng,
) -> Option<(Range<usize>, T)> {
    let found = groups.into_iter().map(|(listed, group)| (places(markup, listed), group));
    let found: Vec<_> = found.filter(|(places, _)| !places.is_empty()).collect();
    let (places, group) = found.choose(rng)?;
    Some((places.choose(rng)?.clone(), *group))
}

pub(super) fn broken(markup: &str, rng: &mut ChaCha8Rng) -> Change<String> {
    let mut faults: Vec<(Range<usize>, &str, String)> = Vec::new();
    for token in tokens(markup) {
        match &markup[token.clone()] {
            lost @ ("{" | "}" | r"\left" | r"\right") => faults.push((token, "", format!("a `{lost}` is missing"))),
            command if command.starts_with('\\') && command.len() > 3 && command.is_ascii() => {
                faults.push((token.end - 1..token.end, "", format!("`{command}` is misspelt")));
            }
            "=" | "+" | "-" => faults.push((token.end..token.end, "{", "a `{` is never closed".into())),
            _ => {}
        }
    }
    let end = markup.trim_end().trim_end_matches('$').len();
    let stray = (end..end, "}", "a `}` closes nothing".to_owned());
    let (place, with, cause) = faults.choose(rng).unwrap_or(&stray);
    Some((spliced(markup, place.clone(), with), format!("The LaTeX does not parse: {cause}.")))
}

pub(super) fn structure_lost(markup: &str, rng: &mut ChaCha8Rng) -> Change<String> {
    let (place, loss) = pick(markup, STRUCTURES, rng)?;
    Some((spliced(markup, place, " "), format!("{loss}.")))
}

pub(super) fn wrong_symbol(markup: &str, rng: &mut ChaCha8Rng) -> Change<String> {
    let Some((place, group)) = pick(markup, ALIKE.map(|group| (group, group)), rng).filter(|_| rng.random_bool(0.5))
    else {
        return misread(markup, rng);
    };
    let right = &markup[place.clone()];
    let wrong = *group.split(' ').filter(|other| *other != right).collect::<Vec<_>>().choose(rng)?;
    Some((spliced(markup, place, &format!("{wrong} ")), format!("`{wrong}` should be `{right}`.")))
}
