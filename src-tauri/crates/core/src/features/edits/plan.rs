//! Planning the edits that one sample's edit lines ask for, and refusing lines that make no sense.

use errata_metrics::grading::TOP_MARK;
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde_json::Value;

use super::EditLine;
use crate::base::error::{Error, Result, input_error};
use crate::base::json::to_json;
use crate::base::limits::check_text;
use crate::base::message::localised;
use crate::files::values::{attribute_text, number};
use crate::model::log::{Field, Log, NULL, NewEdit, Slot};
use crate::model::{
    Basis, Catalog, ComparedPrediction, Confirmation, Given, Kind, Origin, RULES_MODEL, Run, Sample, Status,
    came_approved, open_findings,
};

pub(super) fn edits_for(catalog: &Catalog, log: &Log, author: &str, lines: &[&EditLine]) -> Result<Vec<NewEdit>> {
    log.require_sample().map_err(|error| lines[0].locate(error))?;
    let mut pending = PendingEdits { catalog, log, sample: Sample::current(log)?, values: IndexMap::new() };
    for line in lines {
        pending.add_line(line).map_err(|error| line.locate(error))?;
    }
    let edits = pending.values.into_iter().filter_map(|(slot, value)| log.set_json(slot, value)).collect();
    match lines.iter().rev().find_map(|line| line.status) {
        Some(Status::Approved) => log.approving(edits),
        // Accepting a proposal never keeps an approval, since proposals can be accepted in bulk without being read.
        None if lines.iter().all(|line| line.accept.is_none()) => log.keeping_own_approval(author, edits),
        _ => Ok(edits),
    }
}

/// The values that the lines so far have set, and the sample as they leave it. A later line sees the earlier ones, so
/// that marks are given for a label that was just set.
struct PendingEdits<'a> {
    catalog: &'a Catalog,
    log: &'a Log,
    sample: Sample,
    values: IndexMap<Slot, String>,
}

