//! Training pairs for a checker, made by damaging approved labels.

use std::collections::{HashSet, VecDeque};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::task::block_in_place;
use ts_rs::TS;

use super::cases::{draw_case, rng_for};
use super::rendering::decoded;
use super::{MadeReport, MadeSet, NO_ERROR, check_question, png};
use crate::base::error::{Error, Result, input_error};
use crate::base::job::Job;
use crate::base::message::{Notices, localised};
use crate::base::parallel::in_parallel;
use crate::features::output::OutputKind;
use crate::formats::conversation::{IMAGE_TAG, message};
use crate::formats::messages::{MEDIA_TAGS, description};
use crate::model::filter::Filter;
use crate::model::log::Log;
use crate::model::scheme::Scheme;
use crate::model::stored::{SOURCE_ID, SOURCE_SHA256};
use crate::model::{Sample, Status, parts};
use crate::store::queries::listing::filtered_ids;
use crate::store::{Roots, Workspace, read_logs, scan};

const FILE: &str = "pairs.jsonl";
const MOST_PAIRS: usize = 1_000_000;
/// Samples whose pictures are in memory together.
const AT_ONCE: usize = 16;

#[derive(Clone, Debug, Deserialize, TS)]
pub struct PairsRequest {
    pub folder: String,
    pub overwrite: bool,
    pub filter: Filter,
    /// None makes one pair of each label.
    pub count: Option<usize>,
    /// The share of the pairs that are left undamaged.
    pub clean_percent: usize,
    pub seed: u32,
}

/// An approved label that pairs are made of.
struct Source {
    sample: String,
    region: Option<String>,
    /// How many it has given, and where the first one put the original.
    turn: usize,
    original: Option<String>,
}

struct Pair {
    /// All but its id and images.
    row: Value,
    /// None when an earlier pair has written it.
    original: Option<Vec<u8>>,
    rendering: Vec<u8>,
}

impl Source {
    fn name(&self) -> String {
        self.region.as_ref().map_or_else(|| self.sample.clone(), |region| format!("{}_{region}", self.sample))
    }
}

fn approved_sources(log: &Log) -> Result<Option<Vec<Source>>> {
    let sample = Sample::current(log)?;
    let regions = parts(&sample).into_iter().map(|region| region.map(|region| region.id.clone()));
    let sources = regions.map(|region| Source { sample: log.sample.clone(), region, turn: 0, original: None });
    Ok((sample.status == Status::Approved).then(|| sources.collect()))
}

/// What is drawn for the sources of one sample, each with whether it stays clean.
fn draw(
    scheme: &Scheme,
    roots: &Roots,
    log: &Log,
    planned: &[(Source, bool)],
    seed: u32,
    job: &Job,
) -> Result<Vec<Result<Pair>>> {
    let sample = Sample::current(log)?;
    let image = decoded(roots.find_unchanged(&sample.image));
    let pair = |(source, is_clean): &(Source, bool)| {
        let image = image.as_ref().map_err(Error::clone)?;
        let region = source.region.as_deref().map(|id| sample.region(id)).transpose()?;
        let mut rng = rng_for(seed, &source.sample, region, source.turn);
        let case = draw_case(scheme, (&sample, region), image, *is_clean, &mut rng)?;
        let question = check_question(case.element, &case.class, &case.label);
        if let Some(tag) = MEDIA_TAGS.into_iter().find(|tag| question.contains(tag) || case.answer.contains(tag)) {
            return Err(input_error!(
                "the label holds `{tag}`, which the trainers take for the place of a file.",
                "标注含有 `{tag}`，训练框架会把它当作文件的占位符。"
            ));
        }
        let row = json!({
            "messages": [message("user", &format!("{IMAGE_TAG}{IMAGE_TAG}{question}")), message("assistant", &case.answer)],
            "element": case.element,
            "damage": case.damage.map_or(json!(NO_ERROR), |damage| json!(damage)),
            SOURCE_ID: source.sample,
            "source_region": source.region.as_deref().unwrap_or_default(),
            SOURCE_SHA256: sample.image.sha256.as_deref().unwrap_or_default(),
        });
        let original = source.original.is_none().then(|| png(case.original)).transpose()?;
        Ok(Pair { row, original, rendering: png(case.rendering)? })
    };
    in_parallel(planned, |source| job.advance(0).map(|()| pair(source).inspect(|_| job.count(1))))
}

fn write(set: &mut MadeSet, source: &mut Source, Pair { mut row, original, rendering }: Pair) -> Result<()> {
    if let Some(original) = original {
        source.original = Some(set.add_image(&source.name(), "png", &original)?);
    }
    source.turn += 1;
    set.samples += 1;
    let rendering = set.add_image(&format!("{}_drawn{}", source.name(), source.turn), "png", &rendering)?;
    (row["images"], row["id"]) = (json!([source.original, rendering]), json!(format!("pair{:06}", set.samples)));
    set.package.append_line(FILE, &row)
}

