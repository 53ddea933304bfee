//! The strata of a run's verdicts. All the verdicts of one stratum had the same chance of being drawn.
//!
//! - Each difficulty with a penalty has its own stratum, because its samples weigh more. It keeps that stratum if it
//!   later loses its penalty.
//! - Verdicts that came after a draw had no chance in it, so they have their own strata too.
//! - A sample stays in the stratum of the difficulty that it had when it could first be drawn.

use std::collections::{HashMap, HashSet};

use super::draw::LoggedDraw;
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
    penalised: Vec<&'a String>,
    draws: usize,
    /// By sample, the verdicts that came after the first draw, or whose difficulty has changed since it.
    changed: HashMap<String, Changed>,
    /// The samples that the judge has marked again since the first draw.
    pub rejudged: HashSet<String>,
}

struct Changed {
    cell: Cell,
    /// How many draws were made before it could be drawn.
    missed_draws: usize,
    /// Its difficulty at the first draw that could have drawn it, if that may differ from the current one.
    difficulty: Option<String>,
}

/// The field that a sample needs in order to have a verdict, under the judge that the run had at this draw.
fn verdict_field(catalog: &Catalog, run: &Run, draw: &LoggedDraw) -> Result<Field> {
    let mut judges = catalog.log.history(&Field::PrimaryJudge.of(&run.id)).0.iter();
    let then = judges.rfind(|edit| !came_after(&edit.batch, &draw.batch)).map_or(NULL, |edit| &edit.value);
    let judge = from_json::<Option<String>>(then)?.unwrap_or_default();
    Ok(if judge == RULES_MODEL { Field::Prediction } else { Field::Verdict(judge) })
}

/// Those of the current difficulties that have a penalty, or had one at any of the draws.
fn penalised_difficulties<'a>(catalog: &'a Catalog, draws: &[LoggedDraw]) -> Result<Vec<&'a String>> {
    let edits = catalog.log.history(&Field::Scheme.own()).0;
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
    pub async fn read(db: &mut Snapshot, catalog: &'a Catalog, run: &Run, draws: &[LoggedDraw]) -> Result<Self> {
        let mut changed = HashMap::<String, Changed>::new();
        let mut rejudged = HashSet::new();
        for (number, draw) in draws.iter().enumerate() {
            let verdict = verdict_field(catalog, run, draw)?;
            let mut fields = vec![Field::Image, Field::Status, Field::Difficulty, verdict.clone()];
            if verdict == Field::Prediction {
                // The built-in judge needs a label too.
                fields.push(Field::Label);
            }
            let edited = queries::since_draw::edited_fields(db, &draw.batch, run, &fields).await?;
            for EditedField { id, category, difficulty, field, earlier } in edited {
                let field = Field::named(&field);
                let was_absent = match field {
                    Field::Status => earlier == to_json(&Status::Rejected),
                    Field::Difficulty => false,
                    _ => earlier == NULL,
                };
                if !was_absent && field != Field::Difficulty {
                    if field == verdict {
                        rejudged.insert(id);
                    }
                    continue;
                }
                let cell = Cell { category, difficulty, ..Cell::default() };
                let entry = changed.entry(id).or_insert(Changed { cell, missed_draws: 0, difficulty: None });
                if was_absent {
                    entry.missed_draws = number + 1;
                    entry.difficulty = None;
                } else if entry.missed_draws == number {
                    entry.difficulty = Some(from_json::<Option<String>>(&earlier)?.unwrap_or_default());
                }
            }
        }
        Ok(Self {
            scheme: catalog.scheme(),
            penalised: penalised_difficulties(catalog, draws)?,
            draws: draws.len(),
            changed,
            rejudged,
        })
    }

    /// The difficulties that have their own strata, then None for all other samples.
    fn difficulties(&self) -> impl Iterator<Item = Option<&'a String>> {
        self.penalised.iter().copied().map(Some).chain([None])
    }

    /// For each stratum in order, how many draws its verdicts missed, and its difficulty.
    pub fn names(&self) -> impl Iterator<Item = (usize, Option<&'a String>)> {
        (0..=self.draws).flat_map(|missed_draws| self.difficulties().map(move |difficulty| (missed_draws, difficulty)))
    }

    /// The stratum of a sample that has not changed since the first draw.
    pub fn of_unchanged(&self, difficulty: &str) -> usize {
        let id = self.scheme.difficulty(difficulty).map(|known| &known.id);
        self.difficulties().take_while(|each| each.is_some() && *each != id).count()
    }

    /// The index of a sample's stratum. `difficulty` is its current one.
    pub fn of(&self, sample: &str, difficulty: &str) -> usize {
        let Some(changed) = self.changed.get(sample) else { return self.of_unchanged(difficulty) };
        self.after_missing(changed.missed_draws, changed.difficulty.as_deref().unwrap_or(difficulty))
    }

    /// The stratum of a verdict that missed this many draws, and had this difficulty at the next.
    pub fn after_missing(&self, missed_draws: usize, difficulty: &str) -> usize {
        missed_draws * self.difficulties().count() + self.of_unchanged(difficulty)
    }

    /// The samples whose stratum may not be the one that `of_unchanged` gives.
    pub fn changed(&self) -> impl Iterator<Item = (&String, &Cell)> {
        self.changed.iter().map(|(id, changed)| (id, &changed.cell))
    }
}
