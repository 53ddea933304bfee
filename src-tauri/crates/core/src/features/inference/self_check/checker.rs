//! The checker: it shows a vision model pairs of pictures, an original and a rendering, and collects its opinions.

use std::sync::Arc;

use image::DynamicImage;
use serde::Serialize;
use ts_rs::TS;

use super::{SelfCheckTask, opinions};
use crate::base::error::Result;
use crate::base::message::{Localised, localised};
use crate::features::inference::faults::{Fault, RetryPolicy};
use crate::features::inference::requests::{SampleRequests, run_blocking};
use crate::features::inference::task::Question;
use crate::features::inference::{CallPlan, Server, no_model, non_blank, picture};
use crate::features::training::{Element, check_question};
use crate::model::scheme::Scheme;
use crate::model::stored::CheckError;
use crate::model::{Catalog, Opinion, Region, Sample, part_id};

/// What a trial showed the checker, and its opinion.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Compared {
    /// Empty for the sample's label, or a page's layout.
    pub region: String,
    /// The original and the rendering, as the data URLs that were sent.
    pub pictures: Vec<String>,
    /// The damage that a measurement did to the label.
    pub damage: Option<Localised>,
    pub opinion: Option<Opinion>,
    pub summary: Option<Localised>,
}

/// The part of a sample that a pair is made from.
pub(super) struct PairSource<'a> {
    pub scheme: &'a Scheme,
    pub id: &'a str,
    pub sample: &'a Sample,
    pub region: Option<&'a Region>,
    pub image: &'a DynamicImage,
}

pub(super) struct PicturePair {
    pub element: Element,
    pub class: String,
    pub label: String,
    pub damage: Option<CheckError>,
    /// The original, then the rendering.
    pub pictures: [DynamicImage; 2],
}

/// A pair's kind of element, and the damage that was done to it, if any.
pub(super) type GroundTruth = (Element, Option<CheckError>);

pub(super) struct Checker {
    catalog: Arc<Catalog>,
    task: SelfCheckTask,
}

impl Checker {
    pub fn new(catalog: &Arc<Catalog>, task: SelfCheckTask, server: &Server, plan: &mut CallPlan) -> Result<Self> {
        plan.model = non_blank(Some(&server.model)).ok_or_else(no_model)?.to_owned();
        Ok(Self { catalog: catalog.clone(), task })
    }

    /// Asks about each part of a sample. If one part fails, the answers about the others are kept. A trial asks about
    /// the first part only.
    pub async fn compare_each<'a>(
        &self,
        requests: &SampleRequests<'_>,
        mut parts: Vec<Option<&'a Region>>,
        pair: impl Fn(PairSource) -> Result<PicturePair> + Copy + Send + 'static,
    ) -> Result<Vec<(Option<&'a Region>, GroundTruth, Opinion)>, Fault> {
        if requests.is_trial() {
            parts.truncate(1);
        }
        let shared =
            Arc::new((self.catalog.clone(), requests.id.to_owned(), requests.sample.clone(), requests.image().await?));
        let mut answered = Vec::new();
        let mut faults = Vec::new();
        for part in parts {
            let shared = shared.clone();
            let region = part.cloned();
            let make = move || {
                let (catalog, id, sample, image) = &*shared;
                pair(PairSource { scheme: catalog.scheme(), id, sample, region: region.as_ref(), image })
            };
            match self.compare(requests, part_id(part), make).await {
                Ok((truth, opinion)) => answered.push((part, truth, opinion)),
                Err(fault) if matches!(fault.policy, RetryPolicy::Stop | RetryPolicy::Reconnect) => return Err(fault),
                Err(fault) if fault.policy.is_busy() && answered.is_empty() => return Err(fault),
                Err(fault) => faults.push((part, fault)),
            }
        }
        if answered.is_empty() && !faults.is_empty() {
            return Err(faults.swap_remove(0).1);
        }
        for (part, fault) in faults {
            let Localised { en, zh } = fault.error.message;
            let id = part_id(part);
            requests.warn(match part {
                Some(_) => localised!("region {id}: {en}", "区域 {id}：{zh}"),
                None => localised!("the layout: {en}", "版面：{zh}"),
            });
        }
        Ok(answered)
    }

    async fn compare(
        &self,
        requests: &SampleRequests<'_>,
        region: &str,
        make: impl FnOnce() -> Result<PicturePair> + Send + 'static,
    ) -> Result<(GroundTruth, Opinion), Fault> {
        let SelfCheckTask { max_pixels, reply_format } = self.task;
        let prepare = move || {
            let PicturePair { element, class, label, damage, pictures } = make()?;
            let urls = pictures.into_iter().map(|each| picture::png_url(picture::scale_down(each, max_pixels)));
            let question = Question {
                text: check_question(element, &class, &label),
                pictures: urls.collect::<Result<_>>()?,
                format: (reply_format, opinions::schema(element)),
                ..Question::default()
            };
            Ok((question, label, element, damage))
        };
        let (question, label, element, damage) = run_blocking(prepare).await?;
        let shown = requests.is_trial().then(|| question.pictures.clone());
        let outcome = requests.ask(question, |reply| opinions::read(reply, element, &label)).await;
        if let Some(pictures) = shown {
            let opinion = outcome.as_ref().ok().cloned();
            let summary = opinion.as_ref().map(Opinion::summary);
            let region = region.to_owned();
            requests.set_compared(Compared {
                region,
                pictures,
                damage: damage.map(CheckError::name),
                opinion,
                summary,
            });
        }
        Ok(((element, damage), outcome?))
    }
}