fn nothing_drawn(notices: &Notices) -> Error {
    let cause = notices.0.first().map(|notice| notice.message.clone().at(&notice.examples[0]));
    let error = input_error!("no approved label gave a pair.", "已通过的标注都无法生成样本对。");
    Error { message: error.message.then(cause.unwrap_or_default()), ..error }
}

impl Workspace {
    /// The labels are taken in a seeded order, and round again until there are `count` pairs.
    pub async fn write_pairs(&self, request: &PairsRequest, job: &Job) -> Result<MadeReport> {
        let &PairsRequest { count, clean_percent, seed, .. } = request;
        if clean_percent > 100 || count.is_some_and(|count| !(1..=MOST_PAIRS).contains(&count)) {
            return Err(input_error!(
                "ask for 1 to {MOST_PAIRS} pairs, of which 0 to 100 percent are undamaged.",
                "样本对的数量应在 1 到 {MOST_PAIRS} 之间，其中无错误的比例应在 0 到 100% 之间。"
            ));
        }
        let recipe = OutputKind::new("pairs", (&request.filter, count, clean_percent, seed));
        let mut set = MadeSet::begin(Some(self), recipe, &request.folder, request.overwrite, job).await?;
        let (mut db, catalog) = self.rederived_snapshot(job).await?;
        let (roots, ids) = (self.roots(&mut db).await?, filtered_ids(&mut db, &catalog, &request.filter).await?);
        job.begin(localised!("Reading samples", "正在读取样本"), ids.len());
        let mut sources: Vec<Source> =
            scan(&mut db, &ids, job, approved_sources).await?.into_iter().flatten().collect();
        if sources.is_empty() {
            return Err(input_error!(
                "pairs are made of approved labels, and there is none here. Approve some, or widen the filter.",
                "样本对由已通过的标注生成，但这里没有。请先通过一些标注，或放宽筛选条件。"
            ));
        }
        sources.shuffle(&mut ChaCha8Rng::seed_from_u64(seed.into()));
        let (wanted, mut queue) = (count.unwrap_or(sources.len()), VecDeque::from(sources));
        job.begin(localised!("Drawing pairs", "正在绘制样本对"), wanted);

        let mut drawn_from = HashSet::new();
        while set.samples < wanted && !queue.is_empty() {
            let is_clean = |number: usize| (number + 1) * clean_percent / 100 > number * clean_percent / 100;
            let round = queue.drain(..queue.len().min(wanted - set.samples));
            let mut planned: Vec<(Source, bool)> = round.zip((set.samples..).map(is_clean)).collect();
            // So that each image is decoded once.
            planned.sort_by(|a, b| a.0.sample.cmp(&b.0.sample));
            let mut by_sample: Vec<_> = planned.chunk_by_mut(|a, b| a.0.sample == b.0.sample).collect();
            let mut was_written = Vec::new();
            for group in by_sample.chunks_mut(AT_ONCE) {
                let ids: Vec<String> = group.iter().map(|planned| planned[0].0.sample.clone()).collect();
                let logs = read_logs(&mut db, &ids).await?;
                block_in_place(|| {
                    let work: Vec<_> = logs.iter().zip(group.iter()).collect();
                    let pairs =
                        in_parallel(&work, |(log, planned)| draw(catalog.scheme(), &roots, log, planned, seed, job))?;
                    for (log, pairs) in logs.iter().zip(&pairs) {
                        if pairs.iter().any(Result::is_ok) && drawn_from.insert(log.sample.clone()) {
                            set.package.note_converted_image(&log.sample, &Sample::current(log)?)?;
                        }
                    }
                    for ((source, _), pair) in
                        group.iter_mut().flat_map(|it| it.iter_mut()).zip(pairs.into_iter().flatten())
                    {
                        was_written.push(pair.is_ok());
                        match pair {
                            Ok(pair) => write(&mut set, source, pair)?,
                            Err(error) => {
                                set.notices.add(localised!("Left out:", "已跳过：").then(error.message), source.name())
                            }
                        }
                    }
                    job.advance(0)
                })?;
            }
            let again = planned.into_iter().zip(was_written).filter(|(_, was_written)| *was_written && count.is_some());
            let mut again: Vec<Source> = again.map(|((source, _), _)| source).collect();
            again.shuffle(&mut rng_for(seed, "", None, set.samples));
            queue.extend(again);
        }
        if set.samples == 0 {
            return Err(nothing_drawn(&set.notices));
        }
        set.package.write("dataset_info.json", format!("{:#}\n", json!({"pairs": description(FILE, false)})))?;
        set.finish()
    }
}
