//! A complete set of marks and tags for one prediction, from a judge or from a person.

use errata_metrics::grading::{Grade, Lengths, TOP_MARK};
use errata_metrics::tally::{Tally, from_fixed};

use crate::model::{Catalog, ComparedPrediction, EffectiveVerdict, Marks};
use crate::store::verdict_tally;

#[derive(Clone, Debug)]
pub(super) struct Marking {
    /// In the order of the scheme's dimensions.
    pub marks: Vec<u8>,
    pub tags: Vec<String>,
    pub grade: Grade,
    /// Whether whoever gave the marks gave the tags too. If a person gives none, the judge's are used.
    pub own_tags: bool,
    lengths: Lengths,
}

impl Marking {
    pub fn new(catalog: &Catalog, marks: &Marks, tags: &[String], lengths: Lengths) -> Option<Self> {
        let marks = catalog.scheme().dimensions.iter().map(|dimension| marks.get(&dimension.id).copied());
        let marks: Vec<u8> = marks.collect::<Option<_>>()?;
        let grade = catalog.rubric.grade(&marks, tags, lengths);
        Some(Self { grade, marks, tags: tags.to_vec(), own_tags: true, lengths })
    }

    /// None while the verdict is missing.
    pub fn of(catalog: &Catalog, effective: &EffectiveVerdict) -> Option<Self> {
        let marking = Self::new(catalog, &effective.marks, &effective.tags, effective.lengths)?;
        Some(Self { grade: effective.grade.clone()?, ..marking })
    }

    /// None unless a person has given every mark for the current texts. Confirming, or changing only some marks,
    /// accepts the judge's other marks, and so cannot be used to measure the judge.
    pub fn by_a_person(catalog: &Catalog, compared: &ComparedPrediction) -> Option<Self> {
        let given = compared.output.marks.iter().filter(|(_, given)| given.basis == compared.basis);
        let marks: Marks = given.map(|(id, given)| (id.clone(), given.value)).collect();
        let EffectiveVerdict { tags, lengths, .. } = compared.effective_verdict();
        let own_tags = compared.output.tags.as_ref().is_some_and(|given| given.basis == compared.basis);
        Some(Self { own_tags, ..Self::new(catalog, &marks, &tags, lengths)? })
    }

    /// Another marking of the same texts.
    pub fn with(&self, catalog: &Catalog, marks: Vec<u8>, tags: Vec<String>) -> Self {
        Self { grade: catalog.rubric.grade(&marks, &tags, self.lengths), marks, tags, ..self.clone() }
    }

    /// The worst marking that a person could give these texts.
    pub fn worst(&self, catalog: &Catalog) -> Self {
        let every_tag = catalog.scheme().tags.iter().map(|tag| tag.id.clone()).collect();
        self.with(catalog, vec![0; self.marks.len()], every_tag)
    }

    /// The best marking that a person could give these texts.
    pub fn best(&self, catalog: &Catalog) -> Self {
        self.with(catalog, vec![TOP_MARK; self.marks.len()], Vec::new())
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
