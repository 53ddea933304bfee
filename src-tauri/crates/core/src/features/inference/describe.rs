//! The task that asks a vision model for attributes of each image, by which scores can be broken down.

use indexmap::IndexMap;
use serde_json::json;

use super::requests::SampleRequests;
use super::task::{Answer, ModelTask, Need, Question, Reply, TaskFuture};
use super::{CallPlan, DescribeTask, Server, Trial, no_model, non_blank, replies};
use crate::base::error::{Result, input_error};
use crate::base::json::to_json;
use crate::base::template;
use crate::files::values::{Row, take, take_name};
use crate::model::Sample;
use crate::model::log::{Field, Log, NewEdit, Slot};

const PROMPT: &str = include_str!("../../../../../../labels/prompts/describe.txt");
const ATTRIBUTES: &str = include_str!("../../../../../../labels/prompts/attributes.toml");
/// The prefix of an attribute that a model gave. It is part of the name, so every filter and export shows it.
const MODEL_MADE: &str = "model_";

pub(super) fn default_attributes() -> IndexMap<String, Vec<String>> {
    toml::from_str(ATTRIBUTES).expect("the built-in attributes are valid")
}

pub(super) struct Describing(DescribeTask);

fn stored_name(name: &str) -> String {
    format!("{MODEL_MADE}{name}")
}

impl Describing {
    pub fn new(task: &DescribeTask, server: &Server, plan: &mut CallPlan) -> Result<Self> {
        plan.model = non_blank(Some(&server.model)).ok_or_else(no_model)?.to_owned();
        let mut attributes = IndexMap::new();
        for (name, values) in &task.attributes {
            let values: Vec<String> =
                values.iter().filter_map(|value| non_blank(Some(value))).map(str::to_owned).collect();
            if name.trim().is_empty() || values.len() < 2 || values.iter().any(|value| value.contains('|')) {
                return Err(input_error!(
                    "the attribute `{name}` needs a name and at least two values, none with `|` in it.",
                    "属性 `{name}` 需要一个名字和至少两个取值，且取值中不能含 `|`。"
                ));
            }
            attributes.insert(name.trim().to_owned(), values);
        }
        let attributes = if attributes.is_empty() { default_attributes() } else { attributes };
        Ok(Self(DescribeTask { attributes, ..task.clone() }))
    }

    fn question(&self) -> Question {
        let DescribeTask { attributes, image, reply_format } = &self.0;
        let lines: Vec<_> =
            attributes.iter().map(|(name, values)| format!("- {name}: {}", values.join(", "))).collect();
        let choices = attributes.iter().map(|(name, values)| (name.clone(), json!({"type": "string", "enum": values})));
        Question {
            system: None,
            text: template::fill(PROMPT.trim(), &[("__ATTRIBUTES__", &lines.join("\n"))]),
            image: Some(*image),
            format: (*reply_format, replies::object_schema(choices)),
            ..Question::default()
        }
    }

    fn read(&self, reply: &Reply) -> Result<Answer> {
        let is_complete = |row: &Row| self.0.attributes.keys().all(|name| take(&mut row.clone(), name).is_some());
        let mut row = replies::answer(reply, &[], is_complete)?;
        let normalised = |value: &str| value.to_lowercase().replace([' ', '-'], "_");
        let chosen = |(name, values): (&String, &Vec<String>)| {
            let written = take_name(&mut row, &[name])?.unwrap_or_default();
            let value = values.iter().find(|value| normalised(value) == normalised(&written)).ok_or_else(|| {
                input_error!(
                    "`{written}` in the reply is no value of `{name}`.",
                    "回复中的 `{written}` 不是 `{name}` 的取值。"
                )
            })?;
            Ok((Field::Attribute(stored_name(name)).own(), to_json(value)))
        };
        self.0.attributes.iter().map(chosen).collect()
    }
}

impl ModelTask for Describing {
    fn need(&self, sample: &Sample) -> Need {
        let is_complete = self.0.attributes.keys().all(|name| sample.attributes.contains_key(&stored_name(name)));
        if is_complete { Need::Fresh } else { Need::Missing }
    }

    fn run<'a>(&'a self, requests: &'a SampleRequests) -> TaskFuture<'a> {
        Box::pin(requests.ask(self.question(), |reply| self.read(reply)))
    }

    fn show(&self, sample: &Sample, trial: &mut Trial) {
        let value = |name: String| Some((name.clone(), sample.attributes.get(&name)?.clone()));
        trial.attributes = Some(self.0.attributes.keys().map(|name| stored_name(name)).filter_map(value).collect());
    }

    /// A value that a person has corrected is not replaced.
    fn store(&self, log: &Log, slot: Slot, value: String) -> Option<NewEdit> {
        let current = log.history(&slot).current().filter(|edit| edit.value != crate::model::log::NULL);
        if current.is_none_or(|edit| edit.batch.kind.is_source()) { log.set_json(slot, value) } else { None }
    }
}
