//! Reports: a leaderboard and a page for each run, with their figures as JSON and CSV, all from one snapshot.
//!
//! docs/releases.md lists the files.

mod board_page;
mod disclosure;
mod entry;
mod page_figures;
mod run_page;
mod samples;
mod spreadsheet;
mod wording;

use std::collections::HashMap;

use crate::files::report_page::{Block, Document};
use disclosure::Disclosure;
use entry::ReportedRun;
use samples::{RunLines, RunReportFiles};
use serde::{Deserialize, Serialize};
use tokio::task::block_in_place;
use ts_rs::TS;
use wording::Wording;

use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::base::json::pretty;
use crate::base::message::{Language, Localised, localised};
use crate::base::parallel::in_parallel;
use crate::features::audit::{BoardAudit, audits_in};
use crate::features::export::{SelectedSample, Selection};
use crate::features::output::OutputKind;
use crate::features::scores::{Board, PageBreakdown, RunScore, ScoreRequest, breakdown_in, intervals_in, scores_in};
use crate::files::names::{UniquePaths, safe_name};
use crate::files::package::Package;
use crate::model::log::BatchKind;
use crate::model::privacy::Scrubber;
use crate::model::versions::CURRENT;
use crate::model::{Catalog, Status};
use crate::store::version_view::VersionView;
use crate::store::{NewBatch, Workspace};

/// The file that lists what a report wrote. An export's has another name, so a report never takes an export for its own.
const CONTENTS: &str = "contents.json";
const RUNS: &str = "runs";

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct ReportRequest {
    pub folder: String,
    /// A frozen version, or `original`.
    pub version: Option<String>,
    /// Leaves out every image and text of the set. The workspace remembers the choice.
    pub private: Option<bool>,
    /// Adds every sample's label, prediction and judge's reason. Otherwise only a few of the worst cases show theirs.
    #[ts(as = "Option<bool>")]
    pub with_texts: bool,
    /// English unless it is `zh`.
    #[ts(as = "Option<Language>")]
    pub language: Language,
    /// Writes into a folder that has other content.
    #[ts(as = "Option<bool>")]
    pub overwrite: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct WrittenReport {
    /// The path of the leaderboard's HTML page.
    pub page: String,
    pub runs: usize,
    pub private: bool,
}

/// What every page of one report has in common.
struct ReportContext<'a> {
    words: Wording<'a>,
    dataset: String,
    version: String,
    time: String,
    disclosure: Disclosure,
    scrubber: &'a Scrubber,
    conflicts: usize,
    conflict_warning: Option<Localised>,
    /// The scores by page and block attribute, if the scheme is for documents.
    breakdown: Option<PageBreakdown>,
}

/// Removes each second opinion that judged fewer samples than the run's official judge. What it has not judged counts as
/// missing, so its score would say nothing about the model.
fn drop_partial_opinions(boards: &mut [Board]) {
    let judged = |run: &RunScore| run.judged.as_ref().map_or(0, |judged| judged.scored_records);
    let official =
        boards.iter().flat_map(|board| &board.runs).filter(|run| !run.second_opinion && run.judged.is_some());
    let official: HashMap<String, i64> = official.map(|run| (run.run_name.clone(), judged(run))).collect();
    for board in boards {
        board.runs.retain(|run| !run.second_opinion || Some(&judged(run)) >= official.get(&run.run_name));
    }
}

/// Writes a document as Markdown and as HTML, with its images.
fn write_pages(package: &mut Package, folder: &str, name: &str, document: &Document) -> Result<()> {
    for block in &document.blocks {
        if let Block::Image { path, bytes, .. } = block {
            package.write(&format!("{folder}{path}"), bytes)?;
        }
    }
    package.write(&format!("{folder}{name}.md"), document.markdown())?;
    package.write(&format!("{folder}{name}.html"), document.html())
}

