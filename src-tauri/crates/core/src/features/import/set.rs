//! The samples of an import, and what they offer the log.

use std::path::PathBuf;

use super::SourceFormat;
use super::identity::{Identity, is_intact, label_fingerprint, labels_of};
use super::offers::{Offers, Repeats, has_edits};
use super::outcomes::Outcome;
use super::own_output::Exported;
use super::provenance::sources;
use super::side_effects::SideEffects;
use super::source::{Overridden, Samples, SourceSample};
use super::unpacking::Unpacking;
use crate::base::error::{Result, input_error};
use crate::base::hash::sha256;
use crate::base::json::to_json;
use crate::files::paths::Fingerprint;
use crate::model::log::{BatchKind, Edit, Field, Log, NULL, Slot};
use crate::model::scheme::Scheme;
use crate::model::{Declared, ImageRef, Kind, Page, Record, Sample, Status};
use crate::store::Roots;

pub(super) struct Set {
    pub format: SourceFormat,
    /// What its proposals are called.
    pub name: String,
    pub root: PathBuf,
    pub root_id: String,
    pub roots: Roots,
    /// Those that the user named for the import, which the workspace may read from then on.
    pub named_folders: Vec<PathBuf>,
    pub unpacking: Unpacking,
    pub unpacked_id: String,
    pub samples: Samples,
    pub identities: Vec<Identity>,
    pub exported: Exported,
    pub replaces_labels: bool,
    /// False where records were skipped, so that what it lacks need not have been dropped.
    pub is_whole: bool,
}

