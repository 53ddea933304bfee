//! The job that reads a set's images. It stores each reading as it is made, so it resumes wherever it stopped.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use errata_reader::Reading;
use errata_reader::engine::EngineError;
use errata_reader::evidence::ReadImage;
use futures_util::{StreamExt, TryStreamExt, stream};
use indexmap::IndexMap;
use serde::Serialize;
use ts_rs::TS;

use super::Reader;
use super::order::{Pending, Reviewer, lock};
use crate::base::error::{Error, ErrorCode, Result, input_error};
use crate::base::hash::sha256;
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::message::{Notice, Notices, localised};
use crate::features::places::read_texts;
use crate::files::images::{decode_legible, undecodable};
use crate::model::filter::Filter;
use crate::model::log::Log;
use crate::model::{Catalog, Sample};
use crate::store::queries::listing::filtered_ids;
use crate::store::readings::{ReadingRow, looked_at, reading_by, store_alphabet, store_looked_at, store_reading};
use crate::store::{CHUNK, ImageFault, Workspace, read_logs, scan};

/// The counts are of samples.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct ReadReport {
    pub read: usize,
    /// They had been read before. Where a label has changed since, its doubtful lines were looked at again.
    pub already_read: usize,
    /// Their images could not be read. The notices say why.
    pub failed: usize,
    pub notices: Vec<Notice>,
}

/// Tells a blocking thread to stop when the future that waits for it is dropped.
#[derive(Default)]
struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Workspace {
    /// Reads the images that pass a filter and that these models have not read. It uses all cores, but leaves one
    /// free while a person is reviewing.
    pub async fn read_images(&self, reader: &Reader, filter: &Filter, job: &Job) -> Result<ReadReport> {
        let mut report = ReadReport::default();
        let mut pending = self.pending_images(reader, filter, &mut report, job).await?;
        job.begin(localised!("Reading images", "正在识别图片"), pending.by_sample.len());
        let reviewer = &self.cache::<Mutex<Reviewer>>();
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let all_but_one_core = &tokio::sync::Semaphore::new((cores - 1).max(1));
        let images = stream::iter(std::iter::from_fn(|| pending.take(&mut lock(reviewer).wanted)));
        let read = |ids: Vec<String>| async move {
            let is_reviewing = lock(reviewer).is_active();
            let _core = if is_reviewing { all_but_one_core.acquire().await.ok() } else { None };
            match self.read_image(reader, &ids).await {
                Err(error) if !matches!(error.code, ErrorCode::BadInput | ErrorCode::NotFound) => Err(error),
                outcome => Ok((ids, outcome.map(|(_, is_new)| is_new))),
            }
        };
        let mut notices = Notices::default();
        let all = images.map(read).buffer_unordered(cores).try_for_each(|(ids, outcome)| {
            match outcome {
                Ok(true) => report.read += ids.len(),
                Ok(false) => report.already_read += ids.len(),
                Err(error) => {
                    report.failed += ids.len();
                    let message = localised!("Not read:", "未能识别：").then(error.message);
                    ids.iter().for_each(|id| notices.add(message.clone(), id));
                }
            }
            job.count(ids.len());
            std::future::ready(Ok(()))
        });
        tokio::select! {
            outcome = all => outcome?,
            () = job.cancelled() => {
                let error = input_error!("stopped. What was read so far is kept.", "已停止，已识别的结果会保留。");
                return Err(error.coded(ErrorCode::Cancelled));
            }
        }
        Ok(ReadReport { notices: notices.0, ..report })
    }

    /// Finds what is left to do, and counts the rest in the report.
    async fn pending_images(
        &self,
        reader: &Reader,
        filter: &Filter,
        report: &mut ReadReport,
        job: &Job,
    ) -> Result<Pending> {
        let (mut db, catalog) = self.rederived_snapshot(job).await?;
        let ids = filtered_ids(&mut db, &catalog, filter, job).await?;
        job.begin(localised!("Reading samples", "正在读取样本"), ids.len());
        let mut by_image: IndexMap<String, Vec<String>> = IndexMap::new();
        for ids in ids.chunks(CHUNK) {
            let done = looked_at(&mut db, ids, reader.engine.id()).await?;
            let unfinished = |log: &Log| {
                let sample = Sample::current(log)?;
                let is_done = done.get(&log.sample) == Some(&hash_of_texts(&catalog, &sample));
                Ok((!is_done).then(|| (sample.image.sha256.unwrap_or_else(|| log.sample.clone()), log.sample.clone())))
            };
            for (image, id) in scan(&mut db, ids, job, unfinished).await? {
                by_image.entry(image).or_default().push(id);
            }
        }
        let images = Vec::from_iter(by_image.into_values());
        let numbered = images.iter().enumerate().flat_map(|(index, ids)| ids.iter().map(move |id| (id.clone(), index)));
        let by_sample: HashMap<String, usize> = numbered.collect();
        report.already_read = ids.len() - by_sample.len();
        Ok(Pending { images, by_sample, next: 0 })
    }

    /// Reads the image that these samples show, unless that has been done, and takes the second looks that their texts
    /// call for. It stores the reading, and returns it with whether it is new.
    pub(crate) async fn read_image(&self, reader: &Reader, ids: &[String]) -> Result<(Reading, bool)> {
        let (mut db, catalog) = self.snapshot().await?;
        let mut samples = Vec::new();
        for log in read_logs(&mut db, ids).await? {
            log.require_sample()?;
            samples.push((log.sample.clone(), Sample::current(&log)?));
        }
        let image = samples[0].1.image.clone();
        let hash = image.sha256.clone().ok_or(ImageFault::Missing)?;
        // An import may have given one of them another image since the job began.
        samples.retain(|(_, sample)| sample.image.sha256 == image.sha256);
        let model = reader.engine.id().to_owned();
        let earlier = reading_by(&mut db, &hash, &model).await?;
        let roots = self.roots_of(&mut db, &image).await?;
        drop(db);

        let is_new = earlier.is_none();
        let texts = Vec::from_iter(samples.iter().map(|(id, sample)| (id.clone(), hash_of_texts(&catalog, sample))));
        let stop = StopOnDrop::default();
        let (own_reader, is_stopped) = (reader.clone(), stop.0.clone());
        let work = move || {
            let samples = Vec::from_iter(samples.into_iter().map(|(_, sample)| sample));
            own_reader.complete(earlier, &roots.find_unchanged(&image)?, &catalog, &samples, &is_stopped)
        };
        let reading = tokio::task::spawn_blocking(work).await.map_err(reader_failed)??;

        let row = ReadingRow { sha256: hash, model, value: reading.to_bytes() };
        let mut db = self.begin_write().await?;
        store_alphabet(&mut db, &row.model, reader.engine.alphabet()).await?;
        store_reading(&mut db, &row).await?;
        for (id, texts) in &texts {
            store_looked_at(&mut db, &row, id, texts).await?;
        }
        db.commit().await?;
        Ok((reading, is_new))
    }
}

