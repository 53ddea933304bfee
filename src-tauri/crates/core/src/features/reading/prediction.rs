//! What the reader reads on an image, in the form of a run's prediction.

use errata_reader::Reading;
use errata_reader::transcript::{Block, blocks, transcribe};

use crate::model::{FoundRegion, PAGE_TEXT_SEPARATOR, Sample};

pub(crate) struct ReaderOutput {
    pub text: String,
    /// Only a page has regions. All are text, since the reader knows no other class.
    pub regions: Vec<FoundRegion>,
}

impl ReaderOutput {
    pub fn of(sample: &Sample, reading: &Reading) -> Self {
        if sample.page.is_none() {
            return Self { text: transcribe(reading).text, regions: Vec::new() };
        }
        let size = [reading.width, reading.height].map(f64::from);
        let region = |Block { outline, transcript }: Block| FoundRegion {
            class: "text".into(),
            outline: outline
                .0
                .map(|corner| [0, 1].map(|axis| (f64::from(corner[axis]) / size[axis]).clamp(0.0, 1.0)))
                .into(),
            rotation: None,
            content: Some(transcript.text),
        };
        let regions = Vec::from_iter(blocks(reading).into_iter().map(region));
        let text =
            Vec::from_iter(regions.iter().filter_map(|region| region.content.as_deref())).join(PAGE_TEXT_SEPARATOR);
        Self { text, regions }
    }
}
