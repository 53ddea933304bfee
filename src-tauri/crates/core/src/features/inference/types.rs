//! The public types of a model job: its request, its plan and its progress.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use super::{Compared, MeasureTask, Measurement, SelfCheckTask};
use crate::base::error::Error;
use crate::base::message::Localised;
use crate::model::filter::Filter;
use crate::model::{FoundRegion, Judge, VerdictView};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct CallRequest {
    pub task: Task,
    pub engine: Backend,
    #[serde(default)]
    #[ts(as = "Option<Filter>", optional)]
    pub filter: Filter,
    /// Asks for what is already there and fresh too, and replaces it.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub again: bool,
    #[serde(default)]
    #[ts(as = "Option<Pace>", optional)]
    pub pace: Pace,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Task {
    Predict(PredictTask),
    Judge(JudgeTask),
    Describe(DescribeTask),
    SelfCheck(SelfCheckTask),
    /// Measures how many errors the self-check's model catches. Nothing is stored.
    Measure(MeasureTask),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct PredictTask {
    /// The run's name. The run is made if it does not exist.
    pub run: String,
    /// The default is the prompt that the run has, else the scheme's. `<image>` in it is not sent.
    pub prompt: Option<String>,
    /// For a new run. The default follows from the prompt.
    pub prompt_group: Option<String>,
    #[ts(as = "Option<ImageOptions>")]
    pub image: ImageOptions,
    /// Asks as NaviDC-OCR is asked: the layout, then each region. The default is how the run was made.
    pub two_stage: Option<LayoutMode>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LayoutMode {
    Boxes,
    Polygons,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct ImageOptions {
    /// Puts the image before the prompt, not after it.
    #[ts(as = "Option<bool>")]
    pub first: bool,
    /// A larger image is scaled down to this many pixels.
    pub max_pixels: Option<u32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct JudgeTask {
    pub run: String,
    /// The default follows from `prompt`. Without one, it is that of the run's judge of this model, else the English one.
    pub prompt_version: Option<String>,
    /// A text with `__REFERENCE__` and `__PREDICTION__` in it. The workspace keeps it under its version.
    pub prompt: Option<String>,
    pub system_prompt: Option<String>,
    /// The name of the reasoning mode, which tells two judges apart. The default follows from the parameters.
    pub reasoning: Option<String>,
    #[ts(as = "Option<ReplyFormat>")]
    pub reply_format: ReplyFormat,
    pub purpose: Option<JudgePurpose>,
}

/// Why a judge other than the primary one is asked, where that is more than a second opinion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum JudgePurpose {
    /// To measure it on the gold set. No other sample is asked about, and no score changes.
    Gold,
    /// To make it the primary judge, once it has marked every prediction.
    Adopt,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ReplyFormat {
    #[default]
    Text,
    JsonObject,
    JsonSchema,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct DescribeTask {
    /// Each name with the values to choose from; none means `call_defaults`. Answers are stored as `model_NAME`.
    #[ts(as = "Option<IndexMap<String, Vec<String>>>")]
    pub attributes: IndexMap<String, Vec<String>>,
    #[ts(as = "Option<ImageOptions>")]
    pub image: ImageOptions,
    #[ts(as = "Option<ReplyFormat>")]
    pub reply_format: ReplyFormat,
}

/// What answers the questions.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Backend {
    Server(Box<Server>),
    /// A local program that prints the text of `{image}`. Only for predictions.
    Program {
        command: String,
    },
    /// The built-in reader. Only for predictions. Its models are needed only for images that have not been read.
    Reader {
        /// The folder of the models. The session or the command line fills it in.
        #[serde(skip)]
        #[ts(skip)]
        models: std::path::PathBuf,
    },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Server {
    /// A base, or the full address of chat/completions.
    pub url: String,
    /// Empty means the run's own, or its primary judge's.
    pub model: String,
    pub key: KeySource,
    pub parameters: Parameters,
    /// Further headers, each as `Name: value`. In a value, `{key}` is the key and `{env:NAME}` an environment variable.
    #[ts(as = "Option<Vec<String>>", optional)]
    pub headers: Vec<String>,
}

/// Where the key is. The key itself is never part of a request.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum KeySource {
    #[default]
    None,
    Environment {
        variable: String,
    },
    Keychain,
}

/// Temperature defaults to 0, and `max_tokens` to 4096. The rest are sent only if given.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct Parameters {
    pub temperature: Option<f64>,
    pub max_tokens: Option<u32>,
    pub top_p: Option<f64>,
    pub top_k: Option<i32>,
    pub repetition_penalty: Option<f64>,
    pub reasoning_effort: Option<String>,
    /// Further fields of the request, laid over the others. A null leaves that field out.
    #[ts(as = "Option<Map<String, Value>>")]
    pub extra: Map<String, Value>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Pace {
    /// The most requests at once.
    pub workers: u32,
    /// The most attempts at each question.
    pub attempts: u32,
    /// The time limit of each request.
    pub timeout_seconds: u32,
}

impl Default for Pace {
    fn default() -> Self {
        Self { workers: 4, attempts: 6, timeout_seconds: 300 }
    }
}

/// What a job would do. Its counts are of the samples that pass the filter.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct CallPlan {
    /// The sum of `missing` and `stale`, and with `again` of `fresh` too.
    pub to_ask: usize,
    pub missing: usize,
    pub stale: usize,
    pub fresh: usize,
    /// The samples without a label, or for a judge without a prediction of the present image.
    pub unready: usize,
    /// The number of questions, for the self-check, which asks one for a label and several for a page.
    pub questions: Option<usize>,
    /// The first sample that would be asked about.
    pub first: Option<String>,
    /// The model or program that would be asked.
    pub model: String,
    pub judge: Option<Judge>,
    /// The run has another primary judge, whose verdicts stay the official ones.
    pub second_opinion: bool,
    pub warnings: Vec<Localised>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Tokens {
    pub prompt: u64,
    pub completion: u64,
}

/// One request for one sample, of which nothing is stored.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Trial {
    pub sample: String,
    /// The text that was sent, or the command that was run.
    pub sent: String,
    pub reply: Option<String>,
    pub prediction: Option<String>,
    /// The regions that two-stage parsing found.
    pub regions: Vec<FoundRegion>,
    /// What was passed over or left out.
    pub warnings: Vec<Localised>,
    /// The prediction's normalised edit distance, if there is a label.
    pub ned: Option<f64>,
    pub verdict: Option<VerdictView>,
    pub attributes: Option<IndexMap<String, String>>,
    pub compared: Option<Compared>,
    /// Why there is no result.
    pub problem: Option<Localised>,
    /// The reply ended at `max_tokens`.
    pub cut_off: bool,
    pub tokens: Tokens,
    pub seconds: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CallState {
    #[default]
    Running,
    /// Every sample was stored, or is among the failures.
    Finished,
    Cancelled,
    /// An error stopped it. What was stored before that stays.
    Stopped,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Failure {
    pub sample: String,
    pub reason: Localised,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct CallProgress {
    pub state: CallState,
    pub total: usize,
    pub stored: usize,
    /// The samples that used up their attempts, and stay as they were.
    pub failures: Vec<Failure>,
    /// The stored predictions that ended at `max_tokens`.
    pub cut_off: Vec<String>,
    /// The samples whose prompt the server seems to have cut to fit its context. Their answers are stored.
    pub cut_prompts: Vec<String>,
    /// Notes on the whole job, such as a default that was left out.
    pub notes: Vec<Localised>,
    /// What was passed over in the samples that were stored.
    pub warnings: Vec<Failure>,
    pub measurement: Option<Measurement>,
    pub retries: usize,
    /// The reason for the latest failed attempt. A successful attempt clears it.
    pub last_fault: Option<Localised>,
    pub tokens: Tokens,
    /// The current limit on requests in flight. It falls while the server is busy.
    pub workers: u32,
    /// What is left of the wait that the server asked for.
    pub waiting_seconds: f64,
    pub seconds: f64,
    pub error: Option<Error>,
}

impl CallProgress {
    /// Whether the job ran to its end and left nothing to ask again.
    pub fn is_complete(&self, plan: &CallPlan) -> bool {
        // A warning of the self-check is a question about a page that was passed over, and is still to be asked.
        let has_skipped_questions = plan.questions.is_some() && !self.warnings.is_empty();
        self.state == CallState::Finished && self.failures.is_empty() && !has_skipped_questions
    }
}

/// A judge's prompt, built in or kept by the workspace.
#[derive(Clone, Debug, Serialize, TS)]
pub struct PromptChoice {
    pub version: String,
    pub built_in: bool,
    pub text: String,
    pub system: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct CallDefaults {
    pub pace: Pace,
    /// The scheme's prompt for predictions.
    pub prompt: String,
    pub judge_prompts: Vec<PromptChoice>,
    pub attributes: IndexMap<String, Vec<String>>,
    pub measure: MeasureTask,
    /// The jobs that this person last started, latest first, without their filters. They come from the person's
    /// settings and never from a workspace.
    pub recent: Vec<CallRequest>,
}
