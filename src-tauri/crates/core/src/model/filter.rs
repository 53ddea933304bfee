//! Which samples to show.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use super::stored::Flag;
use crate::base::error::Result;
use crate::model::{Catalog, Run, Status};

/// A sample passes when it has one of the values in each list, and all of the flags. Tags, flags and scores must
/// hold for one run: `run` if given, else any that is shown. An empty category, difficulty or attribute value means none.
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
    /// `terms`, and the same for each other field that has a value and that a term can say.
    pub(crate) fn all_terms(&self) -> Vec<FilterTerm> {
        let range = self.score_min.or(self.score_max).map(|_| vec![[self.score_min, self.score_max]]);
        let of_fields = [
            listed(&self.ids).map(FilterTerm::Id),
            listed(&self.categories).map(FilterTerm::Category),
            listed(&self.difficulties).map(FilterTerm::Difficulty),
            listed(&self.statuses).map(FilterTerm::Status),
            listed(&self.tags).map(FilterTerm::Tag),
            range.map(FilterTerm::Score),
            self.text.clone().map(|text| FilterTerm::Text(self.search_in.unwrap_or_default(), vec![text])),
        ];
        let attributes =
            self.attributes.iter().map(|(name, value)| FilterTerm::Attribute(name.clone(), vec![value.clone()]));
        of_fields.into_iter().flatten().chain(attributes).chain(self.terms.iter().cloned()).collect()
    }

    /// None means every run that is shown.
    pub(crate) fn run_names(&self) -> Option<Vec<String>> {
        let several =
            self.terms.iter().find_map(|term| if let FilterTerm::Run(names) = term { Some(names) } else { None });
        self.run.clone().map(|name| vec![name]).or(several.cloned())
    }

    /// None means each run's primary judge.
    pub(crate) fn judge_keys(&self) -> Option<Vec<String>> {
        let several =
            self.terms.iter().find_map(|term| if let FilterTerm::Judge(keys) = term { Some(keys) } else { None });
        self.judge.clone().map(|key| vec![key]).or(several.cloned())
    }

    /// The runs whose results the conditions look at.
    pub(crate) fn runs<'a>(&self, catalog: &'a Catalog) -> Result<Vec<&'a Run>> {
        let Some(names) = self.run_names() else { return catalog.named_or_shown(None) };
        IndexSet::<&String>::from_iter(&names).into_iter().map(|name| catalog.run_named(name)).collect()
    }

    /// Whether it reads labels or predictions, which takes long on a large set.
    pub(crate) fn searches(&self) -> bool {
        self.text.is_some() || self.terms.iter().any(|term| matches!(term, FilterTerm::Text(..)))
    }

    /// Whether a term keeps only samples that have, or only those that lack, some value of this attribute.
    pub(crate) fn asks_for_attribute(&self, name: &str) -> bool {
        self.all_terms().iter().any(|term| matches!(term, FilterTerm::Attribute(asked, _) if asked == name))
    }
}

fn listed<T: Clone>(values: &[T]) -> Option<Vec<T>> {
    (!values.is_empty()).then(|| values.to_vec())
}
