//! Matching a source's samples with the workspace's, and giving the new ones their ids.
//!
//! A sample is its image, so the hash decides. Names count only among identical images, and where there is no hash.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::hash::Hash;
use std::path::Path;

use tokio::task::block_in_place;

use super::known::KnownSample;
use super::label_fingerprints::{label_fingerprint, label_of, labels_of};
use super::old_records::NameOwner;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::message::{Notices, localised};
use crate::base::parallel::in_parallel;
use crate::features::validation::ImageHashes;
use crate::files::live_files::file_sha256;
use crate::files::paths::{Fingerprint, composed, join_key, last_part, without_extension};
use crate::formats::reading::{Samples, SourceSample};
use crate::model::log::{Field, Log, Slot};
use crate::model::privacy::public_id;
use crate::model::stored::{SOURCE_DOCUMENT_HASH, SOURCE_PAGE};
use crate::model::{ImageRef, Sample, Status, free_name};
use crate::store::{Roots, Snapshot, scan};

/// The result of matching for one of the source's samples.
#[derive(Clone, Copy)]
pub(crate) struct SampleMatch {
    pub is_new: bool,
    /// False if the workspace is to keep the image that it has.
    pub takes_image: bool,
    pub is_labelled: bool,
}

/// The parts of a source's sample that matching compares.
pub(crate) struct IncomingSample<'a> {
    id: String,
    root: &'a str,
    path: String,
    sha256: Option<String>,
    is_missing: bool,
    extends: Option<String>,
    label: Option<Fingerprint>,
    /// Set for a page that this import has drawn.
    document_page: Option<Fingerprint>,
}

impl<'a> IncomingSample<'a> {
    /// The ids are those of the source's root, and of the folder that its embedded images are unpacked into.
    pub fn all(samples: &Samples, root_id: &'a str, unpacked_id: &'a str) -> Result<Vec<Self>> {
        let of = |sample: SourceSample| Self {
            label: label_fingerprint(sample.label.as_deref(), sample.page.as_ref()),
            document_page: sample.unpacked.as_ref().and_then(|_| document_page(&sample.attributes)),
            root: if sample.unpacked.is_some() { unpacked_id } else { root_id },
            id: public_id(&sample.id).into_owned(),
            path: sample.path,
            sha256: sample.sha256,
            is_missing: sample.is_missing,
            extends: sample.extends,
        };
        samples.iter().map(|sample| Ok(of(sample?.1))).collect()
    }

    /// `ids` are those that the samples have in the workspace.
    pub fn name_owners<'h>(all: &'h [Self], ids: &'h [String]) -> Vec<NameOwner<'h>> {
        let pairs = all.iter().zip(ids).enumerate();
        pairs
            .map(|(index, (new, id))| NameOwner { index, id, root: new.root, path: &new.path, label: new.label })
            .collect()
    }

    /// The ids, paths and hashes of all of them, as JSON.
    pub fn names_json(all: &[Self]) -> String {
        to_json(&Vec::from_iter(all.iter().map(|new| (&new.id, &new.path, &new.sha256))))
    }

    /// The ids of the known samples whose image is among these.
    pub fn known_ids_among<'k>(all: &[Self], known: &'k [KnownSample]) -> HashSet<&'k str> {
        let names: HashSet<&String> = all.iter().flat_map(|new| new.sha256.iter().chain(&new.extends)).collect();
        let missing: HashSet<&String> = all.iter().filter(|new| new.is_missing).map(|new| &new.path).collect();
        let is_listed = |old: &&KnownSample| {
            old.image.sha256.iter().chain([&old.id]).any(|name| names.contains(name))
                || missing.contains(&old.image.path)
        };
        known.iter().filter(is_listed).map(|old| &*old.id).collect()
    }
}

/// Stands for one page of one document's exact bytes.
fn document_page(attributes: &BTreeMap<String, String>) -> Option<Fingerprint> {
    Some(Fingerprint::of(&to_json(&(attributes.get(SOURCE_DOCUMENT_HASH)?, attributes.get(SOURCE_PAGE)?))))
}

/// Whether a person has left any of these fields with another value than the files gave it.
pub(crate) fn has_edits(log: &Log, among: impl Fn(&Slot) -> bool) -> bool {
    log.histories().any(|(slot, history)| among(slot) && history.is_edited())
}

/// The work that another image would inherit if it were matched with a sample.
struct Inheritance {
    label: Option<Fingerprint>,
    /// Whether a person has changed anything but the label. An approval and a review do not count, since they lapse
    /// when the image changes.
    has_other_work: bool,
}

