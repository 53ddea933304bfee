//! Finding the sample that each record of a file is for. The file may hold records of other sets too.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use indexmap::IndexSet;

use super::sample_lookup::SampleLookup;
use crate::base::error::{Result, input_error};
use crate::files::live_files::file_sha256;
use crate::files::paths::{folded, is_from_elsewhere, tidy};
use crate::files::values::{Row, take_image, take_name};
use crate::formats::reading::path_match::{EXACT, matching_parts};

/// How well a record's path fits its sample.
#[derive(Clone, Copy)]
struct PathFit {
    /// How many parts of the path agree, counted from its end.
    parts: u32,
    /// For a path from outside the set: the index in `folders` of what comes before the sample's own path.
    folder: Option<usize>,
}

/// What `RecordMatching::find` found for one record.
pub(crate) struct Match {
    /// The record's path or id.
    pub written: String,
    pub sample: Option<usize>,
    /// Whether an earlier record for that sample has turned out to be another image's.
    pub displaces: bool,
}

/// Matches the records of one file. Paths such as `/data/test/1.png` and `/data/train/1.png` end alike. The one that
/// fits better counts, and then no record from the other folder does.
pub(crate) struct RecordMatching<'a> {
    lookup: &'a SampleLookup,
    file: &'a Path,
    /// For each sample, the fit of the record that counts.
    fits: HashMap<usize, PathFit>,
    folders: IndexSet<String>,
    /// The folders that have fitted some sample worse than another folder did.
    beaten: HashSet<usize>,
    /// Pairs of folders that fit one sample equally well.
    ties: IndexSet<[usize; 2]>,
}

impl<'a> RecordMatching<'a> {
    pub fn new(lookup: &'a SampleLookup, file: &'a Path) -> Self {
        Self {
            lookup,
            file,
            fits: HashMap::new(),
            folders: IndexSet::new(),
            beaten: HashSet::new(),
            ties: IndexSet::new(),
        }
    }

    /// Removes the row's image, or if it has none the first of `id_keys`, and finds the sample that this names.
    pub fn find(&mut self, row: &mut Row, id_keys: &[&str]) -> Result<Match> {
        let written = match take_image(row) {
            Ok(image) => image,
            Err(error) => {
                let id = take_name(row, id_keys)?.ok_or(error)?;
                let sample =
                    self.by_stated_hash(row, None).map_or_else(|| self.lookup.by_id(&id), |it| Ok(Some(it)))?;
                return Ok(Match { written: id, sample, displaces: false });
            }
        };
        let by_path = self.lookup.by_path_from(self.file, &written);
        let found = match self.by_stated_hash(row, by_path) {
            Some(sample) => Some((sample, PathFit { parts: EXACT, folder: None })),
            None => by_path.and_then(|sample| Some((sample, self.fit(&written, sample)?))),
        };
        let Some((sample, fit)) = found else { return Ok(Match { written, sample: None, displaces: false }) };
        let earlier = self.fits.get(&sample).copied().unwrap_or(fit);
        if let Some(folders) = earlier.folder.zip(fit.folder).filter(|(earlier, later)| earlier != later) {
            match earlier.parts.cmp(&fit.parts) {
                std::cmp::Ordering::Less => _ = self.beaten.insert(folders.0),
                std::cmp::Ordering::Greater => _ = self.beaten.insert(folders.1),
                std::cmp::Ordering::Equal if fit.parts != EXACT => _ = self.ties.insert(folders.into()),
                std::cmp::Ordering::Equal => {}
            }
        }
        let counts = fit.parts >= earlier.parts;
        if counts {
            self.fits.insert(sample, fit);
        }
        Ok(Match { written, sample: counts.then_some(sample), displaces: fit.parts > earlier.parts })
    }

    /// The sample with the image whose hash the record states. Of identical images, it is the one that the record's
    /// path leads to.
    fn by_stated_hash(&self, row: &Row, by_path: Option<usize>) -> Option<usize> {
        let stated = row.get("image_sha256")?.as_str()?.trim().to_ascii_lowercase();
        by_path
            .filter(|&sample| self.lookup.has_hash(sample, &stated) == Some(true))
            .or_else(|| self.lookup.by_hash(&stated))
    }

    /// How well a path fits a sample. None if it leads to another image on this computer.
    fn fit(&mut self, written: &str, sample: usize) -> Option<PathFit> {
        let path = tidy(written);
        if !is_from_elsewhere(&path) {
            return Some(PathFit { parts: EXACT, folder: None });
        }
        let mut parts = matching_parts(&path, &self.lookup.full_path(sample));
        let theirs = folded(&path);
        let own_parts = self.lookup.sample(sample).path.split('/').count();
        let folder = theirs.rsplitn(own_parts.min(parts as usize) + 1, '/').last().unwrap_or_default();
        let file = Path::new(&path);
        if parts != EXACT && file.is_absolute() && file.is_file() {
            match file_sha256(file).ok().and_then(|sha256| self.lookup.has_hash(sample, &sha256)) {
                Some(true) => parts = EXACT,
                Some(false) => return None,
                None => {}
            }
        }
        Some(PathFit { parts, folder: Some(self.folders.insert_full(folder.to_owned()).0) })
    }

    /// The samples whose record has turned out to be another set's, each with that set's folder.
    pub fn finish(self) -> Result<Vec<(usize, String)>> {
        if let Some(tie) = self.ties.iter().find(|tie| !tie.iter().any(|folder| self.beaten.contains(folder))) {
            let [one, other] = tie.map(|folder| &self.folders[folder]);
            let error = input_error!(
                "the images in `{one}` and those in `{other}` both match the same samples. Keep the lines of one folder, or write the paths as the set does.",
                "`{one}` 和 `{other}` 中的图片对应到相同的样本。请只保留其中一个文件夹的行，或按数据集中的写法填写路径。"
            );
            return Err(error.at(self.file.display()));
        }
        let beaten = |(&sample, fit): (&usize, &PathFit)| {
            let folder = fit.folder.filter(|folder| fit.parts != EXACT && self.beaten.contains(folder))?;
            Some((sample, self.folders[folder].clone()))
        };
        let mut beaten: Vec<_> = self.fits.iter().filter_map(beaten).collect();
        beaten.sort();
        Ok(beaten)
    }
}
