//! Where the words of a label are on its image. docs/reader.md is the manual.

mod known_boxes;
mod locator;
mod outlines;
mod shown_text;
mod view;

use std::collections::HashMap;
use std::sync::Mutex;

use indexmap::IndexMap;
pub(crate) use locator::Locator;
pub use outlines::Outline;
pub(crate) use shown_text::{ReadText, read_texts};
use tokio::task::block_in_place;
pub use view::{PlaceView, PlacesView, UnlabelledView};

use crate::base::error::Result;
use crate::base::limits::check_text;
use crate::features::images::{ImageInfo, ImageState};
use crate::model::{Kind, Sample};
use crate::store::{Snapshot, Workspace, read_log};

const SIZES_CACHED: usize = 256;

/// The sizes of images that have not been read, by hash. They save opening the file at each keystroke.
#[derive(Default)]
struct ImageSizes(Mutex<HashMap<String, [u32; 2]>>);

impl Workspace {
    /// The places of a sample's label, or of one region's text. `typed` is the text in the editor, which may not be
    /// saved yet. There are none if the image is missing and nothing says how large it was.
    pub async fn places(&self, id: &str, region: Option<&str>, typed: Option<&str>) -> Result<PlacesView> {
        check_text(typed.unwrap_or_default())?;
        self.with_locator(id, |locator| {
            let sample = locator.sample;
            let region = region.filter(|id| !id.is_empty()).map(|id| sample.region(id)).transpose()?;
            let stored = region.map_or(sample.label.as_deref(), |region| region.content.as_deref());
            let text = typed.or(stored).unwrap_or_default();
            let is_page_label = sample.kind == Kind::Page && region.is_none() && Some(text) == stored;
            let placement = if is_page_label { locator.place_page() } else { locator.place(region, text) };
            Ok(PlacesView::new(text, &placement, locator.reading.is_some()))
        })
        .await
    }

    /// The places of each region that has text, by its id and in reading order.
    pub async fn region_places(&self, id: &str) -> Result<IndexMap<String, PlacesView>> {
        self.with_locator(id, |locator| {
            let views = locator.sample.regions_as_read().into_iter().filter_map(|region| {
                let text = region.content.as_deref()?;
                let view = PlacesView::new(text, &locator.place(Some(region), text), locator.reading.is_some());
                Some((region.id.clone(), view))
            });
            Ok(views.collect())
        })
        .await
    }

    async fn with_locator<T>(&self, id: &str, work: impl FnOnce(&Locator) -> Result<T>) -> Result<T> {
        let (mut db, catalog) = self.snapshot().await?;
        let log = read_log(&mut db, id).await?;
        let sample = Sample::current(&log)?;
        let reading = self.reading_of(&mut db, &sample).await?.map(|stored| stored.reading);
        let size = match &reading {
            Some(reading) => Some([reading.width, reading.height]),
            None => self.image_size(&mut db, &sample).await?,
        };
        drop(db);
        let locator = Locator { catalog: &catalog, log: &log, sample: &sample, reading: reading.as_ref(), size };
        block_in_place(|| work(&locator))
    }

    /// The size of a sample's image as it is shown, found without decoding it.
    pub(crate) async fn image_size(&self, db: &mut Snapshot, sample: &Sample) -> Result<Option<[u32; 2]>> {
        if let Some(page) = sample.page.as_ref().filter(|page| !page.size.contains(&0)) {
            return Ok(Some(page.size));
        }
        let cache = self.cache::<ImageSizes>();
        let sizes = || cache.0.lock().expect("sizes are only copied under the lock");
        let hash = sample.image.sha256.as_ref();
        if let Some(size) = hash.and_then(|hash| sizes().get(hash).copied()) {
            return Ok(Some(size));
        }
        let roots = self.roots_of(db, &sample.image).await?;
        let image = block_in_place(|| ImageInfo::inspect(&sample.image, &roots));
        let size = (image.state == ImageState::Ok).then_some([image.width, image.height]);
        if let Some((hash, size)) = hash.zip(size) {
            let mut sizes = sizes();
            if sizes.len() >= SIZES_CACHED {
                sizes.clear();
            }
            sizes.insert(hash.clone(), size);
        }
        Ok(size)
    }
}
