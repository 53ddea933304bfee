//! Leaving out a run's outdated records: those under a file name that has since passed to another image.
//!
//! Such a record does not say which image it was made from. It is recognised in two ways:
//!
//! - It states the label of the sample that had the name before.
//! - It repeats that sample's prediction or verdict. One repeat can be chance, so most of the run's records under such
//!   names must be repeats.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::known::KnownSample;
use super::runs::IncomingRun;
use super::samples::place;
use crate::base::error::Result;
use crate::base::hash::sha256;
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::message::Notices;
use crate::files::paths::Fingerprint;
use crate::model::log::{Field, Log, NULL};
use crate::model::{ImageRef, Prediction, Sample, Verdict};
use crate::store::{Snapshot, queries, scan};

/// The sample that has a file name now.
pub(crate) struct NameOwner<'a> {
    /// The index under which the runs keep its records.
    pub index: usize,
    pub id: &'a str,
    pub root: &'a str,
    pub path: &'a str,
    /// The label that this import gives it, if any.
    pub label: Option<Fingerprint>,
}

/// The places and the labels that a sample has had, and the records that it has been given, each with its run's id.
#[derive(Default)]
struct History {
    places: HashSet<String>,
    /// By SHA-256.
    labels: HashMap<String, Fingerprint>,
    predictions: HashSet<(String, Fingerprint)>,
    /// The lengths of the predictions, in characters.
    lengths: HashSet<(String, usize)>,
    verdicts: HashSet<(String, Fingerprint)>,
}

impl History {
    fn of(log: &Log) -> Result<Self> {
        let mut history = Self::default();
        for edit in log.history(&Field::Image.own()).in_force().filter(|edit| edit.value != NULL) {
            let image: ImageRef = edit.read()?;
            history.places.insert(place(&image.root, &image.path));
        }
        // A page's label is made of its regions, and has no edits of its own.
        let mut labels = Vec::from_iter(Sample::current(log)?.label);
        labels.extend(Sample::from_edits(&log.original())?.label);
        for edit in log.history(&Field::Label.own()).in_force() {
            labels.extend(edit.read::<Option<String>>()?);
        }
        history.labels.extend(labels.iter().map(|label| (sha256(label), Fingerprint::of(label))));
        for (slot, field) in log.histories() {
            for edit in field.sourced().filter(|edit| edit.value != NULL) {
                match slot.field {
                    Field::Prediction => {
                        let prediction: Prediction = edit.read()?;
                        history.predictions.insert((slot.run.clone(), prediction_fingerprint(&prediction)));
                        history.lengths.insert((slot.run.clone(), prediction.text.chars().count()));
                    }
                    Field::Verdict(_) => {
                        history.verdicts.insert((slot.run.clone(), verdict_fingerprint(&edit.read()?)));
                    }
                    _ => {}
                }
            }
        }
        Ok(history)
    }

    fn has_prediction_of(&self, run: &str) -> bool {
        self.predictions.iter().any(|(id, _)| id == run)
    }

    fn has_verdict_of(&self, run: &str) -> bool {
        self.verdicts.iter().any(|(id, _)| id == run)
    }
}

/// A file name that has passed from some samples to another.
struct PassedName<'a> {
    owner: &'a NameOwner<'a>,
    /// The owner's own history. None if it is a new sample.
    own: Option<&'a History>,
    /// The histories of the samples that had the name before.
    earlier: Vec<&'a History>,
}

/// Which of the samples that have had a name a record fits.
#[derive(Clone, Copy, PartialEq)]
enum SampleFit {
    Owner,
    Earlier,
    Both,
    Neither,
}

