//! Labelling conventions: the kinds of difference that a comparison rule would let pass.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::comparison::{Comparison, ComparisonRules};
use crate::span_change::SpanChange;

/// The pattern for a labeller's note in square brackets, such as `[illegible]`.
const NOTE: &str = "[*]";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Convention {
    Spacing,
    Case,
    Width,
    Punctuation,
    /// Text in square brackets that only the label has.
    Notes,
}

impl Convention {
    const ALL: [Self; 5] = [Self::Spacing, Self::Case, Self::Width, Self::Punctuation, Self::Notes];

    /// The first convention under which a change makes no difference, apart from its spacing.
    pub fn of(text: &str, change: &SpanChange) -> Option<Self> {
        static COMPARISONS: LazyLock<[Comparison; 5]> = LazyLock::new(|| {
            let rules = |convention: Convention| Convention::Spacing.added_to(convention.added_to(Default::default()));
            Convention::ALL.map(|convention| Comparison::new(rules(convention)).expect("the pattern is small"))
        });
        let hides =
            |comparison: &Comparison| comparison.fold(&text[change.span()]) == comparison.fold(&change.alternative);
        let found = Self::ALL[COMPARISONS.iter().position(hides)?];
        // Brackets that the runs read are on the image, so they are nobody's note.
        (found != Self::Notes || !change.alternative.contains('[')).then_some(found)
    }

    pub fn added_to(self, mut rules: ComparisonRules) -> ComparisonRules {
        match self {
            Self::Spacing => rules.spacing = true,
            Self::Case => rules.case = true,
            Self::Width => rules.width = true,
            Self::Punctuation => rules.punctuation = true,
            Self::Notes if rules.ignore.iter().any(|pattern| pattern == NOTE) => {}
            Self::Notes => rules.ignore.push(NOTE.into()),
        }
        rules
    }

    /// Whether likely doubts of one convention are in so many labels that they are hardly mistakes.
    pub fn is_followed(labels_with_doubts: usize, all_labels: usize) -> bool {
        const FEWEST: usize = 5;
        labels_with_doubts >= FEWEST && 7 * labels_with_doubts >= all_labels
    }
}

/// The indices of those changes to a label's punctuation that are slips, and no convention: each adds, drops or replaces
/// one stop, comma or apostrophe, in a label that has most of those as the runs read them.
pub fn slips_of_punctuation(label: &str, changes: &[SpanChange]) -> Vec<usize> {
    const SIGNS: &str = ".,;:!?'。，；：！？、";
    const FEWEST_SIGNS_PER_SLIP: usize = 3;
    let is_slip = |change: SpanChange| {
        let sides = [label[change.span()].trim(), change.alternative.trim()];
        sides != ["", ""] && sides.iter().all(|side| side.chars().count() <= 1 && SIGNS.contains(side))
    };
    let slips = Vec::from_iter((0..changes.len()).filter(|&index| is_slip(changes[index].narrowed(label))));
    let signs = label.chars().filter(|&character| SIGNS.contains(character)).count();
    if signs >= FEWEST_SIGNS_PER_SLIP * slips.len() { slips } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_missing_stop_is_a_slip_unless_the_label_leaves_out_stops_altogether() {
        let changes = [SpanChange::new(2..2, "."), SpanChange::new(3..4, "—")];
        assert_eq!(slips_of_punctuation("Mr - Ward, Esq., of York.", &changes), [0]);
        assert_eq!(slips_of_punctuation("Mr - Ward Esq of York", &changes), [0; 0]);
    }

    #[test]
    fn a_change_belongs_to_the_rule_that_would_hide_it() {
        let cases = [
            ("to day", "today", Some(Convention::Spacing)),
            ("Bell", "BELL\n", Some(Convention::Case)),
            ("（a）", "(a)", Some(Convention::Width)),
            ("[*141*]", "141", Some(Convention::Punctuation)),
            (" [illegible]", "", Some(Convention::Notes)),
            ("", "[0]", None),
            ("a + b", "a b", None),
            ("salves", "slaves", None),
        ];
        for (found, alternative, expected) in cases {
            assert_eq!(Convention::of(found, &SpanChange::new(0..found.len(), alternative)), expected, "{found}");
        }
    }
}
