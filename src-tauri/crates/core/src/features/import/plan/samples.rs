//! The edits for a source's samples: for those that it lists, and for those that it no longer lists.

use std::path::PathBuf;

use super::edit_planner::{EditPlanner, Repeats};
use super::outcomes::SampleOutcome;
use super::pages::plan_page;
use crate::base::error::{Result, input_error};
use crate::base::hash::sha256;
use crate::base::json::to_json;
use crate::features::import::ImportRequest;
use crate::features::import::matching::label_fingerprints::{label_fingerprint, labels_of};
use crate::features::import::matching::provenance::sources;
use crate::features::import::matching::samples::{SampleMatch, has_edits, is_intact};
use crate::features::import::read::unpacking::Unpacking;
use crate::files::paths::Fingerprint;
use crate::formats::reading::own_output::Exported;
use crate::formats::reading::{Overridden, Samples, SourcePage, SourceSample};
use crate::formats::survey::PlanRow;
use crate::model::log::{BatchKind, Edit, Field, FieldHistory, Log, NULL, Slot};
use crate::model::scheme::Scheme;
use crate::model::stored::SourceFormat;
use crate::model::{Declared, ImageRef, Kind, Page, Record, Sample, Status};
use crate::store::Roots;

/// A source's samples, matched with the workspace's.
pub(crate) struct PlannedSet {
    pub format: SourceFormat,
    /// The name under which its labels are proposed.
    pub name: String,
    pub plan: Vec<PlanRow>,
    /// The request that read it, with what the workspace remembered of earlier ones.
    pub request: ImportRequest,
    pub root: PathBuf,
    pub root_id: String,
    pub roots: Roots,
    /// The folders that the user named for the import. The workspace may read them from then on.
    pub named_folders: Vec<PathBuf>,
    pub unpacking: Unpacking,
    pub unpacked_id: String,
    pub samples: Samples,
    /// One for each of `samples`.
    pub matches: Vec<SampleMatch>,
    pub exported: Exported,
    pub replaces_labels: bool,
    /// False if records were skipped, so that what it lacks need not have been dropped.
    pub is_whole: bool,
}

impl PlannedSet {
    /// Plans a sample that the source lists. Returns false if the sample stays out of the set, with its runs' records.
    pub(super) fn plan_sample(
        &self,
        planner: &mut EditPlanner,
        index: usize,
        sample: &mut SourceSample,
        scheme: &Scheme,
    ) -> Result<bool> {
        let log = planner.log;
        let SampleMatch { is_new, takes_image, .. } = self.matches[index];
        let is_in_set = log.is_sample();
        check_importable(log, sample, is_new && is_in_set)?;
        let is_own = is_new || planner.provenance.is_own(log)?;
        let exported = if is_own { Exported::No } else { self.exported.for_sample(sample) };
        if self.replaces_labels {
            planner.repeats = Repeats::Apply;
        } else if exported != Exported::No {
            planner.repeats = Repeats::SkipEarlier;
        }
        if !is_in_set && !is_new {
            let has_listed_it = planner.provenance.listed_before.contains(&log.sample);
            if exported != Exported::No && !has_listed_it {
                planner.outcomes.insert(SampleOutcome::StaysRemoved);
                return Ok(false);
            }
            planner.outcomes.insert(SampleOutcome::Returned);
            planner.edits.extend(log.set_json(Field::Sources.own(), NULL.into()));
        }
        if takes_image {
            let root = if sample.unpacked.is_some() { &self.unpacked_id } else { &self.root_id };
            planner.edits.extend(log.set(Field::Image.own(), &sample.image_under(root)));
        }

        if !is_new && !self.replaces_labels {
            keep_earlier_file(planner, sample)?;
        }
        let label_agrees = self.plan_label(planner, sample, is_own, exported)?;
        if label_agrees && (sample.kind.is_some() || is_new) {
            planner.offer(Field::Kind.own(), &sample.kind.unwrap_or_default());
        }
        plan_description(planner, sample, label_agrees, scheme);
        let only_describes_it = sample.extends.is_some() && (sample.label.is_none() || sample.path.is_empty());
        let is_a_source = is_own || !is_in_set || (label_agrees && exported == Exported::No && !only_describes_it);
        if is_a_source {
            plan_record(planner, sample, is_own || !is_in_set)?;
        }
        if is_a_source && is_in_set {
            join_sources(planner, is_own)?;
        }
        if self.is_whole && !is_new {
            withdraw_values(planner);
        }
        Ok(true)
    }

