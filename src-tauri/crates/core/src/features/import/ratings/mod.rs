//! Importing a table of ratings. Each judge's and each person's are stored as the verdicts of one more judge of the run.

mod storing;

use std::collections::HashMap;
use std::path::Path;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use storing::{against_the_sample, rater_keys, register, scheme_for_ratings, verdict_for};
use tokio::task::block_in_place;
use ts_rs::TS;

use super::matching::known::{known_samples, lookup_of};
use super::read::record_matching::RecordMatching;
use super::read::sample_lookup::SampleLookup;
use crate::base::error::{Error, ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::base::message::{Notice, Notices, localised};
use crate::files::text::TextEncoding;
use crate::formats::ratings::{ColumnReading, RatedRow, Rating, RatingsMapping, RatingsTable};
use crate::formats::reading::Reader;
use crate::model::log::{BatchKind, Field, Log, NewEdit};
use crate::model::{Catalog, Judge, Sample};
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
    /// Allows replacing ratings that the same raters gave earlier.
    #[ts(as = "Option<bool>")]
    pub overwrite: bool,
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
    /// Whether it is now the primary judge of a run.
    pub primary: bool,
}

/// A rating, with the texts that its row had.
struct RowRating {
    rating: Rating,
    label: Option<String>,
    prediction: Option<String>,
}

/// One sample's ratings, by the run's id and the rater.
type SampleRatings = IndexMap<(String, Judge), RowRating>;

/// The rater as the workspace has it already, in whatever letter case.
fn known_rater(catalog: &Catalog, rater: Judge) -> Judge {
    let is_the_same = |known: &&Judge| {
        known.prompt_version == rater.prompt_version && known.model.to_lowercase() == rater.model.to_lowercase()
    };
    catalog.runs.iter().flat_map(|run| run.judges.values()).find(is_the_same).cloned().unwrap_or(rater)
}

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
        let (matched, RatedRow { run, label, prediction, ratings, .. }) = match matched {
            Ok(matched) => matched,
            Err(error) => {
                reader.skip_or_fail(error.at(place))?;
                continue;
            }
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
            let run = match rating.run.as_ref().or(run.as_ref()) {
                Some(name) => {
                    catalog.run_named(name).ok().filter(|run| chosen.is_none_or(|chosen| chosen.id == run.id))
                }
                None => Some(only_run.ok_or_else(|| which_run(catalog))?),
            };
            let Some(run) = run else {
                reader
                    .notices
                    .add(localised!("Ratings of other runs were left out", "属于其他模型的评分，已略过"), place);
                continue;
            };
            let key = (run.id.clone(), known_rater(catalog, rating.rater.clone()));
            if known.get(&key).is_some_and(|earlier| earlier.rating.fraction != rating.fraction) {
                let [name, sample] = [&rating.rater.model, &matched.written];
                let error = input_error!(
                    "`{name}` has rated `{sample}` twice, differently. If the rows are of different runs or raters, name them in a column `run`, `judge` or `annotator`.",
                    "`{name}` 对 `{sample}` 给出了两个不同的评分。若这些行属于不同的模型或评分者，请在 `run`、`judge` 或 `annotator` 列中写明。"
                );
                reader.skip_or_fail(error.at(place))?;
            } else {
                known.insert(key, RowRating { rating, label: label.clone(), prediction: prediction.clone() });
            }
        }
    }
    for (sample, folder) in matching.finish()? {
        found.shift_remove(&sample);
        reader.notices.add(no_sample.clone(), format!("{folder}/{}", lookup.sample(sample).path));
    }
    Ok(found)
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
        let check = |log: &Log| Ok(Some(against_the_sample(&catalog, &Sample::current(log)?, &ratings[&log.sample])));
        let mut replaced = Vec::new();
        for (id, (unpredicted, differing)) in ids.iter().zip(scan(&mut db, &ids, job, check).await?) {
            for key in unpredicted {
                ratings.entry(id.clone()).or_default().shift_remove(&key);
                let message = localised!(
                    "Ratings were left out where the run has no prediction, or another than their row",
                    "模型没有对应的预测，或预测与表格中的不同，这些评分已略过"
                );
                reader.notices.add(message, id);
            }
            replaced.extend(differing);
        }
        drop(db);
        if let Some(Judge { model: name, .. }) = replaced.first().filter(|_| !request.overwrite) {
            let count = replaced.len();
            let error = input_error!(
                "this would replace {count} earlier ratings, such as those of `{name}`. If these are someone else's, give the column another name.",
                "这会替换 {count} 条已有评分（如 `{name}` 的）。若这些评分来自其他人，请为该列另取名字。"
            );
            return Err(error.at(&request.path).coded(ErrorCode::FileExists));
        }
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
            Ok(register(now, &keys, &columns).into_iter().chain(scheme_edit.flatten()).collect())
        };
        let catalog_edits = plan_catalog(&catalog).map(|edits: Vec<NewEdit>| edits.len())?;
        let batch = NewBatch::new(BatchKind::Import, author);
        let applied = self.write_with_catalog(batch, &ids, job, plan, plan_catalog).await?;

        let mut counts: IndexMap<&Judge, usize> = IndexMap::new();
        ids.iter().flat_map(|id| ratings[id].keys()).for_each(|(_, judge)| *counts.entry(judge).or_default() += 1);
        let (_, now) = self.snapshot().await?;
        let rater_count = |(judge, ratings): (&Judge, usize)| RaterCount {
            primary: now.runs.iter().any(|run| run.primary_judge() == Some(judge)),
            judge: judge.clone(),
            ratings,
        };
        if scheme.dimensions.len() > 1 {
            let message = localised!(
                "The scheme keeps its dimensions, each of which gets the rating. Its curve and penalties apply, so a score is not the mean rating",
                "方案保留原有维度，每个维度都取该评分。方案的曲线和扣分仍然适用，因此得分不等于平均评分"
            );
            reader.notices.add(message, &scheme.id);
        }
        Ok(RatingsReport {
            columns,
            raters: counts.into_iter().map(rater_count).collect(),
            changed: applied.edits.saturating_sub(catalog_edits),
            has_new_scheme: new_scheme.is_some(),
            notices: reader.notices.0,
        })
    }
}
