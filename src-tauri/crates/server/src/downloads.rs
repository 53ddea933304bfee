//! `GET /download?path=PATH`: an export or a report that was just written, as a zip file. Only the owner may have one.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use axum::body::{Body, Bytes};
use axum::extract::{Query, State};
use axum::http::header;
use axum::response::IntoResponse;
use errata_api::Role;
use futures_util::{StreamExt, stream};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use tokio_util::io::{ReaderStream, SyncIoBridge};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::Shared;
use crate::refusal::Refusal;
use crate::sign_in::SignedIn;

const BUFFER_BYTES: usize = 64 << 10;

#[derive(Deserialize)]
pub(crate) struct Wanted {
    path: PathBuf,
}

/// Writes the folder's files under its name. Links are not followed.
fn write_zip(folder: &Path, name: &str, out: impl Write) -> std::io::Result<()> {
    let mut zip = ZipWriter::new_stream(BufWriter::with_capacity(BUFFER_BYTES, out));
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            let options = SimpleFileOptions::default()
                .compression_method(CompressionMethod::Deflated)
                .compression_level(Some(1))
                .large_file(entry.metadata()?.len() > u64::from(u32::MAX / 2));
            zip.start_file_from_path(
                Path::new(name).join(entry.path().strip_prefix(folder).unwrap_or(entry.path())),
                options,
            )?;
            std::io::copy(&mut errata_core::open_file(entry.path())?, &mut zip)?;
        }
    }
    zip.finish()?.flush()
}

pub(crate) async fn zipped(
    State(served): Shared,
    SignedIn { person, .. }: SignedIn,
    Query(Wanted { mut path }): Query<Wanted>,
) -> Result<impl IntoResponse, Refusal> {
    person.operations.take()?;
    person.caller(0).require(Role::Owner)?;
    served.session.require_output(&path)?;
    // A report is known by its page, and its tables lie beside that.
    if path.is_file() {
        path.pop();
    }
    let name = path.file_name().map_or("errata".into(), |name| name.to_string_lossy().into_owned());
    let attachment = format!("attachment; filename*=UTF-8''{}.zip", utf8_percent_encode(&name, NON_ALPHANUMERIC));
    let (writer, reader) = tokio::io::duplex(BUFFER_BYTES);
    let writer = SyncIoBridge::new(writer);
    let writing = tokio::task::spawn_blocking(move || write_zip(&path, &name, writer));
    // If writing fails, so does the download. The part that was written must not pass for the whole.
    let body = Body::from_stream(
        ReaderStream::new(reader).chain(stream::once(async { writing.await?.map(|()| Bytes::new()) })),
    );
    Ok(([(header::CONTENT_TYPE, "application/zip".to_owned()), (header::CONTENT_DISPOSITION, attachment)], body))
}
