//! Writing a Benchmark v5 folder, one sample at a time.

use std::collections::BTreeSet;

use serde_json::json;

use super::write_runs::RunFolders;
use crate::base::error::Result;
use crate::base::hash::sha256;
use crate::base::json::to_json;
use crate::base::message::{Notices, localised};
use crate::base::parallel::in_parallel;
use crate::files::delimited::table_row;
use crate::files::names::{UniquePaths, safe_name};
use crate::files::package::Package;
use crate::formats::writing::{
    ImageOrNotices, OutgoingSample, Output, Prepared, Preparer, RunCounts, SampleWriter, SetContext, SetWriter,
    in_conflict,
};
use crate::model::log::Field;
use crate::model::privacy::{Scrubber, public_id};
use crate::model::{Catalog, Kind, Record};

pub(super) fn start<'a>(context: SetContext<'a>, output: &mut Output) -> Result<SetWriter<'a>> {
    let package = &mut *output.package;
    let runs = RunFolders::begin(&context, package)?;
    package.write("scheme.toml", context.catalog.file.to_stored())?;
    package.append("tags.tsv", table_row("id", context.attributes.iter().map(String::as_str)))?;
    package.append("test.json", "[")?;
    for file in ["manifest.jsonl", "test.jsonl", "changes.jsonl"] {
        package.append(file, "")?;
    }
    let preparer = V5Preparer { runs, by_slice: context.by_slice, image_paths: UniquePaths::default() };
    let writer = V5Writer {
        catalog: context.catalog,
        scrubber: context.scrubber,
        attributes: context.attributes,
        annotation_paths: UniquePaths::default(),
        has_test_rows: false,
        counts: RunCounts { runs: context.runs.len(), ..RunCounts::default() },
    };
    Ok(SetWriter { preparer: Some(Box::new(preparer)), writer: Box::new(writer) })
}

/// Names the images, and makes the runs' lines on all cores, since those are most of an export's work.
struct V5Preparer<'a> {
    runs: RunFolders<'a>,
    by_slice: bool,
    image_paths: UniquePaths,
}

impl Preparer for V5Preparer<'_> {
    fn prepare(&mut self, chunk: &[OutgoingSample]) -> Result<Vec<Prepared>> {
        let mut named = Vec::new();
        for outgoing in chunk {
            let sample = outgoing.sample;
            let slices = [&sample.difficulty, &sample.category].map(|id| id.as_deref().unwrap_or("unassigned"));
            named.push((outgoing, self.image_paths.image(&sample.image.path, self.by_slice.then_some(slices))));
        }
        let runs = &self.runs;
        in_parallel(&named, |(outgoing, (image_path, is_renamed))| {
            let mut prepared =
                Prepared { image_path: image_path.clone(), is_image_renamed: *is_renamed, ..Prepared::default() };
            runs.add_lines(outgoing, &mut prepared);
            Ok(prepared)
        })
    }
}

struct V5Writer<'a> {
    catalog: &'a Catalog,
    scrubber: &'a Scrubber,
    /// The columns of tags.tsv.
    attributes: BTreeSet<String>,
    annotation_paths: UniquePaths,
    has_test_rows: bool,
    counts: RunCounts,
}

impl SampleWriter for V5Writer<'_> {
    fn add(
        &mut self,
        outgoing: OutgoingSample,
        image: ImageOrNotices,
        prepared: Prepared,
        output: &mut Output,
    ) -> Result<()> {
        let copy_sha256 = match image {
            Ok(file) => output.package.copy(&prepared.image_path, &file)?,
            Err(notices) => {
                output.notices.extend(notices);
                None
            }
        };
        self.note_losses(outgoing, &prepared, output.notices);
        let image_sha256 = copy_sha256.as_ref().or(outgoing.sample.image.sha256.as_ref());
        self.write_rows(outgoing, &prepared.image_path, image_sha256, output.package)?;

        self.counts.stale += prepared.counts.stale;
        self.counts.verdicts += prepared.counts.verdicts;
        self.counts.overridden += prepared.counts.overridden;
        prepared.lines.into_iter().try_for_each(|(file, line)| output.package.append(&file, line))
    }

    fn finish(self: Box<Self>, output: &mut Output) -> Result<RunCounts> {
        output.package.append("test.json", "\n]\n")?;
        Ok(self.counts)
    }
}

