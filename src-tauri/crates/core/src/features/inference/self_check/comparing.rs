//! Putting pairs of pictures before a checker.

use std::sync::Arc;

use image::DynamicImage;
use serde::Serialize;
use ts_rs::TS;

use super::{SelfCheckTask, opinions};
use crate::base::error::Result;
use crate::base::message::{Localised, localised};
use crate::features::inference::asking::{SampleRequests, off_thread};
use crate::features::inference::errand::Question;
use crate::features::inference::faults::{Fault, RetryPolicy};
use crate::features::inference::{CallPlan, Server, given, no_model, picture};
use crate::features::training::{Element, check_question};
use crate::model::scheme::Scheme;
use crate::model::stored::CheckError;
use crate::model::{Catalog, Opinion, Region, Sample, part_id};

/// What a trial showed the checker, and what it made of that.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Compared {
    /// Empty for the sample's label, or a page's layout.
    pub region: String,
    /// The original and the rendering, as the data URLs that were sent.
    pub pictures: Vec<String>,
    /// What was done to the label, in measuring.
    pub damage: Option<Localised>,
    pub opinion: Option<Opinion>,
    pub summary: Option<Localised>,
}

/// What a pair is made of.
pub(super) struct Subject<'a> {
    pub scheme: &'a Scheme,
    pub id: &'a str,
    pub sample: &'a Sample,
    pub region: Option<&'a Region>,
    pub image: &'a DynamicImage,
}

pub(super) struct Pair {
    pub element: Element,
    pub class: String,
    pub label: String,
    pub damage: Option<CheckError>,
    /// The original, then the rendering.
    pub pictures: [DynamicImage; 2],
}

/// What a pair was known to be.
pub(super) type Truth = (Element, Option<CheckError>);

pub(super) struct Checker {
    catalog: Arc<Catalog>,
    task: SelfCheckTask,
}

impl Checker {
    pub fn new(catalog: &Arc<Catalog>, task: SelfCheckTask, server: &Server, plan: &mut CallPlan) -> Result<Self> {
        plan.model = given(Some(&server.model)).ok_or_else(no_model)?.to_owned();
        Ok(Self { catalog: catalog.clone(), task })
    }

    /// A part that gets no answer costs a page none of its others. A trial takes only the first.
    pub async fn compare_each<'a>(
        &self,
        asking: &SampleRequests<'_>,
        mut parts: Vec<Option<&'a Region>>,
        pair: impl Fn(Subject) -> Result<Pair> + Copy + Send + 'static,
    ) -> Result<Vec<(Option<&'a Region>, Truth, Opinion)>, Fault> {
        parts.truncate(if asking.is_trial() { 1 } else { usize::MAX });
        let shared =
            Arc::new((self.catalog.clone(), asking.id.to_owned(), asking.sample.clone(), asking.image().await?));
        let (mut answered, mut faults) = (Vec::new(), Vec::new());
        for part in parts {
            let (shared, region) = (shared.clone(), part.cloned());
            let make = move || {
                let (catalog, id, sample, image) = &*shared;
                pair(Subject { scheme: catalog.scheme(), id, sample, region: region.as_ref(), image })
            };
            match self.compare(asking, part_id(part), make).await {
                Ok((truth, opinion)) => answered.push((part, truth, opinion)),
                Err(fault) if matches!(fault.remedy, RetryPolicy::Stop | RetryPolicy::Reconnect) => return Err(fault),
                Err(fault) if fault.remedy.is_busy() && answered.is_empty() => return Err(fault),
                Err(fault) => faults.push((part, fault)),
            }
        }
        if answered.is_empty() && !faults.is_empty() {
            return Err(faults.swap_remove(0).1);
        }
        for (part, fault) in faults {
            let (Localised { en, zh }, id) = (fault.error.message, part_id(part));
            asking.warn(match part {
                Some(_) => localised!("region {id}: {en}", "区域 {id}：{zh}"),
                None => localised!("the layout: {en}", "版面：{zh}"),
            });
        }
        Ok(answered)
    }

    async fn compare(
        &self,
        asking: &SampleRequests<'_>,
        region: &str,
        make: impl FnOnce() -> Result<Pair> + Send + 'static,
    ) -> Result<(Truth, Opinion), Fault> {
        let SelfCheckTask { max_pixels, reply_format } = self.task;
        let prepare = move || {
            let Pair { element, class, label, damage, pictures } = make()?;
            let urls =
                pictures.into_iter().map(|each| picture::png_url(max_pixels.into_iter().fold(each, picture::within)));
            let question = Question {
                text: check_question(element, &class, &label),
                pictures: urls.collect::<Result<_>>()?,
                format: (reply_format, opinions::schema(element)),
                ..Question::default()
            };
            Ok((question, label, element, damage))
        };
        let (question, label, element, damage) = off_thread(prepare).await?;
        let shown = asking.is_trial().then(|| question.pictures.clone());
        let outcome = asking.ask(question, |reply| opinions::read(reply, element, &label)).await;
        if let Some(pictures) = shown {
            let opinion = outcome.as_ref().ok().cloned();
            let (region, summary) = (region.to_owned(), opinion.as_ref().map(Opinion::summary));
            asking.exhibit(Compared { region, pictures, damage: damage.map(CheckError::name), opinion, summary });
        }
        Ok(((element, damage), outcome?))
    }
}
