//! Writing the derived tables. `sample`, `result` and `share` have each sample's rows, and `tally` has their sums.
//!
//! `share` stores a sample's `SampleTally`, so that exactly what it added can be subtracted when the sample changes.

use std::collections::BTreeMap;

use errata_metrics::tally::Sum;

use super::WriteTransaction;
use super::derive::{Derived, ResultRow, attributes_of, derive, sample_flags};
use super::inserts::Inserts;
use crate::base::error::Result;
use crate::base::json::{from_json, to_json};
use crate::base::parallel::in_parallel;
use crate::model::log::Log;
use crate::model::stored::{SampleTally, Totals};
use crate::model::{Catalog, ImageRef, Kind, Status};

/// Identifies a row of `tally`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TallyKey {
    /// Whether it sums the samples as first imported, or as they are now.
    original: bool,
    category: String,
    difficulty: String,
}

/// What has to be added to the rows of `tally`.
#[derive(Default)]
pub(super) struct TallyDelta(BTreeMap<TallyKey, Totals>);

impl TallyDelta {
    fn add(&mut self, tally: &SampleTally, times: i64) {
        for original in [false, true] {
            let cell = tally.cell(original);
            let key = TallyKey { original, category: cell.category.clone(), difficulty: cell.difficulty.clone() };

            self.0.entry(key).or_default().add(&cell.sheet, times);
        }
    }

    /// Deletes the rows that change, and gives their new values to `inserts`. A row that sums to nothing is not put
    /// back.
    async fn apply(mut self, db: &mut WriteTransaction, inserts: &mut Inserts) -> Result<()> {
        self.0.retain(|_, totals| *totals != Totals::default());
        if self.0.is_empty() {
            return Ok(());
        }
        let sql = "DELETE FROM tally
                   WHERE (original, category, difficulty) IN (SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?))
                   RETURNING original, category, difficulty, value";
        let keys = to_json(&Vec::from_iter(self.0.keys().map(|key| (key.original, &key.category, &key.difficulty))));
        let deleted: Vec<(bool, String, String, String)> =
            sqlx::query_as(sql).bind(keys).fetch_all(db.connection()).await?;
        for (original, category, difficulty, old) in deleted {
            self.0.entry(TallyKey { original, category, difficulty }).or_default().add(&from_json(&old)?, 1);
        }
        let rows = self.0.into_iter().filter(|(_, totals)| *totals != Totals::default()).collect();
        let added = inserts.add(db, "INSERT INTO tally ", rows, |mut row, (key, totals)| {
            row.push_bind(key.original).push_bind(key.category).push_bind(key.difficulty).push_bind(to_json(&totals));
        });
        added.await
    }
}

struct SampleRow {
    position: i64,
    id: String,
    image: ImageRef,
    category: String,
    difficulty: String,
    status: Status,
    conflicted: bool,
    flags: i64,
    attributes: String,
    label: Option<String>,
    kind: Kind,
}

/// One sample's derived rows.
pub(super) struct SampleRows {
    sample: SampleRow,
    results: Vec<ResultRow>,
    tally: SampleTally,
    tally_json: String,
}

impl SampleRows {
    pub fn derive(catalog: &Catalog, log: &Log) -> Result<Self> {
        let Derived { position, sample, conflicted, results, tally } = derive(catalog, log)?;
        let sample = SampleRow {
            position,
            id: log.sample.clone(),
            category: tally.cell(false).category.clone(),
            difficulty: tally.cell(false).difficulty.clone(),
            status: sample.status,
            conflicted,
            flags: sample_flags(&sample),
            attributes: to_json(&attributes_of(&sample)),
            kind: sample.kind,
            image: sample.image,
            label: sample.label,
        };
        Ok(Self { sample, results, tally_json: to_json(&tally), tally })
    }

    /// Moves its edits this many places later in their batch.
    pub fn shifted_by(mut self, edits: i64) -> Self {
        self.sample.position += edits;
        for seq in self.results.iter_mut().flat_map(|result| &mut result.prediction) {
            *seq += edits;
        }
        self
    }
}