impl Set {
    pub fn side_effects(&self) -> Result<SideEffects<'_>> {
        let is_used =
            |(index, sample): &(usize, SourceSample)| sample.unpacked.is_some() && self.identities[*index].takes_image;
        let used = self.samples.iter().filter(|found| found.as_ref().map_or(true, is_used));
        let images = self.unpacking.publish(used.map(|found| Ok(found?.1.path)))?;
        let mut roots = vec![(&*self.root_id, &*self.root)];
        roots.extend((!self.unpacking.is_empty()).then_some((&*self.unpacked_id, &*self.unpacking.folder)));
        Ok(SideEffects { roots, named: &self.named_folders, images })
    }

    /// False where the sample stays out of the set, so that its runs' records do too.
    pub fn offer(&self, offers: &mut Offers, index: usize, sample: &mut SourceSample, scheme: &Scheme) -> Result<bool> {
        let (log, identity) = (offers.log, self.identities[index]);
        let is_in_set = log.is_sample();
        check_fits(log, sample, identity.is_new && is_in_set)?;
        let is_own = identity.is_new || offers.provenance.is_own(log)?;
        let exported = if is_own { Exported::No } else { self.exported.of(sample) };
        if self.replaces_labels {
            offers.repeats = Repeats::Apply;
        } else if exported != Exported::No {
            offers.repeats = Repeats::SkipEarlier;
        }
        if !is_in_set && !identity.is_new {
            let has_listed_it = offers.provenance.listed_before.contains(&log.sample);
            if exported != Exported::No && !has_listed_it {
                offers.outcomes.insert(Outcome::StaysRemoved);
                return Ok(false);
            }
            offers.outcomes.insert(Outcome::Returned);
            offers.edits.extend(log.set_json(Field::Sources.own(), NULL.into()));
        }
        if identity.takes_image {
            let root = if sample.unpacked.is_some() { &self.unpacked_id } else { &self.root_id };
            offers.edits.extend(log.set(Field::Image.own(), &sample.image_under(root)));
        }

        if !identity.is_new && !self.replaces_labels {
            keep_earlier_file(offers, sample)?;
        }
        let agrees = self.offer_label(offers, sample, is_own, exported)?;
        let kind = sample.kind.or(identity.is_new.then(Kind::default));
        kind.into_iter().filter(|_| agrees).for_each(|kind| offers.offer(Field::Kind.own(), &kind));
        offer_description(offers, sample, agrees, scheme);
        let is_only_about_it = sample.extends.is_some() && (sample.label.is_none() || sample.path.is_empty());
        let is_a_source = is_own || !is_in_set || (agrees && exported == Exported::No && !is_only_about_it);
        if is_a_source {
            offer_records(offers, sample, is_own || !is_in_set)?;
        }
        if is_a_source && is_in_set {
            join_sources(offers, is_own)?;
        }
        if self.is_whole && !identity.is_new {
            withdraw_values(offers);
        }
        Ok(true)
    }

    /// Only the source that gave a label, or an export that has been changed, may replace it. Any other proposes its own.
    /// False where the sample keeps a label that is not this source's.
    fn offer_label(
        &self,
        offers: &mut Offers,
        sample: &SourceSample,
        is_own: bool,
        exported: Exported,
    ) -> Result<bool> {
        let (log, slot) = (offers.log, Field::Label.own());
        if sample.lacks_annotation {
            offers.state(&slot);
        }
        let now = Sample::from_edits(&Vec::from_iter(log.current().into_iter().filter(|(slot, _)| is_of_label(slot))))?;
        let may_replace = self.replaces_labels
            || now.label.is_none()
            || exported == Exported::Changed
            || gave_label(offers, now.kind == Kind::Page).unwrap_or(is_own);
        if let Some(page) = &sample.page {
            if may_replace || page.is_bare() {
                return page.offer(offers).map(|()| true);
            }
            if now.kind != Kind::Page {
                offers.propose(&self.name, &page.text());
                return Ok(false);
            }
            let mut trial = Offers::new(log, offers.provenance, offers.repeats);
            page.offer(&mut trial)?;
            let differs = trial.edits.iter().any(|edit| !edit.slot.field.is_bookkeeping());
            offers.outcomes.extend(differs.then_some(Outcome::PageKept));
            return Ok(!differs);
        }
        let Some(label) = &sample.label else { return Ok(true) };
        let (value, agrees) = (to_json(label), now.label.as_ref() == Some(label));
        if now.kind == Kind::Page && sample.kind.is_none_or(|_| !may_replace) {
            offers.outcomes.extend((!agrees && exported != Exported::Unchanged).then_some(Outcome::PageKept));
            return Ok(false);
        }
        offers.state(&slot);
        // A manifest's hash tells which label was exported, so a change to today's label is no conflict with its author.
        let exported_label = sample.stated_label_sha256.as_ref().filter(|_| exported == Exported::Changed);
        let is_a_revision = exported_label.is_some() && exported_label == now.label.as_ref().map(sha256).as_ref();
        if is_a_revision && !agrees && log.trail(&slot).distinct_heads().len() == 1 {
            offers.edits.extend(log.set_json(slot, value));
            offers.outcomes.insert(Outcome::Replaced);
        } else if exported == Exported::Changed && !agrees && is_changed_back(offers, &value) {
            offers.propose(&self.name, label);
            return Ok(false);
        } else if may_replace {
            offers.offer_json(slot, value);
        } else if offers.is_news(&slot, |known| known == value) {
            offers.propose(&self.name, label);
        }
        Ok(agrees || may_replace)
    }

    /// For a sample that this source once listed or gave a value, and has no longer. True where the sample is another
    /// source's, so that this one has only withdrawn what it said about it.
    pub fn drop_sample(&self, offers: &mut Offers) -> Result<bool> {
        let (log, provenance) = (offers.log, offers.provenance);
        let Some(image) = log.read::<ImageRef>(&Field::Image.own())? else { return Ok(false) };
        let (own, others): (Vec<_>, Vec<_>) = sources(log)?.into_iter().partition(|key| provenance.of_key(key).lists);
        let is_of_another_part = !provenance.is_of_a_present_part(&log.sample);
        if own.is_empty() && !provenance.listed_before.contains(&log.sample) {
            let withdraws = self.is_whole && !is_of_another_part && self.exported == Exported::No;
            if withdraws {
                withdraw_values(offers);
            }
            return Ok(withdraws);
        }
        if own.is_empty() && !others.is_empty() {
            return Ok(false);
        }
        // A correction may also have come back in an export.
        let is_corrected = |(slot, trail): (&Slot, crate::model::log::FieldHistory)| {
            let is_a_correction = |edit: &Edit| !edit.replaces.is_empty() && !provenance.of_batch(&edit.batch).replaces;
            matches!(slot.field, Field::Label | Field::Content)
                && trail.sourced().next_back().is_some_and(is_a_correction)
        };
        let outcome = if !self.is_whole || (is_of_another_part && is_intact(&image, &self.roots)) {
            Outcome::DroppedButUnsure
        } else if !others.is_empty() {
            Outcome::DroppedButListed
        } else if has_edits(log, |_| true) || log.trails().any(is_corrected) {
            Outcome::DroppedButWorkedOn
        } else {
            Outcome::Removed
        };
        offers.edits.extend(match outcome {
            Outcome::DroppedButUnsure => None,
            Outcome::Removed => log.set_json(Field::Image.own(), NULL.into()),
            _ => log.set(Field::Sources.own(), &others),
        });
        offers.outcomes.insert(outcome);
        Ok(false)
    }
}