impl Reader {
    /// The reading of an image, with the second looks for these samples. The file is decoded only if it is needed.
    fn complete(
        &self,
        earlier: Option<Reading>,
        file: &Path,
        catalog: &Catalog,
        samples: &[Sample],
        is_stopped: &AtomicBool,
    ) -> Result<Reading> {
        let decode = || decode_legible(file).map(image::DynamicImage::into_rgb8).map_err(undecodable);
        let goes_on = || !is_stopped.load(Ordering::Relaxed);
        let (mut reading, mut image) = match earlier {
            Some(reading) => (reading, None),
            None => {
                let image = decode()?;
                // Nobody waits for the result of work that was stopped.
                (self.engine.read(&image, &goes_on)?.unwrap_or_default(), Some(image))
            }
        };
        for sample in samples {
            let mut crops = Vec::new();
            for text in read_texts(sample, &reading) {
                let read = ReadImage {
                    reading: &text.reading,
                    alphabet: self.engine.alphabet(),
                    comparison: &catalog.comparison,
                };
                crops.extend(read.crops_to_look_at(&text.shown));
            }
            for crop in crops.into_iter().take_while(|_| goes_on()) {
                let image = match &mut image {
                    Some(image) => image,
                    undecoded => undecoded.insert(decode()?),
                };
                reading.second_looks.push(self.engine.look_again(image, crop)?);
            }
        }
        Ok(reading)
    }
}

/// A hash of all that decides which second looks a sample needs.
fn hash_of_texts(catalog: &Catalog, sample: &Sample) -> String {
    let outlines = Vec::from_iter(sample.regions.values().map(|region| &region.outline));
    sha256(to_json(&(&sample.label, outlines, &catalog.comparison.rules)))
}

fn reader_failed(cause: impl std::fmt::Display) -> Error {
    input_error!("the reader failed on this image ({cause}).", "识别器处理这张图片时出错（{cause}）。")
}

impl From<EngineError> for Error {
    fn from(error: EngineError) -> Self {
        reader_failed(error)
    }
}
