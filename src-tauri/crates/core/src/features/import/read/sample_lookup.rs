//! Looking a sample up by any of the ways that files name one: its id, its image's path or name, or the image's hash.

use std::collections::HashMap;
use std::path::Path;
use std::sync::OnceLock;

use super::page_numbers::PageNumbers;
use crate::base::error::{Result, input_error};
use crate::base::message::{Notices, localised};
use crate::files::documents::dpi_of;
use crate::files::images::upright_size;
use crate::files::paths::{
    Fingerprint, Names, NamesByFolder, folded, is_from_elsewhere, join_key, last_part, tails, tidy, without_extension,
};
use crate::formats::runs::parsers::ImageFrame;

/// The names of one sample. A name that it does not have is empty.
#[derive(Clone, Copy, Default)]
pub(crate) struct SampleNames<'a> {
    pub id: &'a str,
    /// What its source now calls it.
    pub source_id: &'a str,
    /// The name of its root, and its path under that.
    pub root: &'a str,
    pub path: &'a str,
}

/// Gives the index of the sample that a name means. A source uses only one or two kinds of name, so each table is built
/// when it is first needed.
#[derive(Default)]
pub(crate) struct SampleLookup {
    /// Every sample's names, concatenated to save memory.
    texts: String,
    /// For each sample, where each of its four names ends in `texts`.
    ends: Vec<[usize; 4]>,
    /// The hash of each sample's image.
    sha256: Vec<Option<Fingerprint>>,
    /// Where each root is on this computer, by its name.
    folders: HashMap<String, Option<String>>,
    paths: OnceLock<Names>,
    rooted: OnceLock<Names>,
    ids: OnceLock<Names>,
    source_ids: OnceLock<Names>,
    /// None where several samples have the hash.
    hashes: OnceLock<HashMap<Fingerprint, Option<usize>>>,
    placed: OnceLock<Names>,
    stems: OnceLock<Names>,
    short: OnceLock<Names>,
    by_folder: OnceLock<NamesByFolder>,
    pages: OnceLock<Names>,
    page_numbers: OnceLock<PageNumbers>,
    /// The images that have no file yet, by sample.
    frames: HashMap<usize, ImageFrame>,
}

impl SampleLookup {
    /// Adds the next sample. All must be added before the first lookup.
    pub fn add(&mut self, SampleNames { id, source_id, root, path }: SampleNames) {
        self.ends.push([id, source_id, root, path].map(|text| {
            self.texts.push_str(text);
            self.texts.len()
        }));
    }

    /// Adds the hash of the next sample, in the order in which the samples were added.
    pub fn add_hash(&mut self, sha256: Option<&str>) {
        self.sha256.push(sha256.map(Fingerprint::of));
    }

    pub fn add_frame(&mut self, index: usize, frame: ImageFrame) {
        self.frames.insert(index, frame);
    }

    /// The size of a sample's image. Only a page that Errata drew, in the folder beside a workspace, has a resolution.
    pub fn frame_of(&self, index: usize) -> Option<ImageFrame> {
        self.frames.get(&index).copied().or_else(|| {
            let path = self.full_path(index);
            let file = Path::new(&path);
            let is_drawn = file.ancestors().nth(2).is_some_and(|folder| folder.extension() == Some("images".as_ref()));
            Some(ImageFrame { size: upright_size(file).ok()?.into(), dpi: dpi_of(file).filter(|_| is_drawn) })
        })
    }

    /// Looks up a page of a document by its number from 1.
    pub fn by_document_page(&self, document: &str, number: usize, notices: &mut Notices) -> Option<usize> {
        let images = (0..self.ends.len()).map(|index| self.sample(index).path);
        let found = self.page_numbers.get_or_init(|| PageNumbers::of(images)).find(document, number)?;
        if found.is_start_assumed {
            let message = localised!(
                "The numbers in these images' names were taken to count pages from 1. Check one against its prediction",
                "以下图片名中的数字按从 1 开始的页码处理，请抽查一张是否与其预测相符"
            );
            notices.add(message, self.sample(found.sample).path);
        }
        Some(found.sample)
    }

    /// None where the sample's hash is not known.
    pub fn has_hash(&self, index: usize, sha256: &str) -> Option<bool> {
        Some((*self.sha256.get(index)?)? == Fingerprint::of(sha256))
    }

