//! One sample with its page results, doubts and places, as `show --json` prints it. The window asks for each part by itself.

use indexmap::IndexMap;
use serde::Serialize;

use super::SampleView;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::features::audit::DoubtfulVerdict;
use crate::features::doubts::DoubtView;
use crate::features::pages::PageResults;
use crate::features::places::PlacesView;
use crate::model::Kind;
use crate::store::Workspace;

/// A part that is `None` has no key in JSON.
#[derive(Clone, Debug, Serialize)]
pub struct SampleDetails {
    #[serde(flatten)]
    pub sample: SampleView,
    /// For a page, and for any sample under a scheme for documents.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page_results: Option<PageResults>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubts: Option<Vec<DoubtView>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubtful_verdicts: Option<Vec<DoubtfulVerdict>>,
    #[serde(flatten)]
    pub places: Option<PlacesView>,
    /// For a page, by region id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region_places: Option<IndexMap<String, PlacesView>>,
}

/// The parts of `SampleDetails` that are worked out only on request.
#[derive(Clone, Copy, Debug, Default)]
pub struct OptionalDetails {
    pub doubts: bool,
    pub places: bool,
}

impl Workspace {
    /// `id` may be in either Unicode form.
    pub async fn sample_details(&self, id: &str, wanted: OptionalDetails, job: &Job) -> Result<SampleDetails> {
        let id = self.stored_id(id).await?;
        let sample = self.sample(&id).await?;
        let mut details = SampleDetails {
            sample,
            page_results: None,
            doubts: None,
            doubtful_verdicts: None,
            places: None,
            region_places: None,
        };
        if details.sample.kind == Kind::Page || self.overview().await?.scheme.is_for_documents() {
            details.page_results = Some(self.page_results(&id, job).await?);
        }
        if wanted.doubts {
            details.doubts = Some(self.doubts(&id, None, job).await?);
            details.doubtful_verdicts = Some(self.doubtful_verdicts(&id).await?);
        }
        if wanted.places {
            details.places = Some(self.places(&id, None, None).await?);
            if details.sample.kind == Kind::Page {
                details.region_places = Some(self.region_places(&id).await?);
            }
        }
        Ok(details)
    }
}
