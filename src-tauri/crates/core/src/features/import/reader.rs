//! Going through a source's files: progress, broken lines, and what did not match.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::sync::Arc;

use super::bounds::Bounds;
use super::parsing_ahead::{Parsed, each_parsed};
use crate::base::error::{Error, ErrorCode, Result};
use crate::base::job::Job;
use crate::base::message::{Notices, localised};
use crate::files::folders::files_under;
use crate::files::values::Row;

pub(crate) struct Reader<'a> {
    pub job: &'a Job,
    pub skip_invalid: bool,
    pub notices: Notices,
    pub bounds: Arc<Bounds>,
    /// Whether a record was skipped. What the files then lack may only have been unreadable.
    pub has_skipped: bool,
    /// A hash of the path of each file that was read.
    used: HashSet<u64>,
}

impl<'a> Reader<'a> {
    pub fn new(job: &'a Job, skip_invalid: bool) -> Self {
        Self {
            job,
            skip_invalid,
            notices: Notices::default(),
            bounds: Arc::default(),
            has_skipped: false,
            used: HashSet::new(),
        }
    }

    /// Notes that a file is part of the import, so that it is not named as passed over.
    pub fn uses(&mut self, file: &Path) {
        self.used.insert(hash_of(file));
    }

    pub fn has_used(&self, file: &Path) -> bool {
        self.used.contains(&hash_of(file))
    }

    /// Takes over what a reader on another thread has found.
    pub fn extend(&mut self, other: Self) {
        self.notices.extend(other.notices);
        self.has_skipped |= other.has_skipped;
        self.used.extend(other.used);
    }

    /// Until it is given these, it may read no image or label that a file names.
    pub fn within(self, bounds: &Arc<Bounds>) -> Self {
        Self { bounds: bounds.clone(), ..self }
    }

    /// Visits each row of a set's file with its place, such as `test.jsonl:42`.
    pub fn rows(&mut self, path: &Path, visit: impl FnMut(Row, &str, &mut Notices) -> Result<()>) -> Result<()> {
        self.read(path, visit)?.map_or(Ok(()), |torn| self.broken(torn))
    }

    /// The same for a run's file, whose last line is torn if its writer was killed.
    pub fn run_rows(&mut self, path: &Path, visit: impl FnMut(Row, &str, &mut Notices) -> Result<()>) -> Result<()> {
        if let Some(torn) = self.read(path, visit)? {
            self.has_skipped = true;
            self.notices.add(localised!("A torn last line was passed over", "已跳过不完整的最后一行"), torn);
        }
        Ok(())
    }

    /// Refuses the import, or lists the line as skipped.
    pub fn broken(&mut self, error: Error) -> Result<()> {
        if !self.skip_invalid {
            return Err(error.coded(ErrorCode::BrokenLines));
        }
        self.has_skipped = true;
        self.notices.list(localised!("Invalid lines were skipped", "已跳过无效的行"), error);
        Ok(())
    }

    /// Gives back the error of the last line, if that is torn.
    fn read(
        &mut self,
        path: &Path,
        mut visit: impl FnMut(Row, &str, &mut Notices) -> Result<()>,
    ) -> Result<Option<Error>> {
        let (mut torn, name) = (None, path.display().to_string());
        let mut is_empty = true;
        self.uses(path);
        each_parsed(path, |Parsed { line, size, row, is_torn }| {
            is_empty = false;
            self.job.advance(size)?;
            torn.take().map_or(Ok(()), |earlier| self.broken(earlier))?;
            let place = format!("{name}:{line}");
            match row.and_then(|row| visit(row, &place, &mut self.notices)) {
                Err(error) if is_torn => torn = Some(error.at(place)),
                Err(error) => self.broken(error.at(place))?,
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

/// The same as `files_under`, without what Errata itself wrote in a subfolder.
pub(super) fn source_files(folder: &Path, job: &Job) -> Result<Vec<String>> {
    let mut files = files_under(folder, job)?;
    super::own_output::leave_out(folder, &mut files);
    Ok(files)
}
