//! A run's `samples.jsonl` and `samples.csv`, which have a line for each sample, and the worst cases that its page shows.

use errata_metrics::run_scores::round4;
use errata_metrics::tally::from_fixed;
use indexmap::IndexMap;
use serde_json::{Value, json};

use super::{Disclosure, ReportContext, page_figures, spreadsheet};
use crate::base::error::Result;
use crate::base::json::to_json;
use crate::base::message::Localised;
use crate::features::export::SelectedSample;
use crate::files::package::Package;
use crate::formats::runs::lines::{prediction_line, verdict_line};
use crate::model::page_scoring::ScoredPage;
use crate::model::privacy::{Scrubber, public_id};
use crate::model::stored::Cell;
use crate::model::{Catalog, ComparedPrediction, ImageRef, Run};

const WORST_CASES: usize = 10;
/// The keys of a prediction's record that say how it was requested.
const REQUEST_KEYS: [&str; 3] = ["model", "request_prompt", "request_parameters"];
/// The first columns of `samples.csv`.
const COLUMNS: [&str; 10] = [
    "id",
    "primary_category",
    "difficulty_level",
    "sample_score_v5",
    "severe_badcase_v5",
    "direct_usable",
    "missing_record",
    "stale",
    "overridden",
    "ned",
];
/// Its last columns, in a report with texts.
const TEXTS: [&str; 3] = ["label", "prediction", "brief_reason"];
/// All that a report without texts keeps of a judge's record. Any other field might give a label away, even its hash.
const FIGURES: [&str; 10] = [
    "subjective_adjustment_m5_p4",
    "judge_reasoning_mode",
    "source_model",
    "score_0_100",
    "grade",
    "needs_human_review",
    "judge_model",
    "judge_prompt_version",
    "judge_dimension_scores",
    "judge_error_tags",
];

/// A sample that a run got wrong, as the run's page shows it.
pub(super) struct WorstCase {
    pub id: String,
    pub image: ImageRef,
    pub cell: Cell,
    pub label: String,
    pub prediction: String,
    pub score: Option<f64>,
    pub ned: Option<f64>,
    pub tags: Vec<String>,
    pub reason: Option<Localised>,
}

/// Makes a run's lines, on any thread.
#[derive(Clone, Copy)]
pub(super) struct LineMaker<'a> {
    catalog: &'a Catalog,
    run: &'a Run,
    disclosure: Disclosure,
    scrubber: &'a Scrubber,
}

/// What one sample adds to a run's report.
pub(super) struct RunLines {
    /// Its line of `samples.jsonl`.
    record: String,
    /// Its row of `samples.csv`.
    row: Vec<u8>,
    request: [Option<String>; 3],
    /// None if the run got the sample right.
    case: Option<WorstCase>,
}

/// One run's files while they are being written.
pub(super) struct RunReportFiles<'a> {
    pub maker: LineMaker<'a>,
    /// How many samples have been added.
    pub samples: usize,
    /// The run's folder in the report, with a slash at the end.
    pub folder: String,
    /// For each of `REQUEST_KEYS`, how many predictions were prediction_record with each value.
    pub request_values: [IndexMap<String, usize>; 3],
    /// The worst first.
    pub worst: Vec<WorstCase>,
}

impl<'a> RunReportFiles<'a> {
    pub fn new(catalog: &'a Catalog, run: &'a Run, folder: String, context: &ReportContext<'a>) -> Self {
        let maker = LineMaker { catalog, run, disclosure: context.disclosure, scrubber: context.scrubber };
        Self { maker, samples: 0, folder, request_values: Default::default(), worst: Vec::new() }
    }

    pub fn add(&mut self, package: &mut Package, RunLines { record, row, request, case }: RunLines) -> Result<()> {
        for (value, used) in request.into_iter().zip(&mut self.request_values) {
            if let Some(value) = value {
                *used.entry(value).or_default() += 1;
            }
        }
        package.append(&format!("{}samples.jsonl", self.folder), record)?;
        let table = format!("{}samples.csv", self.folder);
        self.samples += 1;
        if self.samples == 1 {
            package.append(&table, self.maker.head())?;
        }
        package.append(&table, row)?;
        if let Some(case) = case {
            let badness = |case: &WorstCase| (-case.score.unwrap_or(0.0), case.ned.unwrap_or(0.0));
            self.worst.insert(self.worst.partition_point(|worse| badness(worse) >= badness(&case)), case);
            self.worst.truncate(WORST_CASES);
        }
        Ok(())
    }
}

