//! The spot check: an estimate of the label error rate from a simple random sample. Correcting only what the runs
//! dispute says nothing about the errors that the runs have in common with the label.

mod interval;
mod since_draw;

use std::collections::HashMap;

use errata_metrics::interval::Estimate;
use errata_metrics::run_scores::round4;
use serde::{Deserialize, Serialize};
use since_draw::{Answer, SinceDraw};
use ts_rs::TS;

use crate::base::error::{Result, input_error};
use crate::base::hash::sha256;
use crate::base::job::Job;
use crate::base::message::{Localised, localised};
use crate::model::filter::{Filter, Flag};
use crate::model::log::{BatchKind, Edit, Field, Log, NULL};
use crate::model::{Catalog, LabelDraw, Sample, Status};
use crate::store::queries::listing::filtered_ids;
use crate::store::{NewBatch, Snapshot, Workspace, scan};

#[derive(Clone, Copy, Debug, Deserialize, TS)]
pub struct DrawRequest {
    pub size: usize,
    /// A random one is chosen unless it is given.
    pub seed: Option<u32>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SpotCheck {
    pub seed: u32,
    /// How many samples there were to draw from: the labelled ones that no earlier spot check had checked.
    pub population: usize,
    pub drawn: Vec<String>,
    /// How many of the drawn samples have been approved, sent back or rejected since the draw.
    pub checked: usize,
    /// The checked samples whose label, as it was drawn, was not approved.
    pub wrong: Vec<String>,
    /// How many checked samples come before the first unchecked one. The estimates use only these.
    pub counted: usize,
    pub counted_wrong: usize,
    /// How many labels were changed, added or removed since the draw, other than by checking them.
    pub changed: usize,
    /// The fraction of the population that was wrong at the draw.
    pub rate: Option<Estimate>,
    /// How many labels are still wrong, counting the unchecked ones and those that were sent back unchanged.
    pub still_wrong: Option<Estimate>,
    /// What keeps an answer from counting or an estimate from being shown, and what to do about it.
    pub advice: Option<Localised>,
}

/// The edit that first stored this draw. A redo stores it again.
fn first_stored<'a>(catalog: &'a Catalog, draw: &LabelDraw) -> &'a Edit {
    let is_of_draw = |edit: &&Edit| edit.read::<LabelDraw>().is_ok_and(|stored| stored.id == draw.id);
    catalog.log.history(&Field::SpotCheck.own()).0.iter().find(is_of_draw).expect("the draw was read from these edits")
}

/// The `spot_check` queue. It is in the order drawn, so that stopping early still leaves a random sample.
pub(crate) async fn waiting(db: &mut Snapshot, catalog: &Catalog, job: &Job) -> Result<Vec<(String, Localised)>> {
    let Some(draw) = &catalog.spot_check else { return Ok(Vec::new()) };
    let answers = SinceDraw::read(db, draw, &first_stored(catalog, draw).batch, job).await?.answers(db, job).await?;
    let waiting = answers.into_iter().filter(|(_, answer)| *answer == Answer::Waiting);
    Ok(waiting.map(|(id, _)| (id, localised!("drawn at random", "随机抽取"))).collect())
}

/// The status of each sample that a spot check other than `except` has checked, unless it is unreviewed again.
async fn checked_so_far(
    db: &mut Snapshot,
    catalog: &Catalog,
    except: Option<&LabelDraw>,
    job: &Job,
) -> Result<HashMap<String, Status>> {
    let mut checked = HashMap::new();
    for edit in catalog.log.history(&Field::SpotCheck.own()).0 {
        let Some(draw) = edit.read::<Option<LabelDraw>>()? else { continue };
        if except.is_some_and(|except| except.id == draw.id) {
            continue;
        }
        let status = |log: &Log| {
            if !log.is_sample() || log.history(&Field::Checked(draw.id.clone()).own()).value() == NULL {
                return Ok(None);
            }
            Ok(Sample::current(log)?.status.stored().map(|status| (log.sample.clone(), status)))
        };
        job.begin(localised!("Reading the spot check", "正在读取抽查"), draw.labels.len());
        checked.extend(scan(db, &Vec::from_iter(draw.labels.keys().cloned()), job, status).await?);
    }
    Ok(checked)
}

