//! What the columns of a table of ratings hold, as far as their names say.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Who gave a column's ratings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RaterKind {
    Judge,
    Person,
}

const OF_PEOPLE: &str =
    "human humans person people annotator annotators rater raters reviewer expert 人工 标注员 评分人 评分者 打分人";
const OF_JUDGES: &str = "judge judges llm 评审 裁判";
const OF_RATINGS: &str = "score scores rating ratings mark marks grade verdict pass passed correct 评分 分数 得分 打分";
const OF_REASONS: &str = "reason reasons reasoning explanation rationale comment 理由 原因";
const OF_FIGURES: &str =
    "mean avg average median std stdev var min max count id tokens cost seconds time latency version 平均";
const OF_KINDS: &str = "type kind role 类型";
const OF_NAMES: &str = "name model id 名称 姓名";
/// The names of a column that says whose prediction a row rates.
pub(super) const RUN_COLUMNS: [&str; 7] = ["run", "model", "sourcemodel", "modelname", "system", "parser", "模型"];

const SEPARATORS: [char; 4] = ['_', '-', ' ', '.'];

/// Whether a name has one of these words. A number may follow it, and Chinese has no separators.
fn has_word(name: &str, words: &str) -> bool {
    let name = name.to_lowercase();
    let is_there = |word: &str| match word.is_ascii() {
        true => name.split(SEPARATORS).any(|part| part.trim_end_matches(|c: char| c.is_ascii_digit()) == word),
        false => name.contains(word),
    };
    words.split(' ').any(is_there)
}

/// The kind of rater that a name speaks of.
pub(super) fn kind_named_in(name: &str) -> Option<RaterKind> {
    let kinds = [(RaterKind::Person, OF_PEOPLE), (RaterKind::Judge, OF_JUDGES)];
    kinds.into_iter().find(|(_, words)| has_word(name, words)).map(|(kind, _)| kind)
}

pub(super) fn names_ratings(name: &str) -> bool {
    has_word(name, OF_RATINGS) && !names_reasons(name)
}

/// Whether a name is that of a figure about ratings, such as their mean, which must not count as one more rater.
pub(super) fn names_a_figure(name: &str) -> bool {
    has_word(name, OF_FIGURES)
}

/// Whether a name is that of a column which says whether each row's rater is a judge or a person.
pub(super) fn names_kinds(name: &str) -> bool {
    has_word(name, OF_KINDS)
}

/// Whether a name says that its column holds names or ids.
pub(super) fn names_names(name: &str) -> bool {
    has_word(name, "name id 名称 姓名")
}

pub(super) fn names_reasons(name: &str) -> bool {
    has_word(name, OF_REASONS)
}

/// Whether a name is that of a column with each rating's rater, as `judge`, `judge_model` and `annotator_id` are.
pub(super) fn names_raters(name: &str) -> bool {
    let is_about_raters = |part: &str| [OF_PEOPLE, OF_JUDGES, OF_NAMES].iter().any(|words| is_among(part, words));
    kind_named_in(name).is_some() && name.split(SEPARATORS).all(is_about_raters)
}

/// The same for a key of an object in a list, where `model` and `name` are enough.
pub(super) fn is_key_of_rater(key: &str) -> bool {
    names_raters(key) || is_among(key, OF_NAMES)
}

fn is_among(part: &str, words: &str) -> bool {
    words.split(' ').any(|word| word.eq_ignore_ascii_case(part))
}

/// A column's name without a first or last word for ratings or reasons: `gpt-5` for `gpt-5_score`.
pub(super) fn rater_named_in(column: &str) -> &str {
    let is_general = |part: &str| is_among(part, OF_RATINGS) || is_among(part, OF_REASONS);
    // A nested object of raters gives columns such as `llm_scores.gpt-4.1`.
    let nested = column.split_once('.').filter(|(outer, _)| outer.rsplit(SEPARATORS).take(1).any(is_general));
    let name = nested.map_or(column, |(_, inner)| inner);
    let name = name.rsplit_once(SEPARATORS).filter(|(_, last)| is_general(last)).map_or(name, |(rest, _)| rest);
    let name = name.split_once(SEPARATORS).filter(|(first, _)| is_general(first)).map_or(name, |(_, rest)| rest);
    if is_general(name) { "" } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rater_is_named_by_the_rest_of_the_columns_name() {
        let columns = ["gpt-4.1_score", "Score gpt-4.1", "llm_scores.gpt-4.1", "gpt-4.1.reason", "gpt-4.1"];
        assert_eq!(columns.map(rater_named_in), ["gpt-4.1"; 5]);
        assert_eq!(["score", "评分", "human_study_scores"].map(rater_named_in), ["", "", "human_study"]);
    }
}
