//! The task that asks a model or a program for a run's predictions.

use errata_metrics::api::ned;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::by_reader::ModelsReading;
use super::faults::Fault;
use super::requests::{Exchange, SampleRequests};
use super::task::{Answer, ModelTask, Need, Question, Reply, TaskFuture};
use super::two_stage::{self, ParsedPage};
use super::{
    Backend, CallPlan, ImageOptions, LayoutMode, PredictTask, READER_MODEL, Trial, no_model, non_blank, program,
    replies,
};
use crate::base::error::{Result, input_error};
use crate::base::json::to_json;
use crate::base::limits::check_text;
use crate::base::message::localised;
use crate::features::reading::ReaderOutput;
use crate::model::log::{Field, NewEdit};
use crate::model::scheme::bare_prompt;
use crate::model::usage::SECONDS;
use crate::model::{Catalog, Fields, FoundRegion, Prediction, Run, Sample};

const TWO_STAGE: &str = "two_stage";
/// The key in a prediction's fields of the id of the built-in reader's models.
const READER_MODELS: &str = "reader_models";

pub(super) struct Predicting {
    run: Run,
    model: String,
    /// None for a program, which takes no prompt.
    prompt: Option<String>,
    image: ImageOptions,
    two_stage: Option<LayoutMode>,
    /// The id of the built-in reader's present models, if it is the engine and has any.
    reader_models: Option<String>,
}

impl Predicting {
    /// `example` is a prediction by the run's commonest model and prompt, so that retrying a few samples changes neither.
    pub fn new(
        catalog: &Catalog,
        task: &PredictTask,
        engine: &Backend,
        reader_models: Option<&str>,
        example: Option<Prediction>,
        plan: &mut CallPlan,
    ) -> Result<Self> {
        let name = Run::checked_name(&task.run)?;
        let scheme = catalog.scheme();
        let known = catalog.run_named(name).ok();
        let earlier = example.map(|example| example.fields.to_map()).unwrap_or_default();
        let earlier_two_stage = earlier.get(TWO_STAGE).and_then(|mode| LayoutMode::deserialize(mode).ok());
        let earlier = |key| earlier.get(key).and_then(Value::as_str);
        plan.model = match engine {
            Backend::Server(server) => {
                non_blank(Some(&server.model)).or(earlier("model")).ok_or_else(no_model)?.to_owned()
            }
            Backend::Program { command } => program::name(command)?,
            Backend::Reader { .. } => READER_MODEL.to_owned(),
        };
        if let Some(other) = earlier("model").filter(|other| *other != plan.model) {
            let model = &plan.model;
            plan.warnings.push(localised!(
                "{name} has predictions from `{other}`, and would now get some from `{model}`.",
                "{name} 已有 `{other}` 的预测，现在将加入 `{model}` 的预测。"
            ));
        }

        let two_stage = task.two_stage.or(earlier_two_stage);
        if two_stage.is_some() && (engine.server().is_none() || non_blank(task.prompt.as_deref()).is_some()) {
            return Err(input_error!(
                "a run in two stages asks a server, with prompts of its own. Leave out the prompt or the program.",
                "两阶段模型使用自带的提示词请求服务器，请去掉提示词或本地程序。"
            ));
        }
        let group = non_blank(task.prompt_group.as_deref());
        let group_prompt =
            |id: &str| scheme.prompt_groups.iter().find(|group| group.id == id).map(|group| &*group.prompt);
        let run_prompt =
            known.and_then(|run| earlier("request_prompt").or(group_prompt(&run.prompt_group))).map(bare_prompt);
        let prompt = non_blank(task.prompt.as_deref()).or(run_prompt.as_deref()).or(group.and_then(group_prompt));
        let prompt = bare_prompt(prompt.unwrap_or(&scheme.default_prompt_group().prompt));
        check_text(&prompt)?;
        let is_another_prompt = engine.server().is_some() && run_prompt.is_some_and(|earlier| earlier != prompt);
        let is_another_mode = earlier("request_prompt").is_some() && two_stage != earlier_two_stage;
        let is_another_group = |run: &Run| group.is_some_and(|group| group != run.prompt_group);
        if known.is_some_and(|run| is_another_prompt || is_another_mode || is_another_group(run)) {
            return Err(input_error!(
                "`{name}` was made with another prompt or prompt group, and one run never mixes them. Leave them as they are, or name a new run.",
                "`{name}` 使用的是其他提示词或提示词分组，同一模型不能混用。请保持不变，或新建一个模型。"
            ));
        }
        let run = known.cloned().unwrap_or_else(|| Run {
            id: Run::new_id(name, |id| catalog.is_run_id_taken(id)),
            name: name.to_owned(),
            prompt_group: group.map_or_else(|| scheme.prompt_group_of(&prompt), str::to_owned),
            ..Run::default()
        });
        Ok(Self {
            run,
            model: plan.model.clone(),
            prompt: engine.server().map(|_| prompt),
            image: task.image,
            two_stage,
            reader_models: reader_models.map(str::to_owned),
        })
    }