/// Whether the draw reused an earlier draw's seed, and includes labels that the earlier one checked. Earlier releases
/// did that by default, so they drew exactly the labels that had just been corrected.
async fn repeats_an_earlier_draw(db: &mut Snapshot, catalog: &Catalog, draw: &LabelDraw, job: &Job) -> Result<bool> {
    let has_its_seed =
        |edit: &Edit| edit.read::<LabelDraw>().is_ok_and(|other| other.id != draw.id && other.seed == draw.seed);
    if draw.sent_back_before.is_some() || !catalog.log.history(&Field::SpotCheck.own()).0.iter().any(has_its_seed) {
        return Ok(false);
    }
    Ok(checked_so_far(db, catalog, Some(draw), job).await?.keys().any(|id| draw.labels.contains_key(id)))
}

impl SpotCheck {
    fn new(draw: &LabelDraw, mut answers: Vec<(String, Answer)>, changed_outside: usize) -> Self {
        answers.retain(|(_, answer)| *answer != Answer::Removed);
        let count = |answers: &[(String, Answer)], wanted| answers.iter().filter(|(_, it)| *it == wanted).count();
        // Labels that were decided out of turn may have been picked for looking wrong, or for being easy.
        let in_order = answers.split(|(_, answer)| *answer == Answer::Waiting).next().unwrap_or_default();
        let mut check = Self {
            seed: draw.seed,
            population: draw.population,
            drawn: draw.labels.keys().cloned().collect(),
            checked: answers.len() - count(&answers, Answer::Waiting),
            wrong: answers.iter().filter(|(_, answer)| answer.is_wrong()).map(|(id, _)| id.clone()).collect(),
            counted: in_order.len(),
            counted_wrong: in_order.iter().filter(|(_, answer)| answer.is_wrong()).count(),
            changed: changed_outside + count(&answers, Answer::RightThenReplaced) + draw.labels.len() - answers.len(),
            rate: None,
            still_wrong: None,
            advice: None,
        };
        let Self { population, checked, counted, counted_wrong, changed, .. } = check;
        if counted < checked
            && let Some((next, _)) = answers.get(counted)
        {
            let early = checked - counted;
            check.advice = Some(localised!(
                "Answers count only in the order drawn, which leaves out {early} so far. Check `{next}` next.",
                "回答只按抽取顺序计入，因此有 {early} 条尚未计入。请接着检查 `{next}`。"
            ));
        }
        if counted == 0 {
            return check;
        }

        // Estimate how many labels were wrong at the draw. Answers given out of order are not part of the sample, but
        // they are known, so they still bound the estimate.
        let replaced = count(&answers, Answer::Replaced);
        let replaced_in_order = count(in_order, Answer::Replaced);
        let found = check.wrong.len();
        let at_most = population - (checked - found);
        // A replaced label may have been right, so the lower end does not count it as wrong.
        let fewest = interval::lower_bound(counted_wrong - replaced_in_order, counted, population);
        let at_draw = Estimate {
            estimate: (population as f64 * counted_wrong as f64 / counted as f64).clamp(found as f64, at_most as f64),
            low: fewest.clamp(found - replaced, at_most) as f64,
            high: interval::upper_bound(counted_wrong, counted, population).clamp(found, at_most) as f64,
        };
        // Each label that changed outside the check may have become right or wrong, so it widens the interval by one.
        // Once they outnumber the margin of error, the draw says too little about the set as it is.
        let margin = (at_draw.high - interval::lower_bound(counted_wrong, counted, population) as f64) / 2.0;
        let is_outdated = changed as f64 > margin.max(0.0);
        if !is_outdated || replaced_in_order == 0 {
            check.rate = Some(at_draw.map(|count| round4(count / population as f64)));
        }
        if is_outdated {
            check.advice = Some(localised!(
                "Too many labels ({changed}) have changed since the draw to say how many are still wrong. Draw a new spot check.",
                "抽取之后变动的标注太多（{changed} 条），无法估计还有多少有误。请重新抽取。"
            ));
            return check;
        }
        let sent_back = (count(&answers, Answer::SentBack) + draw.sent_back_before.unwrap_or(0)) as f64;
        let left = |wrong: f64| round4((wrong - found as f64).max(0.0) + sent_back);
        check.still_wrong = Some(Estimate {
            estimate: left(at_draw.estimate),
            low: left(at_draw.low - changed as f64),
            high: left(at_draw.high + changed as f64),
        });
        check
    }

