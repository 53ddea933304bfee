//! Stratified random draws of verdicts, and the order in which they are answered.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use errata_metrics::strata::neyman_allocation;
use indexmap::IndexMap;

use super::answers::{DrawnVerdict, read_answers};
use super::corrected::AuditedRun;
use super::marking::Marking;
use super::{AuditDraw, judged_run};
use crate::base::error::{Result, input_error};
use crate::base::hash::sha256;
use crate::base::job::Job;
use crate::base::json::from_json;
use crate::base::message::{Localised, localised};
use crate::model::log::{Batch, BatchKind, Field, Log};
use crate::model::stored::VerdictDraw;
use crate::model::{Catalog, ComparedPrediction, Run, Sample};
use crate::store::{NewBatch, Snapshot, Workspace, queries, scan};

/// A draw as the log holds it.
pub(super) struct LoggedDraw {
    pub samples: IndexMap<String, bool>,
    /// The batch that made it.
    pub batch: Arc<Batch>,
    /// Its position in the log.
    pub drawn_at: i64,
}

/// A run's draws, oldest first.
pub(super) fn draws_of(catalog: &Catalog, run: &Run) -> Result<Vec<LoggedDraw>> {
    let mut draws = Vec::new();
    for (slot, history) in catalog.log.histories() {
        if slot.run == run.id
            && matches!(slot.field, Field::Audit(_))
            && let Some(VerdictDraw { samples, .. }) = from_json::<Option<VerdictDraw>>(history.value())?
            && let Some(first) = history.0.first()
        {
            draws.push(LoggedDraw { samples, batch: first.batch.clone(), drawn_at: first.position() });
        }
    }
    draws.sort_by_key(|draw| draw.drawn_at);
    Ok(draws)
}

/// The samples on which some verdict waits for its answer, each with the position in the log of the earliest such draw.
pub(super) type WaitingSamples = HashMap<String, i64>;

pub(super) async fn waiting_samples(db: &mut Snapshot, catalog: &Catalog, job: &Job) -> Result<WaitingSamples> {
    let mut found = WaitingSamples::new();
    for run in catalog.shown_runs() {
        let draws = draws_of(catalog, run)?;
        for (number, draw) in draws.iter().enumerate() {
            for drawn in
                read_answers(db, catalog, run, &draws, number, job).await?.into_iter().filter(DrawnVerdict::is_waiting)
            {
                let since = found.entry(drawn.id).or_insert(draw.drawn_at);
                *since = draw.drawn_at.min(*since);
            }
        }
    }
    Ok(found)
}

/// Every verdict that has been drawn from a run, in the order drawn.
pub(super) async fn drawn(db: &mut Snapshot, catalog: &Catalog, run: &Run, job: &Job) -> Result<Vec<DrawnVerdict>> {
    let mut drawn = Vec::new();
    let draws = draws_of(catalog, run)?;
    for number in 0..draws.len() {
        drawn.extend(read_answers(db, catalog, run, &draws, number, job).await?);
    }
    // Two copies that were merged may each have drawn a verdict.
    let mut seen = HashSet::new();
    drawn.retain(|each| seen.insert(each.id.clone()));
    Ok(drawn)
}

/// The verdicts that wait for an answer, with those on one image together. They are in the order drawn, so stopping
/// early still leaves a random sample.
pub(super) async fn unanswered<'a>(
    db: &mut Snapshot,
    catalog: &Catalog,
    runs: &[&'a Run],
    job: &Job,
) -> Result<Vec<(&'a Run, String)>> {
    let mut waiting = Vec::new();
    let mut first_positions = HashMap::new();
    for run in runs {
        for (place, drawn) in drawn(db, catalog, run, job).await?.into_iter().enumerate() {
            let first = first_positions.entry(drawn.id.clone()).or_insert(place);
            *first = place.min(*first);
            if drawn.is_waiting() {
                waiting.push((*run, drawn.id));
            }
        }
    }
    waiting.sort_by_cached_key(|(run, id)| (first_positions[id], id.clone(), super::blind::key(catalog, run, id)));
    Ok(waiting)
}

