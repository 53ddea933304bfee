//! Writing a Benchmark v5 folder, one sample at a time. docs/formats.md describes each file.

mod runs;

use std::collections::BTreeSet;

use runs::{RunFiles, RunLines};
use serde_json::json;

use super::changes::append_changes;
use super::image_files::image_file;
use super::ledger::{Ledger, refusal};
use super::release::Release;
use super::selection::{Chosen, Selection};
use super::{ExportRequest, exporting, in_conflict, table_row};
use crate::base::error::Result;
use crate::base::hash::sha256;
use crate::base::json::to_json;
use crate::base::message::localised;
use crate::base::parallel::in_parallel;
use crate::files::names::{Paths, safe_name};
use crate::model::log::Field;
use crate::model::privacy::public_id;
use crate::model::{Kind, Record, Sample};
use crate::store::{ImageFault, ImageFile, Snapshot};

pub(super) async fn write(
    db: &mut Snapshot,
    selection: &Selection<'_>,
    request: &ExportRequest,
    ledger: &mut Ledger,
) -> Result<()> {
    // The columns of tags.tsv have to be known before its first row.
    let mut attributes = BTreeSet::new();
    selection.survey(db, |gist| attributes.extend(gist.attributes.into_keys())).await?;
    let runs = RunFiles::begin(selection, request.without_stale, ledger)?;
    let (mut writer, mut images) = (Writer::begin(selection, attributes, ledger)?, Paths::default());
    let prepare = |chosen: &[Chosen]| {
        let mut place = |sample: &Sample| {
            let slices = [&sample.difficulty, &sample.category].map(|id| id.as_deref().unwrap_or("unassigned"));
            let is_written = refusal(sample, request.without_model_made).is_none();
            is_written.then(|| images.image(&sample.image.path, request.by_slice.then_some(slices)))
        };
        let placed: Vec<_> = chosen.iter().map(|chosen| (chosen, place(&chosen.sample))).collect();
        in_parallel(&placed, |(chosen, place)| {
            let Some((image, is_renamed)) = place.clone() else { return Ok(Prepared::default()) };
            Ok(Prepared {
                file: Some(image_file(selection, chosen)?),
                lines: runs.lines(chosen, &image),
                image,
                is_renamed,
            })
        })
    };
    selection.each(db, exporting(), prepare, |chosen, prepared| writer.add(&chosen, prepared)).await?;
    writer.finish()
}

/// It is empty for a sample that is left out.
#[derive(Default)]
struct Prepared<'a> {
    /// Its path in the export.
    image: String,
    file: Option<ImageFile>,
    is_renamed: bool,
    lines: RunLines<'a>,
}

struct Writer<'a> {
    selection: &'a Selection<'a>,
    ledger: &'a mut Ledger,
    release: Option<Release<'a>>,
    attributes: BTreeSet<String>,
    annotations: Paths,
    labelled: usize,
}

impl<'a> Writer<'a> {
    fn begin(selection: &'a Selection<'a>, attributes: BTreeSet<String>, ledger: &'a mut Ledger) -> Result<Self> {
        let (catalog, release) = (&*selection.moment.catalog, selection.moment.frozen.as_ref().map(Release::new));
        let package = &mut ledger.package;
        package.write("scheme.toml", catalog.file.to_stored())?;
        package.append("tags.tsv", table_row("id", attributes.iter().map(String::as_str)))?;
        package.append("test.json", "[")?;
        for file in ["manifest.jsonl", "test.jsonl", "changes.jsonl"] {
            package.append(file, "")?;
        }
        Ok(Self { selection, ledger, release, attributes, annotations: Paths::default(), labelled: 0 })
    }

    fn add(&mut self, chosen @ Chosen { log, sample, .. }: &Chosen, prepared: Prepared) -> Result<()> {
        let Prepared { image, file, is_renamed, lines } = prepared;
        append_changes(self.selection, chosen, self.ledger)?;
        if let Some(reason) = self.ledger.refusal(sample) {
            return self.ledger.skip(&log.sample, &log.sample, reason);
        }
        self.ledger.count_sample();
        let copied = match file.unwrap_or(Err(ImageFault::Missing)) {
            Ok(file) => self.ledger.package.copy(&image, &file)?,
            Err(fault) => {
                self.ledger.note_left_out_image(&log.sample, &fault);
                None
            }
        };
        self.release.iter_mut().for_each(|release| release.count(sample));
        if is_renamed {
            let message = localised!(
                "Images were renamed, because Windows cannot hold their names or another had them",
                "以下图片的名字在 Windows 上不可用或已被占用，已改名"
            );
            self.ledger.notices.add(message, format!("{} → {image}", sample.image.path));
        }
        let faults = [
            (
                sample.label.is_none(),
                localised!(
                    "Samples with no label are in the manifest, and not in test.jsonl",
                    "没有标注的样本只写入 manifest，不写入 test.jsonl"
                ),
            ),
            (
                sample.page.is_some(),
                localised!(
                    "Pages are written as plain text. The OmniDocBench format keeps their regions",
                    "页面以纯文本写出。导出为 OmniDocBench 格式可保留区域"
                ),
            ),
            (log.has_conflicts(&self.selection.moment.catalog), in_conflict()),
        ];
        faults
            .into_iter()
            .filter(|(holds, _)| *holds)
            .for_each(|(_, fault)| self.ledger.notices.add(fault, &log.sample));

        self.add_to_set(chosen, &image, copied.as_ref().or(sample.image.sha256.as_ref()))?;
        lines.append(self.ledger)
    }

    fn finish(self) -> Result<()> {
        self.ledger.package.append("test.json", "\n]\n")?;
        self.ledger.package.close_files()?;
        self.release.map_or(Ok(()), |release| release.finish(self.selection, self.ledger))
    }

    fn add_to_set(&mut self, chosen: &Chosen, image: &str, image_sha256: Option<&String>) -> Result<()> {
        let (Chosen { log, sample, earlier, .. }, scrubber) = (chosen, &self.selection.scrubber);
        let (id, scheme) = (&*public_id(&log.sample), self.selection.moment.catalog.scheme());
        let record: Record = log.read(&Field::Record.own())?.unwrap_or_default();
        let origin = sample.origin.filter(|_| sample.is_model_made());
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
            let annotation = self.annotations.claim(&format!("annotations/{}", safe_name(id)), ".txt");
            self.ledger.package.write(&annotation, label)?;
            (row["annotation"], row["annotation_sha256"]) = (annotation.into(), sha256(label).into());

            let mut messages = scrubber.messages(record.messages, image, earlier);
            if messages.iter().all(|message| message["role"] == "system") {
                messages.push(json!({"role": "user", "content": scheme.default_prompt_group().prompt}));
            }
            messages.push(json!({"role": "assistant", "content": label}));
            let test = scrubber.with_own_fields(
                json!({"images": [image], "messages": messages, "label_source": origin}),
                &record.test,
                earlier,
            );
            let (test, lead) = (to_json(&test), if self.labelled > 0 { "," } else { "" });
            self.ledger.package.append("test.jsonl", format!("{test}\n"))?;
            self.ledger.package.append("test.json", format!("{lead}\n{test}"))?;
            self.labelled += 1;
        }
        self.ledger.package.append_line("manifest.jsonl", &scrubber.with_own_fields(row, &record.manifest, earlier))?;
        let values = self.attributes.iter().map(|name| sample.attributes.get(name).map_or("", String::as_str));
        self.ledger.package.append("tags.tsv", table_row(id, values))
    }
}