impl LineMaker<'_> {
    /// The keys of the figures for document pages. Empty unless the scheme is for documents.
    fn page_keys(&self) -> &'static [&'static str] {
        if self.catalog.scheme().is_for_documents() { &page_figures::KEYS } else { &[] }
    }

    fn has_texts(&self) -> bool {
        self.disclosure == Disclosure::AllTexts
    }

    fn head(&self) -> Vec<u8> {
        let mut names: Vec<&str> = COLUMNS.to_vec();
        names.extend(self.page_keys());
        names.extend(self.catalog.scheme().dimensions.iter().map(|dimension| &*dimension.id));
        names.push("error_tags");
        if self.has_texts() {
            names.extend(TEXTS);
        }
        spreadsheet::head(names).into()
    }

    /// The row of `samples.csv` for a line of `samples.jsonl`.
    fn row(&self, line: &Value, tags: &[String], label: Option<&str>, prediction: Option<&str>) -> Vec<u8> {
        let rounded = |name: &&str| line[*name].as_f64().map_or(line[*name].clone(), |value| round4(value).into());
        let mut cells: Vec<Value> = COLUMNS.iter().chain(self.page_keys()).map(rounded).collect();
        for dimension in &self.catalog.scheme().dimensions {
            cells.push(line["dimension_scores"][&dimension.id].clone());
        }
        cells.push(tags.join("|").into());
        if self.has_texts() {
            cells.extend([label, prediction, line["brief_reason"].as_str()].map(|text| json!(text)));
        }
        spreadsheet::row(cells).into()
    }

    /// Adds to a line what may be shown of the judge's record, where the line lacks the key.
    fn add_verdict(&self, line: &mut Value, record: &Value) {
        let scheme = self.catalog.scheme();
        for (key, value) in record.as_object().into_iter().flatten() {
            if line.get(key).is_none() && (self.has_texts() || FIGURES.contains(&key.as_str())) {
                line[key] = value.clone();
            }
        }
        if let Some(own) = line.get_mut("judge_error_tags") {
            *own = json!(self.disclosure.tags(scheme, own.as_array().into_iter().flatten().filter_map(Value::as_str)));
        }
        if let Some(Value::Object(own)) = line.get_mut("judge_dimension_scores") {
            own.retain(|id, _| scheme.dimension(id).is_some());
        }
    }

    pub fn lines(&self, image: &str, SelectedSample { log, sample, earlier, .. }: &SelectedSample) -> RunLines {
        let id = &*public_id(&log.sample);
        let scheme = self.catalog.scheme();
        let scrubber = self.scrubber;
        let cell = Cell::of(scheme, sample);
        let judge = self.run.primary_judge();
        let compared = ComparedPrediction::new(self.catalog, sample, self.run);
        let effective = compared.effective_verdict();
        let prediction_record =
            prediction_line(image, None, &compared, &effective, scrubber, earlier).unwrap_or_default();
        let request = REQUEST_KEYS.map(|key| {
            prediction_record.get(key).map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        });
        let grade = if judge.is_some() { effective.grade.as_ref() } else { None };
        let score = grade.map(|grade| from_fixed(grade.score));
        let is_missing = judge.is_some() && grade.is_none();
        let ned = compared.shown_ned(&effective);
        let tags = if is_missing { std::slice::from_ref(&scheme.missing_tag) } else { &effective.tags };
        let tags = self.disclosure.tags(scheme, tags.iter().map(String::as_str));
        let mut line = json!({
            "id": id,
            "image": image,
            "primary_category": Some(&cell.category).filter(|id| !id.is_empty()),
            "primary_category_name": scheme.category(&cell.category).map(|category| &category.name.zh),
            "difficulty_level": Some(&cell.difficulty).filter(|id| !id.is_empty()),
            "missing_record": is_missing,
            "sample_score_v5": judge.map(|_| score.unwrap_or(0.0)),
            "severe_badcase_v5": judge.map(|_| grade.is_none_or(|grade| !grade.severe.is_empty())),
            "direct_usable": judge.map(|_| grade.is_some_and(|grade| grade.usable)),
            "dimension_scores": scheme.in_order(|id| grade.and(effective.marks.get(id).copied())),
            "error_tags": tags,
            "label_chars": sample.label.as_ref().map(|_| effective.lengths.label),
            "prediction_chars": effective.ned.map(|_| effective.lengths.prediction),
            "ned": ned,
            "stale": effective.stale.is_some(),
            "overridden": effective.overridden,
        });
        let record =
            judge.and_then(|judge| verdict_line(image, judge, &compared, &effective, scheme, scrubber, earlier));
        self.add_verdict(&mut line, &record.unwrap_or_else(|| json!({"score_0_100": judge.map(|_| 0)})));
        let prediction = sample.output(&self.run.id).prediction.as_ref();
        let page = scheme.is_for_documents().then(|| ScoredPage::of(sample, prediction).measures().figures());
        let of_page = json!(page);
        for key in self.page_keys() {
            line[*key] = of_page[*key].clone();
        }
        let row = self.row(&line, &tags, sample.label.as_deref(), compared.prediction);

        let (score, ned) = page.map_or((score, ned), |page| (page.score, page.text_edit));
        let is_flawed =
            if judge.is_some() || page.is_some() { score.is_some_and(|score| score < 100.0) } else { ned > Some(0.0) };
        let case = is_flawed.then(|| WorstCase {
            id: id.to_owned(),
            image: sample.image.clone(),
            label: sample.label.clone().unwrap_or_default(),
            prediction: compared.prediction.unwrap_or_default().to_owned(),
            tags: self.disclosure.tags(scheme, effective.tags.iter().map(String::as_str)),
            reason: effective.verdict.as_ref().and_then(|verdict| {
                let Localised { en, zh } = verdict.localised_reason();
                let public = |text: &str| Some(scrubber.comment("brief_reason", text, earlier)?.into_owned());
                Some(Localised { en: public(&en)?, zh: public(&zh)? })
            }),
            cell,
            score,
            ned,
        });
        RunLines { record: to_json(&line) + "\n", row, request, case }
    }
}
