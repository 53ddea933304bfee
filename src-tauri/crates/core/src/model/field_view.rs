//! A field's name and value as people are shown them, in a history, a diff or an undo summary.

use serde_json::Value;

use super::log::{Field, NULL, Slot};
use super::{Catalog, ComparedPrediction, Sample, Status};
use crate::base::message::{Localised, localised};

/// The name of a field for people.
pub(crate) fn title(catalog: &Catalog, field: &Field) -> Localised {
    match field {
        Field::Label => localised!("Label", "标注"),
        Field::Kind => localised!("Kind", "类型"),
        Field::Content => localised!("Content", "内容"),
        Field::Class => localised!("Class", "区域类别"),
        Field::Outline => localised!("Outline", "轮廓"),
        Field::Rotation => localised!("Rotation", "旋转"),
        Field::Order => localised!("Reading order", "阅读顺序"),
        Field::Ignore => localised!("Ignored", "已忽略"),
        Field::Deleted => localised!("Deleted", "已删除"),
        Field::Category => localised!("Category", "类别"),
        Field::Difficulty => localised!("Difficulty", "难度"),
        Field::Status => localised!("Status", "状态"),
        Field::Note => localised!("Note", "备注"),
        Field::Image => localised!("Image", "图片"),
        Field::Tags => localised!("Tags", "错误标签"),
        Field::Confirm => localised!("Confirmed", "已确认"),
        Field::Prediction => localised!("Prediction", "预测"),
        Field::Record => localised!("Source fields", "来源字段"),
        Field::Scheme => localised!("Scheme", "方案"),
        Field::Name => localised!("Name", "名称"),
        Field::PromptGroup => localised!("Prompt group", "提示词分组"),
        Field::Diagnostic => localised!("Diagnostic", "仅供诊断"),
        Field::Hidden => localised!("Hidden", "隐藏"),
        Field::PrimaryJudge => localised!("Primary judge", "主评审"),
        Field::Judge(key) => localised!("Judge {key}", "评审 {key}"),
        Field::Attribute(name) => Localised::same(name),
        Field::Verdict(judge) => localised!("Verdict of {judge}", "{judge} 的评审"),
        Field::Mark(id) => {
            catalog.scheme().dimension(id).map_or_else(|| Localised::same(id), |known| known.name.clone())
        }
        other => Localised::same(other.to_string()),
    }
}

/// A stored value for people, without the hashes and source fields that are stored with it.
pub(crate) fn shown_value(field: &Field, json: &str) -> Value {
    let stored: Value = serde_json::from_str(json).unwrap_or_default();
    match field {
        Field::Status if stored.is_null() => serde_json::json!(Status::Unreviewed),
        Field::Rotation if stored.is_null() => 0.into(),
        Field::Confirm | Field::Ignore | Field::Deleted => (!stored.is_null()).into(),
        Field::Mark(_) | Field::Tags => stored["value"].clone(),
        Field::Prediction => stored["text"].clone(),
        Field::Image if !stored.is_null() => {
            let path = stored["path"].as_str().unwrap_or_default();
            match stored["sha256"].as_str().and_then(|hash| hash.get(..8)) {
                Some(short_hash) => format!("{path} ({short_hash})").into(),
                None => path.into(),
            }
        }
        Field::Verdict(_) => {
            let marks = stored["marks"].as_object().into_iter().flatten().map(|(id, mark)| format!("{id} {mark}"));
            if stored.is_null() { stored } else { marks.collect() }
        }
        _ => stored,
    }
}

/// The same as `shown_value`, except that a mark or tags with no override show the judge's, which count instead.
pub(crate) fn effective_value(catalog: &Catalog, sample: &Sample, slot: &Slot, json: &str) -> Value {
    let has_no_override = json == NULL && slot.region.is_empty() && matches!(slot.field, Field::Mark(_) | Field::Tags);
    if has_no_override
        && let Some(run) = catalog.run_by_id(&slot.run)
        && let Some(verdict) = ComparedPrediction::new(catalog, sample, run).effective_verdict().verdict
    {
        return match &slot.field {
            Field::Mark(id) => verdict.mark(id).into(),
            _ => verdict.tags.clone().into(),
        };
    }
    shown_value(&slot.field, json)
}
