//! The workspace's samples, as an import needs to know them.

use std::collections::HashMap;

use sqlx::SqliteConnection;

use super::finder::{Findable, Finder};
use crate::base::error::Result;
use crate::base::json::{from_json, to_json};
use crate::model::log::{Field, NULL};
use crate::model::{Declared, ImageRef};
use crate::store::{Roots, scan};

#[derive(Default, sqlx::FromRow)]
pub(crate) struct Known {
    pub id: String,
    #[sqlx(flatten)]
    pub image: ImageRef,
    /// What its source now calls it, where that is not its id.
    #[sqlx(skip)]
    pub source_id: Option<String>,
    /// No source lists it any more, but it is still in the set.
    #[sqlx(skip)]
    pub is_dropped: bool,
    /// Another sample's image has since taken its file's name.
    #[sqlx(skip)]
    pub is_displaced: bool,
    /// It has left the set. `image` is the last that it had.
    #[sqlx(skip)]
    pub is_removed: bool,
}

/// Every sample of the set.
pub(crate) async fn known_samples(db: &mut SqliteConnection) -> Result<Vec<Known>> {
    let all = sqlx::query_as("SELECT id, root, path, sha256 FROM sample ORDER BY position");
    let mut known: Vec<Known> = all.fetch_all(&mut *db).await?;
    let remarks = sqlx::query_as(
        "SELECT sample, field, value FROM edit CROSS JOIN batch ON batch.seq = edit.batch
         WHERE field IN (?, ?) AND published IS NOT NULL ORDER BY published, number",
    );
    let remarks = remarks.bind(Field::Declared.to_string()).bind(Field::Sources.to_string());
    let remarks: Vec<(String, String, String)> = remarks.fetch_all(&mut *db).await?;
    let latest: HashMap<_, _> =
        remarks.iter().map(|(id, field, value)| ((&**id, Field::named(field)), value)).collect();
    for old in known.iter_mut().take_while(|_| !latest.is_empty()) {
        let declared = latest.get(&(&*old.id, Field::Declared)).map(|json| from_json::<Option<Declared>>(json));
        let is_dropped = latest.get(&(&*old.id, Field::Sources)).is_some_and(|sources| *sources == "[]");
        (old.source_id, old.is_dropped) = (declared.transpose()?.flatten().and_then(|it| it.id), is_dropped);
    }
    mark_displaced(db, known).await
}

/// Only those that a source could mean, or whose id it could want. `names` are its ids, paths and hashes, as JSON.
pub(super) async fn related_samples(db: &mut SqliteConnection, names: String, roots: [&str; 2]) -> Result<Vec<Known>> {
    // A taken id gives way to the path, and that to the path with a dash and a number. `.` sorts just after the dash.
    let related = "WITH named AS MATERIALIZED (SELECT atom AS name FROM json_tree(?1) WHERE atom IS NOT NULL)
                   SELECT id, root, path, sha256 FROM sample
                   WHERE +position IN (SELECT position FROM named CROSS JOIN sample ON id >= name AND id < name || '.')
                      OR sha256 IN named OR (root IN (?2, ?3) AND path IN named)
                   ORDER BY position";
    let known = sqlx::query_as(related).bind(names).bind(roots[0]).bind(roots[1]).fetch_all(&mut *db).await?;
    mark_displaced(db, known).await
}

/// Those that have left the set. One whose import was undone has nothing left, and its id is free again.
pub(super) async fn removed_samples(db: &mut SqliteConnection, job: &crate::Job) -> Result<Vec<Known>> {
    let cleared = sqlx::query_scalar(
        "SELECT DISTINCT sample FROM edit
         WHERE batch IN (SELECT seq FROM batch WHERE follows <> '[]' AND kind <> 'job') AND field = ? AND value = ?",
    );
    let ids: Vec<String> = cleared.bind(Field::Image.to_string()).bind(NULL).fetch_all(&mut *db).await?;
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
async fn mark_displaced(db: &mut SqliteConnection, mut known: Vec<Known>) -> Result<Vec<Known>> {
    let place = |index: &usize| (&known[*index].image.root, &known[*index].image.path);
    let mut indices = Vec::from_iter(0..known.len());
    indices.sort_by_key(place);
    let rivals = indices.chunk_by(|a, b| place(a) == place(b)).filter(|rivals| rivals.len() > 1);
    let rivals: Vec<Vec<usize>> = rivals.map(<[usize]>::to_vec).collect();
    let placed = sqlx::query_as(
        "SELECT sample, max(published) FROM edit CROSS JOIN batch ON batch.seq = edit.batch
         WHERE sample IN (SELECT value FROM json_each(?)) AND field = ? AND published IS NOT NULL GROUP BY sample",
    );
    let ids = to_json(&Vec::from_iter(rivals.iter().flatten().map(|&index| &known[index].id)));
    let placed: Vec<(String, i64)> = placed.bind(ids).bind(Field::Image.to_string()).fetch_all(db).await?;
    let placed: HashMap<String, i64> = placed.into_iter().collect();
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