/// Some samples' derived rows.
#[derive(Default)]
pub(super) struct DerivedRows {
    samples: Vec<SampleRow>,
    /// Each sample's position, and its tally as JSON.
    tallies: Vec<(i64, String)>,
    /// Each result with its sample's position.
    results: Vec<(i64, ResultRow)>,
    /// The position and id of each sample that is no longer in the set.
    removed: Vec<(i64, String)>,
    pub delta: TallyDelta,
}

impl DerivedRows {
    /// Has no samples yet, and goes on adding to `delta`.
    pub fn with_delta(delta: TallyDelta) -> Self {
        Self { delta, ..Self::default() }
    }

    /// Derives the rows from the logs, in parallel. It needs no database, so it can run outside the write lock.
    pub fn derive(catalog: &Catalog, logs: &[Log]) -> Result<Self> {
        let removed = logs.iter().filter(|log| log.is_removed());
        let removed = removed.filter_map(|log| Some((log.first_edit()?.position(), log.sample.clone()))).collect();
        let mut rows = Self { removed, ..Self::default() };
        let in_the_set = Vec::from_iter(logs.iter().filter(|log| log.is_sample()));
        for sample in in_parallel(&in_the_set, |log| SampleRows::derive(catalog, log))? {
            rows.push(sample);
        }
        Ok(rows)
    }

    pub fn push(&mut self, SampleRows { sample, results, tally, tally_json }: SampleRows) {
        self.tallies.push((sample.position, tally_json));
        self.delta.add(&tally, 1);
        self.results.extend(results.into_iter().map(|result| (sample.position, result)));
        self.samples.push(sample);
    }

    /// Puts these rows in the place of the samples' old ones.
    pub async fn replace(mut self, db: &mut WriteTransaction) -> Result<()> {
        // Old rows are found by id. A merge can bring an earlier import of a sample, which gives it another position.
        let delete_old = "
            DELETE FROM removed WHERE id IN (SELECT atom FROM json_each(?1));
            DELETE FROM result WHERE sample IN (SELECT position FROM sample WHERE id IN (SELECT atom FROM json_each(?1)));
            DELETE FROM share WHERE sample IN (SELECT position FROM sample WHERE id IN (SELECT atom FROM json_each(?1)))
            RETURNING value";
        let ids = self.samples.iter().map(|sample| &sample.id).chain(self.removed.iter().map(|(_, id)| id));
        let ids = to_json(&Vec::from_iter(ids));
        let old: Vec<String> = sqlx::query_scalar(delete_old).bind(ids).fetch_all(db.connection()).await?;
        for tally in old {
            self.delta.add(&from_json(&tally)?, -1);
        }
        if !self.removed.is_empty() {
            let moved = "DELETE FROM sample WHERE id IN (SELECT value ->> 1 FROM json_each(?1));
                         INSERT OR REPLACE INTO removed SELECT value ->> 0, value ->> 1 FROM json_each(?1)";
            sqlx::query(moved).bind(to_json(&self.removed)).execute(db.connection()).await?;
        }
        self.insert(db).await
    }

    /// Inserts the rows of samples that have none yet.
    pub async fn insert(self, db: &mut WriteTransaction) -> Result<()> {
        let mut inserts = Inserts::new();
        self.delta.apply(db, &mut inserts).await?;
        let samples = inserts.add(db, "INSERT OR REPLACE INTO sample ", self.samples, |mut row, sample| {
            row.push_bind(sample.position).push_bind(sample.id);
            row.push_bind(sample.image.root).push_bind(sample.image.path).push_bind(sample.image.sha256);
            row.push_bind(sample.category).push_bind(sample.difficulty).push_bind(sample.status);
            row.push_bind(sample.conflicted).push_bind(sample.flags).push_bind(sample.attributes);
            row.push_bind(sample.label).push_bind(sample.kind);
        });
        samples.await?;
        let tallies = inserts.add(db, "INSERT INTO share ", self.tallies, |mut row, (position, tally)| {
            row.push_bind(position).push_bind(tally);
        });
        tallies.await?;
        let results = inserts.add(db, "INSERT INTO result ", self.results, |mut row, (position, result)| {
            row.push_bind(position).push_bind(result.run).push_bind(result.judge).push_bind(result.prediction);
            row.push_bind(result.ned).push_bind(result.score).push_bind(result.flags).push_bind(to_json(&result.tags));
            for figure in result.page_parts {
                row.push_bind(figure);
            }
        });
        results.await?;
        inserts.finish(db).await
    }
}
