//! Findings about the image files.

use std::collections::HashMap;
use std::path::Path;

use indexmap::IndexMap;

use super::FindingKind::*;
use super::perceptual_hash::ImageHashes;
use super::{Finding, NearDuplicateIndex, SampleFacts};
use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::base::message::localised;
use crate::base::parallel::in_parallel;
use crate::files::images::images_under;
use crate::model::stored::OddImages;
use crate::store::{ImageFault, Roots};

/// The samples whose image files have the same content.
struct Copies<'a> {
    image: &'a ImageHashes,
    samples: Vec<&'a SampleFacts>,
}

fn ids_of(samples: &[&SampleFacts]) -> Vec<String> {
    samples.iter().map(|sample| sample.id.clone()).collect()
}

/// Groups samples by their labels. Those without a label go with the first sample that has one.
fn by_label<'a>(samples: &[&'a SampleFacts]) -> Vec<Vec<&'a SampleFacts>> {
    let first = samples.iter().find_map(|sample| sample.label_hash);
    let mut groups: IndexMap<_, Vec<&SampleFacts>> = IndexMap::new();
    for sample in samples {
        groups.entry(sample.label_hash.or(first)).or_default().push(sample);
    }
    groups.into_values().collect()
}

pub(super) fn findings(
    samples: &[SampleFacts],
    roots: &Roots,
    train: Option<&Path>,
    job: &Job,
) -> Result<(Vec<Finding>, OddImages)> {
    let training = train.map(|folder| Training::inspect(folder, job)).transpose()?;
    job.begin(localised!("Checking images", "正在检查图片"), samples.len());
    let inspected = in_parallel(samples, |sample| {
        job.advance(1)?;
        Ok(roots.find(&sample.image).and_then(|file| ImageHashes::of(&file).ok_or(ImageFault::Missing)))
    })?;

    let mut findings = Vec::new();
    let mut odd = OddImages::new();
    let mut by_hash = IndexMap::new();
    for (sample, image) in samples.iter().zip(&inspected) {
        findings.extend(of_file(sample, image.as_ref()));
        let found = image.as_ref().ok().map(|image| image.sha256.clone());
        if found.is_none() || found != sample.image.sha256 {
            odd.insert(sample.id.clone(), found);
        }
        if let Ok(image) = image {
            by_hash.entry(&image.sha256).or_insert(Copies { image, samples: Vec::new() }).samples.push(sample);
        }
    }
    let distinct: Vec<Copies> = by_hash.into_values().collect();
    findings.extend(distinct.iter().filter(|copies| copies.samples.len() > 1).flat_map(duplicates));
    let hashes = Vec::from_iter(distinct.iter().map(|copies| copies.image.perceptual));
    findings.extend(near_duplicates(&distinct, NearDuplicateIndex::new(hashes.clone()).firsts_near(&hashes, job)?));
    if let Some(training) = training {
        let near = training.near_duplicates.firsts_near(&hashes, job)?;
        findings.extend(distinct.iter().zip(near).filter_map(|(copies, near)| training.overlap(copies, near)));
    }
    Ok((findings, odd))
}

/// The findings about one sample's file.
fn of_file(sample: &SampleFacts, inspected: Result<&ImageHashes, &ImageFault>) -> Vec<Finding> {
    let path = &sample.image.path;
    let image = inspected.ok();
    let folder = inspected.err().and_then(ImageFault::folder);
    let is_no_image = inspected.err() == Some(&ImageFault::NotAnImage);
    let found = if is_no_image { sample.image.sha256.as_ref() } else { image.map(|image| &image.sha256) };
    let missing = match folder {
        Some(_) => localised!("{path} lies in a folder that you have not chosen", "{path} 位于你未选择的文件夹中"),
        None => localised!("{path} is missing", "{path} 缺失"),
    };
    let conditions = [
        (image.is_none() && !is_no_image, MissingImage, missing),
        (
            is_no_image || image.is_some_and(|image| image.perceptual.is_none()),
            UnreadableImage,
            localised!(
                "{path} cannot be read as an image: it is broken, or of a kind that is not supported",
                "{path} 无法作为图片读取：已损坏，或属于不支持的种类"
            ),
        ),
        (
            image.is_some() && found != sample.image.sha256.as_ref(),
            ChangedImage,
            localised!("{path} has changed since it was imported", "{path} 在导入之后发生了变化"),
        ),
        (
            sample.declared.image_sha256.is_some() && sample.declared.image_sha256 != sample.image.sha256,
            HashMismatch,
            localised!("{path} does not have the SHA-256 that was declared for it", "{path} 与声明的 SHA-256 不符"),
        ),
    ];
    let conditions = conditions.into_iter().filter(|(holds, ..)| *holds);
    let finding = |(_, kind, message)| Finding::new(kind, vec![sample.id.clone()], found, message);
    conditions.map(finding).map(|finding| Finding { folder: folder.clone(), ..finding }).collect()
}