/// The first of these keys that a line has, apart from those allowed. Each key comes with whether the line has it.
fn first_given(keys: &[(&'static str, bool)], allowed: &[&str]) -> Option<&'static str> {
    keys.iter().find(|(key, is_given)| *is_given && !allowed.contains(key)).map(|(key, _)| *key)
}

/// Fails if a line has keys that do not go with its `run` and `region`.
fn check_keys(line: &EditLine) -> Result<()> {
    let of_sample = [
        ("label", line.label.is_some()),
        ("category", line.category.is_some()),
        ("difficulty", line.difficulty.is_some()),
        ("attributes", line.attributes.is_some()),
        ("status", line.status.is_some()),
        ("dismiss", line.dismiss.is_some()),
        ("accept", line.accept.is_some()),
        ("reject", line.reject.is_some()),
        ("kind", line.kind.is_some()),
        ("model_made", line.model_made.is_some()),
    ];
    let of_region = [
        ("content", line.content.is_some()),
        ("class", line.class.is_some()),
        ("outline", line.outline.is_some()),
        ("rotation", line.rotation.is_some()),
        ("ignore", line.ignore.is_some()),
        ("deleted", line.deleted.is_some()),
        ("after", line.after.is_some()),
        ("order", line.order.is_some()),
    ];
    let of_run = [
        ("dimension_scores", line.dimension_scores.is_some()),
        ("error_tags", line.error_tags.is_some()),
        ("confirm", line.confirm.is_some()),
    ];
    let has_run = line.run.is_some();
    if line.region.is_some() {
        let mut others = [&of_sample[..], &of_run, &[("note", line.note.is_some())]].concat();
        let allowed: &[&str] = if has_run {
            others.extend(of_region);
            &["error_tags"]
        } else {
            &["label", "category", "attributes", "dismiss"]
        };
        return match first_given(&others, allowed) {
            Some(key) => Err(input_error!(
                "`{key}` does not go with these keys. Put it on a line of its own.",
                "`{key}` 不能与这些键同时使用，请单独写一行。"
            )),
            None => Ok(()),
        };
    }
    if let Some(key) = first_given(&of_region, &[]) {
        return Err(input_error!(
            "`{key}` needs a `region`. Add one to the line.",
            "`{key}` 需要指定 `region`，请在该行补上。"
        ));
    }
    if has_run && let Some(key) = first_given(&of_sample, &[]) {
        return Err(input_error!(
            "`{key}` belongs to the sample, not to a run. Put it on a line without `run`.",
            "`{key}` 属于样本而不属于模型，请把它写在不含 `run` 的行里。"
        ));
    }
    if !has_run && let Some(key) = first_given(&of_run, &[]) {
        return Err(input_error!(
            "`{key}` needs a `run`. Add one to the line.",
            "`{key}` 需要指定 `run`，请在该行补上。"
        ));
    }
    Ok(())
}

impl PendingEdits<'_> {
    fn add_line(&mut self, line: &EditLine) -> Result<()> {
        let catalog = self.catalog;
        let run = line.run.as_deref().map(|name| catalog.run_named(name)).transpose()?;
        check_keys(line)?;
        match (&line.region, run) {
            (Some(region), run) => self.add_region_line(line, region, run),
            (None, Some(run)) => self.add_run_line(line, run),
            (None, None) => self.add_sample_line(line),
        }
    }

    /// What a judgement of this run is given for: the label, the prediction and the image as they now are.
    fn basis(&self, run: &Run) -> Basis {
        let prediction = self.sample.output(&run.id).prediction.as_ref();
        Basis::of(self.sample.label.as_deref(), prediction, self.sample.image.sha256.as_deref())
    }

    fn add_region_line(&mut self, line: &EditLine, region: &str, run: Option<&Run>) -> Result<()> {
        if let Some(key) = &line.dismiss {
            self.set(Field::Dismissed(key.clone()).own(), &true)?;
        }
        let Some(run) = run else {
            let values = super::regions::values(self.catalog, &self.sample, region, line)?;
            return values.into_iter().try_for_each(|(field, value)| self.set_json(field.in_region(region), value));
        };
        self.sample.region(region)?;
        let Some(tags) = &line.error_tags else { return Ok(()) };
        let value = self.known_tags(tags.as_deref().unwrap_or_default(), &[])?;
        let given = if value.is_empty() { None } else { Some(Given { value, basis: self.basis(run) }) };
        self.set(Slot { region: region.to_owned(), ..Field::Tags.of(&run.id) }, &given)
    }

    fn add_sample_line(&mut self, line: &EditLine) -> Result<()> {
        let scheme = self.catalog.scheme();
        if line.label.is_some() || line.accept.is_some() {
            self.sample.require_own_label()?;
        }
        if let Some(kind) = line.kind {
            if (kind == Kind::Page) != self.sample.page.is_some() {
                return Err(input_error!(
                    "a page comes from a file of pages, and stays one.",
                    "页面只能从页面文件导入，且不能改为其他类型。"
                ));
            }
            self.set(Field::Kind.own(), &kind)?;
        }
        for (source, is_accepted) in [(&line.reject, false), (&line.accept, true)] {
            let Some(source) = source else { continue };
            let proposed = self.sample.proposals.get(source).cloned().ok_or_else(|| {
                input_error!(
                    "no proposal from `{source}` is waiting here. It may have been accepted or rejected already.",
                    "此样本没有来自 `{source}` 的待处理建议，它可能已被接受或拒绝。"
                )
                .on_command_line(localised!(
                    "no proposal from `{source}` is waiting here. `errata show` lists those that are.",
                    "此样本没有来自 `{source}` 的待处理建议。"
                ))
            })?;
            self.set_json(Field::Proposal(source.clone()).own(), NULL.into())?;
            if is_accepted {
                self.set(Field::Label.own(), &proposed)?;
                self.set_json(Field::Origin.own(), NULL.into())?;
            }
        }
        if let Some(label) = &line.label {
            check_text(label.as_deref().unwrap_or_default())?;
            self.set(Field::Label.own(), label)?;
        }
        if let Some(is_model_made) = line.model_made {
            self.set(Field::Origin.own(), &is_model_made.then_some(Origin::Model))?;
            // An earlier approval was of another text.
            if is_model_made && self.sample.status == Status::Approved {
                self.set_json(Field::Status.own(), NULL.into())?;
            }
        }
        if let Some(category) = &line.category {
            let refuse = |id| unlisted("category", id, scheme.categories.iter().map(|known| &known.id));
            let known = category.as_deref().map(|id| scheme.category(id).ok_or_else(|| refuse(id))).transpose()?;
            self.set(Field::Category.own(), &known.map(|known| &known.id))?;
        }
        if let Some(difficulty) = &line.difficulty {
            let refuse = |id| unlisted("difficulty", id, scheme.difficulties.iter().map(|known| &known.id));
            let known = difficulty.as_deref().map(|id| scheme.difficulty(id).ok_or_else(|| refuse(id))).transpose()?;
            self.set(Field::Difficulty.own(), &known.map(|known| &known.id))?;
        }
        for (name, value) in line.attributes.iter().flatten() {
            let name = name.trim();
            if name.is_empty() || name.eq_ignore_ascii_case("id") {
                return Err(input_error!(
                    "an attribute cannot be named `{name}`. Choose another name.",
                    "属性不能命名为 `{name}`，请换一个名字。"
                ));
            }
            let text = attribute_text(value).map_err(|error| error.at(name))?;
            self.set(Field::Attribute(name.to_owned()).own(), &text)?;
        }
        if let Some(status) = line.status {
            self.set_status(status, &line.sample)?;
        }
        if let Some(key) = &line.dismiss {
            self.set(Field::Dismissed(key.clone()).own(), &true)?;
        }
        self.add_note(line, "")
    }

    fn set_status(&mut self, status: Status, typed_id: &str) -> Result<()> {
        self.set(Field::Status.own(), &status.stored())?;
        if came_approved(self.log) {
            self.set(Field::Reapproved.own(), &(status == Status::Approved).then_some(true))?;
        }
        // Approving dismisses what the self-check has found so far, and nothing that it finds later.
        if status == Status::Approved {
            for finding in open_findings(self.log, &self.sample) {
                self.set(Field::Dismissed(finding.key).own(), &true)?;
            }
        }
        // A decision on a drawn sample answers the spot check, even if it leaves the status as it was.
        if let Some(draw) = &self.catalog.spot_check
            && draw.labels.contains_key(typed_id)
        {
            self.set(Field::Checked(draw.id.clone()).own(), &status.stored().map(|_| true))?;
        }
        Ok(())
    }

    fn add_run_line(&mut self, line: &EditLine, run: &Run) -> Result<()> {
        let scheme = self.catalog.scheme();
        let output = self.sample.output(&run.id).clone();
        let basis = self.basis(run);
        let gives_marks = line.dimension_scores.iter().flatten().flatten().any(|(_, mark)| !mark.is_null());
        let gives_tags = matches!(line.error_tags, Some(Some(_)));
        // The built-in judge gives a verdict even where there is no prediction.
        let has_something_to_mark =
            output.prediction.is_some() || !output.verdicts.is_empty() || run.primary.as_deref() == Some(RULES_MODEL);
        if (gives_marks || gives_tags) && !has_something_to_mark {
            let name = &run.name;
            let sample = &line.sample;
            return Err(input_error!(
                "`{name}` has no prediction for `{sample}`, so there is nothing to mark. Add the prediction first.",
                "`{name}` 没有 `{sample}` 的预测，无法评分。请先添加预测。"
            ));
        }

        if let Some(None) = line.dimension_scores {
            for dimension in output.marks.keys() {
                self.set_json(Field::Mark(dimension.clone()).of(&run.id), NULL.into())?;
            }
        }
        for (id, mark) in line.dimension_scores.iter().flatten().flatten() {
            let known = scheme.dimensions.iter().map(|known| &known.id);
            let dimension = scheme.dimension(id).ok_or_else(|| unlisted("dimension", id, known))?;
            let given = strict_mark(id, mark)?.map(|value| Given { value, basis: basis.clone() });
            self.set(Field::Mark(dimension.id.clone()).of(&run.id), &given)?;
        }
        if let Some(tags) = &line.error_tags {
            // A tag that this prediction's judge invented can be kept, though the scheme does not list it.
            let invented = output
                .verdicts
                .values()
                .map(|verdict| &verdict.tags)
                .chain(output.tags.iter().map(|given| &given.value));
            let invented: Vec<&String> = invented.flatten().collect();
            let tags = tags.as_ref().map(|tags| self.known_tags(tags, &invented)).transpose()?;
            self.set(Field::Tags.of(&run.id), &tags.map(|value| Given { value, basis: basis.clone() }))?;
        }
        match line.confirm {
            Some(Some(true)) => self.confirm(line, run, basis)?,
            Some(_) => self.set_json(Field::Confirm.of(&run.id), NULL.into())?,
            None => {}
        }
        self.add_note(line, &run.id)
    }

    /// The tags as the scheme spells them, each once. Fails on one that is neither in the scheme nor in `allowed_too`.
    fn known_tags(&self, tags: &[String], allowed_too: &[&String]) -> Result<IndexSet<String>> {
        let scheme = self.catalog.scheme();
        let known = |tag: &String| {
            let listed = scheme.tag(tag).map(|known| &known.id).or(allowed_too.contains(&tag).then_some(tag));
            listed.cloned().ok_or_else(|| unlisted("tag", tag, scheme.tags.iter().map(|known| &known.id)))
        };
        tags.iter().map(known).collect()
    }

    fn confirm(&mut self, line: &EditLine, run: &Run, basis: Basis) -> Result<()> {
        let effective = ComparedPrediction::new(self.catalog, &self.sample, run).to_confirm();
        if effective.verdict.is_none() && !effective.overridden && effective.stale.is_none() && !effective.confirmed {
            let name = &run.name;
            let sample = &line.sample;
            return Err(input_error!(
                "`{name}` has no verdict on `{sample}` to confirm. Give it marks instead.",
                "`{name}` 对 `{sample}` 没有可确认的评审，请直接评分。"
            ));
        }
        let confirmation = Confirmation { marks: effective.marks, tags: effective.tags, basis };
        self.set(Field::Confirm.of(&run.id), &confirmation)
    }

    fn add_note(&mut self, line: &EditLine, run: &str) -> Result<()> {
        let Some(note) = &line.note else { return Ok(()) };
        check_text(note.as_deref().unwrap_or_default())?;
        self.set(Field::Note.of(run), &note.as_ref().filter(|note| !note.is_empty()))
    }

    fn set(&mut self, slot: Slot, value: &impl Serialize) -> Result<()> {
        self.set_json(slot, to_json(value))
    }

    fn set_json(&mut self, slot: Slot, value: String) -> Result<()> {
        self.sample.apply(&slot, &value)?;
        self.values.insert(slot, value);
        Ok(())
    }
}

/// Reads a mark, which must be a whole number in range. Null clears the mark.
fn strict_mark(dimension: &str, mark: &Value) -> Result<Option<u8>> {
    match number(mark) {
        _ if mark.is_null() => Ok(None),
        Some(whole) if whole.fract() == 0.0 && (0.0..=f64::from(TOP_MARK)).contains(&whole) => Ok(Some(whole as u8)),
        _ => Err(input_error!(
            "`{dimension}` is {mark}. Give a whole number from 0 to {TOP_MARK}.",
            "`{dimension}` 的值是 {mark}，请填写 0 到 {TOP_MARK} 的整数。"
        )),
    }
}

/// The error for an id that the scheme does not list.
fn unlisted<'a>(what: &str, id: &str, known: impl Iterator<Item = &'a String>) -> Error {
    let known = known.map(String::as_str).collect::<Vec<_>>().join(", ");
    input_error!(
        "the scheme has no {what} `{id}`. Use one of [{known}], or add it to the scheme in Settings.",
        "方案中没有这个 {what}：`{id}`。请使用 [{known}] 之一，或先在“设置”中将它加入方案。"
    )
    .on_command_line(localised!(
        "the scheme has no {what} `{id}`. Use one of [{known}], or add it with `errata scheme`.",
        "方案中没有这个 {what}：`{id}`。请使用 [{known}] 之一，或先将它加入方案。"
    ))
}
