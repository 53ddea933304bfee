//! Reporting the files of a folder that its import did not use.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::SourceSet;
use crate::base::error::Result;
use crate::base::message::{Localised, localised};
use crate::files::folders::is_hidden;
use crate::files::image_places::is_image_name;
use crate::files::paths::{last_part, relative};
use crate::files::text::has_extension;
use crate::formats::reading::Reader;
use crate::formats::reading::own_output::{self, Exported, OwnOutput};

/// The extensions of the image formats that Errata cannot read.
const OTHER_PICTURES: [&str; 13] =
    ["heic", "heif", "avif", "jpe", "jxl", "jp2", "djvu", "svg", "psd", "dng", "pbm", "pgm", "ppm"];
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
                "Pictures in a format that Errata does not read. Convert them to PNG, JPEG, WebP, BMP, GIF or TIFF",
                "Errata 无法读取这些格式的图片。请转换为 PNG、JPEG、WebP、BMP、GIF 或 TIFF"
            )
        } else if is_image_name(&pattern) {
            localised!(
                "Images that are hidden, or that no file names, were not imported",
                "隐藏的或未被任何文件提及的图片未导入"
            )
        } else {
            not_read()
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

fn not_read() -> Localised {
    localised!("Files that were not read", "未读取的文件")
}

/// Warns of a set that has no label at all, while files that may hold some were not read. Call it after `report`.
pub(super) fn warn_if_no_labels(set: &SourceSet, reader: &mut Reader) -> Result<()> {
    let mut unread = reader.notices.0.iter().filter(|notice| notice.message == not_read()).flat_map(|it| &it.examples);
    let may_hold_labels = |file: &&String| !last_part(file).to_lowercase().starts_with("readme");
    let Some(example) = unread.find(may_hold_labels).cloned() else { return Ok(()) };
    for sample in set.samples.iter() {
        let (_, sample) = sample?;
        if sample.label.is_some() || sample.extends.is_some() || sample.page.is_some_and(|page| !page.is_bare()) {
            return Ok(());
        }
    }
    let message = localised!(
        "No labels were found, and some files were not read. If they hold the labels, give them that role, or choose their format",
        "没有找到任何标注，且有文件未读取。如果标注在其中，请为其指定用途，或选择相应的格式"
    )
    .on_command_line(localised!(
        "No labels were found, and some files were not read. If they hold the labels, say so with `--role PATH=labels` or `--format`",
        "没有找到任何标注，且有文件未读取。如果标注在其中，请用 `--role PATH=labels` 或 `--format` 指明"
    ));
    reader.notices.add(message, example);
    reader.notices.0.rotate_right(1);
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
