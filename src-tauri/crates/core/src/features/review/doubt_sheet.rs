//! The doubts of a whole set, the likeliest first: as a plain list, and as the sheet's rows with their groups.

use std::collections::HashSet;

use errata_metrics::doubts::{Calibration, Strength};
use serde::Serialize;
use ts_rs::TS;

use super::Until;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::json::{from_json, to_json};
use crate::features::doubts::{Class, DoubtCounts, DoubtSummary, StoredDoubt};
use crate::model::filter::Filter;
use crate::store::doubts::{self, DoubtRow, GroupRow};
use crate::store::queries::listing::filtered_ids;
use crate::store::{CHUNK, Snapshot, Subject, Workspace};

/// Fewer doubts with the same change are quicker to answer one by one. A group's row shows this many.
const SMALLEST_GROUP: usize = 3;
/// The most doubts of a group that are given at once.
const LARGEST_WALL: usize = 2000;

#[derive(Clone, Debug, Serialize, TS)]
pub struct ListedDoubt {
    pub sample: String,
    #[serde(flatten)]
    pub doubt: StoredDoubt,
    /// That the label is wrong here.
    pub probability: f64,
    /// The same for all doubts that make the same change.
    pub group: String,
}

/// One doubt, or a group of them.
#[derive(Clone, Debug, Serialize, TS)]
pub struct SheetRow {
    /// The one doubt, or the first few of the group.
    pub doubts: Vec<ListedDoubt>,
    /// Null for a single doubt.
    pub group_id: Option<String>,
    pub size: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct DoubtSheet {
    pub rows: Vec<SheetRow>,
    pub summary: DoubtSummary,
    /// How many samples of the whole set are still to be examined.
    pub unexamined: usize,
}

fn strength(class: &str, weight: f64) -> Result<Strength> {
    Ok(from_json::<Class>(class)?.with_weight(weight))
}

fn listed(
    calibration: &Calibration,
    DoubtRow { sample, group_id, class, weight, value }: DoubtRow,
) -> Result<ListedDoubt> {
    let group = group_id.split(':').next().unwrap_or_default().to_owned();
    Ok(ListedDoubt {
        sample,
        doubt: from_json(&value)?,
        probability: calibration.probability(strength(&class, weight)?),
        group,
    })
}

/// Keeps the `limit` likeliest of the items that are worth listing, in that order. Each comes with its class and weight.
fn likeliest<T>(
    calibration: &Calibration,
    items: impl Iterator<Item = (T, String, f64)>,
    limit: usize,
) -> Result<Vec<T>> {
    let mut kept = Vec::new();
    for (item, class, weight) in items {
        let strength = strength(&class, weight)?;
        kept.extend(calibration.is_listed(strength).then(|| (calibration.probability(strength), item)));
    }
    kept.sort_by(|(one, _), (other, _)| other.total_cmp(one));
    Ok(kept.into_iter().take(limit).map(|(_, item)| item).collect())
}

async fn read_listed(db: &mut Snapshot, calibration: &Calibration, ids: &[i64]) -> Result<Vec<ListedDoubt>> {
    doubts::doubt_rows(db, ids).await?.into_iter().map(|row| listed(calibration, row)).collect()
}

/// Groups of the whole set, among which are its `limit` likeliest.
async fn leading_groups(
    db: &mut Snapshot,
    counts: &DoubtCounts,
    calibration: &Calibration,
    limit: usize,
) -> Result<Vec<GroupRow>> {
    let (mut groups, mut probabilities) = (Vec::new(), Vec::new());
    for (class, highest) in counts.open_classes(calibration) {
        let room = limit.saturating_sub(probabilities.iter().filter(|&&probability| probability >= highest).count());
        if room == 0 {
            break;
        }
        let found = doubts::heaviest_groups(db, &to_json(&class), room).await?;
        probabilities.extend(found.iter().map(|group| calibration.probability(class.with_weight(group.weight))));
        groups.extend(found);
    }
    Ok(groups)
}

impl Workspace {
    /// The open doubts of the samples that pass a filter, the likeliest first. It examines what has changed.
    pub async fn list_doubts(&self, filter: &Filter, limit: Option<usize>, job: &Job) -> Result<Vec<ListedDoubt>> {
        self.examine(Subject::Labels, filter, Until::Done, job).await?;
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let ids = filtered_ids(&mut db, &catalog, filter, job).await?;
        let limit = limit.unwrap_or(usize::MAX);
        if self.read_only_notice().is_none() {
            let calibration = DoubtCounts::read(&mut db, None).await?.calibration();
            let chosen = likeliest(&calibration, doubts::weights_within(&mut db, &ids).await?.into_iter(), limit)?;
            return read_listed(&mut db, &calibration, &chosen).await;
        }
        // Nothing can be stored, so the samples are examined now.
        let (mut rows, mut counted) = (Vec::new(), Vec::new());
        for ids in ids.chunks(CHUNK) {
            for (_, examined) in self.examine_labels(&mut db, &catalog, ids, job).await? {
                rows.extend(examined.doubts);
                counted.extend(examined.counted);
            }
        }
        let calibration = DoubtCounts::of_keys(counted).calibration();
        let with_strength = |row: DoubtRow| {
            let (class, weight) = (row.class.clone(), row.weight);
            (row, class, weight)
        };
        likeliest(&calibration, rows.into_iter().map(with_strength), limit)?
            .into_iter()
            .map(|row| listed(&calibration, row))
            .collect()
    }