    fn withhold_estimates(&mut self, advice: Localised) {
        self.rate = None;
        self.still_wrong = None;
        self.advice = Some(advice);
    }
}

impl Workspace {
    /// Draws from the labels that no spot check has checked yet, and replaces any earlier draw.
    pub async fn draw_spot_check(
        &self,
        author: &str,
        DrawRequest { size, seed }: DrawRequest,
        job: &Job,
    ) -> Result<()> {
        let (mut db, catalog) = self.rederived_snapshot(job).await?;
        let mut ids =
            filtered_ids(&mut db, &catalog, &Filter { flags: vec![Flag::Labelled], ..Filter::default() }, job).await?;
        let checked = checked_so_far(&mut db, &catalog, None, job).await?;
        ids.retain(|id| !checked.contains_key(id));
        let population = ids.len();
        if !(1..=population).contains(&size) {
            return Err(input_error!(
                "cannot draw {size} from the {population} labels that no spot check has checked. Ask for at least 1, and no more than there are.",
                "无法从尚未抽查的 {population} 条标注中抽取 {size} 条。数量至少为 1，且不能超过剩余数量。"
            ));
        }
        let id = uuid::Uuid::new_v4();
        // The first 32 bits of a version 4 UUID are random.
        let seed = seed.unwrap_or(id.as_fields().0);
        ids.sort_by_cached_key(|id| sha256(format!("{seed}:{id}")));
        let hash = |log: &Log| Ok(Sample::current(log)?.label.map(|label| (log.sample.clone(), sha256(label))));
        job.begin(localised!("Reading samples", "正在读取样本"), size);
        let labels = scan(&mut db, &ids[..size], job, hash).await?.into_iter().collect();
        let sent_back_before = Some(checked.values().filter(|status| **status == Status::Rework).count());
        let draw = LabelDraw { id: id.simple().to_string(), seed, population, labels, sent_back_before };
        drop(db);
        let plan = |catalog: &Catalog| Ok(Vec::from_iter(catalog.log.set(Field::SpotCheck.own(), &draw)));
        self.write_catalog(NewBatch::new(BatchKind::Edit, author), job, plan).await?;
        Ok(())
    }

    /// None before the first draw.
    pub async fn spot_check(&self, job: &Job) -> Result<Option<SpotCheck>> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let Some(draw) = &catalog.spot_check else { return Ok(None) };
        let stored = first_stored(&catalog, draw);
        let since = SinceDraw::read(&mut db, draw, &stored.batch, job).await?;
        let mut check = SpotCheck::new(draw, since.answers(&mut db, job).await?, since.changed_outside);
        // A share keeps its part of a draw outside the log, so that edit has no row number.
        if stored.seq == 0 {
            check.withhold_estimates(localised!(
                "This share holds only part of the draw. The full workspace gives the estimate, once the shares are merged.",
                "此分包只包含部分抽样。各分包合并后，完整的工作区会给出估计。"
            ));
        } else if repeats_an_earlier_draw(&mut db, &catalog, draw, job).await? {
            check.withhold_estimates(localised!(
                "This draw repeats labels that an earlier one had checked, so it gives no estimate. Draw a new spot check.",
                "本次抽取重复了之前已检查的标注，因此无法估计。请重新抽取。"
            ));
        }
        Ok(Some(check))
    }
}
