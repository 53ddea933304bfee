//! A sample's log as people read it: what changed.

use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::base::message::{Localised, localised};
use crate::model::log::{BatchKind, Edit, Field, FieldHistory, Log, NULL, Slot};
use crate::model::{Catalog, ComparedPrediction, Sample, Status};

/// One change of one field. The autosaves of one visit to the editor are one change.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Change {
    pub edit: String,
    pub time: String,
    pub author: String,
    pub kind: BatchKind,
    /// Why, if the author or the tool said.
    pub reason: String,
    pub run: Option<String>,
    pub region: Option<String>,
    /// `label`, `category`, `difficulty`, `status`, `note`, `image` or `attribute:NAME`; with a run, `mark:DIMENSION`,
    /// `tags`, `note`, `confirm`, `prediction` or `verdict:KEY`.
    pub field: String,
    pub title: Localised,
    /// A text, a number, a list of texts, a boolean or null.
    pub before: Value,
    pub after: Value,
    pub restorable: bool,
}

pub(super) fn history(catalog: &Catalog, log: &Log) -> Vec<Change> {
    let mut changes = Vec::new();
    for (slot, trail) in
        log.trails().filter(|(slot, _)| !slot.field.is_bookkeeping() && !catalog.has_removed(&slot.run))
    {
        // What an import first brought is worth a line only if it is the label, or has been changed since.
        if slot.field != Field::Label && matches!(trail.0, [only] if only.batch.kind.is_source()) {
            continue;
        }
        let one_visit = |a: &Edit, b: &Edit| {
            a.batch.gesture == b.batch.gesture && [a, b].map(|edit| edit.batch.kind) == [BatchKind::Edit; 2]
        };
        for visit in trail.0.chunk_by(one_visit) {
            let last = &visit[visit.len() - 1];
            changes.push(((last.batch.published, last.number), change(catalog, slot, trail, &visit[0], last)));
        }
    }
    changes.sort_by_key(|(order, _)| std::cmp::Reverse(*order));
    changes.into_iter().map(|(_, change)| change).collect()
}

pub(super) fn change(catalog: &Catalog, slot: &Slot, trail: FieldHistory, first: &Edit, last: &Edit) -> Change {
    let replaced = first.replaces.split_whitespace().next().and_then(|id| trail.0.iter().find(|edit| edit.id() == id));
    Change {
        edit: last.id(),
        time: last.batch.time.clone(),
        author: last.batch.author.clone(),
        kind: last.batch.kind,
        reason: last.batch.reason.clone(),
        run: catalog.run_by_id(&slot.run).map(|run| run.name.clone()),
        region: slot.region_id(),
        field: slot.field.to_string(),
        title: title(catalog, &slot.field),
        before: shown_value(&slot.field, replaced.map_or(NULL, |edit| &edit.value)),
        after: shown_value(&slot.field, &last.value),
        restorable: (trail.value() != last.value || trail.rivals().len() > 1)
            && (slot.field != Field::Image || last.value != NULL),
    }
}

/// The same, but where no override lies, the judge's mark or tags that count instead.
pub(crate) fn counting_value(catalog: &Catalog, sample: &Sample, slot: &Slot, json: &str) -> Value {
    let is_the_judges = json == NULL && slot.region.is_empty() && matches!(slot.field, Field::Mark(_) | Field::Tags);
    let run = catalog.run_by_id(&slot.run).filter(|_| is_the_judges);
    match (&slot.field, run.and_then(|run| ComparedPrediction::new(catalog, sample, run).official().verdict)) {
        (Field::Mark(id), Some(verdict)) => verdict.mark(id).into(),
        (Field::Tags, Some(verdict)) => verdict.tags.clone().into(),
        _ => shown_value(&slot.field, json),
    }
}

/// A stored value without its bookkeeping.
pub(crate) fn shown_value(field: &Field, json: &str) -> Value {
    let stored: Value = serde_json::from_str(json).unwrap_or_default();
    match field {
        Field::Status if stored.is_null() => serde_json::json!(Status::Unreviewed),
        Field::Rotation if stored.is_null() => 0.into(),
        Field::Confirm | Field::Ignore | Field::Deleted => (!stored.is_null()).into(),
        Field::Mark(_) | Field::Tags => stored["value"].clone(),
        Field::Prediction => stored["text"].clone(),
        Field::Image if !stored.is_null() => {
            let (path, sha256) =
                (stored["path"].as_str().unwrap_or_default(), stored["sha256"].as_str().and_then(|hash| hash.get(..8)));
            sha256.map_or(path.into(), |sha256| format!("{path} ({sha256})").into())
        }
        Field::Verdict(_) => {
            let marks = stored["marks"].as_object().into_iter().flatten().map(|(id, mark)| format!("{id} {mark}"));
            if stored.is_null() { stored } else { marks.collect() }
        }
        _ => stored,
    }
}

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
