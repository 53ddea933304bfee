//! Assigning samples to train, validation and test, so that no picture or near-duplicate of it is in two splits.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tokio::task::block_in_place;
use ts_rs::TS;

use super::selection::SampleSummary;
use crate::base::error::{Error, Result, input_error};
use crate::base::hash::sha256;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::base::parallel::in_parallel;
use crate::features::validation::{ImageHashes, NearDuplicateIndex};
use crate::model::splits::SPLITS;
use crate::model::stored::{SOURCE_DOCUMENT, SOURCE_SHA256};

/// The relative sizes of the splits. They need not add up to anything.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SplitRatios {
    pub train: f64,
    pub validation: f64,
    pub test: f64,
}

fn invalid_ratios() -> Error {
    input_error!(
        "the shares of train, validation and test are numbers such as 80,10,10. None is below 0, and one is above.",
        "训练集、验证集和测试集的比例应为 80,10,10 这样的数字：都不小于 0，且至少一个大于 0。"
    )
}

/// Parses `80,10,10` or `0.8/0.1/0.1`. Two numbers are train and validation.
impl FromStr for SplitRatios {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        let numbers = written.split([',', '，', '/', ':']).map(|part| part.trim().trim_end_matches('%').parse().ok());
        let ratios = match numbers.collect::<Option<Vec<f64>>>().as_deref() {
            Some(&[train, validation]) => Self { train, validation, test: 0.0 },
            Some(&[train, validation, test]) => Self { train, validation, test },
            _ => return Err(invalid_ratios()),
        };
        ratios.check()?;
        Ok(ratios)
    }
}

impl SplitRatios {
    pub(super) fn each(&self) -> [f64; 3] {
        [self.train, self.validation, self.test]
    }

    pub(super) fn check(&self) -> Result<()> {
        let is_valid = self.each().iter().all(|ratio| *ratio >= 0.0) && self.each().iter().sum::<f64>().is_normal();
        if is_valid { Ok(()) } else { Err(invalid_ratios()) }
    }

    /// The split at a place between 0 and 1, when the three are laid end to end.
    fn at(&self, place: f64) -> &'static str {
        let place = place * self.each().iter().sum::<f64>();
        SPLITS[[self.train, self.train + self.validation].partition_point(|end| *end <= place)]
    }
}

/// A sample that is to be assigned to a split.
pub(super) struct SplitMember {
    id: String,
    file: PathBuf,
    /// The SHA-256 of its image at import, and of the images that it was made from.
    hashes: Vec<String>,
    /// The document that it is a page of.
    document: Option<String>,
    is_labelled: bool,
}

impl SplitMember {
    pub fn new(SampleSummary { id, image, is_labelled, attributes, .. }: SampleSummary, file: PathBuf) -> Self {
        let sources = attributes.get(SOURCE_SHA256).into_iter().flatten();
        let hashes = sources.map(|hash| hash.to_lowercase()).chain(image.sha256).collect();
        let document = attributes.get(SOURCE_DOCUMENT).into_iter().flatten().next().cloned();
        Self { id, file, hashes, document, is_labelled }
    }
}

/// Each sample's split, by its id. It depends on the images and the seed, and not on their order.
pub(super) fn assign_splits(
    members: &[SplitMember],
    ratios: SplitRatios,
    seed: u32,
    job: &Job,
) -> Result<HashMap<String, &'static str>> {
    job.begin(localised!("Checking images", "正在检查图片"), members.len());
    let images = block_in_place(|| in_parallel(members, |it| job.advance(1).map(|()| ImageHashes::of(&it.file))))?;
    let mut groups = block_in_place(|| groups(members, &images, job))?;
    groups.sort_by_cached_key(|(least_hash, _)| sha256(format!("{seed} {least_hash}")));
    let mut splits = HashMap::new();
    // Labelled and unlabelled samples are divided separately, since most formats skip the unlabelled.
    for is_labelled in [true, false] {
        let groups = groups.iter().map(|(_, group)| group);
        let groups = groups.filter(|group| group.iter().any(|member| member.is_labelled) == is_labelled);
        let total = groups.clone().map(Vec::len).sum::<usize>() as f64;
        let mut before = 0.0;
        for group in groups {
            let size = group.len() as f64;
            splits.extend(group.iter().map(|member| (member.id.clone(), ratios.at((before + size / 2.0) / total))));
            before += size;
        }
    }
    Ok(splits)
}

/// The groups of samples that equal images, near-duplicates and documents connect, each with the least hash in it.
fn groups<'a>(
    members: &'a [SplitMember],
    images: &[Option<ImageHashes>],
    job: &Job,
) -> Result<Vec<(String, Vec<&'a SplitMember>)>> {
    let mut sets = DisjointSets((0..members.len()).collect());
    let mut first_with = HashMap::new();
    for (index, (member, image)) in members.iter().zip(images).enumerate() {
        for key in member.hashes.iter().chain(image.iter().map(|image| &image.sha256)).chain(&member.document) {
            sets.join(index, *first_with.entry(key).or_insert(index));
        }
    }
    job.begin(localised!("Comparing images", "正在比较图片"), images.len());
    let near_duplicates = NearDuplicateIndex::new(images.iter().map(|image| image.as_ref()?.perceptual));
    for (one, other) in near_duplicates.links(job)? {
        sets.join(one, other);
    }
    let mut groups: BTreeMap<usize, Vec<&SplitMember>> = BTreeMap::new();
    for (index, member) in members.iter().enumerate() {
        groups.entry(sets.root(index)).or_default().push(member);
    }
    let least_hash = |group: &[&SplitMember]| {
        group.iter().map(|member| member.hashes.iter().min().unwrap_or(&member.id)).min().cloned().unwrap_or_default()
    };
    Ok(groups.into_values().map(|group| (least_hash(&group), group)).collect())
}

/// A union-find structure. Each entry points towards the root of its set.
struct DisjointSets(Vec<usize>);

impl DisjointSets {
    fn root(&mut self, mut index: usize) -> usize {
        while self.0[index] != index {
            self.0[index] = self.0[self.0[index]];
            index = self.0[index];
        }
        index
    }

    fn join(&mut self, one: usize, other: usize) {
        let one = self.root(one);
        let other = self.root(other);
        self.0[one] = other;
    }
}
