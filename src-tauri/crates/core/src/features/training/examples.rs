//! The first rows that a task would be trained on, for the window.

use serde::Serialize;
use tokio::task::block_in_place;
use ts_rs::TS;

use super::{Piece, Preview, pieces};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::files::images::decode_upright;
use crate::model::crop::for_parser;
use crate::model::task::Task;
use crate::model::{Sample, Status};
use crate::store::{CHUNK, Workspace, read_logs, sample_ids};

const EXAMPLES: usize = 6;
/// The most examples from one sample, so that they are not all from one page.
const FROM_ONE_SAMPLE: usize = 2;

#[derive(Clone, Debug, Serialize, TS)]
pub struct TaskExamples {
    pub prompt: String,
    pub examples: Vec<TaskExample>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TaskExample {
    pub sample: String,
    pub picture: Preview,
    pub target: String,
}

impl Workspace {
    pub async fn task_examples(&self, task: Task, job: &Job) -> Result<TaskExamples> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let roots = self.roots(&mut db).await?;
        let mut examples = Vec::new();
        let all_ids = sample_ids(&mut db).await?;
        job.begin(localised!("Reading samples", "正在读取样本"), all_ids.len());
        for ids in all_ids.chunks(CHUNK) {
            for log in read_logs(&mut db, ids).await? {
                job.advance(1)?;
                let sample = Sample::current(&log)?;
                let mut found = pieces(task, catalog.scheme(), &sample);
                found.retain(|piece| piece.target.is_ok());
                if found.is_empty() || sample.status == Status::Rejected {
                    continue;
                }
                let Some(file) = roots.locate(&sample.image) else { continue };
                let Ok(image) = block_in_place(|| decode_upright(&file)) else { continue };
                for Piece { region, target, .. } in found.into_iter().take(FROM_ONE_SAMPLE) {
                    let Some(picture) = block_in_place(|| for_parser(&image, task, region.as_ref())) else { continue };
                    let picture = block_in_place(|| Preview::of(picture))?;
                    let target = target.unwrap_or_default();
                    examples.push(TaskExample { sample: log.sample.clone(), picture, target });
                }
                if examples.len() >= EXAMPLES {
                    return Ok(TaskExamples { prompt: task.prompt().into(), examples });
                }
            }
        }
        Ok(TaskExamples { prompt: task.prompt().into(), examples })
    }
}
