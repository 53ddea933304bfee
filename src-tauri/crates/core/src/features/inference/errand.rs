//! What predicting, judging and describing each have to supply.

use futures_util::future::BoxFuture;
use serde_json::{Map, Value};

use super::asking::SampleRequests;
use super::faults::Fault;
use super::{ImageOptions, ReplyFormat, Tokens, Trial};
use crate::base::error::{Error, Result};
use crate::model::log::{Log, NewEdit, Slot};
use crate::model::{Catalog, Sample};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Need {
    Missing,
    Stale,
    Fresh,
    Unready,
}

impl Need {
    pub fn is_asked(self, again: bool) -> bool {
        matches!(self, Self::Missing | Self::Stale) || (again && self == Self::Fresh)
    }
}

#[derive(Default)]
pub(super) struct Question {
    pub system: Option<String>,
    pub text: String,
    /// Set when the sample's image goes with it.
    pub image: Option<ImageOptions>,
    /// Data URLs. They follow the sample's image, and without it they come before the text.
    pub pictures: Vec<String>,
    /// Fields of the request, where the person gave none. A null leaves a default out.
    pub parameters: Map<String, Value>,
    /// With the JSON schema of the answer.
    pub format: (ReplyFormat, Value),
}

#[derive(Clone, Default)]
pub(super) struct Reply {
    pub text: String,
    /// Why the text is no answer, whatever it says.
    pub problem: Option<Error>,
    /// The server seems to have cut the prompt to fit its context.
    pub is_prompt_cut: bool,
    /// The defaults that the model refused, which were left out to get this reply.
    pub left_out: Vec<String>,
    pub cut_off: bool,
    pub tokens: Tokens,
    /// How it was asked for and what it cost, to be stored with the result.
    pub record: Map<String, Value>,
}

/// The values that a reply gives the sample's fields, as JSON.
pub(super) type Answer = Vec<(Slot, String)>;

pub(super) type TaskFuture<'a> = BoxFuture<'a, Result<Answer, Fault>>;

pub(super) trait ModelTask: Send + Sync {
    fn need(&self, sample: &Sample) -> Need;

    /// How many questions it takes, where that is known beforehand and is not always one.
    fn questions(&self, _id: &str, _sample: &Sample) -> Option<usize> {
        None
    }

    /// Asks as many questions as the answer takes.
    fn pursue<'a>(&'a self, asking: &'a SampleRequests) -> TaskFuture<'a>;

    /// Fills in what `sample`, with a trial's answer applied to it, now has.
    fn show(&self, _sample: &Sample, _trial: &mut Trial) {}

    /// What the workspace has to know before it can hold an answer. A job with no answer leaves no trace.
    fn enrol(&self, _catalog: &Catalog) -> Result<Vec<NewEdit>> {
        Ok(Vec::new())
    }

    fn store(&self, log: &Log, slot: Slot, value: String) -> Option<NewEdit> {
        log.set_json(slot, value)
    }
}