/// The `audit` queue.
pub(crate) async fn waiting(
    db: &mut Snapshot,
    catalog: &Catalog,
    runs: &[&Run],
    job: &Job,
) -> Result<Vec<(String, Localised)>> {
    let mut names: IndexMap<String, Vec<&str>> = IndexMap::new();
    for (run, id) in unanswered(db, catalog, runs, job).await? {
        names.entry(id).or_default().push(&run.name);
    }
    let reason = |names: String| localised!("drawn at random from {names}", "从 {names} 中随机抽取");
    Ok(names.into_iter().map(|(id, names)| (id, reason(names.join(", ")))).collect())
}

/// Draws `size` more verdicts from a run.
async fn draw(
    db: &mut Snapshot,
    catalog: &Catalog,
    run: &Run,
    size: usize,
    seed: u32,
    job: &Job,
) -> Result<VerdictDraw> {
    let audited = AuditedRun::read(db, catalog, run, &WaitingSamples::new(), job).await?;
    let mut strata = audited.strata.clone();
    // Here `taken` counts the verdicts that have been drawn, whether or not they are answered.
    for stratum in &mut strata {
        stratum.taken = 0;
    }
    for (id, verdict) in audited.drawn.iter().filter_map(|drawn| Some((&drawn.id, drawn.verdict.as_ref()?))) {
        strata[audited.membership.of(id, &verdict.cell.difficulty)].taken += 1;
    }

    let excluded: HashSet<&String> = audited.drawn.iter().map(|drawn| &drawn.id).chain(&audited.undrawable).collect();
    let mut candidates = queries::results::scored(db, run, &[]).await?;
    candidates.retain(|sample| !excluded.contains(&sample.id));
    let name = &run.name;
    let left = candidates.len();
    if !(1..=left).contains(&size) {
        return Err(input_error!(
            "cannot draw {size} from the {left} verdicts of `{name}` that are not yet drawn. Ask for at least 1, and no more than there are.",
            "无法从 `{name}` 尚未抽取的 {left} 条评审中抽取 {size} 条。数量至少为 1，且不能超过剩余数量。"
        ));
    }
    // The order does not depend on the run. So one seed draws the same images from every run, and a person has to read
    // each image only once.
    candidates.sort_by_cached_key(|sample| std::cmp::Reverse(sha256(format!("audit:{seed}:{}", sample.id))));
    let mut by_stratum = vec![Vec::new(); strata.len()];
    for sample in candidates {
        by_stratum[audited.membership.of(&sample.id, &sample.difficulty)].push(sample.id);
    }
    let chosen: Vec<String> = neyman_allocation(&strata).filter_map(|pick| by_stratum[pick].pop()).take(size).collect();
    let is_marked = |log: &Log| {
        let sample = Sample::current(log)?;
        let marking = Marking::by_a_person(catalog, &ComparedPrediction::new(catalog, &sample, run));
        Ok(Some((log.sample.clone(), marking.is_some())))
    };
    let samples = scan(db, &chosen, job, is_marked).await?.into_iter().collect();
    Ok(VerdictDraw { seed, population: strata.iter().map(|stratum| stratum.population).sum(), samples })
}

impl Workspace {
    /// Adds to what each run has drawn, as one gesture, and gives the samples that are new, by run.
    pub async fn draw_audit(
        &self,
        author: &str,
        request: &AuditDraw,
        job: &Job,
    ) -> Result<IndexMap<String, Vec<String>>> {
        let (mut db, catalog) = self.rederived_snapshot(job).await?;
        let mut draws = IndexMap::new();
        for name in &request.runs {
            let run = judged_run(&catalog, name)?;
            draws.insert(name, (&run.id, draw(&mut db, &catalog, run, request.size, request.seed, job).await?));
        }
        drop(db);
        let field = Field::Audit(uuid::Uuid::new_v4().simple().to_string());
        let plan = |catalog: &Catalog| {
            Ok(draws.values().filter_map(|(run, draw)| catalog.log.set(field.clone().of(run), draw)).collect())
        };
        self.write_catalog(NewBatch::new(BatchKind::Edit, author), job, plan).await?;
        Ok(draws.into_iter().map(|(name, (_, draw))| (name.clone(), draw.samples.into_keys().collect())).collect())
    }
}
