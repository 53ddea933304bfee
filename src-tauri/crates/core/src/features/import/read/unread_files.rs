//! Reporting the files of a folder that its import did not use.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use crate::base::error::Result;
use crate::base::message::localised;
use crate::files::folders::is_hidden;
use crate::files::image_places::is_image_name;
use crate::files::paths::{last_part, relative};
use crate::files::text::has_extension;
use crate::formats::reading::Reader;
use crate::formats::reading::own_output::{self, Exported, OwnOutput};

/// The extensions of the image formats that Errata cannot read.
const OTHER_PICTURES: [&str; 16] = [
    "heic", "heif", "avif", "gif", "jfif", "jpe", "jxl", "jp2", "pdf", "djvu", "svg", "psd", "dng", "pbm", "pgm", "ppm",
];
/// What SQLite and file managers leave beside people's files.
const NO_DATA: [&str; 6] = [".errata", ".errata-wal", ".errata-shm", "Thumbs.db", "desktop.ini", ".DS_Store"];
/// More files than this in one folder, all with one extension, are named together, as in `logs/*.txt (300)`.
const NAMED_SINGLY: usize = 50;

/// `folder` is as the user wrote it, and `root` is the same with its links resolved. `export` is set if it is one of
/// Errata's exports.
pub(super) fn report(folder: &Path, root: &Path, export: Option<&OwnOutput>, reader: &mut Reader) -> Result<()> {
    let mut files = unused_files(folder, root, reader)?;
    for output in own_output::leave_out(folder, &mut files) {
        let message = localised!(
            "Folders that Errata wrote were not read. To read one, import it by itself",
            "未读取 Errata 写出的文件夹。如需读取，请单独导入"
        );
        reader.notices.list(message, output);
    }
    let named: HashSet<&String> = reader.notices.0.iter().flat_map(|notice| &notice.examples).collect();
    let is_as_exported =
        |file: &String| export.is_some_and(|it| it.state_of_file(&root.join(file)) == Exported::Unchanged);
    files.retain(|file| !named.contains(file) && !is_as_exported(file));
    files.sort_by(|a, b| natord::compare(a, b));

    let mut alike: BTreeMap<String, Vec<&String>> = BTreeMap::new();
    for file in &files {
        let extension = Path::new(file).extension().unwrap_or_default().to_string_lossy();
        alike.entry(format!("{}*.{extension}", &file[..file.len() - last_part(file).len()])).or_default().push(file);
    }
    for (pattern, files) in alike {
        let message = if has_extension(Path::new(&pattern), &OTHER_PICTURES) {
            localised!(
                "Pictures in a format that Errata does not read. Convert them to PNG, JPEG, WebP, BMP or TIFF",
                "Errata 无法读取这些格式的图片。请转换为 PNG、JPEG、WebP、BMP 或 TIFF"
            )
        } else if is_image_name(&pattern) {
            localised!(
                "Images that are hidden, or that no file names, were not imported",
                "隐藏的或未被任何文件提及的图片未导入"
            )
        } else {
            localised!("Files that were not read", "未读取的文件")
        };
        if files.len() > NAMED_SINGLY {
            reader.notices.list(message, format!("{pattern} ({})", files.len()));
            continue;
        }
        for file in files {
            reader.notices.list(message.clone(), file);
        }
    }
    Ok(())
}

/// The files that were not read, with any folder that cannot be opened and any link that leads nowhere. Hidden files
/// are left out, unless they are images.
fn unused_files(folder: &Path, root: &Path, reader: &Reader) -> Result<Vec<String>> {
    let is_seen = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !is_hidden(&name) || (is_image_name(&name) && !name.starts_with("._"))
    };
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_seen) {
        reader.job.fail_if_cancelled()?;
        let path = match &entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry.path(),
            Err(error) => error.path().unwrap_or(root),
        };
        if reader.has_used(path) {
            continue;
        }
        let file = relative(path, root);
        if !reader.has_used(&folder.join(&file)) && !NO_DATA.iter().any(|ending| file.ends_with(ending)) {
            files.push(file);
        }
    }
    Ok(files)
}