    fn question(&self) -> Question {
        Question { text: self.prompt.clone().unwrap_or_default(), image: Some(self.image), ..Question::default() }
    }

    fn read(&self, sample: &Sample, reply: &Reply) -> Result<Answer> {
        // A program adds no reasoning and no code fence, so anything that looks like one was in the image.
        let text = if self.prompt.is_some() { replies::transcription(&reply.text) } else { reply.text.trim() };
        self.answer(sample, text, Vec::new(), self.fields(self.prompt.as_deref(), reply))
    }

    fn by_reader(&self, sample: &Sample, ModelsReading { reading, models }: ModelsReading) -> Result<Answer> {
        let ReaderOutput { text, regions } = ReaderOutput::of(sample, &reading);
        let fields = [
            ("model".into(), self.model.clone().into()),
            (Prediction::BY_READER.into(), true.into()),
            (READER_MODELS.into(), models.into()),
        ];
        self.answer(sample, &text, regions, Map::from_iter(fields))
    }

    /// Whether the built-in reader made a prediction with other models than it has now.
    fn is_by_other_models(&self, prediction: &Prediction) -> bool {
        let made_with = |models: &str| prediction.fields.to_map().get(READER_MODELS).is_some_and(|id| id == models);
        prediction.is_by_reader() && self.reader_models.as_deref().is_some_and(|models| !made_with(models))
    }

    async fn in_two_stages(&self, requests: &SampleRequests<'_>, mode: LayoutMode) -> Result<Answer, Fault> {
        let started = std::time::Instant::now();
        let ParsedPage { text, regions, prompt, reply } = two_stage::parse(requests, mode, self.image).await?;
        let Exchange { tokens, warnings, .. } = requests.exchange();
        let mut fields = self.fields(Some(prompt), &reply);
        fields.insert(SECONDS.into(), (started.elapsed().as_millis() as f64 / 1000.0).into());
        fields.insert(TWO_STAGE.into(), json!(mode));
        fields.insert("usage".into(), json!({"prompt_tokens": tokens.prompt, "completion_tokens": tokens.completion}));
        if !warnings.is_empty() {
            fields.insert(Prediction::WARNINGS.into(), json!(warnings));
        }
        Ok(self.answer(requests.sample, &text, regions, fields)?)
    }

    fn fields(&self, prompt: Option<&str>, reply: &Reply) -> Map<String, Value> {
        let mut fields = Map::from_iter([("model".into(), self.model.clone().into())]);
        fields.extend(prompt.map(|prompt| ("request_prompt".into(), prompt.into())));
        fields.insert("raw_prediction".into(), reply.text.clone().into());
        fields.extend(reply.record.clone());
        fields
    }

    fn answer(
        &self,
        sample: &Sample,
        text: &str,
        regions: Vec<FoundRegion>,
        fields: Map<String, Value>,
    ) -> Result<Answer> {
        check_text(text)?;
        let image = sample.image.sha256.clone();
        let prediction = Prediction { text: text.to_owned(), image, regions, fields: Fields::new(&fields) };
        Ok(vec![(Field::Prediction.of(&self.run.id), to_json(&prediction))])
    }
}

impl ModelTask for Predicting {
    fn need(&self, sample: &Sample) -> Need {
        match &sample.output(&self.run.id).prediction {
            None => Need::Missing,
            Some(prediction) if prediction.is_of_another_image(sample.image.sha256.as_deref()) => Need::Stale,
            Some(prediction) if self.is_by_other_models(prediction) => Need::Stale,
            Some(_) => Need::Fresh,
        }
    }

    fn run<'a>(&'a self, requests: &'a SampleRequests) -> TaskFuture<'a> {
        Box::pin(async move {
            match (requests.reading().await?, self.two_stage) {
                (Some(reading), _) => Ok(self.by_reader(requests.sample, reading)?),
                (None, Some(mode)) => self.in_two_stages(requests, mode).await,
                (None, None) => requests.ask(self.question(), |reply| self.read(requests.sample, reply)).await,
            }
        })
    }

    fn show(&self, sample: &Sample, trial: &mut Trial) {
        let Some(Prediction { text, regions, .. }) = sample.output(&self.run.id).prediction.clone() else { return };
        trial.ned = sample.label.as_ref().map(|label| ned(label, &text));
        trial.prediction = Some(text);
        trial.regions = regions;
    }

    fn register(&self, catalog: &Catalog) -> Result<Vec<NewEdit>> {
        let Run { id, name, prompt_group, .. } = &self.run;
        catalog.require_not_removed(&self.run)?;
        if catalog.run_by_id(id).is_some() {
            return Ok(Vec::new());
        }
        let fields = [(Field::Name, name), (Field::PromptGroup, prompt_group)];
        Ok(fields.into_iter().filter_map(|(field, value)| catalog.log.set(field.of(id), value)).collect())
    }
}
