//! Each command, as a call to core.

use std::error::Error;
use std::path::Path;

use errata_api::UserSettings;
use errata_core::edits::{Gesture, NewCategory, NewTag, RunChange, read_edit_lines};
use errata_core::import::{self, AddRunRequest, ImportReport, ImportRequest};
use errata_core::review::{Listed, Query};
use errata_core::scores::ScoreRequest;
use errata_core::{Applied, Estimate, Job, Kind, Workspace};
use serde_json::json;

use super::arguments::{
    AddRun, Author, Backup, Command, Edit, Fold, Import, List, On, Restore, Run, Scheme, Score, Show,
};
use super::page_tables;
use super::tables::{self, counted};
use super::terminal::{Output, warn};

pub type Outcome = Result<Output, Box<dyn Error>>;

pub struct Context<'a> {
    pub home: &'a UserSettings,
    pub job: &'a Job,
}

impl Context<'_> {
    pub async fn run(&self, command: Command) -> Outcome {
        match command {
            Command::Import(flags) => self.import(flags).await,
            Command::AddRun(on) => self.within(on, Self::add_run).await,
            Command::Score(on) => self.within(on, Self::score).await,
            Command::List(on) => self.within(on, Self::list).await,
            Command::Show(on) => self.within(on, Self::show).await,
            Command::Edit(on) => self.within(on, Self::edit).await,
            Command::Settle(on) => self.within(on, Self::settle).await,
            Command::Undo(on) => self.within(on, Self::undo).await,
            Command::Redo(on) => self.within(on, Self::redo).await,
            Command::Export(on) => self.within(on, Self::export).await,
            Command::Backup(on) => self.back_up(on).await,
            Command::Restore(on) => self.restore(on).await,
            Command::Metric { .. } => unreachable!("it streams, and has no result to print"),
            Command::Synth(command) => self.synth(command).await,
            Command::Run(on) => self.within(on, Self::runs).await,
            Command::Scheme(on) => self.within(on, Self::scheme).await,
            Command::Calling(command) => self.call(command).await,
            Command::Auditing(command) => self.audit_or_publish(command).await,
            Command::Curation(command) => self.curate(command).await,
            Command::Teamwork(command) => self.work_together(command).await,
        }
    }

    pub async fn within<Flags: clap::Args>(
        &self,
        on: On<Flags>,
        work: impl AsyncFnOnce(&Self, &Workspace, Flags) -> Outcome,
    ) -> Outcome {
        let workspace = Workspace::open(&on.workspace).await?;
        workspace.migration_notice().inspect(|notice| warn(&format!("note: {notice}")));
        let outcome =
            match work(self, &workspace, on.flags).await.map_err(|error| error.downcast::<errata_core::Error>()) {
                Ok(output) => Ok(output),
                Err(Ok(error)) => Err(workspace.diagnose(*error).await.into()),
                Err(Err(error)) => Err(error),
            };
        workspace.close().await;
        outcome
    }

    pub fn author(&self, Author { author }: Author) -> String {
        author.map_or_else(|| self.home.author(), |name| name.trim().to_owned())
    }

    async fn import(&self, flags: Import) -> Outcome {
        let Import { workspace, dry_run, author, .. } = flags;
        let request = ImportRequest {
            allowed_folders: flags.table.images.iter().skip(1).cloned().collect(),
            path: flags.path,
            format: flags.format,
            labels: flags.labels,
            kind: flags.kind,
            text_field: flags.text_field,
            table: flags.table.into(),
            scheme: flags.scheme,
            replace_labels: flags.replace_labels,
            match_names: flags.match_names,
            skip_invalid: flags.skip_invalid,
        };
        let (author, verb) = (self.author(author), if dry_run { "Would import" } else { "Imported" });
        if workspace.exists() {
            let extend = async |_: &Self, open: &Workspace, ()| {
                let report = match dry_run {
                    true => import::preview(Some(open), &request, self.job).await?,
                    false => open.import(&author, &request, self.job).await?,
                };
                Ok(imported(report, verb))
            };
            return self.within(On { workspace, flags: () }, extend).await;
        }
        let report = match dry_run {
            true => import::preview(None, &request, self.job).await?,
            false => import::import(&workspace, &author, &request, self.job).await?,
        };
        Ok(imported(report, verb))
    }

    async fn back_up(&self, On { workspace, flags }: On<Backup>) -> Outcome {
        let backup = errata_core::back_up(&workspace, flags.destination.as_deref(), self.job).await?;
        Ok(Output::new(format!("Wrote and checked {}", backup.path), &backup))
    }

    async fn restore(&self, On { workspace, flags }: On<Restore>) -> Outcome {
        let restored = errata_core::restore(&workspace, &flags.backup, self.job).await?;
        let kept = restored.kept.as_ref().map(|kept| format!(" What it replaced is kept as {kept}"));
        Ok(Output::new(format!("Restored {}.{}", restored.path, kept.unwrap_or_default()), &restored))
    }

    async fn add_run(&self, workspace: &Workspace, flags: AddRun) -> Outcome {
        let AddRun { name, predictions, judge, prompt_group, reasoning, skip_invalid, author } = flags;
        let request = AddRunRequest { name, predictions, judge, prompt_group, reasoning, skip_invalid };
        let report = workspace.add_run(&self.author(author), &request, self.job).await?;
        Ok(Output::new(tables::runs_read(&report), &report).with_notices(report.notices))
    }

    async fn score(&self, workspace: &Workspace, flags: Score) -> Outcome {
        let Score { view, attribute, breakdown, intervals } = flags;
        if let Some(name) = &attribute {
            let known: Vec<String> = workspace.attributes().await?.into_iter().map(|known| known.name).collect();
            if !known.contains(name) {
                return Err(format!(
                    "no sample has the attribute `{name}`. The attributes are [{}].",
                    known.join(", ")
                )
                .into());
            }
        }
        let request = ScoreRequest { attribute, ..view.into() };
        let scores = workspace.scores(&request).await?;
        let intervals = if intervals { workspace.intervals(&request).await? } else { Vec::new() };
        let intervals: Vec<Vec<Option<Estimate>>> = (scores.boards.iter().zip(intervals))
            .map(|(board, intervals)| board.runs.iter().map(|run| intervals.get(&run.run_name).copied()).collect())
            .collect();
        let mut summary = scores.to_summary();
        for (board, intervals) in intervals.iter().enumerate() {
            for (run, interval) in intervals.iter().enumerate() {
                summary["boards"][board]["runs"][run]["interval"] = json!(interval);
            }
        }
        let mut text = tables::boards(&scores, &intervals);
        if breakdown {
            let breakdown = workspace.page_breakdown(&request).await?;
            (summary["breakdown"], text) = (json!(breakdown), text + &page_tables::breakdown(&breakdown));
        }
        Ok(Output::new(text, &summary))
    }

    async fn list(&self, workspace: &Workspace, List { queue, filter, sort, descending, limit }: List) -> Outcome {
        let listed = workspace.list(&Query { queue, filter: filter.parse()?, sort, descending, limit }).await?;
        let row = |Listed { id, status, reason }: &Listed| json!({"id": id, "reason": reason.as_ref().map_or("", |reason| &reason.en), "status": status});
        Ok(Output::new(tables::queue(&listed), &listed.iter().map(row).collect::<Vec<_>>()))
    }

    async fn show(&self, workspace: &Workspace, Show { id, doubts }: Show) -> Outcome {
        let id = workspace.stored_id(&id).await?;
        let sample = workspace.sample(&id).await?;
        let (mut text, mut json) = (tables::sample(&sample), json!(sample));
        if sample.kind == Kind::Page || workspace.overview().await?.scheme.is_for_documents() {
            let results = workspace.page_results(&id).await?;
            (json["page_results"], text) = (json!(results), text + &page_tables::page(&sample, &results));
        }
        if doubts {
            let doubts = workspace.doubts(&id, None).await?;
            text += &format!("\n\n{}", super::curation::tables::doubts(&doubts));
            json["doubts"] = json!(doubts);
            let verdicts = workspace.doubtful_verdicts(&id).await?;
            text.extend(verdicts.iter().map(super::auditing::tables::doubtful_verdict));
            json["doubtful_verdicts"] = json!(verdicts);
        }
        Ok(Output::new(text, &json))
    }

    async fn edit(&self, workspace: &Workspace, Edit { file, reason, author }: Edit) -> Outcome {
        let lines = match file.filter(|file| file != Path::new("-")) {
            Some(file) => read_edit_lines(
                errata_core::open_file(&file).map_err(|error| format!("{}: {error}", file.display()))?,
                &file,
            )?,
            None => read_edit_lines(std::io::stdin(), Path::new("standard input"))?,
        };
        Ok(applied(
            "Made",
            &workspace.edit(&self.author(author), &lines, Gesture { id: None, reason: &reason }, self.job).await?,
        ))
    }

    async fn undo(&self, workspace: &Workspace, author: Author) -> Outcome {
        Ok(reversed("Took back", &workspace.undo(&self.author(author), self.job).await?))
    }

    async fn redo(&self, workspace: &Workspace, author: Author) -> Outcome {
        Ok(reversed("Brought back", &workspace.redo(&self.author(author), self.job).await?))
    }

    async fn runs(&self, workspace: &Workspace, flags: Run) -> Outcome {
        let Run { name, rename, prompt_group, hidden, diagnostic, primary_judge, reasoning, remove, author } = flags;
        if let Some(run) = name.as_ref().filter(|_| remove) {
            workspace.remove_run(&self.author(author), run, self.job).await?;
        } else if let Some(run) = name {
            let change = RunChange { run, name: rename, prompt_group, diagnostic, hidden, reasoning, primary_judge };
            workspace.change_run(&self.author(author), &change, self.job).await?;
        }
        let runs = workspace.overview().await?.runs;
        Ok(Output::new(tables::runs(&runs), &runs))
    }

    async fn scheme(&self, workspace: &Workspace, flags: Scheme) -> Outcome {
        let (author, name) = (self.author(flags.author), flags.name.unwrap_or_default());
        let text = if let Some(scheme) = flags.set {
            workspace.set_scheme(&author, &scheme, self.job).await.map(|()| format!("Changed the scheme to {scheme}."))
        } else if let Some(id) = flags.add_category {
            let category = NewCategory { id, name, weight: flags.weight.unwrap_or_default() };
            workspace
                .add_category(&author, &category, self.job)
                .await
                .map(|()| format!("Added the category {}.", category.id))
        } else if let Some(id) = flags.add_tag {
            let tag = NewTag { id, name, severe: flags.severe };
            workspace.add_tag(&author, &tag, self.job).await.map(|()| format!("Added the tag {}.", tag.id))
        } else if flags.fold.is_some() || flags.ignore.is_some() {
            let mut rules = workspace.overview().await?.scheme.comparison;
            if let Some(folds) = flags.fold {
                [rules.case, rules.spacing, rules.punctuation, rules.width] =
                    [Fold::Case, Fold::Spacing, Fold::Punctuation, Fold::Width].map(|fold| folds.contains(&fold));
            }
            rules.ignore = flags.ignore.unwrap_or(rules.ignore);
            rules.ignore.retain(|pattern| !pattern.is_empty());
            workspace.set_comparison(&author, &rules, self.job).await.map(|()| "Changed the comparison rules.".into())
        } else {
            workspace.scheme_toml().await
        };
        Ok(Output::new(text?, &workspace.overview().await?.scheme))
    }
}

