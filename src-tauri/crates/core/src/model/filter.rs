//! A filter: the conditions that select samples for a list, an export or a job.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use super::stored::Flag;
use crate::base::error::Result;
use crate::model::{Catalog, Run, Status};

/// A sample passes if it has one of the values in each list, and all of the flags. The conditions on tags, flags and
/// scores must all hold for the same run: `run` if that is given, and otherwise any run that is shown. An empty
/// category, difficulty or attribute value selects the samples that have none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct Filter {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search_in: Option<SearchIn>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>")]
    pub categories: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>")]
    pub difficulties: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Status>>")]
    pub statuses: Vec<Status>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[ts(as = "Option<BTreeMap<String, String>>")]
    pub attributes: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    /// A judge's key. The default is the primary judge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judge: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>")]
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Flag>>")]
    pub flags: Vec<Flag>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score_min: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score_max: Option<f64>,
    /// Keeps just these samples.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>")]
    pub ids: Vec<String>,
    /// Keeps the samples that each of these runs predicted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>")]
    pub common_to: Vec<String>,
    /// Further conditions, each of which must hold by itself.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<FilterTerm>>")]
    pub terms: Vec<FilterTerm>,
    /// Samples that never pass, since they wait for blind marks. No request can set it.
    #[serde(skip)]
    pub withheld: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SearchIn {
    #[default]
    Both,
    Labels,
    Predictions,
}

impl Flag {
    /// Whether it describes the sample itself, and not a run's result on it.
    pub(crate) fn is_of_the_sample(self) -> bool {
        matches!(self, Self::Unlabelled | Self::Labelled | Self::ModelMade | Self::Proposed)
    }
}

/// A condition that holds if any of its values does. It is what one term of a typed filter becomes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FilterTerm {
    Id(Vec<String>),
    Category(Vec<String>),
    Difficulty(Vec<String>),
    Status(Vec<Status>),
    /// A name and its values.
    Attribute(String, Vec<String>),
    Text(SearchIn, Vec<String>),
    Tag(Vec<String>),
    /// Each is the lowest and the highest score.
    Score(Vec<[Option<f64>; 2]>),
    /// The runs whose results the other conditions look at.
    Run(Vec<String>),
    /// The keys of the judges whose results they look at.
    Judge(Vec<String>),
}

impl Filter {
    /// The conditions as terms: one for each field that is set and that a term can express, and then `terms`.
    pub(crate) fn all_terms(&self) -> Vec<FilterTerm> {
        let has_range = self.score_min.is_some() || self.score_max.is_some();
        let of_fields = [
            non_empty(&self.ids).map(FilterTerm::Id),
            non_empty(&self.categories).map(FilterTerm::Category),
            non_empty(&self.difficulties).map(FilterTerm::Difficulty),
            non_empty(&self.statuses).map(FilterTerm::Status),
            non_empty(&self.tags).map(FilterTerm::Tag),
            has_range.then(|| FilterTerm::Score(vec![[self.score_min, self.score_max]])),
            self.text.clone().map(|text| FilterTerm::Text(self.search_in.unwrap_or_default(), vec![text])),
        ];
        let attributes =
            self.attributes.iter().map(|(name, value)| FilterTerm::Attribute(name.clone(), vec![value.clone()]));
        of_fields.into_iter().flatten().chain(attributes).chain(self.terms.iter().cloned()).collect()
    }

    /// The names of the runs that it is limited to. None means every run that is shown.
    pub(crate) fn run_names(&self) -> Option<Vec<String>> {
        if let Some(name) = &self.run {
            return Some(vec![name.clone()]);
        }
        self.terms.iter().find_map(|term| match term {
            FilterTerm::Run(names) => Some(names.clone()),
            _ => None,
        })
    }

    /// The keys of the judges that it is limited to. None means each run's primary judge.
    pub(crate) fn judge_keys(&self) -> Option<Vec<String>> {
        if let Some(key) = &self.judge {
            return Some(vec![key.clone()]);
        }
        self.terms.iter().find_map(|term| match term {
            FilterTerm::Judge(keys) => Some(keys.clone()),
            _ => None,
        })
    }

    /// The runs whose results the conditions look at.
    pub(crate) fn runs<'a>(&self, catalog: &'a Catalog) -> Result<Vec<&'a Run>> {
        let Some(names) = self.run_names() else { return Ok(catalog.shown_runs().collect()) };
        IndexSet::<&String>::from_iter(&names).into_iter().map(|name| catalog.run_named(name)).collect()
    }

    /// Whether it reads labels or predictions, which takes long on a large set.
    pub(crate) fn searches(&self) -> bool {
        self.text.is_some() || self.terms.iter().any(|term| matches!(term, FilterTerm::Text(..)))
    }

    /// Whether a sample's passing can depend on the judge's marks.
    pub(crate) fn depends_on_marks(&self) -> bool {
        self.flags.iter().any(|flag| !flag.is_of_the_sample())
            || self.all_terms().iter().any(|term| matches!(term, FilterTerm::Tag(_) | FilterTerm::Score(_)))
    }

    /// Whether any condition is on this attribute.
    pub(crate) fn asks_for_attribute(&self, name: &str) -> bool {
        self.all_terms().iter().any(|term| matches!(term, FilterTerm::Attribute(asked, _) if asked == name))
    }
}

fn non_empty<T: Clone>(values: &[T]) -> Option<Vec<T>> {
    (!values.is_empty()).then(|| values.to_vec())
}
