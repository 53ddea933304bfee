//! The workspace's samples, with as much of each as an import needs to match it.

use std::collections::HashMap;
use std::path::Path;

use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::json::from_json;
use crate::features::import::read::sample_lookup::{SampleLookup, SampleNames};
use crate::files::image_places::is_image_name;
use crate::files::live_files::file_sha256;
use crate::files::paths::{folded, last_part};
use crate::model::log::{Field, NULL};
use crate::model::{Declared, ImageRef};
use crate::store::queries::images::SampleImage;
use crate::store::{Roots, Snapshot, queries, scan};

#[derive(Default)]
pub(crate) struct KnownSample {
    pub id: String,
    pub image: ImageRef,
    /// The id that its source now gives it, if that differs.
    pub source_id: Option<String>,
    /// No source lists it any more, but it is still in the set.
    pub is_dropped: bool,
    /// Another sample's image has since taken its file's name.
    pub is_displaced: bool,
    /// It has left the set. `image` is the last that it had.
    pub is_removed: bool,
}

impl From<SampleImage> for KnownSample {
    fn from(SampleImage { id, image }: SampleImage) -> Self {
        Self { id, image, ..Self::default() }
    }
}

/// Every sample of the set.
pub(crate) async fn known_samples(db: &mut Snapshot) -> Result<Vec<KnownSample>> {
    let mut known: Vec<KnownSample> = queries::images::all(db).await?.into_iter().map(KnownSample::from).collect();
    let edits = queries::edits::of_declared_and_sources(db).await?;
    let latest: HashMap<_, _> =
        edits.iter().map(|edit| ((&*edit.sample, Field::named(&edit.field)), &edit.value)).collect();
    if !latest.is_empty() {
        for sample in &mut known {
            let declared = latest.get(&(&*sample.id, Field::Declared)).map(|json| from_json::<Option<Declared>>(json));
            let is_dropped = latest.get(&(&*sample.id, Field::Sources)).is_some_and(|sources| *sources == "[]");
            sample.source_id = declared.transpose()?.flatten().and_then(|declared| declared.id);
            sample.is_dropped = is_dropped;
        }
    }
    mark_displaced(db, known).await
}

/// Only the samples that a source could mean, or whose id it could want. `names` are its ids, paths and hashes, as JSON.
pub(super) async fn related_samples(db: &mut Snapshot, names: String, roots: [&str; 2]) -> Result<Vec<KnownSample>> {
    let known = queries::images::named(db, names, roots).await?.into_iter().map(KnownSample::from).collect();
    mark_displaced(db, known).await
}

/// The samples that have left the set. One whose import was undone is not among them, since nothing is left of it.
pub(super) async fn removed_samples(db: &mut Snapshot, job: &Job) -> Result<Vec<KnownSample>> {
    let ids = queries::edits::samples_with_image_cleared(db).await?;
    scan(db, &ids, job, |log| {
        let is_removed = log.is_removed() && log.histories().any(|(_, history)| history.value() != NULL);
        let last_image = log.history(&Field::Image.own()).0.iter().rfind(|edit| edit.value != NULL);
        match last_image {
            Some(edit) if is_removed => Ok(Some(KnownSample {
                id: log.sample.clone(),
                image: edit.read()?,
                is_removed,
                ..KnownSample::default()
            })),
            _ => Ok(None),
        }
    })
    .await
}

/// Where several samples have one file name, it belongs to the last that was given it. The others are displaced.
async fn mark_displaced(db: &mut Snapshot, mut known: Vec<KnownSample>) -> Result<Vec<KnownSample>> {
    let file_of = |index: &usize| (&known[*index].image.root, &known[*index].image.path);
    let mut indices = Vec::from_iter(0..known.len());
    indices.sort_by_key(file_of);
    let groups = indices.chunk_by(|a, b| file_of(a) == file_of(b)).filter(|group| group.len() > 1);
    let groups: Vec<Vec<usize>> = groups.map(<[usize]>::to_vec).collect();
    let ids = Vec::from_iter(groups.iter().flatten().map(|&index| &known[index].id));
    let last_set = queries::images::last_set(db, &ids).await?;
    for group in groups {
        let owner = group.iter().copied().max_by_key(|&index| last_set.get(&known[index].id));
        for index in group {
            known[index].is_displaced = Some(index) != owner;
        }
    }
    Ok(known)
}

/// A lookup whose results are indices of `known`.
pub(crate) fn lookup_of(known: &[KnownSample], roots: &Roots) -> SampleLookup {
    let mut lookup = SampleLookup::default();
    for KnownSample { id, image, source_id, is_dropped, is_displaced, .. } in known {
        if !lookup.has_folder(&image.root) {
            let folder = roots.folder_of(&ImageRef { root: image.root.clone(), ..ImageRef::default() });
            lookup.add_folder(&image.root, folder.and_then(|folder| dunce::canonicalize(folder).ok()).as_deref());
        }
        lookup.add(SampleNames {
            id,
            source_id: if *is_dropped || *is_displaced { "" } else { source_id.as_ref().unwrap_or(id) },
            root: &image.root,
            path: if *is_displaced { "" } else { &image.path },
        });
        lookup.add_hash(image.sha256.as_deref());
    }
    lookup
}

/// Finds the workspace's sample that a table's row names.
pub(crate) struct KnownSampleLookup<'a> {
    pub samples: &'a [KnownSample],
    lookup: SampleLookup,
}

impl<'a> KnownSampleLookup<'a> {
    pub fn new(samples: &'a [KnownSample]) -> Self {
        Self { samples, lookup: lookup_of(samples, &Roots::default()) }
    }

    pub fn full_path(&self, index: usize) -> String {
        self.lookup.full_path(index)
    }

    /// The index of the sample that a row names by its `id` or by its image, which is `written` and leads to `file`.
    ///
    /// Two sets may both have an id `1` or an `images/1.png`, so a row that has another image names no sample.
    pub fn named(&self, id: Option<&str>, written: &str, file: &Path) -> Result<Option<usize>> {
        let has_same_image = |sample: &KnownSample| {
            if file.is_file() {
                sample.image.sha256.as_ref().is_none_or(|known| file_sha256(file).is_ok_and(|found| found == *known))
            } else {
                !is_image_name(written) || folded(last_part(written)) == folded(last_part(&sample.image.path))
            }
        };
        let by_id = match id.map(|id| self.lookup.by_id(id)).transpose() {
            // An id that may mean two samples does no harm beside an image.
            Err(_) if is_image_name(written) => None,
            found => found?.flatten(),
        };
        let by_image = if written.is_empty() { None } else { self.lookup.by_path(written) };
        Ok(by_id.into_iter().chain(by_image).find(|&index| has_same_image(&self.samples[index])))
    }
}
