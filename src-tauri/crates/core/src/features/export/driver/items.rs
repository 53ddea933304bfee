//! Making the `Item` for a row, with everything that a format may write about it.

use serde_json::{Map, Value, json};

use super::{Driver, WriterState};
use crate::base::error::Result;
use crate::features::export::rows::Row;
use crate::files::names::safe_name;
use crate::formats::writing::pictures::Picture;
use crate::formats::writing::{Item, RowOutcome};
use crate::model::log::{Field, Log};
use crate::model::privacy::{EarlierTexts, without_folders};
use crate::model::scheme::bare_prompt;
use crate::model::task::SYSTEM_PROMPT;
use crate::model::{Fields, Record, Region, SPANS, Sample};

/// The keys of an OmniDocBench block that repeat what its region holds, and may be out of date.
const OF_THE_REGION: [&str; 10] =
    ["category_type", "poly", "ignore", "order", "text", "html", "latex", "attribute", "line_with_spans", "merge_list"];

/// The sample that a row is made from.
pub(super) struct RowSource<'a> {
    pub log: &'a Log,
    pub sample: &'a Sample,
    pub record: &'a Record,
    pub earlier: &'a EarlierTexts,
    pub split: &'static str,
}

impl Driver<'_> {
    pub(super) fn write_row(
        &mut self,
        state: &mut WriterState,
        source: &RowSource,
        row: &Row,
        picture: &Picture,
    ) -> Result<RowOutcome> {
        let RowSource { sample, record, earlier, split, .. } = *source;
        let catalog = &*self.selection.version_view.catalog;
        let scrubber = &self.selection.scrubber;
        let is_whole = row.region.is_none() && self.request.task.is_none();
        let file_name = format!("{}.{}", state.stems.reserve(&safe_name(&row.id), ""), picture.extension);
        let ours = json!({"label_source": if sample.is_model_made() { sample.origin } else { None }});
        let fields = scrubber.with_own_fields(ours, &record.manifest, earlier);
        let fields = scrubber.with_own_fields(fields.into(), &record.test, earlier);
        let (messages, prompt) = match (self.request.task, &self.request.prompt) {
            (_, Some(prompt)) => (Vec::new(), bare_prompt(prompt)),
            (Some(task), None) => (vec![json!({"role": "system", "content": SYSTEM_PROMPT})], task.prompt().to_owned()),
            (None, None) => {
                let messages = if is_whole { record.messages.clone() } else { Vec::new() };
                let messages = scrubber.messages(messages, &file_name, earlier);
                let asked = question(&messages);
                (messages, bare_prompt(asked.as_ref().unwrap_or(&catalog.scheme().default_prompt_group().prompt)))
            }
        };
        let mut regions = None;
        if is_whole && sample.page.is_some() {
            let with_fields = |region| Ok((region, self.region_fields(source, region)?));
            regions = Some(sample.regions_as_read().into_iter().map(with_fields).collect::<Result<Vec<_>>>()?);
        }
        let mut predictions = Vec::new();
        if is_whole {
            for run in self.selection.shown_runs() {
                if let Some(prediction) = &sample.output(&run.id).prediction {
                    predictions.push((without_folders(&run.name), prediction));
                }
            }
        }
        let item = Item {
            id: &row.id,
            sample,
            kind: row.kind,
            label: row.label.as_deref(),
            regions: regions.as_deref(),
            split,
            prompt: &prompt,
            messages: &messages,
            rejected: row.rejected.as_deref(),
            predictions: &predictions,
            fields: &fields,
            file: &picture.file,
            file_name: &file_name,
            size: picture.size,
        };
        state.writer.add(&item, &mut self.recorder.package)
    }

    fn region_fields(
        &self,
        &RowSource { log, earlier, .. }: &RowSource,
        region: &Region,
    ) -> Result<Map<String, Value>> {
        let mut fields = log.read::<Fields>(&Field::Record.in_region(&region.id))?.unwrap_or_default().to_map();
        if fields.contains_key(OF_THE_REGION[0]) {
            fields.retain(|key, _| !OF_THE_REGION.contains(&key.as_str()));
        }
        // PAGE XML and ALTO leave their words' boxes here too, with the text as it was imported.
        fields.shift_remove(SPANS);
        self.selection.scrubber.own_fields(&mut fields, earlier);
        Ok(fields)
    }
}

/// What the last user's turn says. Its content is a text, or a list of parts.
fn question(messages: &[Value]) -> Option<String> {
    match &messages.iter().rfind(|message| message["role"] == "user")?["content"] {
        Value::Array(parts) => Some(parts.iter().filter_map(|part| part["text"].as_str()).collect()),
        content => content.as_str().map(str::to_owned),
    }
}
