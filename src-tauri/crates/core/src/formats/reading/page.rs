//! A page and its regions as its source's files state them.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::limits::{check_region_count, check_text};
use crate::files::values::Row;
use crate::model::{Fields, Page, Region, TURN, free_name, turn_name};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SourcePage {
    pub page: Page,
    /// Each with its whole record.
    pub regions: Vec<(Region, Fields)>,
}

impl SourcePage {
    /// A page from an entry's regions. If none has an order, they are read in the order of the list.
    pub fn of_regions(size: [u32; 2], listed: Vec<(Region, Row)>) -> Result<Self> {
        check_region_count(listed.len())?;
        let is_ordered = listed.iter().any(|(region, _)| region.order.is_some());
        let mut regions = Vec::new();
        let mut ids = HashSet::new();
        for (index, (mut region, record)) in listed.into_iter().enumerate() {
            check_text(region.content.as_deref().unwrap_or_default())?;
            let wanted = if region.id.is_empty() { index.to_string() } else { region.id };
            region.id = free_name(&wanted, |id| ids.contains(id));
            ids.insert(region.id.clone());
            if !is_ordered {
                region.order = Some(index as f64 + 1.0);
            }
            if region.class.is_empty() {
                region.class = "text_block".into();
            }
            if region.rotation != 0 {
                region.attributes.insert(TURN.into(), turn_name(region.rotation));
            }
            regions.push((region, Fields::new(&record)));
        }
        let ids = regions.iter().map(|(region, _)| region.id.clone()).collect();
        Ok(Self { page: Page { size, regions: ids, ..Page::default() }, regions })
    }

    /// The page of an image that nobody has labelled yet.
    pub fn bare(size: [u32; 2]) -> Self {
        Self { page: Page { size, is_bare: true, ..Page::default() }, regions: Vec::new() }
    }

    pub fn is_bare(&self) -> bool {
        self.page.is_bare
    }

    pub fn regions(&self) -> impl Iterator<Item = &Region> {
        self.regions.iter().map(|(region, _)| region)
    }

    /// The regions' contents in reading order.
    pub fn text(&self) -> String {
        let mut regions = Vec::from_iter(self.regions());
        regions.sort_by(|a, b| a.order.unwrap_or(f64::INFINITY).total_cmp(&b.order.unwrap_or(f64::INFINITY)));
        Vec::from_iter(regions.into_iter().filter_map(Region::published_content)).join("\n\n")
    }
}