impl Inheritance {
    fn of(log: &Log) -> Result<Self> {
        let sample = Sample::from_edits(&log.current())?;
        let is_other_work = |slot: &Slot| match slot.field {
            Field::Image | Field::Label | Field::Content => false,
            Field::Status => sample.status != Status::Approved,
            _ => slot.run.is_empty() && !slot.field.is_bookkeeping(),
        };
        Ok(Self { label: label_of(&sample), has_other_work: has_edits(log, is_other_work) })
    }

    /// Whether the new image would inherit nothing beyond what the source states for it anyway.
    fn adds_nothing_to(&self, new: &IncomingSample) -> bool {
        self.label == new.label && !self.has_other_work
    }
}

/// Whether the two images look alike. None where either cannot be read, as when the new file has overwritten the old.
fn looks_alike(new: &IncomingSample, folder: &Path, old: &ImageRef, roots: &Roots) -> Option<bool> {
    let before = ImageHashes::of(&roots.find_unchanged(old).ok()?)?;
    let now = ImageHashes::of(&folder.join(&new.path))?;
    if new.sha256.as_ref() != Some(&now.sha256) {
        return None;
    }
    Some(before.perceptual?.is_near(&now.perceptual?))
}

/// Whether the file that the workspace reads for this image still has its content.
pub(crate) fn is_intact(image: &ImageRef, roots: &Roots) -> bool {
    let has_content = |file| image.sha256.as_ref().is_none_or(|then| file_sha256(file).is_ok_and(|now| now == *then));
    roots.locate(image).as_deref().is_some_and(has_content)
}

/// A file's root and path as one key, which is the same in either Unicode form.
pub(super) fn place(root: &str, path: &str) -> String {
    format!("{root}/{}", composed(path))
}

/// Pairs the source's samples with the workspace's, one to one.
pub(crate) struct SampleMatcher<'a> {
    incoming: &'a [IncomingSample<'a>],
    known: &'a [KnownSample],
    roots: &'a Roots,
    /// The ids of the samples that this source has listed before.
    own: &'a HashSet<String>,
    /// For each incoming sample, the index of the known one.
    partners: Vec<Option<usize>>,
    is_paired: Vec<bool>,
    /// The incoming samples whose image is another version of the workspace's own: an export's, or a page drawn again.
    converted: HashSet<usize>,
}

