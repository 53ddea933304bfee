//! Judges' prompts, by version. The text of a version never changes, because the version identifies a leaderboard.

use std::path::Path;

use super::{JudgeTask, PromptChoice, non_blank};
use crate::base::error::{Result, input_error};
use crate::base::hash::sha256;
use crate::base::json::to_json;
use crate::base::limits::check_text;
use crate::base::message::{Localised, localised};
use crate::base::template::{Delimiters, fill};
use crate::model::Catalog;
use crate::model::log::{Field, NewEdit};
use crate::model::scheme::Scheme;
use crate::model::stored::JudgePrompt;

const TEXTS: [&str; 2] = ["__REFERENCE__", "__PREDICTION__"];
const BOUNDARY: &str = "__BOUNDARY__";
/// The first is the default.
const BUILT_IN: [(&str, &str); 2] = [
    ("errata_judge_en_v1", include_str!("../../../../../../labels/prompts/errata_judge_en_v1.txt")),
    ("errata_judge_zh_v1", include_str!("../../../../../../labels/prompts/errata_judge_zh_v1.txt")),
];

/// The prompt that a job uses.
pub(crate) struct ChosenPrompt {
    pub version: String,
    wording: JudgePrompt,
    delimiters: Delimiters,
}

pub fn read_prompt(path: &Path) -> Result<String> {
    let text = crate::files::text::read_label(path, Default::default())?;
    if text.trim().is_empty() {
        let error = input_error!(
            "the file is empty. Write the prompt in it, or leave it out.",
            "文件为空。请写入提示词，或不使用该文件。"
        );
        return Err(error.at(path.display()));
    }
    Ok(text)
}

/// Normalises line ends and outer white space, so that an editor's habits do not make it another prompt.
fn normalise(text: &str) -> String {
    text.trim().replace("\r\n", "\n").replace('\r', "\n")
}

pub(super) fn known(catalog: &Catalog) -> Result<Vec<PromptChoice>> {
    let built_in = |(version, text): (&str, &str)| PromptChoice {
        version: version.into(),
        built_in: true,
        text: normalise(text),
        system: None,
    };
    let mut known = Vec::from(BUILT_IN.map(built_in));
    for (slot, edit) in catalog.log.current() {
        if let Field::Prompt(version) = &slot.field {
            let JudgePrompt { text, system } = edit.read()?;
            known.push(PromptChoice { version: version.clone(), built_in: false, text, system });
        }
    }
    Ok(known)
}

/// Finds or makes the prompt for a task. `usual` is the version that this judge has been asked with before.
pub(crate) fn choose(catalog: &Catalog, task: &JudgeTask, usual: Option<&str>) -> Result<ChosenPrompt> {
    let known = known(catalog)?;
    let wording_of = |choice: &PromptChoice| JudgePrompt { text: choice.text.clone(), system: choice.system.clone() };
    let named = non_blank(task.prompt_version.as_deref());
    let system = non_blank(task.system_prompt.as_deref()).map(normalise);
    let (version, wording) = match &task.prompt {
        Some(text) => {
            let wording = JudgePrompt { text: normalise(text), system };
            validate(&wording)?;
            let same = known.iter().find(|choice| wording_of(choice) == wording).map(|choice| &*choice.version);
            let own = || format!("own_{}", &sha256(to_json(&wording))[..8]);
            (named.or(same).map_or_else(own, str::to_owned), wording)
        }
        None => {
            let version = named.or(usual).unwrap_or(BUILT_IN[0].0);
            let choice = known.iter().find(|choice| choice.version == version).ok_or_else(|| {
                let known = known.iter().map(|choice| &*choice.version).collect::<Vec<_>>().join(", ");
                input_error!(
                    "the workspace does not have the text of the prompt `{version}`. Choose “From a file…” and give its file once under that version, or choose one of {known} for a board of its own.",
                    "工作区没有提示词 `{version}` 的文本。请选择“来自文件…”，连同该版本名提供一次提示词文件，或改用 {known} 之一另开榜单。"
                )
                .on_command_line(localised!(
                    "the workspace does not have the text of the prompt `{version}`. Give its file once under that version (on the command line, `--prompt FILE --prompt-version {version}`), or choose one of {known} for a board of its own.",
                    "工作区没有提示词 `{version}` 的文本。请连同该版本名提供一次提示词文件（命令行：`--prompt FILE --prompt-version {version}`），或改用 {known} 之一另开榜单。"
                ))
            })?;
            (version.to_owned(), JudgePrompt { text: choice.text.clone(), system: system.or(choice.system.clone()) })
        }
    };
    let chosen = ChosenPrompt { version, delimiters: Delimiters::around(&wording.text, &TEXTS), wording };
    // This fails early if the version has another text.
    chosen.edit_to_store(catalog)?;
    Ok(chosen)
}

