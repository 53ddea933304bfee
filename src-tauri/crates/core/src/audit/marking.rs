//! One whole set of marks, whoever gave it.

use errata_metrics::grading::{Grade, Lengths};
use errata_metrics::tally::{Tally, from_fixed};

use crate::model::{Basis, Catalog, Examined, Marks, Standing};
use crate::store::verdict_tally;

#[derive(Clone, Debug)]
pub(super) struct Marking {
    /// In the order of the scheme's dimensions.
    pub marks: Vec<u8>,
    pub tags: Vec<String>,
    pub grade: Grade,
    /// Which of the marks, and whether the tags, are this side's own. What a person leaves out is the judge's.
    pub own_marks: Vec<bool>,
    pub own_tags: bool,
    lengths: Lengths,
}

impl Marking {
    fn new(catalog: &Catalog, marks: &Marks, tags: &[String], lengths: Lengths) -> Option<Self> {
        let marks = catalog.scheme().dimensions.iter().map(|dimension| marks.get(&dimension.id).copied());
        let marks: Vec<u8> = marks.collect::<Option<_>>()?;
        let (grade, own_marks) = (catalog.rubric.grade(&marks, tags, lengths), vec![true; marks.len()]);
        Some(Self { grade, marks, tags: tags.to_vec(), own_marks, own_tags: true, lengths })
    }

    /// None while the verdict is missing.
    pub fn of(catalog: &Catalog, standing: &Standing) -> Option<Self> {
        Self::new(catalog, &standing.marks, &standing.tags, standing.lengths)
    }

    /// None unless someone has reviewed the verdict for today's texts. What they confirmed stays theirs, even if the
    /// judge has marked again since.
    pub fn by_a_person(catalog: &Catalog, examined: &Examined) -> Option<Self> {
        if !examined.is_reviewed_afresh() {
            return None;
        }
        let (attempt, Standing { mut marks, mut tags, lengths, .. }) = (examined.attempt, examined.official());
        let confirmation = attempt.confirmation.as_ref().filter(|given| given.basis == examined.basis);
        if let Some(confirmed) = confirmation {
            marks.extend(confirmed.marks.clone().into_iter().filter(|(id, _)| !attempt.marks.contains_key(id)));
            tags = if attempt.tags.is_some() { tags } else { confirmed.tags.clone() };
        }
        let is_own = |basis: Option<&Basis>| confirmation.is_some() || basis == Some(&examined.basis);
        let dimensions = catalog.scheme().dimensions.iter();
        Some(Self {
            own_marks: dimensions.map(|each| is_own(attempt.marks.get(&each.id).map(|given| &given.basis))).collect(),
            own_tags: is_own(attempt.tags.as_ref().map(|given| &given.basis)),
            ..Self::new(catalog, &marks, &tags, lengths)?
        })
    }

    pub fn with(&self, catalog: &Catalog, marks: Vec<u8>, tags: Vec<String>) -> Self {
        Self { grade: catalog.rubric.grade(&marks, &tags, self.lengths), marks, tags, ..self.clone() }
    }

    pub fn score(&self) -> f64 {
        from_fixed(self.grade.score)
    }

    pub fn is_severe(&self) -> bool {
        !self.grade.severe.is_empty()
    }

    pub fn tally(&self) -> Tally {
        verdict_tally(&self.grade, &self.tags)
    }
}
