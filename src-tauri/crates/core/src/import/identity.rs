//! Which of a source's samples the workspace has already, and what the new ones are called.

use std::collections::{HashMap, HashSet};

use super::finder::Finder;
use super::paths::join_key;
use super::source::{Samples, SourceSample};
use crate::error::Result;
use crate::log::to_json;
use crate::message::{Notices, say};
use crate::model::{ImageRef, unclaimed};
use crate::store::Roots;

#[derive(sqlx::FromRow)]
pub(crate) struct Known {
    pub id: String,
    #[sqlx(flatten)]
    pub image: ImageRef,
}

pub(crate) async fn known_samples(db: &mut sqlx::SqliteConnection) -> Result<Vec<Known>> {
    Ok(sqlx::query_as("SELECT id, root, path, sha256 FROM sample ORDER BY position").fetch_all(db).await?)
}

/// Only those that `identify` could take one of these samples for, or whose id one of them could want.
pub(super) async fn related_samples(
    db: &mut sqlx::SqliteConnection,
    samples: &Samples,
    roots: [&str; 2],
) -> Result<Vec<Known>> {
    let names = samples.iter().map(|sample| sample.map(|(_, it)| [Some(it.id), Some(it.path), it.sha256]));
    let names = to_json(&names.collect::<Result<Vec<_>>>()?);
    // A taken id gives way to the path, and that to the path with a dash and a number. `.` sorts just after the dash.
    let related = "WITH named AS MATERIALIZED (SELECT atom AS name FROM json_tree(?1) WHERE atom IS NOT NULL)
                   SELECT id, root, path, sha256 FROM sample
                   WHERE +position IN (SELECT position FROM named CROSS JOIN sample ON id >= name AND id < name || '.')
                      OR sha256 IN named OR (root IN (?2, ?3) AND path IN named)
                   ORDER BY position";
    Ok(sqlx::query_as(related).bind(names).bind(roots[0]).bind(roots[1]).fetch_all(db).await?)
}

pub(super) fn finder_of(known: &[Known]) -> Finder {
    Finder::new(known.iter().map(|old| [old.id.as_str(), &old.image.root, &old.image.path]))
}

#[derive(Clone, Copy)]
pub(super) struct Identity {
    pub is_new: bool,
    /// False where the workspace is to keep the image that it has.
    pub takes_image: bool,
    pub is_labelled: bool,
}

/// Gives each sample's id in the workspace too.
///
/// A sample is known by its place, or by its content together with its id or path. Two sets that both have an
/// `images/1.png` so stay apart, and a moved or exported set is found again.
pub(super) fn identify(
    samples: &Samples,
    [folder_root, unpacked_root]: [&str; 2],
    known: &[Known],
    roots: &Roots,
    notices: &mut Notices,
) -> Result<(Vec<String>, Vec<Identity>)> {
    let root_of = |sample: &SourceSample| if sample.unpacked.is_some() { unpacked_root } else { folder_root };
    let by_place: HashMap<_, &Known> = known.iter().map(|old| ((&*old.image.root, &*old.image.path), old)).collect();
    let by_id: HashMap<&str, &Known> = known.iter().map(|old| (&*old.id, old)).collect();
    let by_content: HashMap<_, &Known> =
        known.iter().map(|old| ((join_key(&old.image.path), &old.image.sha256), old)).collect();
    let (mut claimed, mut placed) = (HashSet::new(), vec![(None, None); samples.len()]);
    for sample in samples.iter().take_while(|_| !known.is_empty()) {
        let (index, sample) = sample?;
        let there = by_place.get(&(root_of(&sample), &*sample.path)).copied();
        let named = sample.extends.as_deref().and_then(|id| by_id.get(id).copied());
        claimed.extend(named.map(|old| old.id.as_str()));
        placed[index] = (there, named);
    }
    for (there, named) in &mut placed {
        *there = there.filter(|old| named.map_or_else(|| claimed.insert(&old.id), |named| named.id == old.id));
    }

    let (mut new_ids, mut identities) = (HashSet::new(), (Vec::new(), Vec::new()));
    for (sample, (in_place, named)) in samples.iter().zip(placed) {
        let (_, sample) = sample?;
        let is_labelled = sample.label.is_some() || sample.page.as_ref().is_some_and(|page| !page.is_bare());
        let elsewhere = || {
            let key = join_key(&sample.path);
            let is_same = |old: &&&Known| match (&old.image.sha256, &sample.sha256) {
                (Some(old), Some(new)) => old == new,
                _ => join_key(&old.image.path).ends_with(&key) || key.ends_with(&join_key(&old.image.path)),
            };
            let same_path = by_content.get(&(key.clone(), &sample.sha256)).filter(|_| sample.sha256.is_some());
            by_id.get(&*sample.id).filter(is_same).or(same_path).copied().filter(|old| claimed.insert(&old.id))
        };
        identities.extend([match in_place.or(named).or_else(elsewhere) {
            Some(old) => {
                let follows_the_file = !sample.is_missing && (in_place.is_some() || roots.locate(&old.image).is_none());
                if follows_the_file && old.image.sha256.is_some() && old.image.sha256 != sample.sha256 {
                    notices.add(
                        say!("Images that have changed since they were imported", "导入之后发生过变化的图片"),
                        &sample.path,
                    );
                }
                (old.id.clone(), Identity { is_new: false, takes_image: follows_the_file, is_labelled })
            }
            None => {
                let is_taken = |id: &str| id.is_empty() || by_id.contains_key(id) || new_ids.contains(id);
                let id = if is_taken(&sample.id) { unclaimed(&sample.path, is_taken) } else { sample.id.clone() };
                if id != sample.id {
                    notices.add(
                        say!("Samples whose id was taken are named by their path", "id 已被占用的样本改用路径命名"),
                        &id,
                    );
                }
                new_ids.insert(id.clone());
                (id, Identity { is_new: true, takes_image: true, is_labelled })
            }
        }]);
    }
    Ok(identities)
}
