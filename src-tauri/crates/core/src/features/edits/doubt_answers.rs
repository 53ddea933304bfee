//! Accepting and dismissing doubts that were listed earlier, in texts that may have been edited since.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde::Deserialize;
use ts_rs::TS;

use super::Gesture;
use super::autosave::{autosave_edit, require_editable};
use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::limits::check_text;
use crate::features::doubts::{DoubtRef, DoubtState, change_in, text_of, text_slot};
use crate::model::Sample;
use crate::model::log::{Field, Log, NewEdit};
use crate::model::stored::change_key;
use crate::store::{Applied, Workspace};

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DoubtAnswer {
    Accept,
    Dismiss,
    /// A person's own text for a span around the doubt. `from` and `to` count in the same text as the doubt's do.
    Replace {
        from: usize,
        to: usize,
        text: String,
    },
}

/// The edits that answer one sample's doubts. A doubt that is no longer open is passed over.
fn edits_for(log: &Log, doubts: &[&DoubtRef], answer: &DoubtAnswer, gesture: Gesture) -> Result<Vec<NewEdit>> {
    let sample = Sample::current(log)?;
    let mut texts = BTreeMap::<&str, String>::new();
    let mut dismissed = BTreeSet::new();
    for doubt in doubts {
        let (Some(earlier), Some((stored, _))) = (doubt.text(log), text_of(&sample, &doubt.region)) else { continue };
        let is_typed = matches!(answer, DoubtAnswer::Replace { .. });
        if !is_typed && doubt.state(log, &sample) != DoubtState::Open {
            continue;
        }
        let text = texts.entry(&doubt.region).or_insert_with(|| stored.to_owned());
        let suggested = |text: &str| doubt.change(&earlier)?.carried_over(&earlier, text);
        match answer {
            DoubtAnswer::Dismiss => {
                dismissed.insert(doubt.key.clone());
                dismissed.extend(suggested(text).map(|change| change_key(&doubt.region, text, &change)));
            }
            DoubtAnswer::Accept => {
                *text = suggested(text).map_or_else(|| text.clone(), |change| change.applied_to(text))
            }
            DoubtAnswer::Replace { from, to, text: typed } => {
                let change = change_in(&earlier, *from, *to, typed).map(|change| change.narrowed(&earlier));
                // It was saved already, and is sent again because the answer was lost.
                if text != &earlier && change.as_ref().is_some_and(|change| change.applied_to(&earlier) == *text) {
                    continue;
                }
                let change = change.and_then(|change| change.carried_over(&earlier, text)).ok_or_else(|| {
                    input_error!(
                        "the label has changed there since, so `{typed}` was not saved. Open the sample to edit it.",
                        "该处标注已有改动，因此未保存 `{typed}`。请打开样本进行编辑。"
                    )
                })?;
                *text = change.applied_to(text);
                // Typing the doubtful words back is a dismissal.
                if let Some(change) = suggested(text) {
                    dismissed.extend([doubt.key.clone(), change_key(&doubt.region, text, &change)]);
                }
            }
        }
    }
    let mut edits = Vec::from_iter(dismissed.into_iter().filter_map(|key| log.set(Field::Dismissed(key).own(), &true)));
    for (region, text) in
        texts.into_iter().filter(|(region, text)| text_of(&sample, region).is_some_and(|(stored, _)| stored != text))
    {
        require_editable(&sample, Some(region).filter(|region| !region.is_empty()))?;
        check_text(&text)?;
        let slot = text_slot(region);
        edits.extend(autosave_edit(log, &slot, &to_json(&text), log.read_value(&slot), gesture));
    }
    Ok(edits)
}

impl Workspace {
    /// Gives these doubts one answer, as one gesture.
    pub async fn answer_doubts(
        &self,
        author: &str,
        doubts: &[DoubtRef],
        answer: &DoubtAnswer,
        gesture: Gesture<'_>,
        job: &Job,
    ) -> Result<Applied> {
        let mut by_sample: IndexMap<&str, Vec<&DoubtRef>> = IndexMap::new();
        for doubt in doubts.iter().filter(|doubt| !doubt.sample.is_empty()) {
            by_sample.entry(&doubt.sample).or_default().push(doubt);
        }
        let samples = Vec::from_iter(by_sample.keys().map(|&id| id.to_owned()));
        self.write(gesture.batch(author), &samples, job, |_, log| {
            log.keeping_own_approval(author, edits_for(log, &by_sample[log.sample.as_str()], answer, gesture)?)
        })
        .await
    }
}