    /// Only the source that gave a label may replace it, or an export that has been changed. Any other source proposes
    /// its label. Returns false if the sample keeps a label that is not this source's.
    fn plan_label(
        &self,
        planner: &mut EditPlanner,
        sample: &SourceSample,
        is_own: bool,
        exported: Exported,
    ) -> Result<bool> {
        let log = planner.log;
        let slot = Field::Label.own();
        if sample.lacks_annotation {
            planner.mark_stated(&slot);
        }
        let now = Sample::from_edits(&Vec::from_iter(log.current().into_iter().filter(|(slot, _)| is_of_label(slot))))?;
        let is_page_now = now.kind == Kind::Page;
        let may_replace = self.replaces_labels
            || now.label.is_none()
            || exported == Exported::Changed
            || gave_label(planner, is_page_now).unwrap_or(is_own);
        if let Some(page) = &sample.page {
            return self.plan_regions(planner, page, is_page_now, may_replace);
        }
        let Some(label) = &sample.label else { return Ok(true) };
        let value = to_json(label);
        let agrees = now.label.as_ref() == Some(label);
        if is_page_now && (sample.kind.is_none() || !may_replace) {
            if !agrees && exported != Exported::Unchanged {
                planner.outcomes.insert(SampleOutcome::PageKept);
            }
            return Ok(false);
        }
        planner.mark_stated(&slot);
        // A manifest's hash tells which label was exported. If that is today's, the change is no conflict with its author.
        let corrects_current_label = exported == Exported::Changed
            && sample.stated_label_sha256.is_some()
            && sample.stated_label_sha256 == now.label.as_ref().map(sha256);
        if corrects_current_label && !agrees && log.history(&slot).distinct_heads().len() == 1 {
            planner.edits.extend(log.set_json(slot, value));
            planner.outcomes.insert(SampleOutcome::Replaced);
        } else if exported == Exported::Changed && !agrees && is_changed_back(planner, &value) {
            planner.propose(&self.name, label);
            return Ok(false);
        } else if may_replace {
            planner.offer_json(slot, value);
        } else if planner.is_new(&slot, |known| known == value) {
            planner.propose(&self.name, label);
        }
        Ok(agrees || may_replace)
    }

    /// `plan_label` for a sample that the source has as a page.
    fn plan_regions(
        &self,
        planner: &mut EditPlanner,
        page: &SourcePage,
        is_page_now: bool,
        may_replace: bool,
    ) -> Result<bool> {
        if may_replace || page.is_bare() {
            plan_page(planner, page)?;
            return Ok(true);
        }
        if !is_page_now {
            planner.propose(&self.name, &page.text());
            return Ok(false);
        }
        // Regions cannot be proposed, so the report only says whether they differ.
        let mut trial = EditPlanner::new(planner.log, planner.provenance, planner.repeats);
        plan_page(&mut trial, page)?;
        let differs = trial.edits.iter().any(|edit| !edit.slot.field.is_bookkeeping());
        if differs {
            planner.outcomes.insert(SampleOutcome::PageKept);
        }
        Ok(!differs)
    }

