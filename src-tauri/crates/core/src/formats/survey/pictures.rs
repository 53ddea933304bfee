//! Which of a plain folder's pictures and documents are its samples.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::label_files::{is_text_file, named_image, stem};
use super::parser_folders::ParserFiles;
use super::plan::{ChosenRoles, PlanRow, Role};
use super::{DocumentPage, Survey};
use crate::base::error::Result;
use crate::base::message::localised;
use crate::files::documents::{Document, is_pdf, tiff_page_count};
use crate::files::image_places::is_image_name;
use crate::files::paths::{folded, folder_of, last_part, without_extension};
use crate::formats::reading::{Input, Reader};

const CHOICES: [Role; 2] = [Role::Images, Role::Unused];
/// Where a repository keeps pictures that are no samples. The empty name is its root.
const PICTURE_FOLDERS: [&str; 7] = ["", "assets", "charts", "doc", "docs", "figures", "plots"];
const MOST_STRAY_PICTURES: usize = 10;
/// With more folders of images than this, the plan has a row for each top folder instead.
const MOST_FOLDER_ROWS: usize = 20;

/// Groups files by their folder, or by a shorter part of it if that would give too many groups.
fn by_folder<'a>(files: &[&'a str]) -> IndexMap<&'a str, Vec<&'a str>> {
    let top_folder = |file: &'a str| file.find('/').map_or("", |slash| &file[..=slash]);
    let grouped = |key: &dyn Fn(&'a str) -> &'a str| {
        let mut groups = IndexMap::<&str, Vec<&str>>::new();
        files.iter().for_each(|file| groups.entry(key(file)).or_default().push(file));
        Some(groups).filter(|groups| groups.len() <= MOST_FOLDER_ROWS)
    };
    grouped(&folder_of).or_else(|| grouped(&top_folder)).or_else(|| grouped(&|_| "")).unwrap_or_default()
}

impl Survey {
    /// Fills `images` with the folder's images, and with a name for each page of its documents.
    pub(super) fn find_samples(&mut self, input: &Input, parsers: &ParserFiles, reader: &mut Reader) -> Result<()> {
        let chosen = ChosenRoles(input.options.roles);
        let pictures = input.files.iter().map(String::as_str).filter(|file| is_image_name(file) || is_pdf(file));
        let (by_products, pictures) = parsers.split_by_products(pictures.collect());
        by_products.iter().for_each(|file| reader.mark_used(&input.root.join(file)));
        if let Some(example) = by_products.first() {
            let evidence = localised!("Crops and copies that a parser wrote", "解析器输出的裁图和副本");
            self.plan.push(
                PlanRow::new(format!("{}*", folder_of(example)), Role::Unused, evidence)
                    .counting(by_products.len(), Some(*example)),
            );
        }
        let (pdfs, images): (Vec<&str>, Vec<&str>) = pictures.iter().partition(|file| is_pdf(file));
        let has_other_files = pictures.len() + by_products.len() < input.files.len();
        let image_stems: HashSet<&str> =
            if pdfs.is_empty() { HashSet::new() } else { images.iter().map(|it| stem(it)).collect() };
        let are_pdfs_samples =
            (!has_other_files || pdfs.len() > images.len()) && !pdfs.iter().all(|pdf| image_stems.contains(stem(pdf)));

        let mut used = HashSet::new();
        for (folder, files) in by_folder(&images) {
            let is_decoration = are_pdfs_samples
                && files.len() <= MOST_STRAY_PICTURES
                && files.iter().all(|it| looks_stray(it))
                && has_other_files;
            let row = match is_decoration {
                true => PlanRow::new(
                    folder,
                    Role::Unused,
                    localised!("A few pictures beside a set of PDFs", "一组 PDF 之外的少量图片"),
                ),
                false => PlanRow::new(folder, Role::Images, localised!("Each is a sample", "每张是一个样本")),
            };
            let row = chosen.apply(row.counting(files.len(), files.first().map(|file| last_part(file))), &CHOICES);
            if row.role == Role::Images {
                used.extend(files);
            }
            self.plan.push(row);
        }
        for (folder, files) in by_folder(&pdfs) {
            let path = if input.is_folder { format!("{folder}*.pdf") } else { files[0].to_owned() };
            let row = match are_pdfs_samples {
                true => PlanRow::new(path, Role::Images, localised!("Each page is a sample", "每一页是一个样本")),
                false => {
                    PlanRow::new(path, Role::Unused, localised!("PDFs beside a set of images", "一组图片之外的 PDF"))
                }
            };
            let row = chosen.apply(PlanRow { example: Some(last_part(files[0]).into()), ..row }, &CHOICES);
            if row.role == Role::Images {
                used.extend(files);
            }
            self.plan.push(row);
        }
        self.add_samples(input, &Vec::from_iter(pictures.into_iter().filter(|file| used.contains(file))), reader)?;
        let pages =
            Vec::from_iter(self.pages.values().filter(|page| is_pdf(&page.document)).map(|page| &*page.document));
        for row in self.plan.iter_mut().filter(|row| row.role == Role::Images && is_pdf(&row.path)) {
            let of_row = by_folder(&pdfs).swap_remove(folder_of(&row.path)).unwrap_or_default();
            let of_row = HashSet::<&str>::from_iter(of_row);
            row.count = Some(pages.iter().filter(|document| of_row.contains(*document)).count());
        }
        Ok(())
    }

    fn add_samples(&mut self, input: &Input, files: &[&str], reader: &Reader) -> Result<()> {
        let texts: HashSet<&str> =
            input.files.iter().filter(|it| is_text_file(it)).map(|it| named_image(last_part(it))).collect();
        // One label for a whole TIFF file cannot be divided among its pages.
        let has_label = |file: &str| {
            input.options.labels.is_some() || texts.contains(stem(file)) || texts.contains(last_part(file))
        };
        let mut stems = HashMap::<String, usize>::new();
        let mut counted = Vec::new();
        for &file in files {
            reader.job.fail_if_cancelled()?;
            let path = input.root.join(file);
            let pages = match is_pdf(file) {
                true if !reader.bounds.contains(&path) => continue,
                true => Document::open(&path).map(|document| document.page_count()),
                false => Ok(Some(tiff_page_count(&path)).filter(|pages| *pages > 1 && !has_label(file)).unwrap_or(0)),
            };
            match pages {
                Ok(0) => counted.push((file, 0)),
                Ok(pages) => {
                    *stems.entry(folded(stem(file))).or_default() += 1;
                    counted.push((file, pages));
                }
                Err(error) => self.faults.push(error),
            }
        }
        // Where someone's files for a document count its pages from 0, its samples are named so too.
        let from_zero: HashSet<&str> =
            input.files.iter().filter_map(|it| named_image(last_part(it)).strip_suffix("_p0")).collect();
        for (file, pages) in counted {
            if pages == 0 && input.is_folder {
                self.images.push(file.to_owned());
            }
            for index in 0..pages {
                // Pages are stored in one folder, so those of documents with the same name get their whole paths.
                let name = if stems[&folded(stem(file))] > 1 {
                    without_extension(file).replace('/', "_")
                } else {
                    stem(file).into()
                };
                let first = usize::from(!from_zero.contains(&*name));
                let number = if pages > 1 { format!("_p{}", index + first) } else { String::new() };
                self.pages.insert(self.images.len(), DocumentPage { document: file.to_owned(), index });
                self.images.push(format!("{}{name}{number}.png", folder_of(file)));
            }
        }
        Ok(())
    }

    /// The indices of the pictures that belong to a repository and not to its set, such as a chart of results. They are
    /// few, no file says anything about them, and they lie where no labelled image does.
    pub(super) fn stray_pictures(
        &self,
        has_label: impl Fn(usize) -> bool,
        is_described: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        let images = &self.images;
        let mut labelled = Vec::from_iter((0..images.len()).filter(|&image| has_label(image)));
        // While it is in doubt which texts are the labels, any text shows where the set lies.
        if labelled.is_empty() {
            labelled.extend((0..images.len()).filter(|&image| is_described(image)));
        }
        let of_the_set: HashSet<&str> = labelled.iter().map(|&image| folder_of(&images[image])).collect();
        let is_stray = |image: &usize| {
            let path = &images[*image];
            looks_stray(path)
                && !of_the_set.contains(folder_of(path))
                && !is_described(*image)
                && !self.pages.contains_key(image)
        };
        let strays = Vec::from_iter((0..images.len()).filter(is_stray));
        if strays.len() <= MOST_STRAY_PICTURES && strays.len() < labelled.len() { strays } else { Vec::new() }
    }

    /// Leaves out the `strays`, unless the user has chosen their folder's images.
    pub(super) fn leave_out(&mut self, strays: Vec<usize>, input: &Input, reader: &mut Reader) {
        for image in strays {
            let path = &self.images[image];
            let folder = Some(folder_of(path)).filter(|folder| !folder.is_empty()).unwrap_or("./");
            let Some(row) = self
                .plan
                .iter_mut()
                .find(|row| row.path == folder && ChosenRoles(input.options.roles).of(folder).is_none())
            else {
                continue;
            };
            reader.mark_used(&input.root.join(path));
            let count = row.count.unwrap_or(1) - 1;
            row.count = Some(count);
            let evidence = localised!(
                "A picture that lies apart from the set, and has no text",
                "与数据集分开存放且没有文本的图片"
            );
            let row = ChosenRoles(input.options.roles).apply(PlanRow::new(path, Role::Unused, evidence), &CHOICES);
            if row.role == Role::Unused {
                self.left_out.insert(image);
            }
            self.plan.push(row);
        }
        self.plan.retain(|row| row.role != Role::Images || row.count != Some(0) || is_pdf(&row.path));
    }
}

/// Whether a picture has no number in its name, and lies at the root or among a repository's documents.
fn looks_stray(path: &str) -> bool {
    let top = path.split_once('/').map_or("", |(top, _)| top);
    PICTURE_FOLDERS.iter().any(|name| name.eq_ignore_ascii_case(top))
        && !last_part(path).contains(|c: char| c.is_ascii_digit())
}
