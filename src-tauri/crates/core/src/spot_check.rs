//! Checking labels drawn at random. Fixing only what the runs dispute says nothing of the errors that they share.

use errata_metrics::formula::round4;
use errata_metrics::interval::Estimate;
use serde::{Deserialize, Serialize};
use sqlx::SqliteConnection;
use ts_rs::TS;

use crate::browse::{Filter, Flag, filtered_ids};
use crate::error::{Result, bad};
use crate::job::Job;
use crate::log::{BatchKind, Field, NULL};
use crate::message::{Localised, say};
use crate::model::{Catalog, Draw, Sample, Status, sha256};
use crate::store::{Heading, Workspace, scan};

#[derive(Clone, Copy, Debug, Deserialize, TS)]
pub struct DrawRequest {
    pub size: usize,
    pub seed: u32,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SpotCheck {
    pub seed: u32,
    /// The labelled samples that there were to draw from.
    pub population: usize,
    pub drawn: Vec<String>,
    /// Approved, sent back or rejected since the draw.
    pub checked: usize,
    /// Those of the checked whose label was changed, or that were not approved.
    pub wrong: Vec<String>,
    /// The share of labels that were wrong at the draw.
    pub rate: Option<Estimate>,
    /// How many labels that leaves wrong: among those not checked, and those sent back as they were.
    pub still_wrong: Option<Estimate>,
}

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Waiting,
    Right,
    Corrected,
    SentBack,
}

async fn answers(db: &mut SqliteConnection, draw: &Draw) -> Result<Vec<(String, Answer)>> {
    let ids: Vec<String> = draw.labels.keys().cloned().collect();
    scan(db, &ids, &Job::default(), |log| {
        let sample = Sample::current(log)?;
        let is_unchanged = sample.label.as_ref().is_some_and(|label| sha256(label) == draw.labels[&log.sample]);
        let answer = match sample.status {
            _ if log.trail(&Field::Checked(draw.id.clone()).own()).value() == NULL => Answer::Waiting,
            Status::Rework if is_unchanged => Answer::SentBack,
            Status::Approved if is_unchanged => Answer::Right,
            _ => Answer::Corrected,
        };
        Ok(Some((log.sample.clone(), answer)))
    })
    .await
}

/// In the order drawn, so that stopping early still leaves a random draw.
pub(crate) async fn waiting(db: &mut SqliteConnection, catalog: &Catalog) -> Result<Vec<(String, Localised)>> {
    let Some(draw) = &catalog.spot_check else { return Ok(Vec::new()) };
    let waiting = answers(db, draw).await?.into_iter().filter(|(_, answer)| *answer == Answer::Waiting);
    Ok(waiting.map(|(id, _)| (id, say!("drawn at random", "随机抽取"))).collect())
}

impl Workspace {
    /// Replaces any earlier draw. The same seed draws the same samples from the same set.
    pub async fn draw_spot_check(&self, author: &str, DrawRequest { size, seed }: DrawRequest) -> Result<()> {
        let (mut db, catalog) = self.snapshot().await?;
        let mut ids =
            filtered_ids(&mut db, &catalog, &Filter { flags: vec![Flag::Labelled], ..Filter::default() }).await?;
        let population = ids.len();
        if !(1..=population).contains(&size) {
            return Err(bad!(
                "cannot draw {size} from {population} labelled samples. Ask for at least 1, and no more than there are.",
                "无法从 {population} 个已标注样本中抽取 {size} 个。数量至少为 1，且不能超过样本总数。"
            ));
        }
        ids.sort_by_cached_key(|id| sha256(format!("{seed}:{id}")));
        let hash =
            |log: &crate::log::Log| Ok(Sample::current(log)?.label.map(|label| (log.sample.clone(), sha256(label))));
        let labels = scan(&mut db, &ids[..size], &Job::default(), hash).await?.into_iter().collect();
        let draw = Draw { id: uuid::Uuid::new_v4().simple().to_string(), seed, population, labels };
        drop(db);
        let plan = |catalog: &Catalog| Ok(Vec::from_iter(catalog.log.set(Field::SpotCheck.own(), &draw)));
        self.write_catalog(Heading::new(BatchKind::Edit, author), &Job::default(), plan).await
    }

    /// None before the first draw.
    pub async fn spot_check(&self) -> Result<Option<SpotCheck>> {
        let (mut db, catalog) = self.snapshot().await?;
        let Some(draw) = &catalog.spot_check else { return Ok(None) };
        let answers = answers(&mut db, draw).await?;
        let with = |wanted: &[Answer]| {
            answers.iter().filter(|(_, answer)| wanted.contains(answer)).map(|(id, _)| id.clone()).collect::<Vec<_>>()
        };
        let (checked, wrong) =
            (answers.len() - with(&[Answer::Waiting]).len(), with(&[Answer::Corrected, Answer::SentBack]));
        let rate = Estimate::of_rate(wrong.len(), checked);
        let (unchecked, sent_back) = ((draw.population - checked) as f64, with(&[Answer::SentBack]).len() as f64);
        Ok(Some(SpotCheck {
            seed: draw.seed,
            population: draw.population,
            drawn: draw.labels.keys().cloned().collect(),
            checked,
            wrong,
            rate: rate.map(|rate| rate.map(round4)),
            still_wrong: rate.map(|rate| rate.map(|share| round4(share * unchecked + sent_back))),
        }))
    }
}
