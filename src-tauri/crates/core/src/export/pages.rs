//! Writing pages: as an OmniDocBench file that differs from its source only where someone edited, or as layout lines.

use std::collections::{BTreeMap, BTreeSet};

use errata_metrics::document::layout::{LayoutBlock, write_lines};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tokio::task::block_in_place;
use ts_rs::TS;

use super::changes::changes;
use super::{CONTENTS, ExportReport, Package, Paths, safe_name, without_folders};
use crate::error::{Result, bad};
use crate::import::omnidocbench::{BLOCKS, id_text};
use crate::import::paths::{last_part, without_extension};
use crate::job::Job;
use crate::log::{Field, Log};
use crate::message::{Notices, say};
use crate::model::{Catalog, Fields, Page, Region, Sample, Status, attribute_values, read_attributes};
use crate::store::{CHUNK, Workspace, read_logs, sample_ids};
use crate::versions::Moment;

/// What a block holds that follows from its content or its outline, and that Errata cannot make again.
const DERIVED: [&str; 3] = ["line_with_spans", "merge_list", "latex"];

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

/// Each attribute that was edited, in the type that the source gave it.
fn set_attributes(holder: &mut Value, key: &str, now: &BTreeMap<String, String>) {
    let then = read_attributes(holder.get(key));
    for name in then.keys().chain(now.keys()).filter(|name| then.get(*name) != now.get(*name)) {
        if !holder[key].is_object() {
            holder[key] = json!({});
        }
        let values: Vec<&str> = now.get(name).into_iter().flat_map(|joined| attribute_values(joined)).collect();
        let value = match (&holder[key][name], &values[..]) {
            (Value::Array(_), _) | (_, [_, _, ..]) => json!(values),
            (_, []) => {
                holder[key].as_object_mut().map(|attributes| attributes.shift_remove(name));
                continue;
            }
            (Value::Bool(_) | Value::Number(_), [one]) => serde_json::from_str(one).unwrap_or_else(|_| json!(one)),
            (_, [one]) => json!(one),
        };
        holder[key][name] = value;
    }
}

/// Also says whether it keeps spans or LaTeX that no longer agree with it.
fn block(region: &Region, order: Option<f64>, record: Map<String, Value>) -> (Value, bool) {
    let (then, mut block) = (Region::of_block(region.id.clone(), &record).ok(), Value::from(record));
    let (content, key) = (region.published_content(), region.content_key());
    let changed = |is_same: &dyn Fn(&Region) -> bool| then.as_ref().is_none_or(|then| !is_same(then));
    let (is_moved, is_rewritten) =
        (changed(&|then| then.outline == region.outline), changed(&|then| then.content == content));
    if let Some(old) = then.as_ref().map(Region::content_key).filter(|old| *old != key) {
        block.as_object_mut().map(|fields| fields.shift_remove(old));
    }
    let fields = [
        (changed(&|then| then.class == region.class), "category_type", json!(region.class)),
        (is_moved, "poly", json!(region.outline.as_flattened())),
        (changed(&|then| then.ignore == region.ignore), "ignore", json!(region.ignore)),
        (changed(&|then| then.order == order), "order", json!(order.map(|order| order as i64))),
        (
            region.holds().is_some() && (is_rewritten || changed(&|then| then.content_key() == key)),
            key,
            json!(content.unwrap_or_default()),
        ),
    ];
    fields.into_iter().filter(|(is_changed, ..)| *is_changed).for_each(|(_, key, value)| block[key] = value);
    set_attributes(&mut block, "attribute", &region.attributes);
    let is_outdated =
        (is_moved || is_rewritten) && DERIVED.iter().any(|derived| *derived != key && block.get(derived).is_some());
    (block, is_outdated)
}

fn page_record(log: &Log, sample: &Sample, page: &Page, notices: &mut Notices) -> Result<Value> {
    let (mut record, read) = (Value::from(page.fields.to_map()), sample.regions_as_read());
    set_attributes(&mut record["page_info"], "page_attribute", &sample.attributes);
    // Orders are whole numbers there, so a region that was moved in between two others renumbers the page.
    let is_renumbered = read.iter().any(|region| region.order.is_some_and(|order| order.fract() != 0.0));
    let order = |region: &Region| match is_renumbered {
        true => region.order.and(read.iter().position(|other| other.id == region.id).map(|place| place as f64 + 1.0)),
        false => region.order,
    };
    let mut next_id =
        sample.regions.keys().filter_map(|id| id.parse::<i64>().ok()).max().map_or(0, |most| most.saturating_add(1));
    let mut blocks = Vec::new();
    for region in sample.regions_as_filed() {
        let filed = log.read::<Fields>(&Field::Record.in_region(&region.id))?;
        let (mut block, is_outdated) =
            block(region, order(region), filed.as_ref().map(Fields::to_map).unwrap_or_default());
        if filed.is_none() {
            (block["anno_id"], next_id) = (next_id.into(), next_id.saturating_add(1));
        }
        if is_outdated {
            let message = say!(
                "Edited regions keep their spans and table LaTeX as they were; no score reads those",
                "已编辑区域的行内片段和表格 LaTeX 保持原样，计分不会用到它们"
            );
            notices.add(message, format!("{} {}", log.sample, region.id));
        }
        blocks.push(block);
    }
    record[BLOCKS] = blocks.into();
    let is_deleted = |id: &Value| sample.regions.get(&id_text(id)).is_some_and(|region| !region.exists());
    if let Some(Value::Array(relations)) = record.pointer_mut("/extra/relation") {
        relations.retain(|relation| !["source_anno_id", "target_anno_id"].iter().any(|end| is_deleted(&relation[end])));
    }
    Ok(record)
}

