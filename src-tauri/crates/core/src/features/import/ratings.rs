//! Importing a table of ratings. Each judge's and each person's are stored as the verdicts of one more judge of the run.

use std::collections::HashMap;
use std::path::Path;

use errata_metrics::grading::nearest_mark;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Map;
use tokio::task::block_in_place;
use ts_rs::TS;

use super::matching::known::{known_samples, lookup_of};
use super::read::record_matching::RecordMatching;
use super::read::sample_lookup::SampleLookup;
use crate::base::error::{Error, Result, input_error};
use crate::base::hash::sha256;
use crate::base::job::Job;
use crate::base::message::{Notice, Notices, localised};
use crate::files::text::TextEncoding;
use crate::formats::ratings::{ColumnReading, RatedRow, Rating, RatingsMapping, RatingsTable};
use crate::formats::reading::Reader;
use crate::model::log::{BatchKind, Field, Log, NewEdit};
use crate::model::privacy::public_judge;
use crate::model::scheme::{Scheme, SchemeFile};
use crate::model::{Basis, Catalog, Fields, Judge, Run, Sample, Verdict, free_name};
use crate::store::{NewBatch, Workspace, scan};

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct RatingsRequest {
    pub path: String,
    /// The run whose predictions were rated. It is needed unless the table names runs, or the workspace has only one.
    pub run: Option<String>,
    #[ts(as = "Option<RatingsMapping>")]
    pub mapping: RatingsMapping,
    pub encoding: Option<String>,
    #[ts(as = "Option<bool>")]
    pub skip_invalid: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RatingsReport {
    pub columns: Vec<ColumnReading>,
    pub raters: Vec<RaterCount>,
    /// How many ratings are new, or differ from the stored ones.
    pub changed: usize,
    /// Whether the scheme's dimensions were replaced by a single one.
    pub has_new_scheme: bool,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RaterCount {
    pub judge: Judge,
    pub ratings: usize,
}

/// One sample's ratings, by the run's id and the rater, each with the label that its row had.
type SampleRatings = IndexMap<(String, Judge), (Rating, Option<String>)>;

fn read_table(request: &RatingsRequest, catalog: &Catalog, notices: &mut Notices) -> Result<RatingsTable> {
    let encoding = TextEncoding::named(request.encoding.as_deref())?;
    let is_run = |name: &str| catalog.run_named(name).is_ok();
    RatingsTable::read(Path::new(&request.path), &request.mapping, encoding, is_run, notices)
}

fn which_run(catalog: &Catalog) -> Error {
    let names = Vec::from_iter(catalog.runs.iter().map(|run| &*run.name)).join(", ");
    match catalog.runs.is_empty() {
        true => input_error!(
            "ratings are of a run's predictions. Add the run first.",
            "评分针对的是模型的预测，请先添加模型。"
        ),
        false => input_error!(
            "the table does not say whose predictions were rated. Choose one of the runs: {names}.",
            "表格没有说明评分针对哪个模型。请从以下模型中选择：{names}。"
        )
        .on_command_line(localised!(
            "the table does not say whose predictions were rated. Give one of the runs with `--run`: {names}.",
            "表格没有说明评分针对哪个模型。请用 `--run` 指定其中之一：{names}。"
        )),
    }
}

/// Matches the rows to samples and runs. The result is by the index of the sample.
fn match_rows(
    table: &RatingsTable,
    request: &RatingsRequest,
    catalog: &Catalog,
    lookup: &SampleLookup,
    reader: &mut Reader,
) -> Result<IndexMap<usize, SampleRatings>> {
    let chosen = request.run.as_deref().map(|name| catalog.run_named(name)).transpose()?;
    let only_run = chosen.or(catalog.runs.first().filter(|_| catalog.runs.len() == 1));
    let mut matching = RecordMatching::new(lookup, Path::new(&request.path));
    let mut found: IndexMap<usize, SampleRatings> = IndexMap::new();
    let no_sample = localised!("Rows that match no sample were left out", "无法对应到样本的行，已略过");
    for (place, row) in table.rows() {
        reader.job.fail_if_cancelled()?;
        let matched = row.and_then(|mut row| Ok((matching.find(&mut row.sample, &["id"])?, row)));
        let (matched, RatedRow { run, label, ratings, .. }) = match matched {
            Ok(matched) => matched,
            Err(error) => {
                reader.skip_or_fail(error.at(place))?;
                continue;
            }
        };
        let run = match run {
            Some(name) => catalog.run_named(&name).ok().filter(|run| chosen.is_none_or(|chosen| chosen.id == run.id)),
            None => Some(only_run.ok_or_else(|| which_run(catalog))?),
        };
        let Some(run) = run else {
            reader.notices.add(localised!("Rows of other runs were left out", "属于其他模型的行，已略过"), place);
            continue;
        };
        let Some(sample) = matched.sample else {
            reader.notices.add(no_sample.clone(), format!("{place}: {}", matched.written));
            continue;
        };
        let known = found.entry(sample).or_default();
        if matched.displaces {
            known.clear();
        }
        for rating in ratings {
            let key = (run.id.clone(), rating.rater.clone());
            if known.get(&key).is_some_and(|(earlier, _)| earlier.fraction != rating.fraction) {
                let [name, sample] = [&rating.rater.model, &matched.written];
                let error = input_error!(
                    "`{name}` has rated `{sample}` twice, differently. If the rows are of different runs or raters, name them in a column `run`, `judge` or `annotator`.",
                    "`{name}` 对 `{sample}` 给出了两个不同的评分。若这些行属于不同的模型或评分者，请在 `run`、`judge` 或 `annotator` 列中写明。"
                );
                reader.skip_or_fail(error.at(place))?;
            } else {
                known.insert(key, (rating, label.clone()));
            }
        }
    }
    for (sample, folder) in matching.finish()? {
        found.shift_remove(&sample);
        reader.notices.add(no_sample.clone(), format!("{folder}/{}", lookup.sample(sample).path));
    }
    Ok(found)
}

/// The scheme with one dimension, if nothing speaks for the ones that it has: they are the default, and no run has a judge.
fn scheme_for_ratings(catalog: &Catalog) -> Result<Option<SchemeFile>> {
    let ids = |scheme: &Scheme| Vec::from_iter(scheme.dimensions.iter().map(|dimension| dimension.id.clone()));
    let has_default_dimensions = ["general", "document"].contains(&&*catalog.scheme().id)
        && ids(catalog.scheme()) == ids(&SchemeFile::find("general")?.scheme);
    // The log is asked, and not the runs, since a removed run can come back with its verdicts.
    let has_had_a_judge = catalog.log.current().iter().any(|(slot, edit)| {
        matches!(slot.field, Field::Judge(_)) && edit.read::<Option<Judge>>().is_ok_and(|judge| judge.is_some())
    });
    let keys = toml::toml! {
        exponent = 1
        reliability = []
        [[dimensions]]
        id = "rating_0_10"
        name = { en = "Rating", zh = "评分" }
        short = { en = "rating", zh = "评分" }
        asks = { en = "How faithful is the prediction to the label?", zh = "预测与标注的一致程度如何？" }
        weight = 1
        severe_at_most = 2
        usable_from = 8
        measures = "overall"
    };
    (has_default_dimensions && !has_had_a_judge).then(|| catalog.file.with_keys(keys)).transpose()
}

/// The hash of the label that a row was rated against. That is an earlier label of the sample if the row has one.
fn rated_label(log: &Log, sample: &Sample, in_row: Option<&str>) -> String {
    let words = |text: &str| Vec::from_iter(text.split_whitespace().map(str::to_owned));
    let earlier = log.history(&Field::Label.own()).0.iter().rev().filter_map(|edit| edit.read::<String>().ok());
    let mut labels = sample.label.clone().into_iter().chain(earlier);
    let rated = in_row.and_then(|in_row| labels.find(|label| words(label) == words(in_row)));
    sha256(rated.or(sample.label.clone()).unwrap_or_default())
}

/// The verdict for a rating. None if it is stored already, so that a stale one is not made fresh by importing it again.
fn verdict_for(
    scheme: &Scheme,
    log: &Log,
    sample: &Sample,
    [run, key]: [&str; 2],
    (rating, label): &(Rating, Option<String>),
) -> Option<Verdict> {
    let output = sample.output(run);
    let basis = Basis::with_label_hash(
        rated_label(log, sample, label.as_deref()),
        output.prediction.as_ref(),
        sample.image.sha256.as_deref(),
    );
    let is_stored = |stored: &Verdict| {
        stored.rating() == Some(rating.fraction)
            && stored.reason == rating.reason
            && (label.is_none() || stored.basis.label == basis.label)
    };
    (!output.verdicts.get(key).is_some_and(is_stored)).then(|| Verdict {
        marks: scheme.dimensions.iter().map(|each| (each.id.clone(), nearest_mark(rating.fraction))).collect(),
        tags: Vec::new(),
        reason: rating.reason.clone(),
        reason_zh: None,
        needs_review: false,
        basis,
        recorded: None,
        fields: Fields::new(&Map::from_iter([(Verdict::RATING.into(), rating.fraction.into())])),
    })
}

/// The key of each rater in each run, by the run's id, in the order of the table.
fn rater_keys(
    catalog: &Catalog,
    ratings: &HashMap<String, SampleRatings>,
    ids: &[String],
) -> IndexMap<(String, Judge), String> {
    let mut keys: IndexMap<(String, Judge), String> = IndexMap::new();
    for rater @ (run, judge) in ids.iter().flat_map(|id| ratings[id].keys()) {
        if let Some(Run { id, judges, .. }) = catalog.run_by_id(run).filter(|_| !keys.contains_key(rater)) {
            let is_taken =
                |key: &str| judges.contains_key(key) || keys.iter().any(|((run, _), it)| run == id && it == key);
            let known = catalog.run_by_id(run).and_then(|run| run.key_of(judge)).cloned();
            let key = known.unwrap_or_else(|| free_name(&public_judge(judge).key(), is_taken));
            keys.insert(rater.clone(), key);
        }
    }
    keys
}

/// Adds the raters to their runs. A run without a primary judge gets the first that is no person.
fn register(catalog: &Catalog, keys: &IndexMap<(String, Judge), String>) -> Vec<NewEdit> {
    let mut edits = Vec::new();
    for run in &catalog.runs {
        let own = Vec::from_iter(keys.iter().filter(|((id, _), _)| *id == run.id));
        for ((_, judge), key) in own.iter().filter(|(_, key)| !run.judges.contains_key(*key)) {
            edits.extend(catalog.log.set(Field::Judge((*key).clone()).of(&run.id), judge));
        }
        // Runs share a board only under one judge, so a judge that is another run's primary one goes first.
        let is_primary_elsewhere =
            |judge: &Judge| catalog.runs.iter().any(|other| other.primary_judge() == Some(judge));
        let first_seen = |judge: &Judge| keys.keys().position(|(_, other)| other == judge);
        let judges = own.iter().filter(|((_, judge), _)| !judge.is_person() && run.primary.is_none());
        let first = judges.min_by_key(|((_, judge), _)| (!is_primary_elsewhere(judge), first_seen(judge)));
        edits.extend(first.and_then(|(_, key)| catalog.log.set(Field::PrimaryJudge.of(&run.id), key)));
    }
    edits
}

impl Workspace {
    /// How each column that could hold ratings would be read.
    pub async fn preview_ratings(&self, request: &RatingsRequest) -> Result<Vec<ColumnReading>> {
        let (_, catalog) = self.snapshot().await?;
        block_in_place(|| Ok(read_table(request, &catalog, &mut Notices::default())?.readings()))
    }

    pub async fn add_ratings(&self, author: &str, request: &RatingsRequest, job: &Job) -> Result<RatingsReport> {
        let mut reader = Reader::new(job, request.skip_invalid);
        let (mut db, catalog) = self.rederived_snapshot(job).await?;
        let known = known_samples(&mut db).await?;
        let roots = self.roots(&mut db).await?;
        let (columns, matched) = block_in_place(|| {
            let table = read_table(request, &catalog, &mut reader.notices)?;
            table.require_readable().map_err(|error| error.at(&request.path))?;
            let matched = match_rows(&table, request, &catalog, &lookup_of(&known, &roots), &mut reader)?;
            Ok::<_, Error>((table.readings(), matched))
        })?;
        let ids = Vec::from_iter(matched.keys().map(|&index| known[index].id.clone()));
        let mut ratings: HashMap<String, SampleRatings> = ids.iter().cloned().zip(matched.into_values()).collect();

        job.begin(localised!("Reading samples", "正在读取样本"), ids.len());
        let predicted_by = |log: &Log| {
            let outputs = Sample::current(log)?.outputs.into_iter();
            Ok(Some(Vec::from_iter(outputs.filter(|(_, output)| output.prediction.is_some()).map(|(run, _)| run))))
        };
        for (id, runs) in ids.iter().zip(scan(&mut db, &ids, job, predicted_by).await?) {
            let own = ratings.entry(id.clone()).or_default();
            let before = own.len();
            own.retain(|(run, _), _| runs.contains(run));
            if own.len() < before {
                let message = localised!(
                    "Ratings of a prediction that the run lacks were left out",
                    "模型没有对应预测的评分，已略过"
                );
                reader.notices.add(message, id);
            }
        }
        drop(db);
        let keys = rater_keys(&catalog, &ratings, &ids);
        if keys.is_empty() {
            let error = input_error!(
                "no rating here is of a prediction in the workspace. Name each sample by its id or its image.",
                "其中没有任何评分对应工作区中的预测。请用 id 或图片路径指明样本。"
            );
            return Err(error.at(&request.path));
        }

        let new_scheme = scheme_for_ratings(&catalog)?;
        let scheme = &new_scheme.as_ref().unwrap_or(&catalog.file).scheme;
        let plan = |_: &Catalog, log: &Log| {
            let sample = Sample::current(log)?;
            let edit = |(rater, rating): (&(String, Judge), _)| {
                let verdict = verdict_for(scheme, log, &sample, [&rater.0, &keys[rater]], rating)?;
                log.set(Field::Verdict(keys[rater].clone()).of(&rater.0), &verdict)
            };
            Ok(ratings[&log.sample].iter().filter_map(edit).collect())
        };
        let plan_catalog = |now: &Catalog| {
            let scheme_edit = new_scheme.as_ref().map(|new| now.scheme_edit(&catalog.file, new)).transpose()?;
            Ok(register(now, &keys).into_iter().chain(scheme_edit.flatten()).collect())
        };
        let catalog_edits = plan_catalog(&catalog).map(|edits: Vec<NewEdit>| edits.len())?;
        let batch = NewBatch::new(BatchKind::Import, author);
        let applied = self.write_with_catalog(batch, &ids, job, plan, plan_catalog).await?;

        let mut counts: IndexMap<&Judge, usize> = IndexMap::new();
        ids.iter().flat_map(|id| ratings[id].keys()).for_each(|(_, judge)| *counts.entry(judge).or_default() += 1);
        Ok(RatingsReport {
            columns,
            raters: counts.into_iter().map(|(judge, ratings)| RaterCount { judge: judge.clone(), ratings }).collect(),
            changed: applied.edits.saturating_sub(catalog_edits),
            has_new_scheme: new_scheme.is_some(),
            notices: reader.notices.0,
        })
    }
}
