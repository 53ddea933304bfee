//! The provenance of an import: which earlier imports read the same source, and what this one may therefore do to their
//! samples and values.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::base::error::Result;
use crate::base::hash::sha256;
use crate::base::json::to_json;
use crate::features::import::read::description::SourceDescription;
use crate::files::names::SHORT_HASH;
use crate::files::paths::{composed, relative};
use crate::model::ImageRef;
use crate::model::log::{Batch, Field, Log, NULL};
use crate::model::stored::{IMPORT_GESTURE_PREFIX, SourceName};
use crate::store::queries::batches::ImportBatch;
use crate::store::queries::edits::{samples_changed_by, samples_listed_by};
use crate::store::{Roots, Snapshot, queries};

fn short_hash(text: &str) -> String {
    sha256(composed(text).as_bytes())[..SHORT_HASH].to_owned()
}

impl SourceDescription {
    /// The form in which the log keeps it, with each path taken from `root`.
    fn named_from(&self, root: &Path) -> SourceName {
        let hash = |path: &PathBuf| short_hash(&relative(path, root));
        SourceName {
            path: hash(&self.path),
            format: self.format,
            second_path: self.second_path.as_ref().map(hash),
            options: short_hash(&self.options),
            files: self.files.iter().map(hash).collect(),
            is_export: self.is_export,
            part: 0,
        }
    }

    /// Its relation to an earlier source, whose root is the folder `root`.
    fn relation_to(&self, earlier: &SourceName, root: &Path) -> Relation {
        let own = self.named_from(root);
        if own.format != earlier.format {
            return Relation::default();
        }
        let is_same_path = own.path == earlier.path;
        let has_same_labels = own.second_path == earlier.second_path;
        let shared = earlier.files.iter().filter(|file| own.files.contains(file)).count();
        let was_folder = earlier.path == short_hash("");
        let is_inside = earlier.files.is_empty() && was_folder && self.path.starts_with(root);
        let is_around = own.files.is_empty() && root.starts_with(&self.path);
        Relation {
            lists: is_same_path
                || (is_around && was_folder && !earlier.is_export)
                || (shared > 0 && shared == earlier.files.len()),
            replaces: has_same_labels && (is_same_path || shared > 0 || is_inside || is_around),
            withdraws: is_same_path && has_same_labels && own.options == earlier.options,
        }
    }
}

/// What the present import may do to the work of an earlier one. The default, which allows nothing, is for an unrelated
/// source.
#[derive(Clone, Copy, Default)]
pub(crate) struct Relation {
    /// It reads the whole of that source, so a sample that it lacks has been dropped.
    pub lists: bool,
    /// It reads that source or a part of it, so it may replace its labels.
    pub replaces: bool,
    /// It reads the same files in the same way, so a value that it lacks has been withdrawn.
    pub withdraws: bool,
}

fn gesture_of(root_id: &str, name: &SourceName) -> String {
    format!("{IMPORT_GESTURE_PREFIX}{root_id}\n{}", to_json(name))
}

/// The root's id and the source's name in an import's gesture. The first release recorded no name.
fn parse(gesture: &str) -> Option<(&str, Option<SourceName>)> {
    let rest = gesture.strip_prefix(IMPORT_GESTURE_PREFIX)?;
    let named = rest.rsplit_once('\n').and_then(|(root, name)| Some((root, Some(serde_json::from_str(name).ok()?))));
    Some(named.unwrap_or((rest, None)))
}

/// A key that is the same for every import of one source. A sample's field `sources` holds such keys.
pub(crate) fn key_of(gesture: &str) -> String {
    let (root, name) = parse(gesture).unwrap_or((gesture, None));
    short_hash(&to_json(&(root, name.map(|name| (name.path, name.format)))))
}

#[derive(Default)]
pub(crate) struct Provenance {
    /// The gesture of the present import's batch.
    pub gesture: String,
    /// The present source's key.
    pub key: String,
    /// Its relation to each earlier import.
    by_batch: HashMap<i64, Relation>,
    /// Its relation to each earlier source, over all imports of that.
    by_key: HashMap<String, Relation>,
    /// The samples that this source has listed before.
    pub listed_before: HashSet<String>,
    /// The samples that this source has listed or given a value before, each with the part in which it first did. A set
    /// comes in parts when one batch of it after another is saved under the same name.
    parts: HashMap<String, i64>,
    /// The parts of which the source has a sample now.
    present_parts: HashSet<i64>,
    /// Where the source is this workspace's export, the batches whose work is in it.
    pub exported_batches: HashSet<i64>,
}

impl Provenance {
    pub fn new(description: &SourceDescription, root_id: &str) -> Self {
        let gesture = gesture_of(root_id, &description.named_from(&description.root));
        Self { key: key_of(&gesture), gesture, ..Self::default() }
    }

