//! What a checker made of a label's rendering. These shapes are part of the workspace format.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Region, Sample};
use crate::base::hash::sha256;
use crate::base::json::to_json;
use crate::features::training::CheckError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Pass,
    Fail,
    Doubt,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Opinion {
    pub decision: Decision,
    pub error: Option<CheckError>,
    pub reason: String,
    /// The whole label or content, as the checker would have it.
    pub correction: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Check {
    #[serde(flatten)]
    pub opinion: Opinion,
    pub model: String,
    /// The hash of what was checked.
    pub basis: String,
}

/// Empty for a sample's own label or layout.
pub(crate) fn part_id(region: Option<&Region>) -> &str {
    region.map_or("", |region| &region.id)
}

impl Sample {
    /// Of all that goes into the two pictures. A layout's has no content, so correcting a text leaves it as it was.
    pub fn check_basis(&self, region: Option<&Region>) -> String {
        let shape = |region: &Region| to_json(&(&region.class, &region.outline, region.rotation));
        let drawn = match region {
            Some(region) => to_json(&(shape(region), &region.content)),
            None if self.page.is_some() => {
                let placed = self.regions_as_read().into_iter().map(|region| (shape(region), region.order.is_some()));
                to_json(&Vec::from_iter(placed))
            }
            None => to_json(&(self.kind, &self.label)),
        };
        sha256(to_json(&(&self.image.sha256, drawn)))
    }

    /// With whether it is stale.
    pub fn check_of(&self, region: Option<&Region>) -> Option<(&Check, bool)> {
        self.checks.get(part_id(region)).map(|check| (check, check.basis != self.check_basis(region)))
    }
}
