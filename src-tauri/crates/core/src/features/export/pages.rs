//! Writing pages: as an OmniDocBench file, or as layout lines.

use std::collections::BTreeSet;

use errata_metrics::document::layout::{LayoutBlock, write_lines};
use serde::Deserialize;
use ts_rs::TS;

use super::changes::append_changes;
use super::image_files::image_file;
use super::ledger::Ledger;
use super::page_records::{PageWriting, indented, page_record};
use super::pictures::{Pictures, turned};
use super::selection::{Chosen, Selection};
use super::{ExportFormat, ExportReport, ExportRequest, exporting, in_conflict};
use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::base::message::localised;
use crate::features::import::SourceFormat;
use crate::files::names::{Paths, safe_name};
use crate::files::paths::{last_part, without_extension};
use crate::model::privacy::without_folders;
use crate::model::{Catalog, Region, Run, Sample};
use crate::store::{ImageFile, Snapshot, Workspace};

const USUAL_FILE: &str = "OmniDocBench.json";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PageFormat {
    Omnidocbench,
    Layout,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct PagesExport {
    pub folder: String,
    pub format: PageFormat,
    /// A frozen version, or `original`.
    #[ts(optional)]
    pub version: Option<String>,
    /// Writes into a folder that has other content.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub overwrite: bool,
}

fn layout_lines(catalog: &Catalog, sample: &Sample, size: [u32; 2]) -> String {
    let line = |region: &Region| region.as_layout_block(catalog.scheme(), &region.outline, size);
    let regions = sample.regions_as_read().into_iter().filter(|region| !region.ignore && !region.outline.is_empty());
    write_lines(&regions.map(line).collect::<Vec<_>>())
}

impl Workspace {
    /// With the images, the list of changes, and in OmniDocBench's layout each run as a folder of Markdown.
    pub async fn export_pages(&self, request: &PagesExport, job: &Job) -> Result<ExportReport> {
        let PagesExport { folder, format, version, overwrite } = request.clone();
        let format = match format {
            PageFormat::Omnidocbench => SourceFormat::Omnidocbench.into(),
            PageFormat::Layout => ExportFormat::Layout,
        };
        self.export(&ExportRequest { folder, format, version, overwrite, ..ExportRequest::default() }, job).await
    }
}

pub(super) async fn write(
    db: &mut Snapshot,
    selection: &Selection<'_>,
    format: ExportFormat,
    ledger: &mut Ledger,
) -> Result<()> {
    let (catalog, is_layout) = (&*selection.moment.catalog, format == ExportFormat::Layout);
    let (mut paths, mut begun) = (Paths::default(), BTreeSet::new());
    let folder_of = |run: &Run| format!("runs/{}", safe_name(without_folders(&run.name)));
    let runs = selection.shown_runs().filter(|_| !is_layout);
    let runs: Vec<_> = runs.map(|run| (run, paths.claim(&folder_of(run), ""))).collect();
    let add = |chosen: Chosen, ()| {
        let Chosen { log, sample, earlier } = &chosen;
        let id = &log.sample;
        let Some(page) = &sample.page else {
            return ledger.skip(id, id, localised!("The sample is no page", "该样本不是页面"));
        };
        append_changes(selection, &chosen, ledger)?;
        let unlabelled =
            || sample.label.is_none().then(|| localised!("The page has no regions yet", "该页面还没有区域"));
        if let Some(reason) = ledger.refusal(sample).or_else(unlabelled) {
            return ledger.skip(id, id, reason);
        }
        ledger.count_sample();
        let name = last_part(&sample.image.path);
        let stem = paths.claim(&safe_name(without_extension(name)), "");
        if stem != without_extension(name) {
            let message = localised!(
                "Files were renamed, because Windows cannot hold their names or another had them",
                "以下文件的名字在 Windows 上不可用或已被占用，已改名"
            );
            ledger.notices.add(message, format!("{name} → {stem}"));
        }
        let image = format!("{stem}{}", &name[without_extension(name).len()..]);
        // The benchmark's own pages go back as they came.
        let is_foreign = !page.fields.to_map().contains_key("page_info");
        let file = image_file(selection, &chosen)?;
        let image = copy_image(id, sample, file, image, is_layout || is_foreign, ledger)?;
        if log.has_conflicts(catalog) {
            ledger.notices.add(in_conflict(), id);
        }
        if is_layout {
            return ledger.package.write(&format!("layouts/{stem}.txt"), layout_lines(catalog, sample, page.size));
        }
        for (run, folder) in &runs {
            let Some(prediction) = &sample.attempt(&run.id).prediction else { continue };
            ledger.package.write(&format!("{folder}/{stem}.md"), &prediction.text)?;
            let found = prediction.regions.iter().map(|it| LayoutBlock {
                label: it.class.clone(),
                outline: it.outline.clone(),
                rotation: it.rotation,
            });
            if !prediction.regions.is_empty() {
                ledger.package.write(&format!("{folder}/{stem}.txt"), write_lines(&found.collect::<Vec<_>>()))?;
            }
        }
        let writing = PageWriting { scrubber: &selection.scrubber, earlier, with_history: selection.with_history };
        let record = page_record(log, sample, page, &image, &writing, &mut ledger.notices)?;
        let file = if is_foreign { USUAL_FILE.into() } else { safe_name(&page.file) };
        let lead = if begun.insert(file.clone()) { "[" } else { "," };
        ledger.package.append(&file, format!("{lead}{}", indented(&record)))
    };
    selection.each(db, exporting(), |chosen| Ok(vec![(); chosen.len()]), add).await?;
    if ledger.report.samples == 0 {
        return Err(input_error!(
            "the set has no pages with a label. Label some, or export it as v5.",
            "数据集中没有已标注的页面。请先标注，或导出为 v5 格式。"
        ));
    }
    ledger.report.runs = runs.len();
    begun.iter().try_for_each(|file| ledger.package.append(file, "\n]\n"))
}

/// Gives the name that the image has in the export.
fn copy_image(
    id: &str,
    sample: &Sample,
    file: ImageFile,
    name: String,
    is_righted: bool,
    ledger: &mut Ledger,
) -> Result<String> {
    let Ok(file) = file.as_deref().inspect_err(|fault| ledger.note_left_out_image(id, fault)) else { return Ok(name) };
    let pictures = Pictures::open(file, ledger.package.is_preview()).ok();
    let upright = pictures.filter(|it| is_righted && it.is_turned).map(|mut it| it.get(None, None)).transpose()?;
    let upright = upright.and_then(Result::ok);
    let (name, file) = match &upright {
        Some(picture) => {
            ledger.notices.add(turned(), id);
            ledger.package.note_converted_image(id, sample)?;
            (format!("{}.{}", without_extension(&name), picture.extension), &*picture.file)
        }
        None => (name, file),
    };
    ledger.package.copy(&format!("images/{name}"), file).map(|_| name)
}
