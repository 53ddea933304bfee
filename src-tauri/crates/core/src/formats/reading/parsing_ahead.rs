//! Parsing a file's JSON records on another thread, while the caller handles the earlier ones.

use std::io::{Error, ErrorKind};
use std::path::Path;
use std::sync::mpsc::{SyncSender, TrySendError, sync_channel};

use crate::base::error::{AtPath, Result};
use crate::files::text::{Record, TextEncoding, each_record};
use crate::files::values::Row;

/// Records pass between the threads in chunks of this size. At most two chunks wait to be handled.
const CHUNK_BYTES: usize = 128 << 10;

pub(super) struct Parsed {
    pub line: usize,
    pub size: usize,
    pub row: Result<Row>,
    /// The record is invalid because it is cut short.
    pub is_torn: bool,
}

impl Parsed {
    fn of(record: Record) -> Self {
        let row = record.parse_exactly();
        Self { line: record.line, size: record.bytes.len(), is_torn: row.is_err() && record.is_torn(), row }
    }
}

/// A record on its way to the caller. Either thread may parse it.
enum Queued {
    Parsed(Parsed),
    Unparsed { line: usize, bytes: Vec<u8> },
}

impl Queued {
    /// A large record is parsed at once and not copied, since it may turn out to be over a limit.
    fn of(record: Record) -> Self {
        match record.bytes.len() {
            ..CHUNK_BYTES => Self::Unparsed { line: record.line, bytes: record.bytes.to_vec() },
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

/// Visits each record. Records and errors come in the order of the file.
pub(super) fn each_parsed(path: &Path, encoding: TextEncoding, visit: impl FnMut(Parsed) -> Result<()>) -> Result<()> {
    std::thread::scope(|scope| {
        let (send, chunks) = sync_channel(1);
        let parsing = scope.spawn(move || parse(path, encoding, &send));
        chunks.into_iter().flatten().map(Queued::parsed).try_for_each(visit)?;
        parsing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn parse(path: &Path, encoding: TextEncoding, sender: &SyncSender<Vec<Queued>>) -> Result<()> {
    let send = |chunk| {
        // If the caller has nothing waiting, it parses this chunk itself, so the two threads divide the work.
        let is_sent = match sender.try_send(chunk) {
            Err(TrySendError::Full(chunk)) => {
                sender.send(chunk.into_iter().map(|queued| Queued::Parsed(queued.parsed())).collect()).is_ok()
            }
            sent => sent.is_ok(),
        };
        // A caller that has stopped receiving has an error of its own, so this one is never shown.
        if is_sent { Ok(()) } else { Err(Error::from(ErrorKind::BrokenPipe)).at_path(path) }
    };
    let mut chunk = Vec::new();
    let mut size = 0;
    let read = each_record(path, encoding, |record| {
        size += record.bytes.len();
        chunk.push(Queued::of(record));
        if size >= CHUNK_BYTES {
            size = 0;
            send(std::mem::take(&mut chunk))?;
        }
        Ok(())
    });
    send(chunk).and(read)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::error::input_error;

    /// The lines that were visited before `last` stopped it or the file ended, and the error.
    fn visited(text: &str, last: usize) -> (Vec<usize>, Option<String>) {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut lines = Vec::new();
        std::fs::write(&file, text).unwrap();
        let outcome = each_parsed(file.path(), TextEncoding::UNICODE, |Parsed { line, row, .. }| {
            assert_eq!(row?["line"], line);
            lines.push(line);
            if line == last { Err(input_error!("stopped", "已停止")) } else { Ok(()) }
        });
        (lines, outcome.err().map(|error| error.message.en))
    }

    #[test]
    fn records_and_faults_come_in_the_order_of_the_file() {
        let count = 5 * CHUNK_BYTES / 1000;
        let length = |line| if line % 200 == 0 { CHUNK_BYTES } else { 1000 };
        let row = |line| format!(r#"{{"line": {line}, "text": "{}"}}"#, " ".repeat(length(line)));
        let rows = Vec::from_iter((1..=count).map(row));
        let lines = rows.join("\n");
        let array = format!("[{}]", rows.join(",\n"));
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