    pub fn has_folder(&self, root: &str) -> bool {
        self.folders.contains_key(root)
    }

    pub fn add_folder(&mut self, root: &str, folder: Option<&Path>) {
        self.folders.insert(root.to_owned(), folder.map(|folder| tidy(&folder.to_string_lossy())));
    }

    pub fn sample(&self, index: usize) -> SampleNames<'_> {
        let mut start = index.checked_sub(1).map_or(0, |before| self.ends[before][3]);
        let [id, source_id, root, path] =
            self.ends[index].map(|end| &self.texts[std::mem::replace(&mut start, end)..end]);
        SampleNames { id, source_id, root, path }
    }

    /// The absolute path of a sample's image. Where its root is gone, it starts at the root's name.
    pub fn full_path(&self, index: usize) -> String {
        let SampleNames { root, path, .. } = self.sample(index);
        tidy(&format!("{}/{path}", self.folders.get(root).and_then(Option::as_deref).unwrap_or(root)))
    }

    fn table<'a>(&self, table: &'a OnceLock<Names>, names_of: impl Fn(SampleNames) -> Vec<String>) -> &'a Names {
        table.get_or_init(|| {
            let mut names = Names::default();
            for index in 0..self.ends.len() {
                for name in names_of(self.sample(index)).iter().filter(|name| !name.is_empty()) {
                    names.add(name, index);
                }
            }
            names
        })
    }

    fn paths(&self) -> &Names {
        self.table(&self.paths, |it| vec![join_key(it.path)])
    }

    /// Paths from the root's own name on.
    fn rooted(&self) -> &Names {
        self.table(&self.rooted, |it| vec![format!("{}/{}", it.root, it.path)])
    }

    fn ids(&self) -> &Names {
        self.table(&self.ids, |it| vec![it.id.to_owned()])
    }

    /// The sources' ids that differ from their sample's id.
    fn source_ids(&self) -> &Names {
        self.table(&self.source_ids, |it| Vec::from_iter((it.source_id != it.id).then(|| it.source_id.to_owned())))
    }

    /// Paths from the root's own name on, without their extension.
    fn placed(&self) -> &Names {
        self.table(&self.placed, |it| vec![format!("{}/{}", it.root, without_extension(it.path))])
    }

    /// Whole paths without their extension.
    fn stems(&self) -> &Names {
        self.table(&self.stems, |it| vec![without_extension(&join_key(it.path)).to_owned()])
    }

    /// File names, and paths and names without their extension.
    fn short(&self) -> &Names {
        self.table(&self.short, |it| {
            let key = join_key(it.path);
            let bare = without_extension(&key);
            [last_part(it.path), bare].into_iter().chain(tails(bare)).map(str::to_owned).collect()
        })
    }

    /// The images whose name another has too, by the folders of this computer that they lie under.
    fn by_folder(&self) -> &NamesByFolder {
        self.by_folder.get_or_init(|| {
            let mut names = NamesByFolder::default();
            for index in 0..self.ends.len() {
                let SampleNames { root, path, .. } = self.sample(index);
                let bare = without_extension(path);
                if let Some(Some(top)) = self.folders.get(root).filter(|_| self.short().is_shared(last_part(bare))) {
                    names.add(&format!("{top}/"), bare, index);
                }
            }
            names
        })
    }

    /// Names without their extension and without any `.pdf`, as OmniDocBench also looks for them.
    fn pages(&self) -> &Names {
        self.table(&self.pages, |it| vec![last_part(without_extension(&join_key(it.path))).replace(".pdf", "")])
    }

    pub fn by_hash(&self, sha256: &str) -> Option<usize> {
        let hashes = self.hashes.get_or_init(|| {
            let mut hashes = HashMap::new();
            for (index, hash) in self.sha256.iter().enumerate().filter_map(|(index, hash)| Some((index, (*hash)?))) {
                hashes.entry(hash).and_modify(|only| *only = None).or_insert(Some(index));
            }
            hashes
        });
        *hashes.get(&Fingerprint::of(sha256))?
    }

    /// Looks up an image's path. The exact path counts first, and then the longest ending.
    pub fn by_path(&self, written: &str) -> Option<usize> {
        let key = join_key(written);
        let under_a_root = || {
            self.folders.iter().find_map(|(root, folder)| {
                let path = key.strip_prefix(folder.as_ref()?)?.strip_prefix('/')?;
                self.rooted().get(&format!("{root}/{path}"))
            })
        };
        let by_ending = || tails(&key).find_map(|tail| self.rooted().get(tail).or_else(|| self.paths().get(tail)));
        self.paths().get(&key).or_else(|| match is_from_elsewhere(&key) {
            true => under_a_root().or_else(by_ending),
            false if key.contains('/') => self.rooted().get(&key),
            false => self.by_image_name(&key),
        })
    }

    /// Looks up a text file that is named after its image. If several images have that name, it means the one that
    /// lies nearest to the file.
    pub fn by_file(&self, folder: &Path, name: &str) -> Option<usize> {
        let bare = without_extension(name);
        if !self.short().is_shared(bare) {
            return self.by_image_name(bare);
        }
        let folder = tidy(&dunce::canonicalize(folder).ok()?.to_string_lossy()) + "/";
        let beside = tails(&format!("{folder}{bare}")).find_map(|tail| self.placed().get(tail));
        beside.or_else(|| self.by_folder().nearest_to(&folder, bare)).or_else(|| self.stems().get(bare))
    }

    /// Looks up a path that is written in `file`. If several sets have that path, it means the one that the file lies
    /// in.
    pub fn by_path_from(&self, file: &Path, written: &str) -> Option<usize> {
        let in_the_set_above = || {
            let file = dunce::canonicalize(file).ok()?;
            let mut folders = file.ancestors().filter_map(Path::file_name);
            folders.find_map(|folder| self.rooted().get(&format!("{}/{}", folder.to_string_lossy(), tidy(written))))
        };
        self.by_path(written).or_else(in_the_set_above)
    }

    /// Looks up a parser's file by its stem, in whatever folder the parser put it.
    pub fn by_page_name(&self, name: &str) -> Option<usize> {
        self.by_image_name(name).or_else(|| self.pages().get(name))
    }

    fn by_image_name(&self, name: &str) -> Option<usize> {
        let by_id = || self.by_id(name).ok().flatten();
        self.short().get(name).or_else(|| self.paths().get(name)).or_else(by_id)
    }

    /// An id is the workspace's, the one that its source now uses, or else a name of the image.
    ///
    /// Once a source has given an id to another image, a file with that id may mean either, and is refused.
    pub fn by_id(&self, id: &str) -> Result<Option<usize>> {
        let here = self.ids().get(id);
        let in_source = self.source_ids().get(id);
        let has_given_it_up = |index: &usize| folded(self.sample(*index).source_id) != folded(id);
        if let Some((here, in_source)) = here.filter(has_given_it_up).zip(in_source) {
            let [here, in_source] = [here, in_source].map(|index| self.sample(index).id);
            return Err(input_error!(
                "`{id}` may be the workspace's sample `{here}`, or `{in_source}`, to which its source has since given that id. Name each record's `image` instead.",
                "`{id}` 可能指工作区中的样本 `{here}`，也可能指来源后来改用该 id 的 `{in_source}`。请改用 `image` 指明每条记录。"
            ));
        }
        let by_name = || self.short().get(id).or_else(|| self.paths().get(id)).or_else(|| self.rooted().get(id));
        Ok(here.or(in_source).or_else(by_name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_finds_its_sample_however_it_is_written() {
        let samples =
            [["a", "set", "测试集/images/x/a.png"], ["b1", "set", "images/x/b.png"], ["b2", "set", "images/y/b.png"]];
        let mut lookup = SampleLookup::default();
        for [id, root, path] in samples {
            lookup.add(SampleNames { id, source_id: id, root, path });
        }
        let spellings = [
            "./测试集/images/x/a.png",
            r"images\x\a.png",
            "code_ocr_eval_dataset_v3/images/x/a.png",
            "set/测试集/images/x/a.png",
            r"D:\data\测试集\images\x\a.png",
            "../images/x/A.PNG",
            "a.png",
        ];
        for written in spellings {
            assert_eq!(lookup.by_path(written), Some(0), "{written}");
        }
        for written in ["b.png", "other/images/x/a.png", "/data/z/a.png"] {
            assert_eq!(lookup.by_path(written), None, "{written}");
        }
        assert_eq!(["y/b", "b1", "b"].map(|id| lookup.by_id(id).unwrap()), [Some(2), Some(1), None]);
    }
}
