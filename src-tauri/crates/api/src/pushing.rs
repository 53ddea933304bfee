//! What a server pushes to every page in place of its poll.

use errata_core::Result;
use serde::Serialize;
use ts_rs::TS;

use crate::Session;
use crate::presence::Present;
use crate::session::Poll;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Pushed {
    poll: Poll,
    /// The samples that have been edited since the last message. Null if anything may have changed.
    edited: Option<Vec<String>>,
    present: Vec<Present>,
}

impl Pushed {
    /// The same, for a page that has missed the messages before it.
    pub fn after_a_gap(&self) -> Self {
        Self { edited: None, ..self.clone() }
    }
}

impl Session {
    /// The message that follows `last`. None if there is nothing new to say.
    pub async fn next_pushed(&self, last: Option<&Pushed>) -> Result<Option<Pushed>> {
        let poll = self.poll().await?;
        let present = self.presence.everyone();
        if last.is_some_and(|last| serde_json::json!(last.poll) == serde_json::json!(poll) && last.present == present) {
            return Ok(None);
        }
        // While scores catch up with a large change, any sample's may move.
        let earlier =
            last.filter(|last| last.poll.lagging == poll.lagging).and_then(|last| last.poll.revision.as_ref());
        let edited = self.open_workspace()?.interactive.edited_since(earlier).await.unwrap_or_default();
        Ok(Some(Pushed { poll, edited, present }))
    }
}