    /// The first `limit` rows of the sheet, from what has been examined so far. With no filter, it reads no more of a
    /// large set than of a small one.
    pub async fn doubt_sheet(&self, filter: &Filter, limit: usize, job: &Job) -> Result<DoubtSheet> {
        self.require_writable()?;
        let (mut db, scope) = self.scope_of(filter, job).await?;
        let counts = DoubtCounts::read(&mut db, None).await?;
        let calibration = counts.calibration();
        let (groups, summary) = match &scope {
            Some(ids) => (
                doubts::groups_within(&mut db, ids).await?,
                DoubtCounts::read(&mut db, Some(ids)).await?.summary(&calibration),
            ),
            None => (leading_groups(&mut db, &counts, &calibration, limit).await?, counts.summary(&calibration)),
        };
        let groups = groups.into_iter().map(|group| ((group.group_id, group.size as usize), group.class, group.weight));

        let scope = scope.as_ref().map(|ids| HashSet::from_iter(ids.iter().map(String::as_str)));
        let mut rows = Vec::new();
        for (group_id, size) in likeliest(&calibration, groups, limit)? {
            let members = doubts::members(&mut db, &group_id, scope.as_ref(), SMALLEST_GROUP).await?;
            let doubts = read_listed(&mut db, &calibration, &members).await?;
            match size {
                SMALLEST_GROUP.. => rows.push(SheetRow { doubts, group_id: Some(group_id), size }),
                _ => rows.extend(doubts.into_iter().map(|doubt| SheetRow {
                    doubts: vec![doubt],
                    group_id: None,
                    size: 1,
                })),
            }
        }
        rows.sort_by(|one, other| other.doubts[0].probability.total_cmp(&one.doubts[0].probability));
        Ok(DoubtSheet { rows, summary, unexamined: Subject::Labels.count_unexamined(&mut db).await? })
    }

    /// The open doubts of one of the sheet's groups, the heaviest first.
    pub async fn doubt_group(&self, group_id: &str, filter: &Filter, job: &Job) -> Result<Vec<ListedDoubt>> {
        let (mut db, scope) = self.scope_of(filter, job).await?;
        let scope = scope.as_ref().map(|ids| HashSet::from_iter(ids.iter().map(String::as_str)));
        let members = doubts::members(&mut db, group_id, scope.as_ref(), LARGEST_WALL).await?;
        let calibration = DoubtCounts::read(&mut db, None).await?.calibration();
        read_listed(&mut db, &calibration, &members).await
    }

    /// A snapshot, with the samples that pass a filter. None stands for all.
    async fn scope_of(&self, filter: &Filter, job: &Job) -> Result<(Snapshot, Option<Vec<String>>)> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let ids =
            if *filter == Filter::default() { None } else { Some(filtered_ids(&mut db, &catalog, filter, job).await?) };
        Ok((db, ids))
    }
}
