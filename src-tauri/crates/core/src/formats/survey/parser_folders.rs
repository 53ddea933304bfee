//! Finding the output of document parsers in a folder, and dividing it into runs.

use std::collections::HashSet;
use std::path::Path;

use indexmap::IndexMap;

use super::label_files::stem;
use crate::files::paths::{folder_of, last_part};
use crate::files::text::{has_extension, read_start};
use crate::formats::reading::Input;
use crate::formats::runs::parsers::{Parser, is_by_product};

/// How many files are looked into in one folder, and in how many folders. A parser writes only a few kinds of file.
const SAMPLED_FILES: usize = 8;
const SAMPLED_FOLDERS: usize = 20_000;

/// The folders that directly hold a parser's files, each with that parser and all its JSON and Markdown files.
pub(super) struct ParserFiles<'a>(IndexMap<&'a str, (Parser, Vec<&'a str>)>);

pub(super) struct ParserRun<'a> {
    pub parser: Parser,
    pub files: Vec<&'a str>,
}

impl<'a> ParserFiles<'a> {
    pub fn find(input: &'a Input) -> Self {
        let mut by_folder = IndexMap::<&str, Vec<&str>>::new();
        for file in input.files.iter().filter(|file| has_extension(Path::new(file), &["json", "jsonl", "md", "mmd"])) {
            by_folder.entry(folder_of(file)).or_default().push(file);
        }
        let parser_of = |file: &&str| {
            let path = input.root.join(file);
            let in_text = || Parser::of_text(&read_start(&path).ok()?).filter(|_| has_extension(&path, &["md", "mmd"]));
            Parser::of_file(&path).or_else(in_text)
        };
        let with_parser = |(folder, files): (&'a str, Vec<&'a str>)| {
            Some((folder, (files.iter().take(SAMPLED_FILES).filter_map(parser_of).min()?, files)))
        };
        Self(by_folder.into_iter().take(SAMPLED_FOLDERS).filter(|_| input.is_folder).filter_map(with_parser).collect())
    }

    /// Divides pictures and PDFs into those that a parser wrote, and the others. A parser's copy of its input is one of
    /// the others if the input itself is not there.
    pub fn split_by_products(&self, pictures: Vec<&'a str>) -> (Vec<&'a str>, Vec<&'a str>) {
        if self.0.is_empty() {
            return (Vec::new(), pictures);
        }
        let is_in_output = |file: &str| {
            let folder = folder_of(file);
            let above = ["images/", "imgs/"].iter().find_map(|name| folder.strip_suffix(name));
            self.0.contains_key(folder) || above.is_some_and(|above| self.0.contains_key(above))
        };
        let is_beside_output = |file: &str| !folder_of(file).is_empty() && self.0.contains_key(folder_of(file));
        let inputs: HashSet<&str> =
            pictures.iter().filter(|file| !is_beside_output(file)).map(|file| stem(file)).collect();
        let is_a_copy = |file: &str| {
            let stem = stem(file);
            let of_input = stem.strip_suffix("_origin").or(stem.rsplit_once("_page_").map(|(name, _)| name));
            is_beside_output(file) && [Some(stem), of_input].iter().flatten().any(|name| inputs.contains(name))
        };
        pictures.iter().partition(|file| (is_in_output(file) && is_by_product(last_part(file))) || is_a_copy(file))
    }

    /// The runs, by their folders. Parsers make a folder for each document, so a run's folder is the one above that.
    pub fn runs(&self, is_a_document: impl Fn(&str) -> bool) -> IndexMap<&'a str, ParserRun<'a>> {
        let mut runs = IndexMap::<&str, ParserRun>::new();
        for (folder, (parser, files)) in &self.0 {
            let is_of_a_document = |name: &str| is_a_document(name) || name.contains(".pdf-");
            let above = folder.split_inclusive('/').take_while(|part| !is_of_a_document(part.trim_end_matches('/')));
            let folder = &folder[..above.map(str::len).sum()];
            // olmOCR writes into `results/` in the folder that it is given.
            let of_olmocr = folder.strip_suffix("/results/").filter(|_| *parser == Parser::Olmocr);
            let folder = of_olmocr.map_or(folder, |above| &folder[..=above.len()]);
            runs.entry(folder).or_insert(ParserRun { parser: *parser, files: Vec::new() }).files.extend(files);
        }
        runs
    }
}