impl<'a> SampleMatcher<'a> {
    pub fn new(
        incoming: &'a [IncomingSample<'a>],
        known: &'a [KnownSample],
        roots: &'a Roots,
        own: &'a HashSet<String>,
    ) -> Self {
        Self {
            incoming,
            known,
            roots,
            own,
            partners: vec![None; incoming.len()],
            is_paired: vec![false; known.len()],
            converted: HashSet::new(),
        }
    }

    /// Applies the rules in turn, from the surest to the least sure.
    ///
    /// `folder` is the source's root. With `by_name`, another image under a known name is that sample's, whatever its
    /// label. `is_as_exported` says whether this workspace wrote the image at a path.
    pub async fn pair(
        &mut self,
        db: &mut Snapshot,
        folder: &Path,
        by_name: bool,
        is_as_exported: impl Fn(&str) -> bool + Send,
        job: &Job,
    ) -> Result<()> {
        self.pair_by(|old| Some(&old.id), |new| new.extends.as_ref());
        self.pair_renamed_duplicates(db, job).await?;
        self.pair_by_hash();
        self.pair_pages_drawn_again(db, job).await?;
        self.pair_converted_images(is_as_exported);
        self.pair_without_hash();
        self.pair_changed_images(db, folder, by_name, job).await
    }

    /// The source's samples that have no partner yet.
    fn unpaired(&self) -> impl Iterator<Item = (usize, &'a IncomingSample<'a>)> {
        self.incoming.iter().enumerate().filter(|(index, _)| self.partners[*index].is_none())
    }

    /// The workspace's samples that have no partner yet.
    fn free(&self) -> impl Iterator<Item = (usize, &'a KnownSample)> {
        self.known.iter().enumerate().filter(|(index, _)| !self.is_paired[*index])
    }

    /// The pairs of an incoming and a known index that have a key in common, among the samples with no partner yet.
    /// Samples with the same key are paired in order.
    fn candidates<K: Eq + Hash, Keys: IntoIterator<Item = K>>(
        &self,
        keys_of_old: impl Fn(&'a KnownSample) -> Keys,
        key_of_new: impl Fn(&'a IncomingSample<'a>) -> Option<K>,
    ) -> Vec<(usize, usize)> {
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (index, new) in self.unpaired() {
            if let Some(key) = key_of_new(new) {
                waiting.entry(key).or_default().push_back(index);
            }
        }
        if waiting.is_empty() {
            return Vec::new();
        }
        let partner = |(index, old)| {
            Some((keys_of_old(old).into_iter().find_map(|key| waiting.get_mut(&key)?.pop_front())?, index))
        };
        self.free().filter_map(partner).collect()
    }

    fn join(&mut self, pairs: impl IntoIterator<Item = (usize, usize)>) {
        for (new, old) in pairs {
            if self.partners[new].is_none() && !self.is_paired[old] {
                self.partners[new] = Some(old);
                self.is_paired[old] = true;
            }
        }
    }

    fn pair_by<K: Eq + Hash, Keys: IntoIterator<Item = K>>(
        &mut self,
        keys_of_old: impl Fn(&'a KnownSample) -> Keys,
        key_of_new: impl Fn(&'a IncomingSample<'a>) -> Option<K>,
    ) {
        self.join(self.candidates(keys_of_old, key_of_new));
    }

    async fn labels(db: &mut Snapshot, ids: Vec<String>, job: &Job) -> Result<HashMap<String, Vec<Fingerprint>>> {
        Ok(scan(db, &ids, job, |log| Ok(Some((log.sample.clone(), labels_of(log)?)))).await?.into_iter().collect())
    }

    /// Pairs identical images by their labels if one of them has a new name, since all their names may have shifted.
    async fn pair_renamed_duplicates(&mut self, db: &mut Snapshot, job: &Job) -> Result<()> {
        let mut places: HashMap<&String, HashSet<String>> = HashMap::new();
        for ImageRef { root, path, sha256 } in self.free().map(|(_, old)| &old.image) {
            if let Some(sha256) = sha256 {
                places.entry(sha256).or_default().insert(place(root, path));
            }
        }
        let has_moved = |new: &'a IncomingSample| {
            let sha256 = new.sha256.as_ref()?;
            let known_places = places.get(sha256)?;
            (known_places.len() > 1 && !known_places.contains(&place(new.root, &new.path))).then_some(sha256)
        };
        let moved: HashSet<&String> = self.unpaired().filter_map(|(_, new)| has_moved(new)).collect();
        let duplicates = self.free().filter(|(_, old)| old.image.sha256.as_ref().is_some_and(|it| moved.contains(it)));
        let ids = duplicates.filter(|(_, old)| !self.is_another_file(old)).map(|(_, old)| old.id.clone()).collect();
        let labels = Self::labels(db, ids, job).await?;
        for with_id in [true, false] {
            let keys = |old: &'a KnownSample| {
                let key = move |label: &Fingerprint| (&old.image.sha256, *label, with_id.then_some(&old.id));
                labels.get(&old.id).into_iter().flatten().map(key)
            };
            self.pair_by(keys, |new| Some((&new.sha256, new.label?, with_id.then_some(&new.id))));
        }
        Ok(())
    }

    /// Whether a known sample is another file in the source's folder, which came with another list. Two files of one
    /// folder are two samples, even if they are identical.
    fn is_another_file(&self, old: &KnownSample) -> bool {
        self.incoming.first().is_some_and(|new| new.root == old.image.root)
            && !self.own.contains(&old.id)
            && is_intact(&old.image, self.roots)
    }

    fn pair_by_hash(&mut self) {
        self.pair_by(
            |old| Some((old.image.sha256.as_ref()?, place(&old.image.root, &old.image.path))),
            |new| Some((new.sha256.as_ref()?, place(new.root, &new.path))),
        );
        let wanted: HashSet<_> = self.unpaired().filter_map(|(_, new)| new.sha256.as_ref()).collect();
        let is_wanted = |old: &KnownSample| old.image.sha256.as_ref().is_some_and(|it| wanted.contains(it));
        let open = self.free().filter(|(_, old)| is_wanted(old) && !self.is_another_file(old));
        let open: HashSet<&String> = open.map(|(_, old)| &old.id).collect();
        // Among identical images the closest name decides: the id, then the path, then the file's stem, and last any.
        let names: [fn(&str, &str) -> String; 4] = [
            |id, _| composed(id).into(),
            |_, path| join_key(&composed(path)),
            |_, path| composed(without_extension(last_part(path))).into(),
            |_, _| String::new(),
        ];
        for name in names {
            self.pair_by(
                |old| open.contains(&old.id).then(|| (&old.image.sha256, name(&old.id, &old.image.path))),
                |new| Some((&new.sha256, name(&new.id, &new.path))),
            );
        }
    }

    /// Pairs the pages of an unchanged document. With other fonts or another release, they are drawn with other pixels.
    async fn pair_pages_drawn_again(&mut self, db: &mut Snapshot, job: &Job) -> Result<()> {
        if self.unpaired().all(|(_, new)| new.document_page.is_none()) {
            return Ok(());
        }
        let ids =
            Vec::from_iter(self.free().filter(|(_, old)| self.own.contains(&old.id)).map(|(_, it)| it.id.clone()));
        let page_of = |log: &Log| {
            Ok(document_page(&Sample::from_edits(&log.current())?.attributes).map(|page| (log.sample.clone(), page)))
        };
        let pages: HashMap<String, Fingerprint> = scan(db, &ids, job, page_of).await?.into_iter().collect();
        let pairs = self.candidates(|old| pages.get(&old.id).copied(), |new| new.document_page);
        let kept = pairs.iter().filter(|&&(_, old)| is_intact(&self.known[old].image, self.roots));
        self.converted.extend(Vec::from_iter(kept.map(|&(new, _)| new)));
        self.join(pairs);
        Ok(())
    }

    /// Pairs by id the images that an export turned upright or converted, and which therefore have another hash.
    fn pair_converted_images(&mut self, is_as_exported: impl Fn(&str) -> bool) {
        let mut pairs = self.candidates(|old| (!self.own.contains(&old.id)).then_some(&old.id), |new| Some(&new.id));
        pairs.retain(|&(new, old)| {
            self.incoming[new].root != self.known[old].image.root && is_as_exported(&self.incoming[new].path)
        });
        self.converted.extend(pairs.iter().map(|&(new, _)| new));
        self.join(pairs);
    }

    /// Pairs the samples whose image is missing now, or was missing before. The file's place decides, or else the id
    /// together with the end of the path.
    fn pair_without_hash(&mut self) {
        let in_place = self.in_place();
        let by_id = self.candidates(|old| Some(composed(&old.id)), |new| Some(composed(&new.id)));
        let Self { incoming, known, .. } = *self;
        let ends_alike = |&(new, old): &(usize, usize)| {
            let [new, old] = [&incoming[new].path, &known[old].image.path].map(|path| join_key(&composed(path)));
            new.ends_with(&old) || old.ends_with(&new)
        };
        let lacks_hash =
            |&(new, old): &(usize, usize)| incoming[new].sha256.is_none() || known[old].image.sha256.is_none();
        self.join(in_place.into_iter().filter(|pair| lacks_hash(pair) || incoming[pair.0].is_missing));
        self.join(by_id.into_iter().filter(lacks_hash).filter(ends_alike));
    }

    /// The candidates that have the same root and path.
    fn in_place(&self) -> Vec<(usize, usize)> {
        let own_place = |old: &KnownSample| (!old.is_displaced).then(|| place(&old.image.root, &old.image.path));
        self.candidates(own_place, |new| Some(place(new.root, &new.path)))
    }

    /// Pairs the images that were saved again or touched up, and so have another hash. Such an image must have kept
    /// both its name and its label. A label that several images have proves little, unless every changed image has kept
    /// its own.
    ///
    /// Another image may also have been put beside an unchanged label, so the two must look alike. If they cannot be
    /// compared, they are paired only if the new one inherits no work by that.
    async fn pair_changed_images(&mut self, db: &mut Snapshot, folder: &Path, by_name: bool, job: &Job) -> Result<()> {
        let Self { incoming, known, own, .. } = *self;
        let mut pairs = self.in_place();
        pairs.extend(self.candidates(|old| (by_name || own.contains(&old.id)).then_some(&old.id), |new| Some(&new.id)));
        if pairs.is_empty() || by_name {
            self.join(pairs);
            return Ok(());
        }
        let ids: HashSet<String> = pairs.iter().map(|&(_, old)| known[old].id.clone()).collect();
        let labels = Self::labels(db, ids.into_iter().collect(), job).await?;
        let keeps_label = |&(new, old): &(usize, usize)| {
            incoming[new].label.is_some_and(|label| labels[&known[old].id].contains(&label))
        };
        let mut counts: HashMap<Option<Fingerprint>, usize> = HashMap::new();
        for new in incoming {
            *counts.entry(new.label).or_default() += 1;
        }
        let all_keep = pairs.iter().all(keeps_label);
        pairs.retain(|pair| keeps_label(pair) && (all_keep || counts[&incoming[pair.0].label] == 1));

        let ids: HashSet<String> = pairs.iter().map(|&(_, old)| known[old].id.clone()).collect();
        let ids = Vec::from_iter(ids);
        let inheritances = scan(db, &ids, job, |log| Ok(Some((log.sample.clone(), Inheritance::of(log)?)))).await?;
        let inheritances: HashMap<String, Inheritance> = inheritances.into_iter().collect();
        let roots = self.roots;
        let confirmed = block_in_place(|| {
            in_parallel(&pairs, |&pair: &(usize, usize)| {
                job.fail_if_cancelled()?;
                let new = &incoming[pair.0];
                let old = &known[pair.1];
                let is_same = looks_alike(new, folder, &old.image, roots)
                    .unwrap_or_else(|| inheritances[&old.id].adds_nothing_to(new));
                Ok(is_same.then_some(pair))
            })
        })?;
        self.join(confirmed.into_iter().flatten());
        Ok(())
    }

    /// For each of the source's samples, its id in the workspace and the result of matching.
    pub fn finish(self, samples: &Samples, notices: &mut Notices) -> Result<(Vec<String>, Vec<SampleMatch>)> {
        let old_ids: HashSet<&str> = self.known.iter().map(|old| &*old.id).collect();
        let old_places: HashSet<_> = self.known.iter().map(|old| (&*old.image.root, &*old.image.path)).collect();
        let mut new_ids = HashSet::new();
        let mut ids = Vec::new();
        let mut matches = Vec::new();
        for sample in samples.iter() {
            let (index, sample) = sample?;
            let is_labelled = sample.label.is_some() || sample.page.as_ref().is_some_and(|page| !page.is_bare());
            let new = self.incoming.get(index);
            if let Some((new, old)) = new.and_then(|new| Some((new, &self.known[self.partners[index]?]))) {
                let takes_image = !self.converted.contains(&index) && self.takes_image(new, old, notices);
                ids.push(old.id.clone());
                matches.push(SampleMatch { is_new: false, takes_image, is_labelled });
                continue;
            }
            if new.is_some_and(|new| old_places.contains(&(new.root, &*new.path))) {
                let message = localised!(
                    "Other images under known names are new samples, and inherit no work. If they were only saved again, import them with “Treat a changed image as the sample of that name” ticked. Undo this import first if it has been made",
                    "沿用旧名字的其他图片会作为新样本，不继承原有的工作成果。若只是重新保存，请勾选“将变化过的图片视为同名样本”后导入；如已导入，请先撤销"
                )
                .on_command_line(localised!(
                    "Other images under known names are new samples, and inherit no work. If they were only saved again, undo this import and match by name instead (`--match-names`)",
                    "沿用旧名字的其他图片已作为新样本，不继承原有的工作成果。若只是重新保存，请撤销本次导入，改为按名字对应（`--match-names`）"
                ));
                notices.add(message, &sample.path);
            }
            let is_taken = |id: &str| id.is_empty() || old_ids.contains(id) || new_ids.contains(id);
            // A share cannot change an id, so none may hold the folders of someone's computer.
            let wanted = public_id(&sample.id);
            let id = if is_taken(&wanted) { free_name(&public_id(&sample.path), is_taken) } else { wanted.to_string() };
            if id != wanted {
                notices.add(
                    localised!("Samples whose id was taken are named by their path", "id 已被占用的样本改用路径命名"),
                    &id,
                );
            }
            new_ids.insert(id.clone());
            ids.push(id);
            matches.push(SampleMatch { is_new: true, takes_image: true, is_labelled });
        }
        Ok((ids, matches))
    }

    /// Whether a known sample is to use the source's file. It follows its own source's file, and takes another source's
    /// only once its own is gone.
    fn takes_image(&self, new: &IncomingSample, old: &KnownSample, notices: &mut Notices) -> bool {
        if new.is_missing {
            return old.is_removed;
        }
        let has_changed = old.image.sha256.is_some() && old.image.sha256 != new.sha256;
        let is_own = new.root == old.image.root && (new.path == old.image.path || self.own.contains(&old.id));
        let takes_image = is_own || has_changed || old.is_removed || !is_intact(&old.image, self.roots);
        if has_changed {
            notices.add(
                localised!("Images that have changed since they were imported", "导入之后发生过变化的图片"),
                &new.path,
            );
        } else if new.id != old.id && composed(last_part(&new.path)) != composed(last_part(&old.image.path)) {
            let message =
                localised!("Images that the workspace had under another name", "工作区中已有、但名字不同的图片");
            notices.add(message, format!("{} → {}", old.image.path, new.path));
        }
        takes_image
    }
}
