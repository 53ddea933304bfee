//! Dividing samples among people. Each gets a share: a workspace with the history of its own samples, and nothing of the others.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tokio::task::block_in_place;
use ts_rs::TS;

use super::archive;
use super::assignment::Assignment;
use super::share_contents::{ShareContents, shared_runs};
use crate::base::error::{AtPath, ErrorCode, Result, input_error};
use crate::base::hash::sha256;
use crate::base::job::Job;
use crate::base::message::{Notice, Notices, localised};
use crate::files::folders::file_name;
use crate::files::names::{UniquePaths, safe_name};
use crate::files::staging::StagedPath;
use crate::model::ImageRef;
use crate::model::privacy::public_id;
use crate::store::queries::listing::filtered_ids;
use crate::store::{Snapshot, Workspace, queries};

const MOST_PEOPLE: usize = 100;
/// The folder of images in a share's archive.
const IMAGES: &str = "share-images";

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ShareRequest {
    pub folder: String,
    pub names: Vec<String>,
    pub filter: Option<String>,
    /// The fraction of the samples, from 0 to 1, that two people get. The default is none.
    pub overlap: Option<f64>,
    pub seed: Option<u32>,
    /// Makes each share one .zip, with its images.
    pub with_images: Option<bool>,
    /// Allows samples whose id is a path on this computer.
    pub with_path_ids: Option<bool>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SharesReport {
    pub samples: usize,
    /// The samples that two people get.
    pub overlap: usize,
    pub shares: Vec<Share>,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Share {
    pub name: String,
    pub path: String,
    pub samples: usize,
    /// 0 until it is written.
    pub bytes: usize,
}

/// The ids of each person's samples, of which `overlap` go to two people.
///
/// The overlap is spread evenly over the pairs of people, and the shares differ in size by two at most.
fn divide(mut ids: Vec<String>, people: usize, overlap: usize, seed: u32) -> Vec<Vec<String>> {
    ids.sort_by_cached_key(|id| sha256(format!("{seed}:{id}")));
    let mut shares: Vec<Vec<String>> = vec![Vec::new(); people];
    let mut in_common = vec![vec![0; people]; people];
    let pairs: Vec<[usize; 2]> = (0..people).flat_map(|first| (0..first).map(move |second| [first, second])).collect();
    for (number, id) in ids.into_iter().enumerate() {
        let load = |&[a, b]: &[usize; 2]| (in_common[a][b], shares[a].len() + shares[b].len());
        let pair = if number < overlap { pairs.iter().copied().min_by_key(load) } else { None };
        match pair {
            Some([a, b]) => {
                in_common[a][b] += 1;
                shares[a].push(id.clone());
                shares[b].push(id);
            }
            None => shares.iter_mut().min_by_key(|share| share.len()).expect("there is a person").push(id),
        }
    }
    shares
}

/// The people's names, trimmed. It fails if they or the overlap are not valid.
fn checked_names(request: &ShareRequest) -> Result<Vec<&str>> {
    let names: Vec<&str> = request.names.iter().map(|name| name.trim()).filter(|name| !name.is_empty()).collect();
    let mut seen = HashSet::new();
    if let Some(name) = names.iter().find(|name| !seen.insert(name.to_lowercase())) {
        return Err(input_error!(
            "`{name}` is named twice. Give each person once.",
            "`{name}` 出现了两次，每人只需填写一次。"
        ));
    }
    match request.overlap.unwrap_or_default() {
        _ if !(1..=MOST_PEOPLE).contains(&names.len()) => {
            Err(input_error!("name 1 to {MOST_PEOPLE} people.", "请填写 1 到 {MOST_PEOPLE} 个人的名字。"))
        }
        overlap if !(0.0..=1.0).contains(&overlap) => {
            Err(input_error!("the overlap goes from 0 to 100%.", "重叠比例应在 0 到 100% 之间。"))
        }
        overlap if overlap > 0.0 && names.len() < 2 => {
            Err(input_error!("an overlap takes at least two people.", "重叠至少需要两个人。"))
        }
        _ => Ok(names),
    }
}

/// Fails if an id is a path, which would show the sender's folders. Only the first release stored such ids. A share cannot
/// change them, or it would not merge back.
fn require_no_path_ids(ids: &[String]) -> Result<()> {
    let Some(id) = ids.iter().find(|id| public_id(id) != id.as_str()) else { return Ok(()) };
    let error = input_error!(
        "some samples have a path as their id, such as `{id}`, and a share would show it. Export the set and share a new workspace made from the export, or allow such ids.",
        "有些样本以路径作为 id（如 `{id}`），分工文件会泄露该路径。请先导出数据集，用导出结果新建工作区后再分工，或允许这类 id。"
    );
    Err(error.coded(ErrorCode::PathIds))
}

impl Workspace {
    pub async fn preview_shares(&self, request: &ShareRequest, job: &Job) -> Result<SharesReport> {
        Ok(self.plan_shares(request, job).await?.0)
    }

    /// The report, and the ids of each share's samples.
    async fn plan_shares(&self, request: &ShareRequest, job: &Job) -> Result<(SharesReport, Vec<Vec<String>>)> {
        if request.folder.trim().is_empty() {
            return Err(input_error!(
                "no folder is named. Give the folder for the shares.",
                "未指定文件夹，请填写存放分工文件的文件夹。"
            ));
        }
        let names = checked_names(request)?;
        let (mut db, catalog) = self.rederived_snapshot(job).await?;
        let ids = filtered_ids(&mut db, &catalog, &request.filter.as_deref().unwrap_or_default().parse()?, job).await?;
        if request.with_path_ids != Some(true) {
            require_no_path_ids(&ids)?;
        }
        let samples = ids.len();
        let people = names.len();
        let overlap = (samples as f64 * request.overlap.unwrap_or_default()).round() as usize;
        if samples + overlap < people {
            return Err(input_error!(
                "{samples} samples are too few for {people} people. Widen the filter.",
                "{samples} 个样本不够分给 {people} 个人，请放宽筛选条件。"
            ));
        }
        let ids_by_share = divide(ids, people, overlap, request.seed.unwrap_or_default());
        let mut paths = UniquePaths::default();
        let ending = if request.with_images == Some(true) { ".zip" } else { ".errata" };
        let share = |(name, ids): (&str, &Vec<String>)| {
            let file = paths.reserve(&safe_name(&format!("{}-{name}", self.name())), ending);
            let path = Path::new(&request.folder).join(file).display().to_string();
            Share { name: name.to_owned(), path, samples: ids.len(), bytes: 0 }
        };
        let shares: Vec<Share> = names.into_iter().zip(&ids_by_share).map(share).collect();
        if let Some(share) = shares.iter().find(|share| Path::new(&share.path).exists()) {
            let error = input_error!(
                "a share is there already, and may hold someone's work. Choose another folder.",
                "该位置已有分工文件，其中可能有他人的工作。请选择其他文件夹。"
            );
            return Err(error.at(&share.path));
        }
        Ok((SharesReport { samples, overlap, shares, notices: Vec::new() }, ids_by_share))
    }

    /// Writes a share for each person, and notes here who has which samples. If it fails, it does neither.
    pub async fn cut_shares(&self, author: &str, request: &ShareRequest, job: &Job) -> Result<SharesReport> {
        let (report, ids_by_share) = self.plan_shares(request, job).await?;
        let folder = std::path::absolute(&request.folder).at_path(Path::new(&request.folder))?;
        let new_folders = Vec::from_iter(folder.ancestors().take_while(|folder| !folder.exists()));
        let written = self.write_shares(author, &folder, report, &ids_by_share, job).await;
        if written.is_err() {
            for folder in new_folders {
                // This fails for a folder that someone has put a file into meanwhile, which then stays.
                let _ = std::fs::remove_dir(folder);
            }
        }
        written
    }

    async fn write_shares(
        &self,
        author: &str,
        folder: &Path,
        mut report: SharesReport,
        ids_by_share: &[Vec<String>],
        job: &Job,
    ) -> Result<SharesReport> {
        let folder = std::fs::create_dir_all(folder).and_then(|()| dunce::canonicalize(folder)).at_path(folder)?;
        let staging = StagedPath::folder_in(&folder)?;
        let (mut db, catalog) = self.snapshot().await?;
        let assignment = Assignment::plan(&mut db, author, &report.shares, ids_by_share, job).await?;

        let scrubber = self.scrubber(&self.roots(&mut db).await?);
        let mut notices = Notices::default();
        let runs = shared_runs(&catalog, &mut notices);
        let mut staged_files = Vec::new();
        for (share, ids) in report.shares.iter().zip(ids_by_share) {
            let staged = staging.path().join(Path::new(&share.path).file_name().unwrap_or_default());
            let file = staged.with_extension("errata");
            let copy = Workspace::create(&file).await?;
            let contents = ShareContents {
                catalog: &catalog,
                runs: &runs,
                assignment: assignment.as_ref(),
                samples: ids,
                scrubber: &scrubber,
            };
            let filled = contents.write(&mut db, &copy, job).await;
            let images = async {
                filled?;
                let images = queries::images::of_samples(&mut db, ids).await?;
                let hashes = Vec::from_iter(images.iter().filter_map(|image| image.sha256.as_deref()));
                self.copy_readings(&mut db, &hashes, &copy).await.map(|()| images)
            };
            let images = match images.await {
                Ok(images) if archive::is_archive(&staged) => {
                    self.images_to_pack(&mut db, &copy, &images, &mut notices).await
                }
                Ok(images) => {
                    let roots = self.roots(&mut db).await?.only_of(&images);
                    copy.take_roots_as_share(self, &roots, &folder, &mut notices).await.map(|()| BTreeMap::new())
                }
                Err(error) => Err(error),
            };
            // The share is closed even if writing it failed.
            let closed = copy.checkpoint_and_close().await;
            let mut files = images?;
            closed?;
            if archive::is_archive(&staged) {
                files.insert(file_name(&file), file);
                job.begin(localised!("Packing images", "正在打包图片"), files.len());
                block_in_place(|| archive::pack(&staged, &files, job))?;
            }
            staged_files.push(staged);
        }
        drop(db);
        scrubber.report(&mut notices);
        if let Some(assignment) = assignment {
            assignment.write(self).await?;
        }
        for (share, staged) in report.shares.iter_mut().zip(staged_files) {
            share.bytes = staged.metadata().at_path(&staged)?.len() as usize;
            std::fs::rename(&staged, &share.path).at_path(Path::new(&share.path))?;
        }
        Ok(SharesReport { notices: notices.0, ..report })
    }

    /// Records in the share where its images will lie, and returns each one's file by its name in the archive.
    async fn images_to_pack(
        &self,
        db: &mut Snapshot,
        copy: &Workspace,
        images: &[ImageRef],
        notices: &mut Notices,
    ) -> Result<BTreeMap<String, PathBuf>> {
        let roots = self.roots(db).await?;
        let mut names = BTreeMap::new();
        let mut files = BTreeMap::new();
        for image in images {
            let file = match block_in_place(|| roots.find_unchanged(image)) {
                Ok(file) => file,
                Err(fault) => {
                    notices
                        .add(localised!("Images were left out.", "以下图片未打包。").then(fault.reason()), &image.path);
                    fault.name_folder(notices);
                    continue;
                }
            };
            let Some(sha256) = &image.sha256 else { continue };
            let name = safe_name(&format!("{sha256}.{}", file.extension().unwrap_or_default().to_string_lossy()));
            files.insert(format!("{IMAGES}/{name}"), file);
            names.insert(sha256, name);
        }
        copy.remember_images_beside(IMAGES, &names).await?;
        Ok(files)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_are_even_and_every_pair_has_its_part_of_the_overlap() {
        for (people, overlap) in [(1, 0), (2, 0), (2, 101), (3, 30), (4, 36), (5, 60), (6, 90)] {
            let ids_by_share = divide((0..101).map(|n| n.to_string()).collect(), people, overlap, 7);
            let sets: Vec<HashSet<&String>> = ids_by_share.iter().map(|ids| ids.iter().collect()).collect();
            let sizes: Vec<usize> = sets.iter().map(HashSet::len).collect();
            assert_eq!(sizes.iter().sum::<usize>(), 101 + overlap);
            assert!(sizes.iter().max().unwrap() - sizes.iter().min().unwrap() <= 1, "{sizes:?}");
            for (first, second) in (0..people).flat_map(|first| (0..first).map(move |second| (first, second))) {
                let in_common = sets[first].intersection(&sets[second]).count();
                let fair = 2 * overlap / (people * (people - 1));
                assert_eq!(in_common, fair, "{people} people");
            }
        }
    }
}
