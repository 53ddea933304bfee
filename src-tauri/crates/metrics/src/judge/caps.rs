//! Limits that the two texts put on any judge's verdict: the highest marks it can give, and the faults it cannot claim.

use super::{Aspect, Assessment, Evidence, Finding};

/// The number of code-breaking misreadings from which the stricter cap applies.
const MANY_BREAKING: usize = 5;

/// A fault that limits a mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cap {
    Empty,
    UnderHalf,
    BrokenCode,
    MuchBrokenCode,
    Misnested,
    IndentationLost,
    OutOfOrder,
    Explanation,
    Invention,
    Repetition,
}

impl Cap {
    /// The aspect that it limits, or None for all of them, and the highest mark that it allows.
    pub fn limit(self) -> (Option<Aspect>, u8) {
        match self {
            Self::Empty => (None, 0),
            Self::UnderHalf => (Some(Aspect::Coverage), 5),
            Self::BrokenCode => (Some(Aspect::Symbols), 7),
            Self::MuchBrokenCode => (Some(Aspect::Symbols), 5),
            Self::Misnested => (Some(Aspect::Indentation), 6),
            Self::IndentationLost => (Some(Aspect::Indentation), 4),
            Self::OutOfOrder => (Some(Aspect::Order), 6),
            Self::Explanation => (Some(Aspect::Noise), 4),
            Self::Invention => (Some(Aspect::Noise), 3),
            Self::Repetition => (Some(Aspect::Noise), 2),
        }
    }

    /// The cap that a judge must respect if it reports this finding. Some have none: a little invention or one wrong
    /// symbol need not limit a mark.
    pub fn admitted_by(finding: Finding) -> Option<Self> {
        match finding {
            Finding::Refusal => Some(Self::Empty),
            Finding::OutOfOrder => Some(Self::OutOfOrder),
            Finding::Explanation => Some(Self::Explanation),
            Finding::Repetition => Some(Self::Repetition),
            _ => None,
        }
    }
}

impl Evidence {
    pub(super) fn caps(&self) -> Vec<Cap> {
        if self.is_empty() {
            return vec![Cap::Empty];
        }
        let breaking = self.content.misreadings.iter().filter(|misreading| misreading.breaking).count();
        [
            (self.percent_unread() > 50, Cap::UnderHalf),
            (breaking >= MANY_BREAKING, Cap::MuchBrokenCode),
            ((1..MANY_BREAKING).contains(&breaking), Cap::BrokenCode),
            (self.loses_indentation(), Cap::IndentationLost),
            (self.layout.indentation.misnested > 0 && !self.loses_indentation(), Cap::Misnested),
            (self.is_out_of_order(), Cap::OutOfOrder),
            (self.repeats(), Cap::Repetition),
            (self.invents(), Cap::Invention),
            (self.framing.explained, Cap::Explanation),
        ]
        .into_iter()
        .filter_map(|(holds, cap)| holds.then_some(cap))
        .collect()
    }
}

impl Assessment {
    /// Whether the texts show that this fault is absent. Not having found it proves little, so the marks must also be
    /// high in every aspect where it would show.
    pub fn rules_out(&self, finding: Finding) -> bool {
        use Aspect::{Coverage, Indentation, Noise, Order, Structure, Symbols};
        let from = |floor, aspects: &[Aspect]| aspects.iter().all(|&aspect| self.mark(aspect) >= floor);
        !self.findings.contains(&finding)
            && match finding {
                Finding::NearlyEmpty | Finding::Refusal => from(6, &[Coverage]),
                Finding::MuchMissing => from(9, &[Coverage]),
                Finding::CutShort => from(10, &[Coverage]),
                Finding::Explanation | Finding::Repetition => from(9, &[Noise]),
                Finding::StrayText | Finding::Wrapper | Finding::Invention => from(10, &[Noise, Symbols]),
                Finding::OutOfOrder => from(10, &[Order, Coverage]),
                Finding::LinesOrIndentation | Finding::StructureLost => from(10, &[Indentation, Structure]),
                Finding::SymbolMisread
                | Finding::WordMisread
                | Finding::NumberMisread
                | Finding::LinesChanged
                | Finding::CommentsChanged => from(10, &[Symbols, Coverage, Noise]),
            }
    }
}
