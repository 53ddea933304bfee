//! A request for a list of samples: a queue, a filter and an order.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::filter::Filter;

/// Which samples wait for one kind of attention.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Queue {
    #[default]
    All,
    Suspects,
    Stale,
    Conflicts,
    Proposals,
    SpotCheck,
    /// Those on which the runs agree most come first.
    Unlabelled,
    /// Model-made labels, the least sure first.
    Drafts,
    /// Doubtful verdicts, those that would move a score or a rank most first.
    Verdicts,
    /// Drawn verdicts that wait for a person.
    Audit,
}

/// The order of a list. A figure is that of the filter's run, or else the mean over the runs shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SortBy {
    #[default]
    Order,
    Id,
    Label,
    Category,
    Difficulty,
    Status,
    Score,
    Ned,
    TextEdit,
    TableTeds,
    FormulaCdm,
    ReadOrderEdit,
}

/// A request for a list of samples.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct Query {
    #[ts(as = "Option<Queue>")]
    pub queue: Queue,
    #[ts(as = "Option<Filter>")]
    pub filter: Filter,
    #[ts(as = "Option<SortBy>")]
    pub sort: SortBy,
    #[ts(as = "Option<bool>")]
    pub descending: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<u32>,
}

impl Queue {
    /// Whether a feature decides its members and their order, which SQL alone cannot do.
    pub(crate) fn is_ranked(self) -> bool {
        matches!(
            self,
            Self::Suspects | Self::SpotCheck | Self::Unlabelled | Self::Drafts | Self::Verdicts | Self::Audit
        )
    }
}

impl Query {
    /// Whether its members, their order or their reasons depend on the judge's marks.
    pub(crate) fn depends_on_marks(&self) -> bool {
        self.queue == Queue::Verdicts || self.sort == SortBy::Score || self.filter.depends_on_marks()
    }

    /// The limit that SQL may apply. A ranked queue has none, since it is cut only after it has been ranked.
    pub(crate) fn limit_before_ranking(&self) -> Option<u32> {
        if self.queue.is_ranked() { None } else { self.limit }
    }
}