    /// Compares the source with each earlier import. `is_listed` says whether the source has the image of the sample
    /// with an id.
    ///
    /// An earlier source whose folder has gone, or that the first release imported, cannot be recognised by its path.
    /// It is taken to be this one if this one has most of its samples.
    pub async fn compare_with_log(
        &mut self,
        db: &mut Snapshot,
        description: &SourceDescription,
        root_id: &str,
        roots: &Roots,
        is_listed: impl Fn(&str) -> bool + Send,
    ) -> Result<()> {
        for ImportBatch { seq: batch, gesture } in queries::batches::imports(db).await? {
            let Some((root, name)) = parse(&gesture) else { continue };
            let key = key_of(&gesture);
            let folder = match root == root_id {
                true => Some(description.root.clone()),
                false => {
                    let folder = roots.folder_of(&ImageRef { root: root.to_owned(), ..ImageRef::default() });
                    folder.and_then(|folder| dunce::canonicalize(folder).ok())
                }
            };
            let is_certain = name.is_some() && folder.is_some();
            let mut relation = match (&name, &folder) {
                (Some(name), Some(folder)) => description.relation_to(name, folder),
                (Some(name), None) if name.is_export == description.is_export => {
                    description.relation_to(name, &description.root)
                }
                (None, Some(folder)) if *folder == description.root => description.relation_to_unnamed,
                (None, None) if !description.is_export => description.relation_to_unnamed,
                _ => continue,
            };
            let samples = match description.format.is_some() && (relation.lists || (relation.replaces && !is_certain)) {
                true => samples_listed_by(db, batch).await?,
                false => Vec::new(),
            };
            if !is_certain && 2 * samples.iter().filter(|id| is_listed(id)).count() <= samples.len() {
                if !samples.is_empty() {
                    continue;
                }
                // An import that added no sample is judged as the one of the same source that did.
                let Some(first) = self.by_key.get(&key) else { continue };
                relation.withdraws &= first.withdraws && name.is_some();
            }
            let listed = if relation.lists { samples } else { Vec::new() };
            let given_values = if relation.withdraws { samples_changed_by(db, batch).await? } else { Vec::new() };
            // The first release recorded no part, so each of its imports may have been one.
            let part = name.map_or(-batch, |name| name.part);
            for id in listed.iter().cloned().chain(given_values) {
                self.parts.entry(id).or_insert(part);
            }
            self.listed_before.extend(listed);
            self.by_batch.insert(batch, relation);
            let all = self.by_key.entry(key).or_insert(relation);
            all.lists |= relation.lists;
            all.replaces |= relation.replaces;
        }
        Ok(())
    }

    pub fn of_batch(&self, batch: &Batch) -> Relation {
        self.by_batch.get(&batch.seq).copied().unwrap_or_default()
    }

    pub fn of_key(&self, key: &str) -> Relation {
        self.by_key.get(key).copied().unwrap_or_default()
    }

    /// The samples that this source has listed or given a value before.
    pub fn earlier_samples(&self) -> impl Iterator<Item = &String> {
        self.parts.keys()
    }

    /// Works out from its samples which parts the source holds now, and records that in the gesture. If it has no
    /// sample of an earlier part, it is the next part.
    pub fn find_parts<'a>(&mut self, samples: impl IntoIterator<Item = &'a String>) {
        self.present_parts = samples.into_iter().filter_map(|id| self.parts.get(id).copied()).collect();
        let next = || self.parts.values().max().map_or(0, |last| last.max(&0) + 1);
        let part = self.present_parts.iter().max().copied().unwrap_or_else(next);
        if let Some((root, Some(name))) = parse(&self.gesture) {
            self.gesture = gesture_of(root, &SourceName { part, ..name });
        }
    }

    /// Whether the sample came in a part that the source holds now, so that its absence means something.
    pub fn is_of_a_present_part(&self, sample: &str) -> bool {
        self.parts.get(sample).is_some_and(|part| self.present_parts.contains(part))
    }

    /// The earlier imports that read the same files in the same way.
    pub fn repeated_batches(&self) -> Vec<i64> {
        self.by_batch.iter().filter(|(_, relation)| relation.withdraws).map(|(batch, _)| *batch).collect()
    }

    /// Whether the sample came from this source, or from one that it overlaps.
    pub fn is_own(&self, log: &Log) -> Result<bool> {
        let mut relations = sources(log)?.into_iter().chain(first_source(log)).map(|key| self.of_key(&key));
        Ok(relations.any(|relation| relation.lists || relation.replaces))
    }
}

/// The key of the source that added the sample, or that last brought it back.
fn first_source(log: &Log) -> Option<String> {
    let images = log.history(&Field::Image.own()).sourced();
    images.rev().take_while(|edit| edit.value != NULL).last().map(|edit| key_of(&edit.batch.gesture))
}

/// The keys of the sources that list a sample. They are stored only if they differ from just its first source.
pub(crate) fn sources(log: &Log) -> Result<Vec<String>> {
    Ok(log.read(&Field::Sources.own())?.unwrap_or_else(|| Vec::from_iter(first_source(log))))
}