fn check_fits(log: &Log, sample: &SourceSample, was_just_added: bool) -> Result<()> {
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
fn keep_earlier_file(offers: &mut Offers, sample: &mut SourceSample) -> Result<()> {
    let Some(Overridden { label, page, by }) = sample.overridden.take() else { return Ok(()) };
    let [earlier, later] = [(&label, &page), (&sample.label, &sample.page)];
    let [earlier, later] = [earlier, later].map(|(label, page)| label_fingerprint(label.as_deref(), page.as_ref()));
    let labels = labels_of(offers.log)?;
    let has_had = |label: Option<Fingerprint>| label.is_some_and(|label| labels.contains(&label));
    let has_proposed = offers.log.trail(&Field::Proposal(by.clone()).own()).sourced().next().is_some();
    if earlier != later && (has_proposed || (has_had(earlier) && !has_had(later))) {
        match &sample.label {
            Some(later) => offers.propose(&by, later),
            None => _ = offers.outcomes.insert(Outcome::PageKept),
        }
        (sample.label, sample.page) = (label, page);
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

/// Whether an export holds an earlier label though today's is older than the export. Someone has then typed it in
/// again, or else it is an export of the labels as first imported.
fn is_changed_back(offers: &Offers, value: &str) -> bool {
    let slot = Field::Label.own();
    let was_exported = |edit: &Edit| offers.provenance.exported_batches.contains(&edit.batch.seq);
    !offers.is_news(&slot, |known| known == value) && offers.log.trail(&slot).current().is_some_and(was_exported)
}

/// A label that a person approved stays.
fn withdraw_values(offers: &mut Offers) {
    let (log, status) = (offers.log, Field::Status.own());
    let is_approved = log.trail(&status).is_edited() && log.read(&status).is_ok_and(|it| it == Some(Status::Approved));
    offers.withdraw(is_stated_by_sets, |slot| slot.field == Field::Label && is_approved);
}

/// Whether this source gave the sample its label. None where no file or model did.
fn gave_label(offers: &Offers, is_page: bool) -> Option<bool> {
    let is_ours = |edit: &Edit| offers.provenance.of_batch(&edit.batch).replaces;
    if is_page {
        let pages = offers.log.trail(&Field::Page.own()).sourced();
        return pages.filter(|edit| edit.read::<Page>().is_ok_and(|page| !page.is_bare)).map(is_ours).max();
    }
    offers.log.trail(&Field::Label.own()).sourced().next_back().filter(|edit| edit.value != NULL).map(is_ours)
}

/// An approval and an origin are of the source's own label, so they count only where the sample `agrees` with that.
fn offer_description(offers: &mut Offers, sample: &SourceSample, agrees: bool, scheme: &Scheme) {
    let category = sample.category.as_ref().map(|id| scheme.category(id).map_or(id, |known| &known.id));
    let difficulty = sample.difficulty.as_ref().map(|id| scheme.difficulty(id).map_or(id, |known| &known.id));
    let texts = [(Field::Category, category), (Field::Difficulty, difficulty), (Field::Note, sample.note.as_ref())];
    let attributes = sample.attributes.iter().map(|(name, values)| (Field::Attribute(name.clone()), Some(values)));
    for (field, text) in texts.into_iter().chain(attributes) {
        text.into_iter().for_each(|text| offers.offer(field.clone().own(), text));
    }
    if let Some(status) = sample.status.filter(|status| agrees || *status != Status::Approved) {
        match status == Status::Approved && is_another_label_in_use(offers, sample) {
            true => offers.state(&Field::Status.own()),
            false => offers.offer(Field::Status.own(), &status.stored()),
        }
    }
    if let Some(origin) = sample.origin.filter(|_| agrees) {
        offers.offer(Field::Origin.own(), &origin);
    }
}

/// A person's correction stays in use, and the source's approval is not of that.
fn is_another_label_in_use(offers: &Offers, sample: &SourceSample) -> bool {
    let slot = Field::Label.own();
    offers.log.trail(&slot).is_edited()
        && offers.log.with(&offers.edits, BatchKind::Import, "").trail(&slot).value() != to_json(&sample.label)
}

/// The source's other fields, its id for the sample, and its claims that did not hold. Unless the sample `is_own`, it
/// only adds fields where there are none.
fn offer_records(offers: &mut Offers, sample: &SourceSample, is_own: bool) -> Result<()> {
    let log = offers.log;
    if is_own {
        let id = (!sample.id.is_empty() && sample.id != log.sample).then(|| sample.id.clone());
        let is_id_stated = id.is_some() && sample.declared.is_id_stated;
        let declared =
            Some(Declared { id, is_id_stated, ..sample.declared.clone() }).filter(|it| *it != Declared::default());
        offers.edits.extend(log.set(Field::Declared.own(), &declared));
    }
    let kept: Record = log.read(&Field::Record.own())?.unwrap_or_default();
    fn chosen<T: Clone + Default + PartialEq>(stated: &Option<T>, kept: &T, is_own: bool) -> T {
        stated.as_ref().filter(|_| is_own || *kept == T::default()).unwrap_or(kept).clone()
    }
    let record = Record {
        messages: chosen(&sample.messages, &kept.messages, is_own),
        manifest: chosen(&sample.manifest_fields, &kept.manifest, is_own),
        test: chosen(&sample.test_fields, &kept.test, is_own),
    };
    if record != kept {
        offers.offer(Field::Record.own(), &record);
    }
    Ok(())
}

/// Notes that this source lists the sample too, so that it stays when another drops it.
fn join_sources(offers: &mut Offers, is_own: bool) -> Result<()> {
    let (mut keys, provenance) = (sources(offers.log)?, offers.provenance);
    let is_noted = keys.iter().map(|key| provenance.of_key(key)).any(|it| it.lists || (is_own && it.replaces));
    if !is_noted {
        keys.push(provenance.key.clone());
        offers.edits.extend(offers.log.set(Field::Sources.own(), &keys));
    }
    Ok(())
}
