//! Training pairs for a checker model: an image beside the rendering of its approved label, damaged or left alone.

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
use super::{GeneratedSet, GeneratedSetReport, NO_ERROR, check_question, png};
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
/// How many samples' pictures are in memory together.
const AT_ONCE: usize = 16;

#[derive(Clone, Debug, Deserialize, TS)]
pub struct PairsRequest {
    pub folder: String,
    pub overwrite: bool,
    pub filter: Filter,
    /// If none is given, one pair is made of each label.
    pub count: Option<usize>,
    /// The percentage of the pairs that are left undamaged.
    pub clean_percent: usize,
    pub seed: u32,
}

/// An approved label that pairs are made of.
struct ApprovedLabel {
    sample: String,
    region: Option<String>,
    /// How many pairs have been made of it.
    pairs_made: usize,
    /// The path of its original in the set, once the first pair has written that.
    original: Option<String>,
}

/// A pair that is about to be drawn.
struct PlannedPair {
    source: ApprovedLabel,
    /// Whether the label is left undamaged.
    is_clean: bool,
    is_written: bool,
}

/// A pair that has been drawn.
struct Pair {
    /// Its line of `pairs.jsonl`, still without its id and images.
    row: Value,
    /// None when an earlier pair has written it.
    original: Option<Vec<u8>>,
    rendering: Vec<u8>,
}

impl ApprovedLabel {
    fn name(&self) -> String {
        self.region.as_ref().map_or_else(|| self.sample.clone(), |region| format!("{}_{region}", self.sample))
    }
}

fn approved_sources(log: &Log) -> Result<Option<Vec<ApprovedLabel>>> {
    let sample = Sample::current(log)?;
    let regions = parts(&sample).into_iter().map(|region| region.map(|region| region.id.clone()));
    let sources =
        regions.map(|region| ApprovedLabel { sample: log.sample.clone(), region, pairs_made: 0, original: None });
    Ok((sample.status == Status::Approved).then(|| sources.collect()))
}

/// Draws the planned pairs of one sample. An inner error is the reason to leave that pair out.
fn draw(
    scheme: &Scheme,
    roots: &Roots,
    log: &Log,
    planned: &[PlannedPair],
    seed: u32,
    job: &Job,
) -> Result<Vec<Result<Pair>>> {
    let sample = Sample::current(log)?;
    let image = decoded(roots.find_unchanged(&sample.image));
    let pair = |PlannedPair { source, is_clean, .. }: &PlannedPair| {
        let image = image.as_ref().map_err(Error::clone)?;
        let region = source.region.as_deref().map(|id| sample.region(id)).transpose()?;
        let mut rng = rng_for(seed, &source.sample, region, source.pairs_made);
        let case = draw_case(scheme, &sample, region, image, *is_clean, &mut rng)?;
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
        let original = if source.original.is_none() { Some(png(case.original)?) } else { None };
        Ok(Pair { row, original, rendering: png(case.rendering)? })
    };
    in_parallel(planned, |planned| {
        job.fail_if_cancelled()?;
        let pair = pair(planned);
        if pair.is_ok() {
            job.count(1);
        }
        Ok(pair)
    })
}

fn write(
    set: &mut GeneratedSet,
    source: &mut ApprovedLabel,
    Pair { mut row, original, rendering }: Pair,
) -> Result<()> {
    if let Some(original) = original {
        source.original = Some(set.add_image(&source.name(), "png", &original)?);
    }
    source.pairs_made += 1;
    set.samples += 1;
    let rendering = set.add_image(&format!("{}_drawn{}", source.name(), source.pairs_made), "png", &rendering)?;
    row["images"] = json!([source.original, rendering]);
    row["id"] = json!(format!("pair{:06}", set.samples));
    set.package.append_line(FILE, &row)
}

/// Writes the pairs that were drawn for one sample, with a notice for each that could not be drawn.
fn write_all(set: &mut GeneratedSet, planned: &mut [PlannedPair], pairs: Vec<Result<Pair>>) -> Result<()> {
    for (PlannedPair { source, is_written, .. }, pair) in planned.iter_mut().zip(pairs) {
        *is_written = pair.is_ok();
        match pair {
            Ok(pair) => write(set, source, pair)?,
            Err(error) => set.notices.add(localised!("Left out:", "已跳过：").then(error.message), source.name()),
        }
    }
    Ok(())
}