/// Copies with different labels are no duplicates: they may ask for different things, or one label may be wrong.
fn duplicates(Copies { samples, .. }: &Copies) -> Vec<Finding> {
    let groups = by_label(samples);
    let mut findings = Vec::new();
    for group in groups.iter().filter(|group| group.len() > 1) {
        let count = group.len();
        let message = localised!("{count} samples have the same image", "{count} 个样本的图片完全相同");
        findings.push(Finding::new(DuplicateImage, ids_of(group), (), message));
    }
    if let count @ 2.. = groups.len() {
        let message = localised!("one image has {count} different labels", "同一张图片有 {count} 种不同的标注");
        findings.push(Finding::new(DifferentLabels, ids_of(samples), (), message));
    }
    findings
}

/// Each image joins the group of the first one that it is near. Lines of text and filled-in forms often look alike, so
/// a group is then split by label.
fn near_duplicates(distinct: &[Copies], firsts_near: Vec<Option<usize>>) -> Vec<Finding> {
    let mut firsts = Vec::from_iter(firsts_near.into_iter().zip(0..).map(|(first, own)| first.unwrap_or(own)));
    let mut groups: IndexMap<_, Vec<(usize, &SampleFacts)>> = IndexMap::new();
    for (index, copies) in distinct.iter().enumerate() {
        firsts[index] = firsts[firsts[index]];
        for sample in &copies.samples {
            groups.entry((firsts[index], sample.label_hash)).or_default().push((index, sample));
        }
    }
    let finding = |group: Vec<(usize, &SampleFacts)>| {
        let ids = group.iter().map(|(_, sample)| sample.id.clone()).collect();
        let count = group.len();
        let message = localised!("{count} samples have images that look the same", "{count} 个样本的图片看起来相同");
        Finding::new(NearDuplicateImage, ids, (), message)
    };
    let has_several_files = |group: &Vec<(usize, &SampleFacts)>| group.iter().any(|(file, _)| *file != group[0].0);
    groups.into_values().filter(has_several_files).map(finding).collect()
}

/// The images of a training folder.
struct Training {
    images: Vec<(String, ImageHashes)>,
    /// By SHA-256, the index of the first image that has it.
    firsts: HashMap<String, usize>,
    near_duplicates: NearDuplicateIndex,
}

impl Training {
    fn inspect(folder: &Path, job: &Job) -> Result<Self> {
        let names = images_under(folder, job)?;
        if names.is_empty() {
            let error = input_error!(
                "the training folder holds no images. Check the path.",
                "训练文件夹中没有图片，请检查路径。"
            );
            return Err(error.at(folder.display()));
        }
        job.begin(localised!("Reading training images", "正在读取训练图片"), names.len());
        let inspected = in_parallel(&names, |name| {
            job.advance(1)?;
            Ok(ImageHashes::of(&folder.join(name)).map(|image| (name.clone(), image)))
        })?;
        let images: Vec<(String, ImageHashes)> = inspected.into_iter().flatten().collect();
        let firsts = images.iter().enumerate().rev().map(|(index, (_, image))| (image.sha256.clone(), index)).collect();
        Ok(Self {
            near_duplicates: NearDuplicateIndex::new(images.iter().map(|(_, image)| image.perceptual)),
            firsts,
            images,
        })
    }

    fn overlap(&self, Copies { image, samples }: &Copies, first_near: Option<usize>) -> Option<Finding> {
        if let Some((name, _)) = self.firsts.get(&image.sha256).map(|&index| &self.images[index]) {
            let message = localised!("the image is in the training folder, as {name}", "图片也在训练文件夹中：{name}");
            return Some(Finding::new(TrainOverlap, ids_of(samples), &image.sha256, message));
        }
        let (name, other) = &self.images[first_near?];
        let message =
            localised!("the image looks like the training folder's {name}", "图片与训练文件夹中的 {name} 看起来相同");
        Some(Finding::new(NearTrainOverlap, ids_of(samples), &other.sha256, message))
    }
}