impl PassedName<'_> {
    fn fit(&self, fits: impl Fn(&History) -> bool) -> SampleFit {
        match (self.own.is_some_and(&fits), self.earlier.iter().any(|history| fits(history))) {
            (true, false) => SampleFit::Owner,
            (false, true) => SampleFit::Earlier,
            (true, true) => SampleFit::Both,
            (false, false) => SampleFit::Neither,
        }
    }

    /// The fit of the label that a record states, given as its SHA-256.
    fn fit_of_label(&self, stated: Option<&str>) -> SampleFit {
        let Some(stated) = stated else { return SampleFit::Neither };
        let is_owners_new_label = |history: &&History| {
            self.owner.label.as_ref().is_some_and(|label| history.labels.get(stated) == Some(label))
        };
        if self.earlier.iter().any(is_owners_new_label) {
            return SampleFit::Both;
        }
        self.fit(|history| history.labels.contains_key(stated))
    }

    /// None where the run has no prediction under this name, or the prediction states its image's hash.
    fn fit_of_predictions_label(&self, run: &IncomingRun) -> Result<Option<SampleFit>> {
        Ok(match run.source.predictions.get(self.owner.index)? {
            Some(record) if record.prediction.image.is_none() => {
                Some(self.fit_of_label(record.label_sha256.as_deref()))
            }
            _ => None,
        })
    }

    /// The same for the verdict of the judge with this index.
    fn fit_of_verdicts_label(&self, run: &IncomingRun, judge: usize) -> Result<Option<SampleFit>> {
        Ok(match run.source.verdicts[judge].get(self.owner.index)? {
            Some(verdict) if !verdict.fields.to_map().contains_key("image_sha256") => {
                Some(self.fit_of_label(Some(&verdict.basis.label)))
            }
            _ => None,
        })
    }

    /// None where the run has no prediction under this name, or there is nothing to compare it with.
    fn fit_of_prediction(&self, run: &IncomingRun) -> Result<Option<SampleFit>> {
        let Some(record) = run.source.predictions.get(self.owner.index)? else { return Ok(None) };
        if record.prediction.image.is_some() || !self.earlier.iter().any(|it| it.has_prediction_of(&run.id)) {
            return Ok(None);
        }
        let prediction = (run.id.clone(), prediction_fingerprint(&record.prediction));
        Ok(Some(self.fit(|history| history.predictions.contains(&prediction))))
    }

    /// The fit of the verdict of the judge with this index. The length that it states for its prediction decides if it
    /// can, and otherwise its marks do.
    fn fit_of_verdict(&self, run: &IncomingRun, judge: usize) -> Result<Option<SampleFit>> {
        let index = self.owner.index;
        let Some(verdict) = run.source.verdicts[judge].get(index)? else { return Ok(None) };
        if verdict.fields.to_map().contains_key("image_sha256") {
            return Ok(None);
        }
        let length = verdict.recorded.map(|recorded| (run.id.clone(), recorded.prediction_chars));
        if let Some(record) = run.source.predictions.get(index)? {
            let prediction = (run.id.clone(), prediction_fingerprint(&record.prediction));
            let is_new = !self.own.is_some_and(|own| own.predictions.contains(&prediction));
            // Marks repeat easily by chance, so a verdict that comes with a new prediction is taken to be for that.
            let may_be_its_verdict = match &length {
                Some((_, chars)) => *chars == record.prediction.text.chars().count(),
                None => verdict.reason.is_empty(),
            };
            if is_new && may_be_its_verdict {
                return Ok(Some(SampleFit::Owner));
            }
        }
        let marks = (run.id.clone(), verdict_fingerprint(&verdict));
        let by_marks = self.fit(|history| history.verdicts.contains(&marks));
        let by_length = length.map(|length| self.fit(|history| history.lengths.contains(&length)));
        Ok(match by_length {
            Some(SampleFit::Owner | SampleFit::Earlier) => by_length,
            _ => self.earlier.iter().any(|it| it.has_verdict_of(&run.id)).then_some(by_marks),
        })
    }
}

fn prediction_fingerprint(prediction: &Prediction) -> Fingerprint {
    Fingerprint::of(&to_json(&(&prediction.text, &prediction.regions)))
}

fn verdict_fingerprint(verdict: &Verdict) -> Fingerprint {
    Fingerprint::of(&to_json(&(BTreeMap::from_iter(&verdict.marks), &verdict.tags, &verdict.reason)))
}

/// The owners of the names whose record fits only an earlier sample, if that is true of most records. A record that
/// fits both samples says nothing, and is not counted.
fn with_old_records<'a>(
    names: &[PassedName<'a>],
    fit_of: impl Fn(&PassedName) -> Result<Option<SampleFit>>,
) -> Result<Vec<&'a NameOwner<'a>>> {
    let mut compared = 0;
    let mut repeats = Vec::new();
    for name in names {
        let Some(fit) = fit_of(name)? else { continue };
        compared += usize::from(fit != SampleFit::Both);
        if fit == SampleFit::Earlier {
            repeats.push(name.owner);
        }
    }
    Ok(if 2 * repeats.len() > compared { repeats } else { Vec::new() })
}