impl V5Writer<'_> {
    /// Reports where the files say less than the workspace does about this sample, or say it differently.
    fn note_losses(
        &self,
        OutgoingSample { log, sample, .. }: OutgoingSample,
        prepared: &Prepared,
        notices: &mut Notices,
    ) {
        if prepared.is_image_renamed {
            let message = localised!(
                "Images were renamed, because Windows cannot hold their names or another had them",
                "以下图片的名字在 Windows 上不可用或已被占用，已改名"
            );
            notices.add(message, format!("{} → {}", sample.image.path, prepared.image_path));
        }
        if sample.label.is_none() {
            let message = localised!(
                "Samples with no label are in the manifest, and not in test.jsonl",
                "没有标注的样本只写入 manifest，不写入 test.jsonl"
            );
            notices.add(message, &log.sample);
        }
        if sample.page.is_some() {
            let message = localised!(
                "Pages are written as plain text. The OmniDocBench format keeps their regions",
                "页面以纯文本写出。导出为 OmniDocBench 格式可保留区域"
            );
            notices.add(message, &log.sample);
        }
        if log.has_conflicts(self.catalog) {
            notices.add(in_conflict(), &log.sample);
        }
    }

    /// Writes the sample's annotation file, and its rows in the test files, the manifest and tags.tsv.
    fn write_rows(
        &mut self,
        OutgoingSample { log, sample, earlier }: OutgoingSample,
        image: &str,
        image_sha256: Option<&String>,
        package: &mut Package,
    ) -> Result<()> {
        let scrubber = self.scrubber;
        let scheme = self.catalog.scheme();
        let id = &*public_id(&log.sample);
        let record: Record = log.read(&Field::Record.own())?.unwrap_or_default();
        let origin = if sample.is_model_made() { sample.origin } else { None };
        let mut row = json!({
            "id": id,
            "image": image,
            "primary_category": sample.category.as_ref().map(|id| scheme.category(id).map_or(id, |known| &known.id)),
            "difficulty_level": sample.difficulty.as_ref().map(|id| scheme.difficulty(id).map_or(id, |known| &known.id)),
            "image_sha256": image_sha256,
            "label_source": origin,
            "kind": Some(sample.kind).filter(|kind| ![Kind::Text, Kind::Page].contains(kind)),
            "review_status": sample.status.stored(),
            "review_note": scrubber.comment("review_note", &sample.note, earlier).filter(|note| !note.is_empty()),
        });
        if let Some(label) = &sample.label {
            let annotation = self.annotation_paths.reserve(&format!("annotations/{}", safe_name(id)), ".txt");
            package.write(&annotation, label)?;
            row["annotation"] = annotation.into();
            row["annotation_sha256"] = sha256(label).into();

            let mut messages = scrubber.messages(record.messages, image, earlier);
            if messages.iter().all(|message| message["role"] == "system") {
                messages.push(json!({"role": "user", "content": scheme.default_prompt_group().prompt}));
            }
            messages.push(json!({"role": "assistant", "content": label}));
            let test = json!({"images": [image], "messages": messages, "label_source": origin});
            let test = to_json(&scrubber.with_own_fields(test, &record.test, earlier));
            let separator = if self.has_test_rows { "," } else { "" };
            package.append("test.jsonl", format!("{test}\n"))?;
            package.append("test.json", format!("{separator}\n{test}"))?;
            self.has_test_rows = true;
        }
        package.append_line("manifest.jsonl", &scrubber.with_own_fields(row, &record.manifest, earlier))?;
        let values = self.attributes.iter().map(|name| sample.attributes.get(name).map_or("", String::as_str));
        package.append("tags.tsv", table_row(id, values))
    }
}
