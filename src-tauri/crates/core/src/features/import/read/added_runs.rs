//! Reading the runs that are added by themselves: one run, a table of several, or a folder of several.

use std::path::Path;

use tokio::task::block_in_place;

use super::description::SourceDescription;
use super::runs::{SourceRun, read_runs};
use super::unread_files;
use crate::base::error::{AtPath, Result, input_error};
use crate::base::message::localised;
use crate::features::import::AddRunRequest;
use crate::features::import::matching::known::{KnownSample, lookup_of};
use crate::files::folders::{entries, file_name};
use crate::files::paths::without_extension;
use crate::files::spill::SpillFile;
use crate::files::text::TextEncoding;
use crate::formats::reading::{Bounds, Reader};
use crate::formats::runs::files::{RunFiles, find_runs};
use crate::formats::runs::parsers::Parser;
use crate::formats::runs::tables;
use crate::formats::table::is_table_name;
use crate::model::Run;
use crate::model::scheme::Scheme;
use crate::store::Roots;

pub(crate) struct AddedRuns {
    pub runs: Vec<SourceRun>,
    pub description: SourceDescription,
}

/// Reads runs against the workspace's own samples. `workspace` is the path of its file.
pub(crate) fn read_added_runs(
    request: &AddRunRequest,
    workspace: &Path,
    known: &[KnownSample],
    roots: &Roots,
    scheme: &Scheme,
    reader: &mut Reader,
) -> Result<AddedRuns> {
    let path = Path::new(&request.predictions);
    let is_folder = path.metadata().at_path(path)?.is_dir();
    if is_folder {
        block_in_place(|| Bounds::of_folder(path, reader.job))?;
    }
    let encoding = TextEncoding::named(request.encoding.as_deref())?;
    let lookup = lookup_of(known, roots);
    let name = given(Some(&request.name)).map(|name| Run::checked_name(&name).map(str::to_owned)).transpose()?;
    let names_a_sample = |name: &str| {
        lookup.by_page_name(name).or_else(|| lookup.by_document_page(name, 1, &mut Default::default())).is_some()
    };
    let mut files = block_in_place(|| match is_folder && name.is_none() {
        true => runs_under(path, request, encoding, names_a_sample),
        false => runs_at(path, request, encoding),
    })?;
    apply_options(&mut files, name.as_deref(), request, encoding)?;
    let description =
        SourceDescription::of_run(request, name.as_deref().unwrap_or_default(), &workspace.with_file_name(""))?;
    let spill = SpillFile::near(Some(workspace));
    let mut runs = spill.filled_by(|| read_runs(&files, &lookup, scheme, &spill, reader))?;
    if runs.len() > 1 {
        for run in runs.extract_if(.., |run| run.predictions.is_empty() && run.verdicts.is_empty()) {
            reader.notices.list(
                localised!("Not added, since nothing in them matches a sample", "其中没有内容能对应到样本，未添加"),
                run.name,
            );
        }
    }
    if is_folder {
        block_in_place(|| unread_files::report(path, &description.path, None, reader))?;
    }
    Ok(AddedRuns { runs, description })
}

fn given(text: Option<&String>) -> Option<String> {
    text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// The run in a folder or a file, named after that, or the runs in a table.
fn runs_at(path: &Path, request: &AddRunRequest, encoding: TextEncoding) -> Result<Vec<RunFiles>> {
    if path.is_dir() {
        let mut files = RunFiles::in_folder(
            &dunce::canonicalize(path).ok().filter(|_| path.file_name().is_none()).unwrap_or(path.into()),
        )?;
        files.predictions.get_or_insert_with(|| path.to_owned());
        return Ok(vec![files]);
    }
    if tables::is_table(path) || request.table != Default::default() {
        return tables::runs_in(path, &request.table, encoding);
    }
    let name =
        Parser::of_file(path).map_or_else(|| without_extension(&file_name(path)).to_owned(), |it| it.name().into());
    Ok(vec![RunFiles { name, predictions: Some(path.to_owned()), ..RunFiles::default() }])
}

/// The runs of a folder that was given with no name. It is one run if what it holds is named after the samples, and
/// otherwise each folder and each table in it is one.
fn runs_under(
    folder: &Path,
    request: &AddRunRequest,
    encoding: TextEncoding,
    names_a_sample: impl Fn(&str) -> bool,
) -> Result<Vec<RunFiles>> {
    let conventional = find_runs(folder, true)?;
    if !conventional.is_empty() {
        return Ok(conventional);
    }
    let inner = entries(folder)?;
    let is_of_one_run = |path: &Path| {
        let name = file_name(path);
        name == "predictions.jsonl"
            || names_a_sample(&name)
            || names_a_sample(without_extension(&name))
            || Parser::of_file(path).is_some()
    };
    if inner.iter().any(|path| is_of_one_run(path)) {
        return runs_at(folder, request, encoding);
    }
    let candidates = inner.iter().filter(|path| path.is_dir() || is_table_name(path));
    // A table that holds no run is listed with the files that were not read.
    let runs = candidates.flat_map(|path| runs_at(path, request, encoding).unwrap_or_default());
    let runs =
        Vec::from_iter(runs.map(|run| RunFiles { is_guessed: !run.predictions.iter().all(|it| it.is_dir()), ..run }));
    if runs.is_empty() { runs_at(folder, request, encoding) } else { Ok(runs) }
}

/// The request's options replace what a run's folder says in its run.json.
fn apply_options(
    runs: &mut [RunFiles],
    name: Option<&str>,
    request: &AddRunRequest,
    encoding: TextEncoding,
) -> Result<()> {
    let names = Vec::from_iter(runs.iter().map(|run| run.name.clone()));
    let is_repeated =
        |(index, name): (usize, &String)| names[..index].iter().any(|other| Run::is_same_name(other, name));
    let listed = names.join("`, `");
    if names.iter().enumerate().any(is_repeated) {
        let error = input_error!(
            "two of the runs `{listed}` have one name. Rename one.",
            "模型 `{listed}` 中有两个同名，请重命名其中之一。"
        );
        return Err(error.at(&request.predictions));
    }
    if runs.len() > 1 && (name.is_some() || request.judge.is_some()) {
        let error = input_error!(
            "this holds several runs: `{listed}`. To add them all, give no name and no verdicts.",
            "其中有多个模型：`{listed}`。如需全部添加，请不要填写名称和评审结果。"
        )
        .on_command_line(localised!(
            "this holds several runs: `{listed}`. To add them all, give no name and no verdicts. To add one, choose it with `--prediction-column`.",
            "其中有多个模型：`{listed}`。如需全部添加，请不要填写名称和评审结果；如只添加一个，请用 `--prediction-column` 指定。"
        ));
        return Err(error.at(&request.predictions));
    }
    for run in runs {
        run.name = Run::checked_name(name.unwrap_or(&run.name))?.to_owned();
        if let Some(judge) = &request.judge {
            run.verdicts = vec![judge.into()];
            run.settings.primary_judge = None;
        }
        run.settings.prompt_group = given(request.prompt_group.as_ref()).or(run.settings.prompt_group.take());
        run.reasoning = given(request.reasoning.as_ref());
        run.encoding = encoding;
    }
    Ok(())
}