fn nothing_drawn(notices: &Notices) -> Error {
    let cause = notices.0.first().map(|notice| notice.message.clone().at(&notice.examples[0]));
    let error = input_error!("no approved label gave a pair.", "已通过的标注都无法生成样本对。");
    Error { message: error.message.then(cause.unwrap_or_default()), ..error }
}

impl Workspace {
    /// Writes a set of pairs. The labels are taken in a seeded order, and are used again until there are `count` pairs.
    pub async fn write_pairs(&self, request: &PairsRequest, job: &Job) -> Result<GeneratedSetReport> {
        let &PairsRequest { count, clean_percent, seed, .. } = request;
        if clean_percent > 100 || count.is_some_and(|count| !(1..=MOST_PAIRS).contains(&count)) {
            return Err(input_error!(
                "ask for 1 to {MOST_PAIRS} pairs, of which 0 to 100 percent are undamaged.",
                "样本对的数量应在 1 到 {MOST_PAIRS} 之间，其中无错误的比例应在 0 到 100% 之间。"
            ));
        }
        let purpose = OutputKind::new("pairs", (&request.filter, count, clean_percent, seed));
        let mut set = GeneratedSet::begin(Some(self), purpose, &request.folder, request.overwrite, job).await?;
        let (mut db, catalog) = self.rederived_snapshot(job).await?;
        let roots = self.roots(&mut db).await?;
        let ids = filtered_ids(&mut db, &catalog, &request.filter, job).await?;
        job.begin(localised!("Reading samples", "正在读取样本"), ids.len());
        let mut sources: Vec<ApprovedLabel> =
            scan(&mut db, &ids, job, approved_sources).await?.into_iter().flatten().collect();
        if sources.is_empty() {
            return Err(input_error!(
                "pairs are made of approved labels, and there is none here. Approve some, or widen the filter.",
                "样本对由已通过的标注生成，但这里没有。请先通过一些标注，或放宽筛选条件。"
            ));
        }
        sources.shuffle(&mut ChaCha8Rng::seed_from_u64(seed.into()));
        let wanted = count.unwrap_or(sources.len());
        let mut queue = VecDeque::from(sources);
        job.begin(localised!("Drawing pairs", "正在绘制样本对"), wanted);

        // This spreads the undamaged pairs evenly over the set.
        let is_clean = |number: usize| (number + 1) * clean_percent / 100 > number * clean_percent / 100;
        let mut drawn_from = HashSet::new();
        while set.samples < wanted && !queue.is_empty() {
            let round = queue.drain(..queue.len().min(wanted - set.samples));
            let plan = |(source, number)| PlannedPair { source, is_clean: is_clean(number), is_written: false };
            let mut planned: Vec<PlannedPair> = round.zip(set.samples..).map(plan).collect();
            // The pairs are grouped by sample, so that each image is decoded once.
            planned.sort_by(|a, b| a.source.sample.cmp(&b.source.sample));
            let mut by_sample: Vec<_> = planned.chunk_by_mut(|a, b| a.source.sample == b.source.sample).collect();
            for group in by_sample.chunks_mut(AT_ONCE) {
                let ids: Vec<String> = group.iter().map(|planned| planned[0].source.sample.clone()).collect();
                let logs = read_logs(&mut db, &ids).await?;
                block_in_place(|| {
                    let work: Vec<_> = logs.iter().zip(group.iter()).collect();
                    let pairs =
                        in_parallel(&work, |(log, planned)| draw(catalog.scheme(), &roots, log, planned, seed, job))?;
                    for ((log, planned), pairs) in logs.iter().zip(group.iter_mut()).zip(pairs) {
                        if pairs.iter().any(Result::is_ok) && drawn_from.insert(log.sample.clone()) {
                            set.package.note_converted_image(&log.sample, &Sample::current(log)?)?;
                        }
                        write_all(&mut set, planned, pairs)?;
                    }
                    job.fail_if_cancelled()
                })?;
            }
            if count.is_some() {
                let written = planned.into_iter().filter(|planned| planned.is_written);
                let mut again: Vec<ApprovedLabel> = written.map(|planned| planned.source).collect();
                again.shuffle(&mut rng_for(seed, "", None, set.samples));
                queue.extend(again);
            }
        }
        if set.samples == 0 {
            return Err(nothing_drawn(&set.notices));
        }
        set.package.write("dataset_info.json", format!("{:#}\n", json!({"pairs": description(FILE, false)})))?;
        set.finish()
    }
}