/// As an item of a list, indented as the benchmark's own file is.
fn indented(record: &Value) -> String {
    let mut writer =
        serde_json::Serializer::with_formatter(Vec::new(), serde_json::ser::PrettyFormatter::with_indent(b"    "));
    record.serialize(&mut writer).expect("JSON serialises");
    format!("\n{}", String::from_utf8_lossy(&writer.into_inner())).replace('\n', "\n    ")
}

fn layout_lines(catalog: &Catalog, sample: &Sample, [width, height]: [u32; 2]) -> String {
    let line = |region: &Region| LayoutBlock {
        label: catalog
            .scheme()
            .classes
            .iter()
            .find(|class| class.id == region.class)
            .map_or("unknown", |class| &class.layout_label)
            .into(),
        outline: region
            .outline
            .iter()
            .map(|[x, y]| [x / f64::from(width.max(1)), y / f64::from(height.max(1))])
            .collect(),
        rotation: Some(region.rotation),
    };
    let regions = sample.regions_as_read().into_iter().filter(|region| !region.ignore && !region.outline.is_empty());
    write_lines(&regions.map(line).collect::<Vec<_>>())
}

impl Workspace {
    /// With the images, the list of changes, and in OmniDocBench's layout each run as a folder of Markdown.
    pub async fn export_pages(&self, request: &PagesExport, job: &Job) -> Result<ExportReport> {
        let target = self.claim_folder(&request.folder, CONTENTS, request.overwrite).await?;
        let (mut db, now) = self.settled_snapshot(job).await?;
        let moment = Moment::named(&mut db, &now, request.version.as_deref()).await?;
        let (catalog, ids, roots) = (&*moment.catalog, sample_ids(&mut db).await?, self.roots(&mut db).await?);
        let staging = target.staging()?;
        let (mut package, mut paths) = (Package::new(staging.path().join("new")), Paths::default());
        let (mut report, mut notices, mut begun) = (ExportReport::default(), Notices::default(), BTreeSet::new());
        let runs = catalog.runs.iter().filter(|_| request.format == PageFormat::Omnidocbench);
        let runs: Vec<_> = runs
            .map(|run| (run, paths.claim(&format!("runs/{}", safe_name(without_folders(&run.name))), "")))
            .collect();
        if target.would_replace(self.path()) {
            return Err(target.holds_sources());
        }

        let mut add = |log: &Log| {
            let sample = Sample::current(log)?;
            let Some(page) = &sample.page else {
                notices.add(say!("Samples that are no pages were left out", "不是页面的样本未导出"), &log.sample);
                return Ok(());
            };
            for change in changes(catalog, log, &sample) {
                package.append_line("changes.jsonl", &change)?;
                report.changes += 1;
            }
            if sample.status == Status::Rejected {
                report.rejected += 1;
                return Ok(());
            }
            report.samples += 1;
            let name = last_part(&sample.image.path);
            let stem = paths.claim(&safe_name(without_extension(name)), "");
            if stem != without_extension(name) {
                notices.add(
                    say!(
                        "Files were renamed, because Windows cannot hold their names or another had them",
                        "以下文件的名字在 Windows 上不可用或已被占用，已改名"
                    ),
                    format!("{name} → {stem}"),
                );
            }
            match roots.locate(&sample.image) {
                Some(file) if target.would_replace(&file) => return Err(target.holds_sources()),
                Some(file) => {
                    _ = package.copy(&format!("images/{stem}{}", &name[without_extension(name).len()..]), &file)?
                }
                None => notices.add(
                    say!("Images that are missing; their pages are written without them", "图片缺失，仅写出页面的标注"),
                    &log.sample,
                ),
            }
            if log.has_conflicts() {
                notices.add(
                    say!(
                        "Samples with a conflict are written with the value in use",
                        "存在冲突的样本按当前生效的值写出"
                    ),
                    &log.sample,
                );
            }
            if request.format == PageFormat::Layout {
                return package.write(&format!("layouts/{stem}.txt"), layout_lines(catalog, &sample, page.size));
            }
            for (run, folder) in &runs {
                let Some(prediction) = &sample.attempt(&run.id).prediction else { continue };
                package.write(&format!("{folder}/{stem}.md"), &prediction.text)?;
                let found = prediction.regions.iter().map(|it| LayoutBlock {
                    label: it.class.clone(),
                    outline: it.outline.clone(),
                    rotation: it.rotation,
                });
                if !prediction.regions.is_empty() {
                    package.write(&format!("{folder}/{stem}.txt"), write_lines(&found.collect::<Vec<_>>()))?;
                }
            }
            let file = safe_name(&page.file);
            let lead = if begun.insert(file.clone()) { "[" } else { "," };
            package.append(&file, &format!("{lead}{}", indented(&page_record(log, &sample, page, &mut notices)?)))
        };
        job.begin(say!("Exporting", "正在导出"), ids.len());
        for ids in ids.chunks(CHUNK) {
            let logs = read_logs(&mut db, ids).await?;
            block_in_place(|| logs.iter().filter_map(|log| moment.view(log)).try_for_each(|log| add(&log)))?;
            job.advance(ids.len())?;
        }
        if report.samples == 0 {
            return Err(bad!("the set has no pages. Export it as v5.", "数据集中没有页面，请导出为 v5 格式。"));
        }
        begun.iter().try_for_each(|file| package.append(file, "\n]\n"))?;
        package.close_files()?;
        block_in_place(|| target.receive(staging))?;
        Ok(ExportReport { runs: runs.len(), notices: notices.0, ..report })
    }
}
