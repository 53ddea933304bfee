//! How much of the set a report shows. Reports are passed around, so by default one holds no answer key.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use super::ReportRequest;
use super::samples::RunReportFiles;
use crate::base::error::{Result, input_error};
use crate::base::message::localised;
use crate::model::Catalog;
use crate::model::scheme::Scheme;

/// By default, the worst cases of all the runs together show one sample in this many at most.
const SAMPLES_FOR_EACH_CASE: usize = 10;
/// Stands for the tags that a judge wrote in its own words.
const OTHER_TAG: &str = "other";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Disclosure {
    /// For a private set: ids and figures alone.
    Figures,
    /// Also the image and texts of a few samples.
    WorstCases,
    AllTexts,
}

impl Disclosure {
    pub fn of(request: &ReportRequest, now: &Catalog) -> Result<Self> {
        match (request.private.unwrap_or_else(|| now.is_private()), request.with_texts) {
            (true, true) => Err(input_error!(
                "the set is private, so a report cannot hold its texts. Untick “Add every label and prediction” or “The set is private”.",
                "数据集已设为不公开，报告不能包含其文本。请取消勾选“附带全部标注和预测”或“数据集不公开”。"
            )
            .on_command_line(localised!(
                "the set is private, so a report cannot hold its texts. Leave those out, or make the set public (`--private=false`).",
                "数据集已设为不公开，报告不能包含其文本。请不要附带文本，或将数据集设为公开（`--private=false`）。"
            ))),
            (true, false) => Ok(Self::Figures),
            (false, false) => Ok(Self::WorstCases),
            (false, true) => Ok(Self::AllTexts),
        }
    }

    /// The tag, or `other` if it may not be shown. A judge may make up a tag, and quote the label in it.
    fn tag<'t>(self, scheme: &Scheme, tag: &'t str) -> &'t str {
        let is_shown = match self {
            _ if scheme.tag(tag).is_some() || tag == scheme.missing_tag => true,
            Self::Figures => false,
            Self::WorstCases => tag.chars().all(|c| c.is_ascii_lowercase() || c == '_'),
            Self::AllTexts => true,
        };
        if is_shown { tag } else { OTHER_TAG }
    }

    pub fn tags<'t>(self, scheme: &Scheme, tags: impl IntoIterator<Item = &'t str>) -> Vec<String> {
        let shown: IndexSet<&str> = tags.into_iter().map(|tag| self.tag(scheme, tag)).collect();
        shown.into_iter().map(str::to_owned).collect()
    }

    /// Replaces the tags that may not be shown by `other`, and adds up their counts.
    pub fn count_tags(self, scheme: &Scheme, counts: &mut Vec<(String, i64)>) {
        let mut shown = IndexMap::<String, i64>::new();
        for (tag, count) in counts.drain(..) {
            *shown.entry(self.tag(scheme, &tag).to_owned()).or_default() += count;
        }
        counts.extend(shown.sorted_by(|_, one, _, other| other.cmp(one)));
    }

    /// The ids of the worst cases that show their image and texts. Each run's worst comes before any run's second.
    pub fn shown_cases(self, runs: &[&RunReportFiles]) -> HashSet<String> {
        let samples = runs.iter().map(|run| run.samples).max().unwrap_or(0);
        let most = match self {
            Self::Figures => 0,
            Self::WorstCases => samples.div_ceil(SAMPLES_FOR_EACH_CASE).min(samples.saturating_sub(1)),
            Self::AllTexts => samples,
        };
        let mut cases = Vec::from_iter(runs.iter().flat_map(|run| run.worst.iter().enumerate()));
        cases.sort_by_key(|(place, _)| *place);
        let ids: IndexSet<&String> = cases.into_iter().map(|(_, case)| &case.id).collect();
        ids.into_iter().take(most).cloned().collect()
    }
}
