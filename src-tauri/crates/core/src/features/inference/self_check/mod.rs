//! The self-check: a task that asks a vision model whether each label, rendered as a picture, matches its image.

mod checker;
mod measurement;
mod opinions;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use checker::Compared;
use checker::{Checker, PairSource, PicturePair};
pub(super) use measurement::Measuring;
pub use measurement::{DamageCaught, ElementMeasure, Flagged, MeasureTask, Measurement};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::requests::SampleRequests;
use super::task::{Answer, ModelTask, Need, TaskFuture};
use super::{CallPlan, ReplyFormat, Server};
use crate::base::error::{Result, input_error};
use crate::base::json::to_json;
use crate::features::training::{drawn, original};
use crate::model::log::Field;
use crate::model::stored::self_check_hash;
use crate::model::{Catalog, Region, Sample, SelfCheckResult, part_id, parts};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct SelfCheckTask {
    /// Each of the two pictures is scaled down to this many pixels.
    pub max_pixels: Option<u32>,
    #[ts(as = "Option<ReplyFormat>")]
    pub reply_format: ReplyFormat,
}

pub(super) struct SelfChecking {
    checker: Checker,
    model: String,
    again: bool,
}

fn need_of(sample: &Sample, region: Option<&Region>) -> Need {
    sample.check_of(region).map_or(Need::Missing, |(_, is_stale)| if is_stale { Need::Stale } else { Need::Fresh })
}

impl SelfChecking {
    pub fn new(
        catalog: &Arc<Catalog>,
        task: SelfCheckTask,
        server: &Server,
        again: bool,
        plan: &mut CallPlan,
    ) -> Result<Self> {
        Ok(Self { checker: Checker::new(catalog, task, server, plan)?, model: plan.model.clone(), again })
    }

    fn wanted<'a>(&self, sample: &'a Sample) -> Vec<Option<&'a Region>> {
        parts(sample).into_iter().filter(|region| need_of(sample, *region).should_ask(self.again)).collect()
    }
}

impl ModelTask for SelfChecking {
    fn need(&self, sample: &Sample) -> Need {
        let needs: Vec<Need> = parts(sample).into_iter().map(|region| need_of(sample, region)).collect();
        [Need::Stale, Need::Missing, Need::Fresh].into_iter().find(|need| needs.contains(need)).unwrap_or(Need::Unready)
    }

    fn questions(&self, _: &str, sample: &Sample) -> Option<usize> {
        Some(self.wanted(sample).len())
    }

    fn run<'a>(&'a self, requests: &'a SampleRequests) -> TaskFuture<'a> {
        Box::pin(async move {
            let sample = requests.sample;
            let mut wanted = self.wanted(sample);
            // Only a trial is run on a sample that needs nothing.
            if wanted.is_empty() {
                wanted = parts(sample);
            }
            let mut answer = Answer::new();
            for (region, _, opinion) in self.checker.compare_each(requests, wanted, as_labelled).await? {
                let check =
                    SelfCheckResult { opinion, model: self.model.clone(), basis: self_check_hash(sample, region) };
                answer.push((Field::SelfCheck(part_id(region).to_owned()).own(), to_json(&check)));
            }
            Ok(answer)
        })
    }
}

/// The pair for a label as it is, with no damage.
fn as_labelled(PairSource { scheme, sample, region, image, .. }: PairSource) -> Result<PicturePair> {
    let (element, rendering) = drawn(scheme, sample, region)?;
    require_fonts(&rendering.missing)?;
    let (class, label) = match region {
        Some(region) => (region.class.clone(), region.content.clone()),
        None => (format!("{:?}", sample.kind).to_lowercase(), sample.label.clone()),
    };
    Ok(PicturePair {
        element,
        class,
        label: label.unwrap_or_default(),
        damage: None,
        pictures: [original(image, region)?, rendering.image.into()],
    })
}

/// Refuses a label with a character that no font has. It would be drawn as a box, and fail the check wrongly.
fn require_fonts(missing: &BTreeSet<char>) -> Result<()> {
    let Some(&character) = missing.first() else { return Ok(()) };
    let code = u32::from(character);
    Err(input_error!(
        "no installed font has `{character}` (U+{code:04X}), so the label cannot be drawn. Install one that does.",
        "已安装的字体都没有 `{character}`（U+{code:04X}），无法绘制标注。请安装含有该字符的字体。"
    ))
}
