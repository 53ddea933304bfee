//! The workspace's samples, as an import needs to know them.

use std::collections::HashMap;

use super::finder::{Findable, Finder};
use crate::base::error::Result;
use crate::base::json::from_json;
use crate::model::log::{Field, NULL};
use crate::model::{Declared, ImageRef};
use crate::store::queries::images::SampleImage;
use crate::store::{Roots, Snapshot, queries, scan};

#[derive(Default)]
pub(crate) struct Known {
    pub id: String,
    pub image: ImageRef,
    /// What its source now calls it, where that is not its id.
    pub source_id: Option<String>,
    /// No source lists it any more, but it is still in the set.
    pub is_dropped: bool,
    /// Another sample's image has since taken its file's name.
    pub is_displaced: bool,
    /// It has left the set. `image` is the last that it had.
    pub is_removed: bool,
}

impl From<SampleImage> for Known {
    fn from(SampleImage { id, image }: SampleImage) -> Self {
        Self { id, image, ..Self::default() }
    }
}

/// Every sample of the set.
pub(crate) async fn known_samples(db: &mut Snapshot) -> Result<Vec<Known>> {
    let mut known: Vec<Known> = queries::images::all(db).await?.into_iter().map(Known::from).collect();
    let remarks = queries::edits::of_declared_and_sources(db).await?;
    let latest: HashMap<_, _> =
        remarks.iter().map(|edit| ((&*edit.sample, Field::named(&edit.field)), &edit.value)).collect();
    for old in known.iter_mut().take_while(|_| !latest.is_empty()) {
        let declared = latest.get(&(&*old.id, Field::Declared)).map(|json| from_json::<Option<Declared>>(json));
        let is_dropped = latest.get(&(&*old.id, Field::Sources)).is_some_and(|sources| *sources == "[]");
        (old.source_id, old.is_dropped) = (declared.transpose()?.flatten().and_then(|it| it.id), is_dropped);
    }
    mark_displaced(db, known).await
}

/// Only those that a source could mean, or whose id it could want. `names` are its ids, paths and hashes, as JSON.
pub(super) async fn related_samples(db: &mut Snapshot, names: String, roots: [&str; 2]) -> Result<Vec<Known>> {
    let known = queries::images::named(db, names, roots).await?.into_iter().map(Known::from).collect();
    mark_displaced(db, known).await
}

/// Those that have left the set. One whose import was undone has nothing left, and its id is free again.
pub(super) async fn removed_samples(db: &mut Snapshot, job: &crate::Job) -> Result<Vec<Known>> {
    let ids = queries::edits::samples_with_image_cleared(db).await?;
    scan(db, &ids, job, |log| {
        let images = log.trail(&Field::Image.own());
        let is_removed = log.is_removed() && log.trails().any(|(_, trail)| trail.value() != NULL);
        let last = images.0.iter().rfind(|edit| edit.value != NULL).filter(|_| is_removed);
        let known = |image| Known { id: log.sample.clone(), image, is_removed, ..Known::default() };
        last.map(|edit| edit.read().map(known)).transpose()
    })
    .await
}

/// Of several samples with one file name, the last to get it has it.
async fn mark_displaced(db: &mut Snapshot, mut known: Vec<Known>) -> Result<Vec<Known>> {
    let place = |index: &usize| (&known[*index].image.root, &known[*index].image.path);
    let mut indices = Vec::from_iter(0..known.len());
    indices.sort_by_key(place);
    let rivals = indices.chunk_by(|a, b| place(a) == place(b)).filter(|rivals| rivals.len() > 1);
    let rivals: Vec<Vec<usize>> = rivals.map(<[usize]>::to_vec).collect();
    let ids = Vec::from_iter(rivals.iter().flatten().map(|&index| &known[index].id));
    let placed = queries::images::last_set(db, &ids).await?;
    for rivals in rivals {
        let last = rivals.iter().copied().max_by_key(|&index| placed.get(&known[index].id));
        rivals.into_iter().for_each(|index| known[index].is_displaced = Some(index) != last);
    }
    Ok(known)
}

pub(super) fn finder_of(known: &[Known], roots: &Roots) -> Finder {
    let mut finder = Finder::default();
    for Known { id, image, source_id, is_dropped, is_displaced, .. } in known {
        if !finder.has_folder(&image.root) {
            let folder = roots.folder_of(&ImageRef { root: image.root.clone(), ..ImageRef::default() });
            finder.add_folder(&image.root, folder.and_then(|folder| dunce::canonicalize(folder).ok()).as_deref());
        }
        finder.add(Findable {
            id,
            source_id: if *is_dropped || *is_displaced { "" } else { source_id.as_ref().unwrap_or(id) },
            root: &image.root,
            path: if *is_displaced { "" } else { &image.path },
        });
        finder.add_hash(image.sha256.as_deref());
    }
    finder
}