/// The owners of the names whose record states the label of an earlier sample only.
///
/// If there are more of those than records with their owner's label, the file uses the old names. Then a record whose
/// label decides nothing is outdated too.
fn with_old_labels<'a>(
    names: &[PassedName<'a>],
    fit_of: impl Fn(&PassedName) -> Result<Option<SampleFit>>,
) -> Result<Vec<&'a NameOwner<'a>>> {
    let mut fits = Vec::new();
    for name in names {
        fits.extend(fit_of(name)?.map(|fit| (name.owner, fit)));
    }
    let count = |wanted: SampleFit| fits.iter().filter(|(_, fit)| *fit == wanted).count();
    let uses_old_names = count(SampleFit::Earlier) > count(SampleFit::Owner);
    let is_outdated = |fit: SampleFit| if uses_old_names { fit != SampleFit::Owner } else { fit == SampleFit::Earlier };
    Ok(fits.into_iter().filter(|(_, fit)| is_outdated(*fit)).map(|(owner, _)| owner).collect())
}

/// The owners that are in either list, in the order of their indices.
fn each_once<'a>(mut owners: Vec<&'a NameOwner<'a>>, more: Vec<&'a NameOwner<'a>>) -> Vec<&'a NameOwner<'a>> {
    owners.extend(more);
    owners.sort_by_key(|owner| owner.index);
    owners.dedup_by_key(|owner| owner.index);
    owners
}

/// Removes the outdated records from the runs. `known` are the workspace's samples before this import.
pub(super) async fn leave_out_old_records(
    db: &mut Snapshot,
    runs: &mut [IncomingRun],
    owners: Vec<NameOwner<'_>>,
    known: &[KnownSample],
    notices: &mut Notices,
    job: &Job,
) -> Result<()> {
    if runs.is_empty() {
        return Ok(());
    }
    let owners: HashMap<String, NameOwner> = owners.into_iter().map(|it| (place(it.root, it.path), it)).collect();
    let mut ids = queries::edits::samples_with_image_replaced(db).await?;
    for old in known {
        if let Some(owner) = owners.get(&place(&old.image.root, &old.image.path)).filter(|it| it.id != old.id) {
            ids.extend([old.id.clone(), owner.id.to_owned()]);
        }
    }
    let ids = Vec::from_iter(BTreeSet::from_iter(ids));
    let histories = scan(db, &ids, job, |log| Ok(Some((log.sample.clone(), History::of(log)?)))).await?;
    let histories: HashMap<String, History> = histories.into_iter().collect();

    let mut earlier_owners: HashMap<&String, Vec<&History>> = HashMap::new();
    for (id, history) in &histories {
        for place in history.places.iter().filter(|place| owners.get(*place).is_some_and(|it| it.id != id)) {
            earlier_owners.entry(place).or_default().push(history);
        }
    }
    let passed_name = |(place, earlier): (&String, _)| {
        let owner = &owners[place];
        PassedName { owner, own: histories.get(owner.id), earlier }
    };
    let mut names = Vec::from_iter(earlier_owners.into_iter().map(passed_name));
    names.sort_by_key(|name| name.owner.index);
    for run in runs {
        let repeats = with_old_records(&names, |name| name.fit_of_prediction(run))?;
        let mislabelled = with_old_labels(&names, |name| name.fit_of_predictions_label(run))?;
        for owner in each_once(repeats, mislabelled) {
            run.source.leave_out_old_record(owner.index, owner.path, notices);
        }
        for judge in 0..run.source.verdicts.len() {
            let repeats = with_old_records(&names, |name| name.fit_of_verdict(run, judge))?;
            let mislabelled = with_old_labels(&names, |name| name.fit_of_verdicts_label(run, judge))?;
            for owner in each_once(repeats, mislabelled) {
                run.source.leave_out_old_verdict(judge, owner.index, owner.path, notices);
            }
        }
    }
    Ok(())
}
