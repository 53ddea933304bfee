//! Giving corrections back: a corrected copy of the source, a patch for it, or a list to send to its keepers.

mod corrections;
mod errata_list;
mod source_files;

use std::collections::BTreeMap;
use std::path::Path;

use tokio::task::block_in_place;

use self::corrections::{Outcomes, corrections_for};
use self::source_files::SourceTree;
use super::recorder::Recorder;
use super::selection::{SelectedSample, Selection};
use super::{ExportRequest, exporting};
use crate::base::error::{AtPath, Error, Result, input_error};
use crate::base::message::localised;
use crate::features::import::SourceLabels;
use crate::files::live_files::read_file;
use crate::files::text::TextEncoding;
use crate::files::unified_diff::unified_diff;
use crate::files::workbook::is_workbook;
use crate::formats::in_place::{Correction, no_place, rewrite};
use crate::formats::writing::UpstreamForm;
use crate::store::{Snapshot, Workspace};

const PATCH: &str = "corrections.patch";

/// The corrections for one of the source's files.
struct FileCorrections {
    encoding: TextEncoding,
    corrections: Vec<Correction>,
}

pub(super) async fn write(
    workspace: &Workspace,
    db: &mut Snapshot,
    form: UpstreamForm,
    selection: &Selection<'_>,
    request: &ExportRequest,
    recorder: &mut Recorder,
) -> Result<()> {
    if form == UpstreamForm::Errata {
        return errata_list::write(workspace, db, selection, recorder).await;
    }
    let mut sources = Vec::new();
    for request in workspace.required_sources().await? {
        sources.push(SourceLabels::read(workspace, &request, selection.job).await?);
    }
    let mut tree = block_in_place(|| SourceTree::of(&sources, selection))?;
    let mut by_file = BTreeMap::<String, FileCorrections>::new();
    let mut outcomes = Outcomes::default();
    let add = |selected: SelectedSample, ()| {
        recorder.count_if_rejected(&selected.sample);
        for (source, correction) in
            corrections_for(&selected, &sources, &mut tree, &mut outcomes, &mut recorder.notices)?
        {
            let empty = FileCorrections { encoding: source.request().encoding()?, corrections: Vec::new() };
            by_file.entry(correction.place.file.clone()).or_insert(empty).corrections.push(correction);
        }
        Ok(())
    };
    selection.each(db, exporting(), |chunk| Ok(vec![(); chunk.len()]), add).await?;

    block_in_place(|| {
        let is_whole_copy = form == UpstreamForm::Source && !request.changed;
        for (file, FileCorrections { encoding, corrections }) in &by_file {
            selection.job.fail_if_cancelled()?;
            let file = Path::new(file);
            let Some(path) = tree.take(file).filter(|_| form == UpstreamForm::Source || !is_workbook(file)) else {
                corrections.iter().for_each(|correction| outcomes.note(&correction.sample, Err(no_place())));
                continue;
            };
            let original = if file.exists() { Some(read_file(file).at_path(file)?) } else { None };
            let rewritten = rewrite(original.as_deref().unwrap_or_default(), *encoding, corrections);
            let is_written = rewritten.outcomes.contains(&Ok(true));
            corrections
                .iter()
                .zip(rewritten.outcomes)
                .for_each(|(correction, outcome)| outcomes.note(&correction.sample, outcome));
            match &rewritten.bytes {
                _ if !is_written && (original.is_none() || !is_whole_copy) => {}
                new if form == UpstreamForm::Patch => {
                    recorder.package.append(PATCH, unified_diff(&path, original.as_deref(), new.as_deref()))?
                }
                Some(bytes) => recorder.package.write_bytes(&path, bytes)?,
                None => tree.note_left_out(path),
            }
        }
        outcomes.report(recorder)?;
        if is_whole_copy {
            return tree.copy_the_rest(&mut recorder.package, selection.job);
        }
        for path in tree.left_out() {
            let message = localised!(
                "Files of excluded samples, which only a whole copy leaves out. Delete them from the source",
                "已剔除样本的文件，只有完整副本才会去掉它们。请从源数据中删除"
            );
            recorder.notices.add(message, path);
        }
        if recorder.report.written + recorder.report.skipped == 0 {
            return Err(nothing_corrected());
        }
        Ok(())
    })
}

fn nothing_corrected() -> Error {
    input_error!(
        "no label differs from its source, so there is nothing to write.",
        "所有标注都与源文件一致，没有可写出的内容。"
    )
}
