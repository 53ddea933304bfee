//! One run's files with a line for each sample, and what its page shows of single samples.

use errata_metrics::run_scores::round4;
use errata_metrics::tally::from_fixed;
use indexmap::IndexMap;
use serde_json::{Value, json};

use super::{Disclosure, Setting, page_figures, table_file};
use crate::base::error::Result;
use crate::base::json::to_json;
use crate::base::message::Localised;
use crate::features::export::Chosen;
use crate::files::package::Package;
use crate::formats::runs::lines::{prediction_line, verdict_line};
use crate::model::page_scoring::Scored;
use crate::model::privacy::{Scrubber, public_id};
use crate::model::stored::Cell;
use crate::model::{Catalog, ComparedPrediction, ImageRef, Run};

const WORST_CASES: usize = 10;
const SET_UP: [&str; 3] = ["model", "request_prompt", "request_parameters"];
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

pub(super) struct Case {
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
    record: String,
    row: Vec<u8>,
    set_up: [Option<String>; 3],
    /// None without a flaw.
    case: Option<Case>,
}

pub(super) struct RunFiles<'a> {
    pub maker: LineMaker<'a>,
    /// How many have been added.
    pub samples: usize,
    /// It ends in a slash.
    pub folder: String,
    /// For each of `SET_UP`, how many predictions were made with each value.
    pub set_ups: [IndexMap<String, usize>; 3],
    /// The worst first.
    pub worst: Vec<Case>,
}

impl<'a> RunFiles<'a> {
    pub fn new(catalog: &'a Catalog, run: &'a Run, folder: String, setting: &Setting<'a>) -> Self {
        let maker = LineMaker { catalog, run, disclosure: setting.disclosure, scrubber: setting.scrubber };
        Self { maker, samples: 0, folder, set_ups: Default::default(), worst: Vec::new() }
    }

    pub fn add(&mut self, package: &mut Package, RunLines { record, row, set_up, case }: RunLines) -> Result<()> {
        for (value, used) in set_up.into_iter().zip(&mut self.set_ups).filter_map(|(value, used)| Some((value?, used)))
        {
            *used.entry(value).or_default() += 1;
        }
        package.append(&format!("{}samples.jsonl", self.folder), record)?;
        let table = format!("{}samples.csv", self.folder);
        self.samples += 1;
        if self.samples == 1 {
            package.append(&table, self.maker.head())?;
        }
        package.append(&table, row)?;
        if let Some(case) = case {
            let badness = |case: &Case| (-case.score.unwrap_or(0.0), case.ned.unwrap_or(0.0));
            self.worst.insert(self.worst.partition_point(|worse| badness(worse) >= badness(&case)), case);
            self.worst.truncate(WORST_CASES);
        }
        Ok(())
    }
}

impl LineMaker<'_> {
    fn page_keys(&self) -> impl Iterator<Item = &'static str> {
        page_figures::KEYS.into_iter().filter(|_| self.catalog.scheme().is_for_documents())
    }

    fn has_texts(&self) -> bool {
        self.disclosure == Disclosure::AllTexts
    }

    fn head(&self) -> Vec<u8> {
        let dimensions = self.catalog.scheme().dimensions.iter().map(|each| &*each.id);
        let figures = Vec::from_iter(COLUMNS.into_iter().chain(self.page_keys()));
        let texts = TEXTS.into_iter().filter(|_| self.has_texts());
        table_file::head(figures.into_iter().chain(dimensions).chain(["error_tags"]).chain(texts)).into()
    }

    pub fn lines(&self, image: &str, Chosen { log, sample, earlier, .. }: &Chosen) -> RunLines {
        let (id, scheme, scrubber) = (&*public_id(&log.sample), self.catalog.scheme(), self.scrubber);
        let (examined, cell) = (ComparedPrediction::new(self.catalog, sample, self.run), Cell::of(scheme, sample));
        let (standing, judge) = (examined.official(), self.run.primary_judge());
        let made = prediction_line(image, None, &examined, &standing, scrubber, earlier).unwrap_or_default();
        let set_up = SET_UP
            .map(|key| made.get(key).map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned)));
        let (grade, ned) = (standing.grade.as_ref().filter(|_| judge.is_some()), examined.shown_ned(&standing));
        let (score, is_missing) = (grade.map(|grade| from_fixed(grade.score)), judge.is_some() && grade.is_none());
        let tags = if is_missing { std::slice::from_ref(&scheme.missing_tag) } else { &standing.tags };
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
            "dimension_scores": scheme.in_order(|id| grade.and(standing.marks.get(id).copied())),
            "error_tags": tags,
            "label_chars": sample.label.as_ref().map(|_| standing.lengths.label),
            "prediction_chars": standing.ned.map(|_| standing.lengths.prediction),
            "ned": ned,
            "stale": standing.stale.is_some(),
            "overridden": standing.overridden,
        });
        let record =
            judge.and_then(|judge| verdict_line(image, judge, &examined, &standing, scheme, scrubber, earlier));
        let record = record.unwrap_or_else(|| json!({"score_0_100": judge.map(|_| 0)}));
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
        let prediction = sample.attempt(&self.run.id).prediction.as_ref();
        let page = scheme.is_for_documents().then(|| Scored::of(sample, prediction).measures().figures());
        let of_page = json!(page);
        self.page_keys().for_each(|key| line[key] = of_page[key].clone());

        let texts = [sample.label.as_deref(), examined.prediction, line["brief_reason"].as_str()];
        let figure = |name| line[name].as_f64().map_or(line[name].clone(), |value| round4(value).into());
        let marks = scheme.dimensions.iter().map(|each| line["dimension_scores"][&each.id].clone());
        let cells = COLUMNS.into_iter().chain(self.page_keys()).map(figure).chain(marks).chain([tags.join("|").into()]);
        let row =
            table_file::row(cells.chain(texts.iter().filter(|_| self.has_texts()).map(|text| json!(text)))).into();

        let (score, ned) = page.map_or((score, ned), |page| (page.score, page.text_edit));
        let is_flawed =
            if judge.is_some() || page.is_some() { score.is_some_and(|score| score < 100.0) } else { ned > Some(0.0) };
        let case = is_flawed.then(|| Case {
            id: id.to_owned(),
            image: sample.image.clone(),
            label: sample.label.clone().unwrap_or_default(),
            prediction: examined.prediction.unwrap_or_default().to_owned(),
            tags: self.disclosure.tags(scheme, standing.tags.iter().map(String::as_str)),
            reason: standing.verdict.as_ref().and_then(|verdict| {
                let Localised { en, zh } = verdict.localised_reason();
                let public = |text: &str| Some(scrubber.comment("brief_reason", text, earlier)?.into_owned());
                Some(Localised { en: public(&en)?, zh: public(&zh)? })
            }),
            cell,
            score,
            ned,
        });
        RunLines { record: to_json(&line) + "\n", row, set_up, case }
    }
}