    /// Plans a sample that this source once listed or gave a value, and no longer has.
    ///
    /// Returns true if the sample is another source's, so that this one has only withdrawn what it said about it.
    pub(super) fn plan_unlisted(&self, planner: &mut EditPlanner) -> Result<bool> {
        let log = planner.log;
        let provenance = planner.provenance;
        let Some(image) = log.read::<ImageRef>(&Field::Image.own())? else { return Ok(false) };
        let (own, others): (Vec<_>, Vec<_>) = sources(log)?.into_iter().partition(|key| provenance.of_key(key).lists);
        let is_of_another_part = !provenance.is_of_a_present_part(&log.sample);
        if own.is_empty() && !provenance.listed_before.contains(&log.sample) {
            let withdraws = self.is_whole && !is_of_another_part && self.exported == Exported::No;
            if withdraws {
                withdraw_values(planner);
            }
            return Ok(withdraws);
        }
        if own.is_empty() && !others.is_empty() {
            return Ok(false);
        }
        // A person's correction may also have come back in an export.
        let is_corrected = |(slot, history): (&Slot, FieldHistory)| {
            let is_a_correction = |edit: &Edit| !edit.replaces.is_empty() && !provenance.of_batch(&edit.batch).replaces;
            matches!(slot.field, Field::Label | Field::Content)
                && history.sourced().next_back().is_some_and(is_a_correction)
        };
        let outcome = if !self.is_whole || (is_of_another_part && is_intact(&image, &self.roots)) {
            SampleOutcome::DroppedButUnsure
        } else if !others.is_empty() {
            SampleOutcome::DroppedButListed
        } else if has_edits(log, |_| true) || log.histories().any(is_corrected) {
            SampleOutcome::DroppedButWorkedOn
        } else {
            SampleOutcome::Removed
        };
        planner.edits.extend(match outcome {
            SampleOutcome::DroppedButUnsure => None,
            SampleOutcome::Removed => log.set_json(Field::Image.own(), NULL.into()),
            _ => log.set(Field::Sources.own(), &others),
        });
        planner.outcomes.insert(outcome);
        Ok(false)
    }
}

fn check_importable(log: &Log, sample: &SourceSample, was_just_added: bool) -> Result<()> {
    if was_just_added {
        let error = input_error!(
            "another import has just added this sample. Import again.",
            "另一次导入刚刚添加了该样本，请重新导入。"
        );
        return Err(error.at(&log.sample));
    }
    if sample.extends.is_some()
        && (sample.label.is_some() || sample.kind.is_some())
        && log.read(&Field::Kind.own())? == Some(Kind::Page)
    {
        let error = input_error!(
            "this is a page, whose label is made from its regions. Import the table with no label column and no kind.",
            "这是页面，其标注由各区域组成。导入表格时请不要指定标注列和图片内容。"
        );
        return Err(error.at(&log.sample));
    }
    Ok(())
}

/// A file that is new in a folder, such as a model's results, does not replace the label that another file there gave.
/// The sample gets the earlier file's label back, and the later one is proposed.
fn keep_earlier_file(planner: &mut EditPlanner, sample: &mut SourceSample) -> Result<()> {
    let Some(Overridden { label, page, by }) = sample.overridden.take() else { return Ok(()) };
    let earlier = label_fingerprint(label.as_deref(), page.as_ref());
    let later = label_fingerprint(sample.label.as_deref(), sample.page.as_ref());
    let labels = labels_of(planner.log)?;
    let has_had = |label: Option<Fingerprint>| label.is_some_and(|label| labels.contains(&label));
    let has_proposed = planner.log.history(&Field::Proposal(by.clone()).own()).sourced().next().is_some();
    if earlier != later && (has_proposed || (has_had(earlier) && !has_had(later))) {
        if let Some(later) = &sample.label {
            planner.propose(&by, later);
        } else {
            planner.outcomes.insert(SampleOutcome::PageKept);
        }
        sample.label = label;
        sample.page = page;
    }
    Ok(())
}

fn is_of_label(slot: &Slot) -> bool {
    slot.run.is_empty() && (!slot.region.is_empty() || matches!(slot.field, Field::Label | Field::Kind | Field::Page))
}

fn is_stated_by_sets(slot: &Slot) -> bool {
    use Field::*;
    slot.run.is_empty()
        && slot.region.is_empty()
        && matches!(slot.field, Label | Category | Difficulty | Status | Note | Origin | Attribute(_) | Proposal(_))
}

/// Whether an export holds an earlier label, although today's label is older than the export. Either someone typed
/// the earlier one in again, or it is an export of the labels as they were first imported.
fn is_changed_back(planner: &EditPlanner, value: &str) -> bool {
    let slot = Field::Label.own();
    let was_exported = |edit: &Edit| planner.provenance.exported_batches.contains(&edit.batch.seq);
    !planner.is_new(&slot, |known| known == value) && planner.log.history(&slot).current().is_some_and(was_exported)
}

/// Withdraws what the source no longer states about the sample. A label that a person approved stays.
fn withdraw_values(planner: &mut EditPlanner) {
    let log = planner.log;
    let slot = Field::Status.own();
    let is_approved = log.history(&slot).is_edited() && log.read(&slot).is_ok_and(|now| now == Some(Status::Approved));
    planner.withdraw(is_stated_by_sets, |slot| slot.field == Field::Label && is_approved);
}

