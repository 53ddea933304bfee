//! Which stratum each verdict of a run belongs to. The verdicts of one stratum all had the same chance of being drawn.
//!
//! A difficulty with a penalty is drawn apart, since its samples weigh more. A verdict that came after a draw had no
//! chance in it, so those are apart too. A sample stays with the difficulty that it had when it could first be drawn, and
//! a difficulty stays apart when it loses its penalty.

use std::collections::{HashMap, HashSet};

use super::draw::Stored;
use crate::base::error::Result;
use crate::base::json::{from_json, to_json};
use crate::model::log::{Field, NULL};
use crate::model::scheme::Scheme;
use crate::model::stored::Cell;
use crate::model::{Catalog, RULES_MODEL, Run, Status};
use crate::store::queries::since_draw::{EditedField, came_after};
use crate::store::{Snapshot, queries};

pub(super) struct Strata<'a> {
    scheme: &'a Scheme,
    /// The difficulties that have a penalty, or had one at a draw.
    apart: Vec<&'a String>,
    draws: usize,
    /// By sample, the verdicts that the first draw did not meet as they are now.
    changed: HashMap<String, Changed>,
    /// The samples that the judge has marked again since the first draw.
    pub rejudged: HashSet<String>,
}

struct Changed {
    cell: Cell,
    /// How many draws were made before it could be drawn.
    missed: usize,
    /// Its difficulty at the first draw that could take it, if that may differ from today's.
    difficulty: Option<String>,
}

/// The field that a sample needs in order to have a verdict, under the judge that the run had at this draw.
fn verdict_field(catalog: &Catalog, run: &Run, draw: &Stored) -> Result<Field> {
    let mut judges = catalog.log.trail(&Field::PrimaryJudge.of(&run.id)).0.iter();
    let then = judges.rfind(|edit| !came_after(&edit.batch, &draw.batch)).map_or(NULL, |edit| &edit.value);
    let judge = from_json::<Option<String>>(then)?.unwrap_or_default();
    Ok(if judge == RULES_MODEL { Field::Prediction } else { Field::Verdict(judge) })
}

/// Those of today's difficulties that have a penalty, or had one at any of the draws.
fn drawn_apart<'a>(catalog: &'a Catalog, draws: &[Stored]) -> Result<Vec<&'a String>> {
    let edits = catalog.log.trail(&Field::Scheme.own()).0;
    let mut earlier = Vec::new();
    for draw in draws.iter().filter(|draw| edits.iter().any(|edit| came_after(&edit.batch, &draw.batch))) {
        earlier.push(catalog.log.keeping(|edit| !came_after(&edit.batch, &draw.batch)).scheme()?.scheme);
    }
    let has_had_penalty = |id: &&String| {
        let mut schemes = earlier.iter().chain([catalog.scheme()]);
        schemes.any(|scheme| scheme.difficulty(id).is_some_and(|difficulty| difficulty.penalty.is_some()))
    };
    Ok(catalog.scheme().difficulties.iter().map(|each| &each.id).filter(has_had_penalty).collect())
}

impl<'a> Strata<'a> {
    pub async fn read(db: &mut Snapshot, catalog: &'a Catalog, run: &Run, draws: &[Stored]) -> Result<Self> {
        let (mut changed, mut rejudged) = (HashMap::<String, Changed>::new(), HashSet::new());
        for (number, draw) in draws.iter().enumerate() {
            let verdict = verdict_field(catalog, run, draw)?;
            let mut fields = vec![Field::Image, Field::Status, Field::Difficulty, verdict.clone()];
            fields.extend((verdict == Field::Prediction).then_some(Field::Label));
            let edited = queries::since_draw::edited_fields(db, &draw.batch, run, &fields).await?;
            for EditedField { id, category, difficulty, field, earlier } in edited {
                let field = Field::named(&field);
                let was_absent = match field {
                    Field::Status => earlier == to_json(&Status::Rejected),
                    Field::Difficulty => false,
                    _ => earlier == NULL,
                };
                if !was_absent && field != Field::Difficulty {
                    rejudged.extend((field == verdict).then_some(id));
                    continue;
                }
                let cell = Cell { category, difficulty, ..Cell::default() };
                let entry = changed.entry(id).or_insert(Changed { cell, missed: 0, difficulty: None });
                if was_absent {
                    (entry.missed, entry.difficulty) = (number + 1, None);
                } else if entry.missed == number {
                    entry.difficulty = Some(from_json::<Option<String>>(&earlier)?.unwrap_or_default());
                }
            }
        }
        Ok(Self {
            scheme: catalog.scheme(),
            apart: drawn_apart(catalog, draws)?,
            draws: draws.len(),
            changed,
            rejudged,
        })
    }

    /// The difficulties that are drawn apart, then None for all other samples.
    fn difficulties(&self) -> impl Iterator<Item = Option<&'a String>> {
        self.apart.iter().copied().map(Some).chain([None])
    }

    /// For each stratum in order, how many draws its verdicts missed, and its difficulty.
    pub fn names(&self) -> impl Iterator<Item = (usize, Option<&'a String>)> {
        (0..=self.draws).flat_map(|missed| self.difficulties().map(move |difficulty| (missed, difficulty)))
    }

    /// The stratum of a sample that has not changed since the first draw.
    pub fn of_unchanged(&self, difficulty: &str) -> usize {
        let id = self.scheme.difficulty(difficulty).map(|known| &known.id);
        self.difficulties().take_while(|each| each.is_some() && *each != id).count()
    }

    /// `difficulty` is today's.
    pub fn of(&self, sample: &str, difficulty: &str) -> usize {
        let Some(changed) = self.changed.get(sample) else { return self.of_unchanged(difficulty) };
        self.after_missing(changed.missed, changed.difficulty.as_deref().unwrap_or(difficulty))
    }

    /// The stratum of a verdict that missed so many draws, and had this difficulty at the next.
    pub fn after_missing(&self, missed: usize, difficulty: &str) -> usize {
        missed * self.difficulties().count() + self.of_unchanged(difficulty)
    }

    /// The samples whose stratum may not be the one that `of_unchanged` gives.
    pub fn changed(&self) -> impl Iterator<Item = (&String, &Cell)> {
        self.changed.iter().map(|(id, changed)| (id, &changed.cell))
    }
}
