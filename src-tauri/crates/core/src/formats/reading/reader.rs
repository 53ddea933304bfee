//! The state of reading a source: progress, notices, skipped lines, and which files were used.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::sync::Arc;

use super::Bounds;
use super::parsing_ahead::{Parsed, each_parsed};
use crate::base::error::{Error, ErrorCode, Result};
use crate::base::job::Job;
use crate::base::message::{Notices, localised};
use crate::files::text::TextEncoding;
use crate::files::values::Row;

pub(crate) struct Reader<'a> {
    pub job: &'a Job,
    pub skip_invalid: bool,
    pub encoding: TextEncoding,
    pub notices: Notices,
    pub bounds: Arc<Bounds>,
    /// Whether a record was skipped. If so, what the files seem to lack may only have been unreadable.
    pub has_skipped: bool,
    /// A hash of the path of each file that was read.
    used: HashSet<u64>,
}

impl<'a> Reader<'a> {
    /// A reader that may read no image or label that a file names, until it is given bounds.
    pub fn new(job: &'a Job, skip_invalid: bool) -> Self {
        Self {
            job,
            skip_invalid,
            encoding: TextEncoding::UNICODE,
            notices: Notices::default(),
            bounds: Arc::default(),
            has_skipped: false,
            used: HashSet::new(),
        }
    }

    pub fn within(self, bounds: &Arc<Bounds>) -> Self {
        Self { bounds: bounds.clone(), ..self }
    }

    pub fn decoding(self, encoding: TextEncoding) -> Self {
        Self { encoding, ..self }
    }

    /// Records that a file is part of the import, so that the report does not list it as unread.
    pub fn mark_used(&mut self, file: &Path) {
        self.used.insert(hash_of(file));
    }

    pub fn has_used(&self, file: &Path) -> bool {
        self.used.contains(&hash_of(file))
    }

    /// Adds what a reader on another thread has recorded.
    pub fn extend(&mut self, other: Self) {
        self.notices.extend(other.notices);
        self.has_skipped |= other.has_skipped;
        self.used.extend(other.used);
    }

    /// Visits each JSON row of a set's file with its place, such as `test.jsonl:42`.
    pub fn rows(&mut self, path: &Path, visit: impl FnMut(Row, &str, &mut Notices) -> Result<()>) -> Result<()> {
        match self.visit_rows(path, visit)? {
            Some(torn) => self.skip_or_fail(torn),
            None => Ok(()),
        }
    }

    /// Visits each row of a run's file. A last line that is cut short is skipped, since runs are often interrupted.
    pub fn run_rows(&mut self, path: &Path, visit: impl FnMut(Row, &str, &mut Notices) -> Result<()>) -> Result<()> {
        if let Some(torn) = self.visit_rows(path, visit)? {
            self.has_skipped = true;
            self.notices.add(localised!("A torn last line was passed over", "已跳过不完整的最后一行"), torn);
        }
        Ok(())
    }

    /// Handles an invalid record: lists it as skipped if the user allowed that, and otherwise fails the import.
    pub fn skip_or_fail(&mut self, error: Error) -> Result<()> {
        if !self.skip_invalid {
            return Err(error.coded(ErrorCode::BrokenLines));
        }
        self.skip(error);
        Ok(())
    }

    /// Lists an invalid record as skipped.
    pub fn skip(&mut self, error: Error) {
        self.has_skipped = true;
        self.notices.list(localised!("Invalid lines were skipped", "已跳过无效的行"), error);
    }

    /// If the last line is cut short, its error is returned for the caller to handle.
    fn visit_rows(
        &mut self,
        path: &Path,
        mut visit: impl FnMut(Row, &str, &mut Notices) -> Result<()>,
    ) -> Result<Option<Error>> {
        let name = path.display().to_string();
        let mut torn = None;
        let mut is_empty = true;
        self.mark_used(path);
        each_parsed(path, self.encoding, |Parsed { line, size, row, is_torn }| {
            is_empty = false;
            self.job.advance(size)?;
            if let Some(not_the_last) = torn.take() {
                self.skip_or_fail(not_the_last)?;
            }
            let place = format!("{name}:{line}");
            match row.and_then(|row| visit(row, &place, &mut self.notices)) {
                Err(error) if is_torn => torn = Some(error.at(place)),
                Err(error) => self.skip_or_fail(error.at(place))?,
                Ok(()) => {}
            }
            Ok(())
        })?;
        if is_empty {
            self.notices.add(localised!("Files that hold no records", "不含任何记录的文件"), name);
        }
        Ok(torn)
    }
}

fn hash_of(file: &Path) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(file)
}
