//! The grounds for a doubt: the kind of evidence that it rests on. Doubts of equal weight are not equally often right
//! on different grounds, so each has a probability curve of its own.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unicode_normalization::{UnicodeNormalization, is_nfkc};

use super::text::similarity;
use super::{Doubt, DoubtKind};

/// From this log likelihood ratio, either way, the image has a say.
const IMAGE_HAS_A_SAY: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Grounds {
    /// The label has a fault that shows without the image, such as a broken encoding.
    Lint,
    /// The label spells otherwise than the rest of the set.
    Spelling,
    /// The image reads the alternative.
    Image,
    /// At least five runs, and four in five, read the alternative.
    ManyRuns,
    /// More than half of the runs read it.
    MostRuns,
    /// Most runs read it, but for every four of those another reads the label. So the image can be read either way.
    Disputed,
    /// Half of the runs, or fewer, read it.
    FewRuns,
    /// The runs leave out words. Language models skip marginal, faint and struck text, all together.
    Removal,
    /// The runs read a plain form of the label's own character, such as `s` for `ſ` or `1/2` for `½`.
    Modernised,
    /// The runs read the alternative, and the image reads the label. Language models also modernise spelling.
    AgainstImage,
}

impl Grounds {
    pub fn of_votes(votes: usize, of: usize) -> Self {
        match votes {
            5.. if 5 * votes >= 4 * of => Self::ManyRuns,
            _ if 2 * votes > of => Self::MostRuns,
            _ => Self::FewRuns,
        }
    }

    /// These grounds, once the image has added `weight` to the doubt.
    pub fn with_image(self, weight: f64) -> Self {
        match self {
            Self::Lint => self,
            _ if weight > IMAGE_HAS_A_SAY => Self::Image,
            _ if weight < -IMAGE_HAS_A_SAY => Self::AgainstImage,
            _ => self,
        }
    }
}

fn letters(text: &str) -> Vec<char> {
    text.to_lowercase().chars().filter(|character| character.is_alphanumeric()).collect()
}

/// Whether an alternative leaves out words, or a row of one sign, such as a rule or dot leader.
fn leaves_out(found: &str, alternative: &str) -> bool {
    const SHORTEST_OMISSION: usize = 6;
    let has_rule = |text: &str| {
        Vec::from_iter(text.chars())
            .windows(3)
            .any(|run| !run[0].is_alphanumeric() && !run[0].is_whitespace() && run == [run[0]; 3])
    };
    letters(found).len() >= 2 * letters(alternative).len() + SHORTEST_OMISSION
        || has_rule(found) && !has_rule(alternative)
}

/// Whether an alternative puts another passage in place of one. More often than not, the two have only changed places.
fn replaces_a_passage(found: &str, alternative: &str) -> bool {
    const SHORTEST_PASSAGE: usize = 24;
    let [found, read] = [found, alternative].map(letters);
    found.len().min(2 * read.len()) >= SHORTEST_PASSAGE && similarity(&found, &read) < 0.5
}

/// Whether an alternative has the same letters and digits, but for their compatibility forms. Full width is not one of
/// those here, since labellers type it by mistake.
fn is_plain_form(found: &str, alternative: &str) -> bool {
    let is_special =
        |character: char| character.is_alphanumeric() && character < '\u{ff00}' && !is_nfkc(&character.to_string());
    found.chars().any(is_special) && letters(&String::from_iter(found.nfkc())) == letters(alternative)
}

impl Doubt {
    pub fn grounds(&self, label: &str) -> Grounds {
        use DoubtKind::*;
        let found = &label[self.span.clone()];
        let without_image = match self.kind {
            Invisible | LookAlike | FullWidth | MixedIndentation | Fence | Preamble | Mojibake | LostCharacter => {
                Grounds::Lint
            }
            Variant | RareWord => Grounds::Spelling,
            Misread | DroppedLine | ExtraLine => return Grounds::Image,
            Text if replaces_a_passage(found, &self.alternative) => return Grounds::Removal,
            Text if is_plain_form(found, &self.alternative) => return Grounds::Modernised,
            Text if leaves_out(found, &self.alternative) => Grounds::Removal,
            Text | Indentation | CutShort | Unrelated => match Grounds::of_votes(self.voters.len(), self.of) {
                Grounds::ManyRuns | Grounds::MostRuns if 4 * self.confirming >= self.voters.len() => Grounds::Disputed,
                by_votes => by_votes,
            },
        };
        without_image.with_image(self.pixels.as_ref().map_or(0.0, |pixels| pixels.weight))
    }

    /// Whether the image adds enough to the doubt's weight to be named.
    pub fn is_seen(&self) -> bool {
        self.pixels.as_ref().is_some_and(|pixels| pixels.weight > IMAGE_HAS_A_SAY)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grounds_follow_the_votes_and_what_would_be_lost() {
        let cases = [
            ("salves", "slaves", [7, 0], Grounds::ManyRuns),
            ("salves", "slaves", [5, 0], Grounds::MostRuns),
            ("fathers", "father's", [5, 2], Grounds::Disputed),
            ("salves", "slaves", [4, 0], Grounds::FewRuns),
            ("a note in the margin", "", [8, 0], Grounds::Removal),
            ("moſt", "most", [8, 0], Grounds::Modernised),
            ("½", "1/2", [8, 0], Grounds::Modernised),
            ("......", ".", [8, 0], Grounds::Removal),
            ("Office of the Harbour Master, Leith", "Monday the fourth of June", [8, 0], Grounds::Removal),
        ];
        for (found, alternative, [votes, confirming], expected) in cases {
            let doubt = Doubt::new(DoubtKind::Text, 0..found.len(), alternative.into(), 5.0);
            let doubt = Doubt { voters: (0..votes).collect(), of: 8, confirming, ..doubt };
            assert_eq!(doubt.grounds(found), expected, "{found}");
        }
    }
}
