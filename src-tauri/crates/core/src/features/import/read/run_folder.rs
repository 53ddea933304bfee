//! Reading a run that is a folder: a text file for each image, a parser's files for whole documents, or both.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::runs::{SourceRun, of_whole_documents};
use super::sample_lookup::SampleLookup;
use crate::base::error::{Error, Result, input_error};
use crate::base::limits::{LINE_BYTES, check_text};
use crate::base::message::Notices;
use crate::files::folders::{file_name, files_under};
use crate::files::paths::{folder_of, last_part, without_extension};
use crate::files::spill::DiskVec;
use crate::files::text::{has_extension, read_label, read_up_to};
use crate::formats::reading::Reader;
use crate::formats::runs::layout_lines::from_lines;
use crate::formats::runs::parsers::{ParsedDocument, Parser};
use crate::formats::runs::records::PredictionRecord;
use crate::model::Prediction;
use crate::model::scheme::Scheme;

/// A page's own text file gives its prediction. A parser's file gives the regions, and the text if there is no such file.
pub(super) struct RunFolder<'a> {
    run: &'a mut SourceRun,
    folder: &'a Path,
    lookup: &'a SampleLookup,
    of_documents: bool,
    /// What parsers' files and layout lines say about each sample.
    parsed: DiskVec<PredictionRecord>,
    /// The rank of each page that came from a parser's file.
    ranks: HashMap<usize, Rank>,
    /// The folders in which a parser's file has been read.
    parser_folders: HashSet<String>,
}

/// Of two descriptions of one page, the lesser counts. The fields are compared in this order.
#[derive(PartialEq, PartialOrd)]
struct Rank {
    has_no_regions: bool,
    /// It is a page of a whole document, and not a file that is named after the sample.
    is_by_number: bool,
    parser: Parser,
}

fn twice(file: &Path) -> Error {
    let error = input_error!(
        "another file also holds this image's prediction. Remove one of them, or if the folder holds several runs, add it with no name.",
        "另一个文件也包含这张图片的预测，请删除其中之一。若文件夹中有多个模型，添加时请不要填写名称。"
    );
    error.at(file.display())
}

impl<'a> RunFolder<'a> {
    /// `path` is the folder, or a single file of it. `only` lists the files to read, if not all belong to the run.
    pub fn read(
        run: &'a mut SourceRun,
        path: &'a Path,
        only: Option<Vec<String>>,
        lookup: &'a SampleLookup,
        scheme: &Scheme,
        reader: &mut Reader,
    ) -> Result<()> {
        let (folder, names) = match only {
            _ if !path.is_dir() => (path.parent().unwrap_or(path), vec![file_name(path)]),
            Some(names) => (path, names),
            None => (path, files_under(path, reader.job)?),
        };
        let of_documents = scheme.is_for_documents();
        let parsed = DiskVec::new(run.reviews.file());
        let mut reading =
            Self { run, folder, lookup, of_documents, parsed, ranks: HashMap::new(), parser_folders: HashSet::new() };
        for name in &names {
            reader.job.fail_if_cancelled()?;
            if let Some(parser) = Parser::of_file(&folder.join(name)) {
                reader.mark_used(&folder.join(name));
                reading
                    .read_parser_file(parser, name, &mut reader.notices)
                    .or_else(|error| reader.skip_or_fail(error))?;
            }
        }
        let endings: &[&str] =
            if of_documents { &["txt", "md", "mmd", "html", "tex", "otsl"] } else { &["txt", "md", "mmd"] };
        for name in names.iter().filter(|name| has_extension(Path::new(name), endings)) {
            reader.job.fail_if_cancelled()?;
            reader.mark_used(&folder.join(name));
            reading.read_text_file(name, reader).or_else(|error| reader.skip_or_fail(error))?;
        }
        for found in reading.parsed.iter() {
            let (sample, mut record) = found?;
            if let Some(own) = reading.run.predictions.get(sample)? {
                record.prediction.text = own.prediction.text;
            }
            reading.run.predictions.put(sample, record);
        }
        Ok(())
    }

    fn read_parser_file(&mut self, parser: Parser, name: &str, notices: &mut Notices) -> Result<()> {
        self.parser_folders.insert(folder_of(name).to_owned());
        parser.read(&self.folder.join(name), notices, |document, notices| {
            self.add_document(parser, document, name, notices)
        })
    }

