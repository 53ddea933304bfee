//! The `ModelTask` trait, which each kind of model job implements, and the question and reply that it deals in.

use futures_util::future::BoxFuture;
use serde_json::{Map, Value};

use super::faults::Fault;
use super::requests::SampleRequests;
use super::{ImageOptions, ReplyFormat, Tokens, Trial};
use crate::base::error::{Error, Result};
use crate::model::log::{Log, NewEdit, Slot};
use crate::model::{Catalog, Sample};

/// The state of a sample's answer, which decides whether the sample is asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Need {
    Missing,
    /// It has an answer, but for an earlier image, label or prediction.
    Stale,
    Fresh,
    /// It lacks something that the question is made from, such as a label.
    Unready,
}

impl Need {
    pub fn should_ask(self, again: bool) -> bool {
        matches!(self, Self::Missing | Self::Stale) || (again && self == Self::Fresh)
    }
}

/// One request to a model.
#[derive(Default)]
pub(super) struct Question {
    pub system: Option<String>,
    pub text: String,
    /// Set when the sample's image goes with it.
    pub image: Option<ImageOptions>,
    /// Data URLs. They follow the sample's image, and without it they come before the text.
    pub pictures: Vec<String>,
    /// Defaults for fields of the request, which the person's parameters override. A null leaves that field out.
    pub parameters: Map<String, Value>,
    /// The format to ask for, and the JSON schema of the answer.
    pub format: (ReplyFormat, Value),
}

#[derive(Clone, Default)]
pub(super) struct Reply {
    pub text: String,
    /// Why the text cannot be used, whatever it says.
    pub problem: Option<Error>,
    /// The server seems to have cut the prompt to fit its context.
    pub is_prompt_cut: bool,
    /// The defaults that the model refused, which were left out to get this reply.
    pub left_out: Vec<String>,
    /// The reply ended at the token limit.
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

    /// How many questions the sample takes. None if that is always one, or is not known beforehand.
    fn questions(&self, _id: &str, _sample: &Sample) -> Option<usize> {
        None
    }

    /// Asks as many questions as the answer takes.
    fn run<'a>(&'a self, requests: &'a SampleRequests) -> TaskFuture<'a>;

    /// Copies a trial's result into `trial`, from a `sample` to which the answer has been applied.
    fn show(&self, _sample: &Sample, _trial: &mut Trial) {}

    /// The edits that add this task's run, judge or prompt to the catalog. They are written together with the first
    /// answers, so a job that gets no answer changes nothing.
    fn register(&self, _catalog: &Catalog) -> Result<Vec<NewEdit>> {
        Ok(Vec::new())
    }

    /// The edits to make once every sample has its answer.
    fn conclude(&self, _catalog: &Catalog) -> Vec<NewEdit> {
        Vec::new()
    }

    /// The edit that stores one value of an answer. None if nothing is to change.
    fn store(&self, log: &Log, slot: Slot, value: String) -> Option<NewEdit> {
        log.set_json(slot, value)
    }
}