impl Workspace {
    pub async fn report(&self, author: &str, request: &ReportRequest, job: &Job) -> Result<WrittenReport> {
        let version = request.version.as_deref().map_or(CURRENT, str::trim);
        let kind = OutputKind::new("report", version);
        let target = self.output_folder(&request.folder, CONTENTS, kind, request.overwrite, job).await?;
        let (mut db, now) = self.rederived_snapshot(job).await?;
        let new_privacy = request.private.filter(|private| *private != now.is_private());
        if new_privacy.is_some() {
            NewBatch::new(BatchKind::Job, author).check()?;
        }
        let version_view = VersionView::named(&mut db, &now, request.version.as_deref()).await?;
        version_view.verify(&mut db, job).await?;
        let disclosure = Disclosure::of(request, &now)?;
        let selection = Selection::whole(self, &mut db, &now, version_view, job).await?;
        let Selection { version_view, roots, scrubber, .. } = &selection;
        let catalog = &*version_view.catalog;
        let asked = ScoreRequest { version: request.version.clone(), ..ScoreRequest::default() };
        let mut scores = scores_in(&mut db, &now, &asked, job).await?;
        let intervals = intervals_in(&mut db, &now, &asked, job).await?;
        for board in &mut scores.boards {
            board.runs.retain(|score| selection.shown_runs().any(|run| run.name == score.run_name));
            for score in &mut board.runs {
                disclosure.count_tags(catalog.scheme(), &mut score.top_error_tags);
            }
        }
        if scores.boards.iter().all(|board| board.runs.is_empty()) {
            return Err(input_error!(
                "there is no run to report on. Add one first.",
                "没有可报告的模型，请先添加模型。"
            ));
        }
        drop_partial_opinions(&mut scores.boards);
        let audits: Vec<BoardAudit> =
            if version == CURRENT { audits_in(&mut db, &now, job).await? } else { Vec::new() };
        let is_for_documents = catalog.scheme().is_for_documents();
        let breakdown = if is_for_documents { Some(breakdown_in(&mut db, &now, &asked, job).await?) } else { None };
        let context = ReportContext {
            words: Wording { scheme: catalog.scheme(), is_chinese: matches!(request.language, Language::Zh) },
            dataset: version_view
                .frozen
                .as_ref()
                .map_or_else(|| self.name(), |frozen| frozen.version.dataset_id.clone()),
            version: version.to_owned(),
            time: format!("{:.0}", jiff::Timestamp::now()),
            disclosure,
            scrubber,
            conflicts: scores.conflicts,
            conflict_warning: scores.conflict_warning.clone(),
            breakdown,
        };
        let mut boards: Vec<Vec<ReportedRun>> = Vec::new();
        for (board, intervals) in scores.boards.iter().zip(&intervals).filter(|(board, _)| !board.runs.is_empty()) {
            let audited =
                audits.iter().filter(|audit| Some(&audit.judge) == board.judge.as_ref()).flat_map(|audit| &audit.runs);
            let entries = board.runs.iter().map(|score| ReportedRun {
                board,
                score,
                interval: intervals.get(&score.run_name).copied(),
                audit: audited.clone().find(|audit| audit.run == score.run_name && !audit.drawn.is_empty()),
            });
            boards.push(entries.collect());
        }

        // A run may be on several boards. Its page is made from the first on which it is no second opinion.
        let mut paths = UniquePaths::default();
        let mut runs: Vec<(ReportedRun, RunReportFiles)> = Vec::new();
        for entry in boards.iter().flatten() {
            let run = catalog.run_named(&entry.score.run_name)?;
            let has_page = runs.iter().any(|(other, _)| other.score.run_name == run.name);
            if !has_page && !entry.score.second_opinion {
                let folder = paths.reserve(&format!("{RUNS}/{}", safe_name(entry.name())), "/");
                runs.push((*entry, RunReportFiles::new(catalog, run, folder, &context)));
            }
        }
        let (staging, mut package) = target.staging()?;
        let makers = Vec::from_iter(runs.iter().map(|(_, files)| files.maker));
        let prepare = |selected: &[SelectedSample]| {
            let mut image_path = |SelectedSample { sample, .. }: &SelectedSample| {
                if sample.status == Status::Rejected { None } else { Some(paths.image(&sample.image.path, None).0) }
            };
            let placed: Vec<_> = selected.iter().map(|selected| (selected, image_path(selected))).collect();
            in_parallel(&placed, |(selected, image)| {
                let lines = image.iter().flat_map(|image| makers.iter().map(|run| run.lines(image, selected)));
                Ok(lines.collect())
            })
        };
        let write = |_, lines: Vec<RunLines>| {
            runs.iter_mut().zip(lines).try_for_each(|((_, files), lines)| files.add(&mut package, lines))
        };
        selection.each(&mut db, localised!("Writing reports", "正在生成报告"), prepare, write).await?;
        let shown = disclosure.shown_cases(&Vec::from_iter(runs.iter().map(|(_, files)| files)));
        let staged = block_in_place(|| {
            for (entry, files) in &runs {
                let page = run_page::page(&context, entry, files, &shown, roots);
                write_pages(&mut package, &files.folder, "report", &page)?;
                package.write(&format!("{}summary.json", files.folder), pretty(&entry.summary(&context)))?;
            }
            let links = runs.iter().map(|(entry, files)| (entry.name().to_owned(), format!("{}report", files.folder)));
            let page = board_page::page(&context, &boards, scores.shape_warning.as_ref(), links.collect());
            write_pages(&mut package, "", "leaderboard", &page)?;
            package.write("leaderboard.csv", board_page::leaderboard_csv(&context, &boards))?;
            target.prepare(staging, package)
        })?;
        drop(db);
        if let Some(private) = new_privacy {
            // The choice is saved when only renames are left, so that a report that fails changes nothing.
            let plan = |catalog: &Catalog| Ok(Vec::from_iter(catalog.set_private(private)));
            self.write_catalog(NewBatch::new(BatchKind::Job, author), &Job::default(), plan).await?;
        }
        block_in_place(|| staged.publish())?;
        let page = target.folder.join("leaderboard.html").display().to_string();
        Ok(WrittenReport { page, runs: runs.len(), private: disclosure == Disclosure::Figures })
    }
}