    fn add_document(
        &mut self,
        parser: Parser,
        document: ParsedDocument,
        name: &str,
        notices: &mut Notices,
    ) -> Result<()> {
        let file = self.folder.join(name);
        let is_one_page = document.pages.len() == 1;
        for page in document.pages {
            // Page images that were given to the parser one by one have its files' own names.
            let by_own_name = (is_one_page && parser != Parser::Olmocr).then(|| self.sample_named(name)).flatten();
            let may_be_an_image = is_one_page && page.number.is_none_or(|number| number == 1);
            let as_whole = |document: &String| self.sample_named(&format!("{}{document}.md", folder_of(name)));
            let by_name = by_own_name.or_else(|| document.names.iter().filter(|_| may_be_an_image).find_map(as_whole));
            let as_page = |document: &String| self.lookup.by_document_page(document, page.number?, notices);
            let Some(sample) = by_name.or_else(|| document.names.iter().find_map(as_page)) else {
                let number =
                    page.number.filter(|_| !is_one_page).map(|number| format!(" {number}")).unwrap_or_default();
                let document = if parser == Parser::Olmocr { &document.names[0] } else { name };
                self.run.count_unmatched(&self.folder.display().to_string(), &format!("{document}{number}"), notices);
                continue;
            };
            let rank = Rank { has_no_regions: page.blocks.is_empty(), is_by_number: by_name.is_none(), parser };
            match self.ranks.get(&sample) {
                Some(earlier) if *earlier < rank => continue,
                // olmOCR's workspace may hold a document twice, and its later line counts.
                Some(earlier) if *earlier == rank && parser != Parser::Olmocr => return Err(twice(&file)),
                _ => _ = self.ranks.insert(sample, rank),
            }
            let text = page.markdown();
            check_text(&text).map_err(|error| error.at(file.display()))?;
            let regions = page.into_regions(|| self.lookup.frame_of(sample), &file, notices);
            self.put_parsed(sample, Prediction { regions, ..PredictionRecord::of_text(text).prediction });
        }
        Ok(())
    }

    fn put_parsed(&mut self, sample: usize, prediction: Prediction) {
        self.parsed.put(sample, PredictionRecord { prediction, ..PredictionRecord::of_text(String::new()) });
    }

    /// The sample that a text file is named after. OmniDocBench's evaluator looks for `p..md` beside `p.jpeg`.
    fn sample_named(&self, name: &str) -> Option<usize> {
        let in_any_folder = || self.lookup.by_page_name(without_extension(last_part(name)).trim_end_matches('.'));
        let is_of_pages = self.of_documents || !self.parser_folders.is_empty();
        self.lookup.by_file(self.folder, name).or_else(|| is_of_pages.then(in_any_folder).flatten())
    }

    fn read_text_file(&mut self, name: &str, reader: &mut Reader) -> Result<()> {
        let file = self.folder.join(name);
        let notices = &mut reader.notices;
        let Some(sample) = self.sample_named(name) else {
            let text = read_up_to(&file, LINE_BYTES, reader.encoding).unwrap_or_default();
            if let Some(parser) = Parser::of_text(&text) {
                return self.read_parser_file(parser, name, notices);
            }
            // The Markdown of a whole document says nothing more than the parser's file beside it.
            if !self.parser_folders.contains(folder_of(name)) {
                self.note_if_of_a_document(name, notices);
                self.run.count_unmatched(&self.folder.display().to_string(), name, notices);
            }
            return Ok(());
        };
        let text = read_label(&file, reader.encoding)?;
        if let Some(parser) = Parser::of_text(&text).filter(|_| self.of_documents) {
            return self.read_parser_file(parser, name, notices);
        }
        if self.of_documents
            && let Some(regions) = from_lines(&text, &file, notices)
        {
            if !self.parsed.has(sample) {
                self.put_parsed(sample, Prediction { regions, ..PredictionRecord::of_text(String::new()).prediction });
            }
            return Ok(());
        }
        // For documents, an empty file may be the layout of a page on which nothing was found. It yields to a text.
        let may_be_layout = |text: &str| self.of_documents && text.trim().is_empty();
        match self.run.predictions.get(sample)? {
            Some(_) if may_be_layout(&text) => {}
            Some(earlier) if !may_be_layout(&earlier.prediction.text) => return Err(twice(&file)),
            _ => self.run.predictions.put(sample, PredictionRecord::of_text(text)),
        }
        Ok(())
    }

    fn note_if_of_a_document(&self, name: &str, notices: &mut Notices) {
        if self.lookup.by_document_page(without_extension(last_part(name)), 2, &mut Notices::default()).is_some() {
            notices.add(of_whole_documents(), name);
        }
    }
}
