//! The batch that records who holds which samples. It goes into the shares first, and into the workspace only when they are
//! all written.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::shares::Share;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::model::log::{Batch, BatchKind, Edit, Field, Header, Log, NULL, NewEdit};
use crate::store::{CHUNK, MergeWriter, NewBatch, Snapshot, Workspace, heads, scan};

/// The gesture of every batch that assigns samples.
pub(super) const ASSIGNING: &str = "shares";

pub(super) struct Assignment {
    pub header: Header,
    batch: Arc<Batch>,
    /// By sample: the number of its first edit in the batch, and its edits.
    edits: BTreeMap<String, (i64, Vec<NewEdit>)>,
}

impl Assignment {
    /// Plans the batch. `samples` has the ids for each of the `shares`, and a sample's earlier holders lose it.
    ///
    /// None if everyone holds their samples already.
    pub async fn plan(
        db: &mut Snapshot,
        author: &str,
        shares: &[Share],
        samples: &[Vec<String>],
        job: &Job,
    ) -> Result<Option<Self>> {
        NewBatch::new(BatchKind::Job, author).check()?;
        let mut holders: HashMap<&String, Vec<&String>> = HashMap::new();
        for (share, ids) in shares.iter().zip(samples) {
            for id in ids {
                holders.entry(id).or_default().push(&share.name);
            }
        }
        let ids: Vec<String> = holders.keys().map(|&id| id.clone()).collect();
        job.begin(localised!("Reading samples", "正在读取样本"), ids.len());
        let planned = scan(db, &ids, job, |log| {
            let names = &holders[&log.sample];
            let former =
                log.slots.keys().filter(|slot| matches!(&slot.field, Field::Assigned(name) if !names.contains(&name)));
            let given = names.iter().filter_map(|&name| log.set(Field::Assigned(name.clone()).own(), &true));
            let edits = Vec::from_iter(former.filter_map(|slot| log.set_json(slot.clone(), NULL.into())).chain(given));
            Ok((!edits.is_empty()).then(|| (log.sample.clone(), edits)))
        });
        let mut edits = BTreeMap::new();
        let mut count = 0;
        for (sample, own) in planned.await? {
            let first = count;
            count += own.len() as i64;
            edits.insert(sample, (first, own));
        }
        if count == 0 {
            return Ok(None);
        }
        let header = Header {
            id: Batch::new_id(),
            kind: BatchKind::Job,
            author: author.to_owned(),
            time: format!("{:.3}", jiff::Timestamp::now()),
            gesture: ASSIGNING.into(),
            reason: String::new(),
            follows: heads(db).await?,
            edits: count,
        };
        Ok(Some(Self { batch: Arc::new(header.unstored_batch()), header, edits }))
    }

    /// Adds its edits of one sample to that sample's log.
    pub fn add_to(&self, log: &mut Log) {
        let Some((first, edits)) = self.edits.get(&log.sample) else { return };
        for (NewEdit { slot, value, replaces }, number) in edits.iter().zip(*first..) {
            let edit = Edit {
                seq: 0,
                batch: self.batch.clone(),
                number,
                replaces: replaces.clone(),
                value: value.clone(),
                is_void: false,
            };
            log.slots.entry(slot.clone()).or_default().push(edit);
        }
    }

    /// Writes the batch into the workspace. It cannot be cancelled, since the shares hold it already.
    pub async fn write(&self, workspace: &Workspace) -> Result<()> {
        let mut writer = MergeWriter::begin(workspace, vec![self.header.clone()]).await?;
        let staging = async {
            for ids in Vec::from_iter(self.edits.keys()).chunks(CHUNK) {
                let mut logs = Vec::from_iter(ids.iter().map(|id| Log::empty(id)));
                for log in &mut logs {
                    self.add_to(log);
                }
                writer.stage(logs).await?;
            }
            Ok(())
        };
        let staging = staging.await;
        writer.end(staging, &Job::default()).await
    }
}
