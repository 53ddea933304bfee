//! A file's records, parsed on another core while the earlier ones are taken in.

use std::io::{Error, ErrorKind};
use std::path::Path;
use std::sync::mpsc::{SyncSender, TrySendError, sync_channel};

use crate::base::error::{AtPath, Result};
use crate::files::text::{Record, each_record};
use crate::files::values::Row;

/// Records change threads in parcels of this size, and two parcels at most wait to be taken.
const PARCEL_BYTES: usize = 128 << 10;

pub(super) struct Parsed {
    pub line: usize,
    pub size: usize,
    pub row: Result<Row>,
    pub is_torn: bool,
}

impl Parsed {
    fn of(record: Record) -> Self {
        let row = record.parse_exactly();
        Self { line: record.line, size: record.bytes.len(), is_torn: row.is_err() && record.is_torn(), row }
    }
}

enum Held {
    Parsed(Parsed),
    Unparsed { line: usize, bytes: Vec<u8> },
}

impl Held {
    /// A large record is not copied, since it may yet turn out to be past a limit.
    fn of(record: Record) -> Self {
        match record.bytes.len() {
            ..PARCEL_BYTES => Self::Unparsed { line: record.line, bytes: record.bytes.to_vec() },
            _ => Self::Parsed(Parsed::of(record)),
        }
    }

    fn parsed(self) -> Parsed {
        match self {
            Self::Parsed(parsed) => parsed,
            Self::Unparsed { line, bytes } => Parsed::of(Record { line, bytes: &bytes }),
        }
    }
}

/// In the file's order, and so are its faults.
pub(super) fn each_parsed(path: &Path, visit: impl FnMut(Parsed) -> Result<()>) -> Result<()> {
    std::thread::scope(|scope| {
        let (send, parcels) = sync_channel(1);
        let parsing = scope.spawn(move || parse(path, &send));
        parcels.into_iter().flatten().map(Held::parsed).try_for_each(visit)?;
        parsing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn parse(path: &Path, taker: &SyncSender<Vec<Held>>) -> Result<()> {
    let send = |parcel| {
        // A taker that has nothing waiting parses this one itself, and so the two cores share the work.
        let is_taken = match taker.try_send(parcel) {
            Err(TrySendError::Full(parcel)) => {
                taker.send(parcel.into_iter().map(|held| Held::Parsed(held.parsed())).collect()).is_ok()
            }
            sent => sent.is_ok(),
        };
        // Whoever has stopped taking has an error of their own, so this one is never shown.
        is_taken.then_some(()).ok_or(Error::from(ErrorKind::BrokenPipe)).at_path(path)
    };
    let (mut parcel, mut size) = (Vec::new(), 0);
    let read = each_record(path, |record| {
        size += record.bytes.len();
        parcel.push(Held::of(record));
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
    use crate::base::error::input_error;

    /// The lines that were visited before `last` stopped it or the file ended, and the error.
    fn visited(text: &str, last: usize) -> (Vec<usize>, Option<String>) {
        let (file, mut lines) = (tempfile::NamedTempFile::new().unwrap(), Vec::new());
        std::fs::write(&file, text).unwrap();
        let outcome = each_parsed(file.path(), |Parsed { line, row, .. }| {
            assert_eq!(row?["line"], line);
            lines.push(line);
            if line == last { Err(input_error!("stopped", "已停止")) } else { Ok(()) }
        });
        (lines, outcome.err().map(|error| error.message.en))
    }

    #[test]
    fn records_and_faults_come_in_the_order_of_the_file() {
        let count = 5 * PARCEL_BYTES / 1000;
        let length = |line| if line % 200 == 0 { PARCEL_BYTES } else { 1000 };
        let row = |line| format!(r#"{{"line": {line}, "text": "{}"}}"#, " ".repeat(length(line)));
        let rows = Vec::from_iter((1..=count).map(row));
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
