//! Some samples' derived rows, and putting them in place of the old ones.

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

/// What tallies gain, by whether they are as first imported, category and difficulty.
#[derive(Default)]
pub(super) struct TallyDelta(BTreeMap<(bool, String, String), Totals>);

impl TallyDelta {
    fn add(&mut self, share: &SampleTally, times: i64) {
        for original in [false, true] {
            let cell = share.cell(original);
            let key = (original, cell.category.clone(), cell.difficulty.clone());
            self.0.entry(key).or_default().add(&cell.sheet, times);
        }
    }

    /// Takes the tallies that move out of their table, for `inserts` to put back.
    async fn apply(mut self, db: &mut WriteTransaction, inserts: &mut Inserts) -> Result<()> {
        self.0.retain(|_, sheet| *sheet != Totals::default());
        if self.0.is_empty() {
            return Ok(());
        }
        let taken = sqlx::query_as(
            "DELETE FROM tally
             WHERE (original, category, difficulty) IN (SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?))
             RETURNING original, category, difficulty, value",
        );
        let taken: Vec<(_, _, _, String)> =
            taken.bind(to_json(&Vec::from_iter(self.0.keys()))).fetch_all(db.connection()).await?;
        for (original, category, difficulty, stored) in taken {
            self.0.entry((original, category, difficulty)).or_default().add(&from_json(&stored)?, 1);
        }
        let cells = self.0.into_iter().filter(|(_, sheet)| *sheet != Totals::default()).collect();
        let added =
            inserts.add(db, "INSERT INTO tally ", cells, |mut row, ((original, category, difficulty), sheet)| {
                row.push_bind(original).push_bind(category).push_bind(difficulty).push_bind(to_json(&sheet));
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

/// What one sample's log comes to.
pub(super) struct SampleRows {
    sample: SampleRow,
    results: Vec<ResultRow>,
    share: SampleTally,
    share_json: String,
}

impl SampleRows {
    pub fn derive(catalog: &Catalog, log: &Log) -> Result<Self> {
        let Derived { position, sample, conflicted, results, share } = derive(catalog, log)?;
        let sample = SampleRow {
            position,
            id: log.sample.clone(),
            category: share.cell(false).category.clone(),
            difficulty: share.cell(false).difficulty.clone(),
            status: sample.status,
            conflicted,
            flags: sample_flags(&sample),
            attributes: to_json(&attributes_of(&sample)),
            kind: sample.kind,
            image: sample.image,
            label: sample.label,
        };
        Ok(Self { sample, results, share_json: to_json(&share), share })
    }

    /// As if so many more edits had come before its own, in the same batch.
    pub fn after(mut self, edits: i64) -> Self {
        self.sample.position += edits;
        self.results.iter_mut().flat_map(|result| &mut result.prediction).for_each(|seq| *seq += edits);
        self
    }
}

#[derive(Default)]
pub(super) struct Rows {
    samples: Vec<SampleRow>,
    /// These two each with its sample's position.
    shares: Vec<(i64, String)>,
    results: Vec<(i64, ResultRow)>,
    /// The position and id of each sample that is no longer in the set.
    removed: Vec<(i64, String)>,
    pub moves: TallyDelta,
}

impl Rows {
    /// With no samples yet.
    pub fn of_moves(moves: TallyDelta) -> Self {
        Self { moves, ..Self::default() }
    }

    /// All the work that needs no database.
    pub fn derive(catalog: &Catalog, logs: &[Log]) -> Result<Self> {
        let removed = logs.iter().filter(|log| log.is_removed());
        let removed = removed.filter_map(|log| Some((log.first_edit()?.place(), log.sample.clone()))).collect();
        let (logs, mut rows) =
            (Vec::from_iter(logs.iter().filter(|log| log.is_sample())), Self { removed, ..Self::default() });
        in_parallel(&logs, |log| SampleRows::derive(catalog, log))?.into_iter().for_each(|sample| rows.push(sample));
        Ok(rows)
    }

    pub fn push(&mut self, SampleRows { sample, results, share, share_json }: SampleRows) {
        self.shares.push((sample.position, share_json));
        self.moves.add(&share, 1);
        self.results.extend(results.into_iter().map(|result| (sample.position, result)));
        self.samples.push(sample);
    }

    pub async fn store(mut self, db: &mut WriteTransaction) -> Result<()> {
        // By id, since a merge can bring an earlier import of the same sample, which gives it another position.
        let taken_back = "
            DELETE FROM removed WHERE id IN (SELECT atom FROM json_each(?1));
            DELETE FROM result WHERE sample IN (SELECT position FROM sample WHERE id IN (SELECT atom FROM json_each(?1)));
            DELETE FROM share WHERE sample IN (SELECT position FROM sample WHERE id IN (SELECT atom FROM json_each(?1)))
            RETURNING value";
        let ids = self.samples.iter().map(|sample| &sample.id).chain(self.removed.iter().map(|(_, id)| id));
        let ids = to_json(&Vec::from_iter(ids));
        let old: Vec<String> = sqlx::query_scalar(taken_back).bind(ids).fetch_all(db.connection()).await?;
        for share in old {
            self.moves.add(&from_json(&share)?, -1);
        }
        if !self.removed.is_empty() {
            let moved = "DELETE FROM sample WHERE id IN (SELECT value ->> 1 FROM json_each(?1));
                         INSERT OR REPLACE INTO removed SELECT value ->> 0, value ->> 1 FROM json_each(?1)";
            sqlx::query(moved).bind(to_json(&self.removed)).execute(db.connection()).await?;
        }
        self.insert(db).await
    }

    /// For samples that have no rows yet.
    pub async fn insert(self, db: &mut WriteTransaction) -> Result<()> {
        let mut inserts = Inserts::new();
        self.moves.apply(db, &mut inserts).await?;
        let samples = inserts.add(db, "INSERT OR REPLACE INTO sample ", self.samples, |mut row, sample| {
            row.push_bind(sample.position).push_bind(sample.id);
            row.push_bind(sample.image.root).push_bind(sample.image.path).push_bind(sample.image.sha256);
            row.push_bind(sample.category).push_bind(sample.difficulty).push_bind(sample.status);
            row.push_bind(sample.conflicted).push_bind(sample.flags).push_bind(sample.attributes);
            row.push_bind(sample.label).push_bind(sample.kind);
        });
        samples.await?;
        let shares = inserts.add(db, "INSERT INTO share ", self.shares, |mut row, (position, share)| {
            row.push_bind(position).push_bind(share);
        });
        shares.await?;
        let results = inserts.add(db, "INSERT INTO result ", self.results, |mut row, (position, result)| {
            row.push_bind(position).push_bind(result.run).push_bind(result.judge).push_bind(result.prediction);
            row.push_bind(result.ned).push_bind(result.score).push_bind(result.flags).push_bind(to_json(&result.tags));
        });
        results.await?;
        inserts.finish(db).await
    }
}
