//! A change to the scheme, in words.

use errata_metrics::comparison::ComparisonRules;
use toml::Value;

use crate::base::message::{Localised, localised};
use crate::model::scheme::SchemeFile;

/// The scheme's lists of named entries: the key, and what one entry is called in each language.
const LISTS: [(&str, &str, &str); 5] = [
    ("categories", "category", "类别"),
    ("difficulties", "difficulty", "难度"),
    ("dimensions", "dimension", "评分维度"),
    ("tags", "tag", "错误标签"),
    ("classes", "class", "区域类别"),
];

pub(super) fn in_words(before: &SchemeFile, after: &SchemeFile) -> Vec<Localised> {
    let mut said = rule_changes(&before.scheme.comparison, &after.scheme.comparison);
    if before.scheme.id != after.scheme.id {
        let (Localised { en: old_en, zh: old_zh }, Localised { en, zh }) = (&before.scheme.name, &after.scheme.name);
        said.insert(0, localised!("Switched from “{old_en}” to “{en}”", "从“{old_zh}”切换到“{zh}”"));
        return said;
    }
    let (old, new) = (before.with_defaults(), after.with_defaults());
    for (key, en, zh) in LISTS {
        said.extend(list_changes(old.get(key), new.get(key), en, zh));
    }
    let is_said = |key: &str| key == "comparison" || LISTS.iter().any(|(list, ..)| key == *list);
    for key in old.keys().chain(new.keys()).filter(|key| !is_said(key) && old.get(*key) != new.get(*key)) {
        let sentence = match key.as_str() {
            "name" => localised!("Renamed the scheme", "重命名了方案"),
            "guide" => localised!("Changed the labelling guide", "修改了标注指南"),
            "prompt_groups" => localised!("Changed the prompts", "修改了提示词"),
            "ranking_metric" | "tie_gap" => localised!("Changed how runs are ranked", "修改了排名方式"),
            _ => localised!("Changed how scores are worked out", "修改了计分方式"),
        };
        if !said.contains(&sentence) {
            said.push(sentence);
        }
    }
    said
}

fn rule_changes(before: &ComparisonRules, after: &ComparisonRules) -> Vec<Localised> {
    let switches = [
        (before.case, after.case, "case", "大小写"),
        (before.spacing, after.spacing, "spacing", "空白"),
        (before.punctuation, after.punctuation, "punctuation", "标点"),
        (before.width, after.width, "full-width forms", "全角与半角"),
    ];
    let switched =
        switches.into_iter().filter(|(was, is, ..)| was != is).map(|(_, is, en, zh)| (is, localised!("{en}", "{zh}")));
    let only_in = |rules: &ComparisonRules, other: &ComparisonRules, is_on: bool| {
        let patterns = rules.ignore.iter().filter(|pattern| !other.ignore.contains(pattern));
        Vec::from_iter(patterns.map(|pattern| (is_on, localised!("“{pattern}”", "“{pattern}”"))))
    };
    let sentence = |(is_on, Localised { en, zh })| match is_on {
        true => localised!("Comparisons now ignore {en}", "比较时现在忽略{zh}"),
        false => localised!("Comparisons no longer ignore {en}", "比较时不再忽略{zh}"),
    };
    switched.chain(only_in(after, before, true)).chain(only_in(before, after, false)).map(sentence).collect()
}

fn list_changes(before: Option<&Value>, after: Option<&Value>, en: &str, zh: &str) -> Vec<Localised> {
    let [before, after] = [before, after].map(|list| list.and_then(Value::as_array).map_or(&[][..], Vec::as_slice));
    let id_of = |entry: &Value| entry.get("id").and_then(Value::as_str).unwrap_or_default().to_owned();
    let mut said = Vec::new();
    for entry in after {
        let id = id_of(entry);
        match before.iter().find(|old| id_of(old) == id) {
            None => said.push(localised!("Added the {en} “{id}”", "添加了{zh}“{id}”")),
            Some(old) if old != entry => said.push(localised!("Changed the {en} “{id}”", "修改了{zh}“{id}”")),
            Some(_) => {}
        }
    }
    for id in before.iter().map(id_of).filter(|id| !after.iter().any(|new| id_of(new) == *id)) {
        said.push(localised!("Removed the {en} “{id}”", "移除了{zh}“{id}”"));
    }
    if said.is_empty() && before != after {
        said.push(localised!("Changed which {en} comes first", "调整了{zh}的顺序"));
    }
    said
}
