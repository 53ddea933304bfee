//! Edits of the catalog: changes to the runs and the scheme.

use errata_metrics::comparison::ComparisonRules;
use errata_metrics::doubts::Convention;
use serde::Deserialize;
use ts_rs::TS;

use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::model::log::{BatchKind, Field, NULL, NewEdit};
use crate::model::scheme::SchemeFile;
use crate::model::{Catalog, Judge, RULES_MODEL, Run};
use crate::store::{NewBatch, Workspace, queries};

/// Changes to one run. What is left out stays as it is.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct RunChange {
    pub run: String,
    pub name: Option<String>,
    pub prompt_group: Option<String>,
    pub diagnostic: Option<bool>,
    pub hidden: Option<bool>,
    /// The primary judge's reasoning mode; empty for none.
    pub reasoning: Option<String>,
    /// A judge's key.
    pub primary_judge: Option<String>,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct NewCategory {
    pub id: String,
    pub name: String,
    pub weight: f64,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct NewTag {
    pub id: String,
    pub name: String,
    pub severe: bool,
}

impl Workspace {
    pub async fn change_run(&self, author: &str, change: &RunChange, job: &Job) -> Result<()> {
        self.write_catalog(NewBatch::new(BatchKind::Edit, author), job, |catalog| run_edits(catalog, change)).await?;
        Ok(())
    }

    /// Removes a run, which frees its name. Its records stay in the log, for `undo` and for the versions that hold it.
    pub async fn remove_run(&self, author: &str, run: &str, job: &Job) -> Result<()> {
        self.write_catalog(NewBatch::new(BatchKind::Edit, author), job, |catalog| {
            Ok(Vec::from_iter(catalog.log.set_json(Field::Name.of(&catalog.run_named(run)?.id), NULL.into())))
        })
        .await?;
        Ok(())
    }

    /// Turns the built-in judge on for a run. Its verdicts are derived, so they follow the texts from then on.
    pub async fn judge_by_rules(&self, author: &str, run: &str, job: &Job) -> Result<()> {
        self.write_catalog(NewBatch::new(BatchKind::Job, author), job, |catalog| {
            let run = catalog.run_named(run)?;
            catalog.scheme().require_measures()?;
            let judge = catalog.log.set(Field::Judge(RULES_MODEL.into()).of(&run.id), &Judge::built_in());
            let primary =
                catalog.log.set(Field::PrimaryJudge.of(&run.id), run.primary.as_deref().unwrap_or(RULES_MODEL));
            Ok(judge.into_iter().chain(primary).collect())
        })
        .await?;
        Ok(())
    }

    /// Replaces the scheme. `name` is a built-in scheme's id, or the path of a TOML file.
    pub async fn set_scheme(&self, author: &str, name: &str, job: &Job) -> Result<()> {
        let (categories, difficulties) = self.slices_in_use().await?;
        let file = SchemeFile::find(name)?.covering(&categories, &difficulties)?;
        // A whole scheme also settles any conflict in the one that it replaces.
        let plan = |catalog: &Catalog| Ok(Vec::from_iter(catalog.log.set(Field::Scheme.own(), &file.to_stored())));
        self.write_catalog(NewBatch::new(BatchKind::Edit, author), job, plan).await?;
        Ok(())
    }

    pub async fn add_category(&self, author: &str, category: &NewCategory, job: &Job) -> Result<()> {
        let entry = entry(&category.id, &category.name, "weight", category.weight.into());
        self.change_scheme(author, job, |file| file.with_entries("categories", [entry.clone()])).await
    }

    pub async fn add_tag(&self, author: &str, tag: &NewTag, job: &Job) -> Result<()> {
        let entry = entry(&tag.id, &tag.name, "severe", tag.severe.into());
        self.change_scheme(author, job, |file| file.with_entries("tags", [entry.clone()])).await
    }

    /// Empty patterns are dropped, since they would match nothing.
    pub async fn set_comparison(&self, author: &str, rules: &ComparisonRules, job: &Job) -> Result<()> {
        let mut rules = rules.clone();
        rules.ignore.retain(|pattern| !pattern.is_empty());
        self.change_scheme(author, job, |file| file.with_comparison(&rules)).await
    }

    /// Sets whether the metrics that need no judge count grapheme clusters.
    pub async fn set_graphemes(&self, author: &str, graphemes: bool, job: &Job) -> Result<()> {
        self.change_scheme(author, job, |file| file.with_keys(toml::toml! { graphemes = graphemes })).await
    }

    /// Adds a convention's rule to the comparison rules.
    pub async fn adopt_convention(&self, author: &str, convention: Convention, job: &Job) -> Result<()> {
        let rules = self.snapshot().await?.1.comparison.rules.clone();
        self.set_comparison(author, &convention.added_to(rules), job).await
    }

    /// The scheme as the text of a TOML file, which can be changed and set again.
    pub async fn scheme_toml(&self) -> Result<String> {
        let (_, catalog) = self.snapshot().await?;
        Ok(catalog.file.to_stored())
    }

    /// The categories and the difficulties that samples have.
    pub(crate) async fn slices_in_use(&self) -> Result<(Vec<String>, Vec<String>)> {
        let cells = queries::tallies::cells_in_use(&mut self.begin_read().await?).await?;
        Ok(cells.into_iter().map(|cell| (cell.category, cell.difficulty)).unzip())
    }

    async fn change_scheme(
        &self,
        author: &str,
        job: &Job,
        change: impl Fn(&SchemeFile) -> Result<SchemeFile> + Send + Sync,
    ) -> Result<()> {
        self.write_catalog(NewBatch::new(BatchKind::Edit, author), job, |catalog| {
            Ok(Vec::from_iter(catalog.scheme_edit(&catalog.file, &change(&catalog.file)?)?))
        })
        .await?;
        Ok(())
    }
}

/// A scheme's entry with an id, a name and one more key. An empty name becomes the id.
fn entry(id: &str, name: &str, key: &str, value: toml::Value) -> toml::Table {
    let id = id.trim();
    let name = if name.trim().is_empty() { id } else { name.trim() };
    let mut entry = toml::toml! { id = id name = name };
    entry.insert(key.into(), value);
    entry
}

fn run_edits(catalog: &Catalog, change: &RunChange) -> Result<Vec<NewEdit>> {
    let run = catalog.run_named(&change.run)?;
    let log = &catalog.log;
    let mut edits = Vec::new();
    if let Some(name) = &change.name {
        let name = Run::checked_name(name)?;
        // A name that another run has in another Unicode form is written in that form, so that it is refused as taken.
        let namesake = catalog.runs.iter().find(|other| other.id != run.id && Run::is_same_name(&other.name, name));
        edits.extend(log.set(Field::Name.of(&run.id), namesake.map_or(name, |other| other.name.as_str())));
    }
    if let Some(group) = &change.prompt_group {
        let group = Some(group.trim()).filter(|group| !group.is_empty());
        edits.extend(
            log.set(Field::PromptGroup.of(&run.id), group.unwrap_or(&catalog.scheme().default_prompt_group().id)),
        );
    }
    for (field, switch) in [(Field::Diagnostic, change.diagnostic), (Field::Hidden, change.hidden)] {
        if let Some(is_on) = switch {
            // Off is stored as no value.
            edits.extend(log.set(field.of(&run.id), &is_on.then_some(true)));
        }
    }
    if change.primary_judge.is_none() && change.reasoning.is_none() {
        return Ok(edits);
    }

    let key = change.primary_judge.as_ref().or(run.primary.as_ref()).map_or("", String::as_str);
    let Some(judge) = run.judges.get(key) else {
        let name = &run.name;
        let known = run.judges.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
        return Err(input_error!(
            "`{name}` has no such judge. Its judges are [{known}].",
            "`{name}` 没有这个评审。现有评审：[{known}]。"
        ));
    };
    edits.extend(log.set(Field::PrimaryJudge.of(&run.id), key));
    if let Some(mode) = change.reasoning.as_deref().map(str::trim) {
        if key == RULES_MODEL && !mode.is_empty() {
            return Err(input_error!("the built-in judge has no reasoning mode.", "内置评审没有推理模式。"));
        }
        let judge = Judge { reasoning: (!mode.is_empty()).then(|| mode.to_owned()), ..judge.clone() };
        edits.extend(log.set(Field::Judge(key.to_owned()).of(&run.id), &judge));
    }
    Ok(edits)
}