/// Whether this source gave the sample its label. None if no file or model did.
fn gave_label(planner: &EditPlanner, is_page: bool) -> Option<bool> {
    let is_ours = |edit: &Edit| planner.provenance.of_batch(&edit.batch).replaces;
    if is_page {
        let pages = planner.log.history(&Field::Page.own()).sourced();
        return pages.filter(|edit| edit.read::<Page>().is_ok_and(|page| !page.is_bare)).map(is_ours).max();
    }
    planner.log.history(&Field::Label.own()).sourced().next_back().filter(|edit| edit.value != NULL).map(is_ours)
}

/// Plans the category, difficulty, note, attributes, status and origin. An approval and an origin are about the
/// source's own label, so they count only if the sample's `label_agrees` with that.
fn plan_description(planner: &mut EditPlanner, sample: &SourceSample, label_agrees: bool, scheme: &Scheme) {
    let category = sample.category.as_ref().map(|id| scheme.category(id).map_or(id, |known| &known.id));
    let difficulty = sample.difficulty.as_ref().map(|id| scheme.difficulty(id).map_or(id, |known| &known.id));
    let texts = [(Field::Category, category), (Field::Difficulty, difficulty), (Field::Note, sample.note.as_ref())];
    for (field, text) in texts {
        if let Some(text) = text {
            planner.offer(field.own(), text);
        }
    }
    for (name, values) in &sample.attributes {
        planner.offer(Field::Attribute(name.clone()).own(), values);
    }
    match sample.status {
        Some(Status::Approved) if !label_agrees => {}
        Some(Status::Approved) if is_another_label_in_use(planner, sample) => planner.mark_stated(&Field::Status.own()),
        Some(status) => planner.offer(Field::Status.own(), &status.stored()),
        None => {}
    }
    if label_agrees && let Some(origin) = sample.origin {
        planner.offer(Field::Origin.own(), &origin);
    }
}

/// Whether a person's correction stays in use after the import. The source's approval is not of that label.
fn is_another_label_in_use(planner: &EditPlanner, sample: &SourceSample) -> bool {
    let slot = Field::Label.own();
    planner.log.history(&slot).is_edited()
        && planner.log.with(&planner.edits, BatchKind::Import, "").history(&slot).value() != to_json(&sample.label)
}

/// Plans the source's other fields, its id for the sample, and what it declared wrongly. If the sample is another
/// source's, it only adds fields where there are none.
fn plan_record(planner: &mut EditPlanner, sample: &SourceSample, is_own: bool) -> Result<()> {
    fn choose<T: Clone + Default + PartialEq>(stated: &Option<T>, kept: &T, is_own: bool) -> T {
        match stated {
            Some(stated) if is_own || *kept == T::default() => stated.clone(),
            _ => kept.clone(),
        }
    }

    let log = planner.log;
    if is_own {
        let id = (!sample.id.is_empty() && sample.id != log.sample).then(|| sample.id.clone());
        let is_id_stated = id.is_some() && sample.declared.is_id_stated;
        let declared = Declared { id, is_id_stated, ..sample.declared.clone() };
        let declared = if declared == Declared::default() { None } else { Some(declared) };
        planner.edits.extend(log.set(Field::Declared.own(), &declared));
    }
    let kept: Record = log.read(&Field::Record.own())?.unwrap_or_default();
    let record = Record {
        messages: choose(&sample.messages, &kept.messages, is_own),
        manifest: choose(&sample.manifest_fields, &kept.manifest, is_own),
        test: choose(&sample.test_fields, &kept.test, is_own),
    };
    if record != kept {
        planner.offer(Field::Record.own(), &record);
    }
    Ok(())
}

/// Records that this source lists the sample too, so that the sample stays when another source drops it.
fn join_sources(planner: &mut EditPlanner, is_own: bool) -> Result<()> {
    let provenance = planner.provenance;
    let mut keys = sources(planner.log)?;
    let mut relations = keys.iter().map(|key| provenance.of_key(key));
    if !relations.any(|relation| relation.lists || (is_own && relation.replaces)) {
        keys.push(provenance.key.clone());
        planner.edits.extend(planner.log.set(Field::Sources.own(), &keys));
    }
    Ok(())
}