fn validate(JudgePrompt { text, system }: &JudgePrompt) -> Result<()> {
    check_text(text)?;
    check_text(system.as_deref().unwrap_or_default())?;
    match TEXTS.iter().find(|placeholder| !text.contains(**placeholder)) {
        Some(absent) => Err(input_error!(
            "the prompt has no `{absent}`. Put it where that text should go.",
            "提示词中没有 `{absent}`，请把它放在该文本应出现的位置。"
        )),
        None => Ok(()),
    }
}

impl ChosenPrompt {
    /// The edit that stores its text in the workspace. None if it is stored or built in.
    pub fn edit_to_store(&self, catalog: &Catalog) -> Result<Option<NewEdit>> {
        let version = &self.version;
        let JudgePrompt { text, system } = &self.wording;
        match known(catalog)?.into_iter().find(|choice| choice.version == *version) {
            None => Ok(catalog.log.set(Field::Prompt(version.clone()).own(), &self.wording)),
            Some(choice) if (&choice.text, &choice.system) == (text, system) => Ok(None),
            Some(_) => Err(input_error!(
                "the prompt `{version}` has another text already. Leave the file out to use that text, or give this one a new version.",
                "提示词 `{version}` 已有不同的文本。若要沿用原文本请不要提供文件，否则请为它取一个新的版本名。"
            )),
        }
    }

    /// The system prompt and the user's message.
    pub fn fill(&self, scheme: &Scheme, sample: &str, texts: [&str; 2]) -> (Option<String>, String) {
        let JudgePrompt { text, system } = &self.wording;
        // The boundary is a hash of the texts. So no text can contain it, and the same texts give the same prompt.
        let boundary = &sha256(to_json(&(sample, texts)))[..16];
        let [sample, label, prediction] = [sample, texts[0], texts[1]].map(|text| self.delimiters.escape(text));
        let is_chinese = text.chars().filter(|c| ('一'..='鿿').contains(c)).count() * 5 > text.chars().count();
        let in_language = |words: &Localised| if is_chinese { words.zh.clone() } else { words.en.clone() };
        let list = |lines: Vec<String>| lines.join("\n");
        let dimension = |each: &crate::model::scheme::Dimension| {
            format!("- {} ({}): {}", each.id, in_language(&each.name), in_language(&each.asks))
        };
        let marks: Vec<String> =
            scheme.dimensions.iter().map(|each| format!("{}: <0-10>", to_json(&each.id))).collect();
        let shape = format!(
            r#"{{"dimension_scores": {{{}}}, "error_tags": [<tags>], "needs_human_review": <true or false>, "brief_reason": "<reason>"}}"#,
            marks.join(", ")
        );
        let dimensions = list(scheme.dimensions.iter().map(dimension).collect());
        let tags = list(scheme.tags.iter().map(|tag| format!("- {}: {}", tag.id, in_language(&tag.name))).collect());
        let values = [
            (TEXTS[0], &*label),
            (TEXTS[1], &prediction),
            ("__SAMPLE_ID__", &sample),
            (BOUNDARY, boundary),
            ("__DIMENSIONS__", &dimensions),
            ("__TAGS__", &tags),
            ("__SHAPE__", &shape),
        ];
        (system.as_ref().map(|system| fill(system, &values)), fill(text, &values))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_built_in_prompt_changes_only_with_its_version() {
        let hashes = BUILT_IN.map(|(version, text)| format!("{version} {}", &sha256(normalise(text))[..12]));
        assert_eq!(hashes, ["errata_judge_en_v1 b06daec1ab82", "errata_judge_zh_v1 ac2ab967bd48"]);
    }
}
