//! Who is where in a served workspace, and from that the work that each is dealt. None of it is stored.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};

use errata_core::Result;
use errata_core::review::Deal;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Caller, errors};

/// The most bytes in each text of a caller's whereabouts, which everyone else is sent.
const LONGEST_TEXT: usize = 2000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Whereabouts {
    /// The sample on their screen.
    pub sample: Option<String>,
    /// A name for the queue or sheet that they are working through. It is divided among those who give the same name.
    pub work: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Present {
    pub name: String,
    #[serde(flatten)]
    pub whereabouts: Whereabouts,
}

/// By the caller's number. A person with two tabs is two callers.
#[derive(Default)]
pub(crate) struct Presence(Mutex<BTreeMap<u32, Present>>);

impl Presence {
    pub fn everyone(&self) -> Vec<Present> {
        self.callers().values().cloned().collect()
    }

    fn callers(&self) -> MutexGuard<'_, BTreeMap<u32, Present>> {
        self.0.lock().expect("nothing panics under this lock")
    }
}

impl Caller {
    pub(crate) fn set_whereabouts(&self, whereabouts: Whereabouts) -> Result<()> {
        if whereabouts.sample.iter().chain(&whereabouts.work).any(|text| text.len() > LONGEST_TEXT) {
            return Err(errors::too_long(LONGEST_TEXT));
        }
        let present = Present { name: self.author(), whereabouts };
        self.session.presence.callers().insert(self.number, present);
        Ok(())
    }

    /// Lists this caller among those who are present, if they are not yet.
    pub fn arrive(&self) {
        let present = Present { name: self.author(), whereabouts: Whereabouts::default() };
        self.session.presence.callers().entry(self.number).or_insert(present);
    }

    /// Takes this caller off the list of those who are present.
    pub fn leave(&self) {
        self.session.presence.callers().remove(&self.number);
    }

    /// How this caller's work is divided with the others who are doing it.
    pub(crate) async fn deal(&self) -> Result<Deal> {
        let Some(own) = self.session.presence.callers().get(&self.number).cloned() else { return Ok(Deal::default()) };
        let mut deal = Deal { me: own.name, ..Deal::default() };
        for Present { name, whereabouts } in self.session.presence.everyone() {
            if name != deal.me {
                let has_same_work = whereabouts.work.is_some() && whereabouts.work == own.whereabouts.work;
                deal.others.extend(has_same_work.then_some(name));
                // A tab that is out of sight has no work, and holds up nobody.
                deal.taken.extend(whereabouts.sample.filter(|_| whereabouts.work.is_some()));
            }
        }
        if !deal.others.is_empty() {
            deal.overlap = self.session.access().await?.invitations().overlap;
        }
        Ok(deal)
    }
}
