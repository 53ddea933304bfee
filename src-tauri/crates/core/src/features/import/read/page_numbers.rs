//! Finding the sample that is a given page of a document, by the names that images of pages have.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::files::paths::{folded, last_part, without_extension};

/// Matches such as `report_p3`, `report.pdf_2`, `report-003` and `report_page_3`.
static NUMBERED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(.+?)(?:[ _.-]+(?:page|pg|p)?|page)[ _.-]*([0-9]{1,5})$").expect("a valid pattern"));

/// By document, the sample with each number. It is None where two have that name.
#[derive(Default)]
pub(super) struct PageNumbers(HashMap<String, HashMap<usize, Option<usize>>>);

pub(super) struct FoundPage {
    pub sample: usize,
    /// The images are taken to count from 1, though nothing shows that: they have no page 0, and no page 1 either.
    pub is_start_assumed: bool,
}

fn document_key(name: &str) -> String {
    let name = folded(name);
    [".pdf", ".tif", ".tiff"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(&name).to_owned()
}

impl PageNumbers {
    /// `images` are the samples' paths, in the order of their indices.
    pub fn of<'a>(images: impl Iterator<Item = &'a str>) -> Self {
        let mut documents = Self::default();
        for (sample, image) in images.enumerate() {
            let stem = without_extension(last_part(image)).to_lowercase();
            let Some((_, [document, number])) = NUMBERED.captures(&stem).map(|found| found.extract()) else { continue };
            let pages = documents.0.entry(document_key(document)).or_default();
            pages.entry(number.parse().unwrap_or(0)).and_modify(|only| *only = None).or_insert(Some(sample));
        }
        documents
    }

    /// `number` counts from 1. A document's images count from 0 if one of them has that number.
    pub fn find(&self, document: &str, number: usize) -> Option<FoundPage> {
        let pages = self.0.get(&document_key(document))?;
        let counts_from_zero = pages.contains_key(&0);
        let sample = (*pages.get(&number.checked_sub(usize::from(counts_from_zero))?)?)?;
        Some(FoundPage { sample, is_start_assumed: !counts_from_zero && !pages.contains_key(&1) })
    }
}