fn imported(report: ImportReport, verb: &str) -> Output {
    let ImportReport { samples, new_samples, labelled, scheme, .. } = &report;
    let samples = counted(*samples, "sample");
    let rarer = [
        (report.removed_samples, "removed"),
        (report.withdrawn, "with values withdrawn"),
        (report.proposed, "with a proposal"),
    ];
    let rarer: String =
        rarer.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!(", {count} {what}")).collect();
    let head = format!("{verb} {samples} ({new_samples} new, {labelled} labelled{rarer}) under the scheme {scheme}.");
    Output::new(format!("{head}\n{}", tables::runs_read(&report)).trim_end().into(), &report)
        .with_notices(report.notices)
}

fn reversed(verb: &str, reversal: &errata_core::edits::Reversal) -> Output {
    Output::new(format!("{verb} {}, made at {}.", reversal.what, reversal.time), reversal)
}

pub fn applied(verb: &str, applied: &Applied) -> Output {
    let (edits, samples) = (counted(applied.edits, "change"), counted(applied.samples.len(), "sample"));
    let text = match (applied.edits, applied.samples.len()) {
        (0, _) => "Nothing changed.".into(),
        (_, 0) => format!("{verb} {edits} to the workspace."),
        _ => format!("{verb} {edits} to {samples}."),
    };
    Output::new(text, applied)
}
