//! A file's records, parsed on another core while the earlier ones are taken in.

use std::io::{Error, ErrorKind};
use std::path::Path;
use std::sync::mpsc::{SyncSender, sync_channel};

use super::values::Row;
use crate::error::{AtPath, Result};
use crate::text_files::each_record;

/// Records change threads in parcels of this size, and one parcel at most waits to be taken.
const PARCEL_BYTES: usize = 128 << 10;

pub(super) struct Parsed {
    pub line: usize,
    pub size: usize,
    pub row: Result<Row>,
    pub is_torn: bool,
}

/// In the file's order, and so are its faults.
pub(super) fn each_parsed(path: &Path, visit: impl FnMut(Parsed) -> Result<()>) -> Result<()> {
    std::thread::scope(|scope| {
        let (send, parcels) = sync_channel(0);
        let parsing = scope.spawn(move || parse(path, &send));
        parcels.into_iter().flatten().try_for_each(visit)?;
        parsing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn parse(path: &Path, taker: &SyncSender<Vec<Parsed>>) -> Result<()> {
    // Whoever has stopped taking has an error of their own, so this one is never shown.
    let send = |parcel| taker.send(parcel).map_err(|_| Error::from(ErrorKind::BrokenPipe)).at_path(path);
    let (mut parcel, mut size) = (Vec::new(), 0);
    let read = each_record(path, |record| {
        let row = record.parse();
        parcel.push(Parsed { line: record.line, size: record.size(), is_torn: row.is_err() && record.is_torn(), row });
        size += record.size();
        if size >= PARCEL_BYTES {
            size = 0;
            send(std::mem::take(&mut parcel))?;
        }
        Ok(())
    });
    send(parcel).and(read)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::bad;

    /// The lines that were visited before `last` stopped it or the file ended, and the error.
    fn visited(text: &str, last: usize) -> (Vec<usize>, Option<String>) {
        let (file, mut lines) = (tempfile::NamedTempFile::new().unwrap(), Vec::new());
        std::fs::write(&file, text).unwrap();
        let outcome = each_parsed(file.path(), |Parsed { line, row, .. }| {
            assert_eq!(row?["line"], line);
            lines.push(line);
            if line == last { Err(bad!("stopped", "已停止")) } else { Ok(()) }
        });
        (lines, outcome.err().map(|error| error.message.en))
    }

    #[test]
    fn records_and_faults_come_in_the_order_of_the_file() {
        let count = 5 * PARCEL_BYTES / 1000;
        let rows = Vec::from_iter((1..=count).map(|line| format!(r#"{{"line": {line}, "text": "{:1000}"}}"#, "")));
        let (lines, array) = (rows.join("\n"), format!("[{}]", rows.join(",\n")));
        for text in [&lines, &array] {
            assert_eq!(visited(text, 0), (Vec::from_iter(1..=count), None));
            assert_eq!(visited(text, 7), (Vec::from_iter(1..=7), Some("stopped".into())));
        }
        for broken in [array.trim_end_matches(']'), &format!("{array} x")] {
            let (lines, error) = visited(broken, 0);
            assert_eq!(lines.len(), count);
            assert!(error.unwrap().contains(&format!(":{count}")));
        }
    }
}
