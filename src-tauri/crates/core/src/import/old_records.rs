//! Records that a run's files still hold under a name which has since passed to another image.
//!
//! Such a record does not say which image it was made from. It is known by repeating the prediction of the sample that
//! had the name before. One repeat can be chance, so most of the run's records under such names must be repeats.

use std::collections::{BTreeSet, HashMap, HashSet};

use sqlx::SqliteConnection;

use super::entrant::Entrant;
use super::identity::place;
use super::known::Known;
use super::paths::Fingerprint;
use crate::error::Result;
use crate::job::Job;
use crate::log::{Field, Log, NULL, to_json};
use crate::message::Notices;
use crate::model::{ImageRef, Prediction};
use crate::store::scan;

/// The sample that has a file name now.
pub(super) struct Holder<'a> {
    /// By which the runs keep their records.
    pub index: usize,
    pub id: &'a str,
    pub root: &'a str,
    pub path: &'a str,
}

/// The places that a sample's image has had, and the predictions that it has been given, each with its run's id.
struct History {
    places: HashSet<String>,
    predictions: HashSet<(String, Fingerprint)>,
}

impl History {
    fn of(log: &Log) -> Result<Self> {
        let mut history = Self { places: HashSet::new(), predictions: HashSet::new() };
        for edit in log.trail(&Field::Image.own()).in_force().filter(|edit| edit.value != NULL) {
            let image: ImageRef = edit.read()?;
            history.places.insert(place(&image.root, &image.path));
        }
        for (slot, trail) in log.trails().filter(|(slot, _)| slot.field == Field::Prediction) {
            for edit in trail.sourced().filter(|edit| edit.value != NULL) {
                history.predictions.insert((slot.run.clone(), fingerprint(&edit.read()?)));
            }
        }
        Ok(history)
    }
}

fn fingerprint(prediction: &Prediction) -> Fingerprint {
    Fingerprint::of(&to_json(&(&prediction.text, &prediction.regions)))
}

/// Takes those records out of the runs. `known` are the workspace's samples before this import.
pub(super) async fn leave_out_old_records(
    db: &mut SqliteConnection,
    entrants: &mut [Entrant],
    holders: Vec<Holder<'_>>,
    known: &[Known],
    notices: &mut Notices,
    job: &Job,
) -> Result<()> {
    if entrants.iter().all(|entrant| entrant.is_new) {
        return Ok(());
    }
    let holders: HashMap<String, Holder> = holders.into_iter().map(|it| (place(it.root, it.path), it)).collect();
    let renamed = sqlx::query_scalar(
        "SELECT DISTINCT sample FROM edit
         WHERE batch IN (SELECT seq FROM batch WHERE follows <> '[]' AND kind <> 'job') AND field = ? AND replaces <> ''",
    );
    let mut ids: Vec<String> = renamed.bind(Field::Image.to_string()).fetch_all(&mut *db).await?;
    for old in known {
        if let Some(holder) = holders.get(&place(&old.image.root, &old.image.path)).filter(|it| it.id != old.id) {
            ids.extend([old.id.clone(), holder.id.to_owned()]);
        }
    }
    let ids = Vec::from_iter(BTreeSet::from_iter(ids));
    let histories = scan(db, &ids, job, |log| Ok(Some((log.sample.clone(), History::of(log)?)))).await?;
    let histories: HashMap<String, History> = histories.into_iter().collect();

    let mut earlier_holders: HashMap<&String, Vec<&History>> = HashMap::new();
    for (id, history) in &histories {
        for place in history.places.iter().filter(|place| holders.get(*place).is_some_and(|it| it.id != id)) {
            earlier_holders.entry(place).or_default().push(history);
        }
    }
    for entrant in entrants {
        let (mut compared, mut repeats) = (0, Vec::new());
        for (place, earlier) in &earlier_holders {
            let holder = &holders[*place];
            let record = entrant.run.predictions.get(holder.index)?;
            let Some(record) = record.filter(|record| record.prediction.image.is_none()) else { continue };
            let prediction = (entrant.id.clone(), fingerprint(&record.prediction));
            let has_had_it = |history: &History| history.predictions.contains(&prediction);
            let has_had_any = |history: &&History| history.predictions.iter().any(|(run, _)| *run == entrant.id);
            compared += usize::from(earlier.iter().any(has_had_any));
            if earlier.iter().any(|it| has_had_it(it)) && !histories.get(holder.id).is_some_and(has_had_it) {
                repeats.push((holder.index, holder.path));
            }
        }
        if 2 * repeats.len() > compared {
            repeats.sort();
            repeats.into_iter().for_each(|(index, path)| entrant.run.leave_out_old_record(index, path, notices));
        }
    }
    Ok(())
}
