//! Everything that the window can ask for, with the type of each request and answer.

use std::path::Path;

use errata_core::audit::{AuditDraw, BlindAnswer, BlindItem, BoardAudit, DoubtfulVerdict, JudgeComparison, Revealed};
use errata_core::doubts::{
    Agreement, CheckCounts, ConsensusLabel, ConsensusPreview, ConsensusRequest, DoubtView, RunConfusions,
};
use errata_core::edits::{
    EditLine, Gesture, NewCategory, NewTag, ReplacePreview, Replacement, Reshaping, RunChange, Settlement,
};
use errata_core::export::{ExportFormat, ExportReport, ExportRequest, FormatChoice, PagesExport};
use errata_core::import::{self, AddRunRequest, ImportReport, ImportRequest, ProposeReport, ProposeRequest};
use errata_core::inference::{self, CallDefaults, CallJob, CallPlan, CallRequest, Trial};
use errata_core::pages::{self, PageResults, TableComparison};
use errata_core::report::{ReportRequest, WrittenReport};
use errata_core::review::{
    Attribute, FirstPage, Listed, Overview, Place, Query, QueueEvent, QueuePage, Row, SampleView,
};
use errata_core::scheme::{SchemeChoice, built_in_schemes};
use errata_core::scores::{CompareRequest, HeadToHead, PageBreakdown, ScoreRequest, Scores};
use errata_core::spot_check::{DrawRequest, SpotCheck};
use errata_core::team::{MergeReport, PatchReport, PatchRequest, ShareRequest, SharesReport, Team};
use errata_core::training::TaskExamples;
use errata_core::validation::{CheckReport, CheckRequest, Relinked};
use errata_core::versions::{DiffRequest, Difference, FreezeRequest, RevertRequest, Version};
use errata_core::{Applied, Filter, Job, Result, Task};
use errata_metrics::comparison::ComparisonRules;
use errata_metrics::diff::Piece;
use errata_metrics::document::cdm::{self, FormulaMatch};
use errata_metrics::document::table::{Grid, GridChange};
use errata_metrics::interval::Estimate;
use futures_util::future::BoxFuture;
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::task::block_in_place;
use ts_rs::TS;

use crate::bindings::Bindings;
use crate::reviewing::OpenedQueue;
use crate::{Demo, Poll, PreferenceChange, Session, SessionState, errors};

/// One list gives both the dispatch and the TypeScript, so the two cannot drift apart.
macro_rules! operations {
    ($session:ident: $($(#[doc = $doc:literal])* $name:ident($request:pat => $Request:ty) -> $Response:ty $body:block)*) => {
        impl Session {
            /// Runs an operation by name, and gives its answer as JSON. Boxed, or each caller would compile them all.
            pub fn call<'a>(&'a self, operation: &'a str, request: Value) -> BoxFuture<'a, Result<Box<RawValue>>> {
                Box::pin(async move {
                    match self.dispatch(operation, request).await {
                        Err(error) => Err(self.diagnose(error).await),
                        answer => answer,
                    }
                })
            }

            async fn dispatch(&self, operation: &str, request: Value) -> Result<Box<RawValue>> {
                let $session = self;
                let malformed = |cause| errors::malformed_request(cause).at(operation);
                match operation {
                    $(stringify!($name) => {
                        let $request: $Request = serde_json::from_value(request).map_err(malformed)?;
                        let response: Result<$Response> = Box::pin(async move { $body }).await;
                        serde_json::value::to_raw_value(&response?).map_err(malformed)
                    })*
                    _ => Err(errors::unknown_operation(operation)),
                }
            }
        }

        /// The text of ui/src/api/bindings.ts.
        pub fn typescript() -> String {
            let mut bindings = Bindings::new();
            $(bindings.add::<$Request, $Response>(stringify!($name), &[$($doc),*]);)*
            bindings.finish()
        }
    };
}

macro_rules! requests {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* })*) => {
        $(#[derive(Deserialize, TS)] struct $name { $($(#[$attribute])* $field: $type),* })*
    };
}

requests! {
    OfFile { path: String }
    OfRun { run: String }
    OfJob { id: u32 }
    OfTicket { ticket: u32 }
    QueueRequest { query: Query, sample: Option<String>, page_size: usize }
    PageRequest { queue: u32, start: usize, count: usize }
    InQueue { queue: u32, sample: String }
    FromPosition { queue: u32, position: Option<usize> }
    SightingRequest { queue: u32, sample: String, sighting: QueueEvent }
    OfServer { url: String }
    KeyRequest { url: String, key: Option<String> }
    TrialRequest { request: CallRequest, sample: Option<String> }
    RejudgeRequest { sample: String, run: Option<String> }
    OfSample { id: String }
    OfScheme { scheme: String }
    DemoRequest { fresh: bool, #[ts(optional)] pages: Option<bool> }
    OfMarkup { markup: String }
    SaveRendering { part: errata_core::training::LabelPart, file: String, #[ts(optional)] overwrite: Option<bool> }
    Rollout { task: errata_core::Kind, gt: String, pred: String }
    MarkupPair { gt: String, pred: String }
    TableRequest { markup: String, change: GridChange }
    ReshapeRequest { sample: String, change: Reshaping }
    ImportInto { workspace: String, source: ImportRequest }
    RowsRequest { ids: Vec<String>, run: Option<String>, #[ts(optional)] judge: Option<String> }
    TextsRequest { left: String, rights: Vec<String> }
    EditRequest { edits: Vec<EditLine>, gesture: Option<String>, #[ts(optional)] reason: Option<String> }
    SaveRequest {
        sample: String, label: String, seen: Option<String>, gesture: String, #[ts(optional)] reason: Option<String>,
        #[ts(optional)] region: Option<String>
    }
    FieldRequest { edit: EditLine, seen: String, gesture: String }
    DoubtsRequest { sample: String, label: Option<String> }
    OfSamples { samples: Vec<String> }
    WaiveRequest { keys: Vec<String>, reason: Option<String> }
    RestoreRequest { sample: String, edit: String }
    RestoreBackupRequest { workspace: String, backup: String }
}

operations! { session:
    session(() => ()) -> SessionState { Ok(session.state()) }
    set_preferences(change => PreferenceChange) -> SessionState {
        session.home.set_preferences(change).map(|()| session.state())
    }
    open(file => OfFile) -> SessionState { session.open(Path::new(&file.path)).await.map(|()| session.state()) }
    /// `fresh` discards earlier edits to the demo.
    open_demo(demo => DemoRequest) -> SessionState {
        let which = if demo.pages == Some(true) { Demo::Pages } else { Demo::Screenshots };
        session.open_demo(which, demo.fresh).await.map(|()| session.state())
    }
    close(() => ()) -> SessionState {
        session.close().await;
        Ok(session.state())
    }
    /// A job. The request is a new file or a folder; null means the workspace's own folder.
    back_up(destination => Option<String>) -> errata_core::Backup {
        session.workspace()?.back_up(destination.as_deref().map(Path::new), &session.start_job()).await
    }
    /// A job. If `workspace` is the open one, it is closed afterwards.
    restore_backup(request => RestoreBackupRequest) -> errata_core::Restored {
        session.restore(Path::new(&request.workspace), Path::new(&request.backup)).await
    }
    forget_recent(file => OfFile) -> SessionState { session.home.forget(&file.path).map(|()| session.state()) }
    /// Cheap enough to poll a few times a second. It works with no workspace open.
    pulse(() => ()) -> Poll { session.pulse().await }
    /// Stops the read that was sent with this ticket, if it is still under way.
    abandon(read => OfTicket) -> () {
        session.abandon(read.ticket);
        Ok(())
    }
    cancel_job(() => ()) -> () {
        session.cancel_jobs();
        Ok(())
    }

    /// A job, against the open workspace if there is one. It fails with `broken_lines` where `skip_invalid` would help.
    preview_import(request => ImportRequest) -> ImportReport {
        import::preview(session.workspace().ok().as_ref(), &request, &session.start_job()).await
    }
    /// A job. The folders to allow when an import fails with `outside_folder`.
    outside_folders(request => ImportRequest) -> Vec<String> { import::outside_folders(&request, &session.start_job()) }
    preview_table(request => ImportRequest) -> import::TablePreview {
        import::preview_table(session.workspace().ok().as_ref(), &request).await
    }
    /// A job. It makes or extends `workspace`, and opens it.
    import(request => ImportInto) -> ImportReport {
        session.import(Path::new(&request.workspace), &request.source).await
    }
    /// A job.
    add_run(request => AddRunRequest) -> ImportReport {
        session.workspace()?.add_run(&session.home.author(), &request, &session.start_job()).await
    }
    export_formats(() => ()) -> Vec<FormatChoice> { Ok(ExportFormat::choices()) }

    parse_filter(written => String) -> Filter { written.parse::<Filter>() }

    preview_export(request => ExportRequest) -> ExportReport { session.workspace()?.preview_export(&request).await }
    /// A job.
    export(request => ExportRequest) -> ExportReport {
        session.workspace()?.export(&request, &session.start_job()).await
    }

    /// A job.
    report(request => ReportRequest) -> WrittenReport {
        session.workspace()?.report(&session.home.author(), &request, &session.start_job()).await
    }
    /// Whether reports leave out the set's images and texts, unless a request says otherwise.
    is_private(() => ()) -> bool { session.workspace()?.is_private().await }

    schemes(() => ()) -> Vec<SchemeChoice> { Ok(built_in_schemes()) }
    set_scheme(request => OfScheme) -> () {
        session.workspace()?.set_scheme(&session.home.author(), &request.scheme, &Job::default()).await
    }
    add_category(category => NewCategory) -> () {
        session.workspace()?.add_category(&session.home.author(), &category, &Job::default()).await
    }
    add_tag(tag => NewTag) -> () { session.workspace()?.add_tag(&session.home.author(), &tag, &Job::default()).await }
    set_comparison(rules => ComparisonRules) -> () {
        session.workspace()?.set_comparison(&session.home.author(), &rules, &Job::default()).await
    }
    change_run(change => RunChange) -> () {
        session.workspace()?.change_run(&session.home.author(), &change, &Job::default()).await
    }
    /// A job.
    remove_run(request => OfRun) -> () {
        session.workspace()?.remove_run(&session.home.author(), &request.run, &session.start_job()).await
    }
    judge_by_rules(request => OfRun) -> () {
        session.workspace()?.judge_by_rules(&session.home.author(), &request.run, &Job::default()).await
    }

    call_defaults(() => ()) -> CallDefaults { session.call_defaults().await }
    /// Counts, and contacts nothing. It needs no address or key yet.
    plan_calls(request => CallRequest) -> CallPlan { session.workspace()?.plan_calls(&request).await }
    /// One request, stored nowhere. With no `sample`, the plan's first, else the first that is ready.
    try_call(trial => TrialRequest) -> Trial {
        session.workspace()?.try_call(&trial.request, trial.sample.as_deref()).await
    }
    /// Answers at once. The job goes on until it ends, is cancelled, or the workspace is closed.
    start_calls(request => CallRequest) -> CallJob { session.start_calls(request).await }
    /// A job for each run, or for `run`, whose verdict on the sample is stale or missing, with the server last used
    /// for its judge. Fails with `not_found` when this person has not called that judge before.
    rejudge(request => RejudgeRequest) -> Vec<CallJob> { session.rejudge(&request.sample, request.run.as_deref()).await }
    /// Oldest first. Cheap enough to poll.
    call_jobs(() => ()) -> Vec<CallJob> { Ok(session.call_jobs()) }
    /// Cancels a job, and keeps it listed even if it has just ended.
    stop_calls(job => OfJob) -> () {
        session.stop_calls(job.id);
        Ok(())
    }
    /// Cancels a running job, or forgets one that has ended.
    end_calls(job => OfJob) -> () {
        session.end_calls(job.id);
        Ok(())
    }
    /// Puts a server's key in the system keychain; null removes it.
    set_key(request => KeyRequest) -> () { inference::set_key(&request.url, request.key.as_deref()) }
    /// Fails where the system has no keychain.
    has_key(server => OfServer) -> bool { inference::has_key(&server.url) }
    read_prompt(file => OfFile) -> String { inference::read_prompt(Path::new(&file.path)) }

    overview(() => ()) -> Overview { session.interactive()?.overview().await }
    attributes(() => ()) -> Vec<Attribute> { session.reviewing()?.attributes(&session.workspace()?).await }
    list(query => Query) -> Vec<Listed> { session.workspace()?.list(&query).await }
    /// The ids of `list`, and nothing else.
    ids(query => Query) -> Vec<String> {
        Ok(session.workspace()?.list(&query).await?.into_iter().map(|listed| listed.id).collect())
    }
    first_page(query => Query) -> FirstPage { session.workspace()?.first_page(&query).await }
    /// Fixes a queue's samples and order for reviewing, and closes the one before it.
    open_queue(QueueRequest { query, sample, page_size } => QueueRequest) -> OpenedQueue {
        session.reviewing()?.open_queue(&session.workspace()?, &query, sample.as_deref(), page_size).await
    }
    queue_page(PageRequest { queue, start, count } => PageRequest) -> QueuePage {
        session.reviewing()?.queue(queue).await?.page(&session.interactive()?, start, count).await
    }
    queue_position(InQueue { queue, sample } => InQueue) -> Option<usize> {
        Ok(session.reviewing()?.queue(queue).await?.position_of(&sample))
    }
    /// The position of the first entry that is not done after this one, else before it.
    next_open(FromPosition { queue, position } => FromPosition) -> Option<usize> {
        session.reviewing()?.queue(queue).await?.next_open(&session.interactive()?, position).await
    }
    note_in_queue(SightingRequest { queue, sample, sighting } => SightingRequest) -> () {
        session.reviewing()?.queue(queue).await?.note(&sample, sighting);
        Ok(())
    }
    rows(request => RowsRequest) -> Vec<Row> {
        session.interactive()?.rows(&request.ids, request.run.as_deref(), request.judge.as_deref()).await
    }
    sample(request => OfSample) -> SampleView { session.interactive()?.sample(&request.id).await }
    /// `left` against each of `rights`.
    diffs(texts => TextsRequest) -> Vec<Vec<Piece>> { session.interactive()?.text_diffs(&texts.left, &texts.rights).await }
    scores(request => ScoreRequest) -> Scores {
        let is_from_tallies = request.attribute.is_none() && request.version.is_none() && !request.common;
        if is_from_tallies { session.interactive() } else { session.workspace() }?.scores(&request).await
    }
    /// For each board of `scores`, in the same order, each run's 95% sampling interval.
    intervals(request => ScoreRequest) -> Vec<IndexMap<String, Estimate>> { session.workspace()?.intervals(&request).await }
    compare(request => CompareRequest) -> HeadToHead { session.workspace()?.compare(&request).await }
    place(() => ()) -> Option<Place> { session.interactive()?.place().await }
    set_place(place => Place) -> () { session.interactive()?.set_place(&place).await }

    /// One gesture, all or none. Calls that share a `gesture` id are undone together.
    edit(request => EditRequest) -> Applied {
        let gesture = Gesture { id: request.gesture.as_deref(), reason: request.reason.as_deref().unwrap_or_default() };
        session.interactive()?.edit(&session.home.author(), &request.edits, gesture, &Job::default()).await
    }
    /// `seen` is the label as the editor last loaded or saved it. If someone has changed it since, both texts are kept.
    save_label(SaveRequest { sample, label, seen, gesture, reason, region } => SaveRequest) -> Applied {
        let gesture = Gesture { id: Some(&gesture), reason: reason.as_deref().unwrap_or_default() };
        let (author, place) = (session.home.author(), (sample.as_str(), region.as_deref()));
        session.interactive()?.save_content(&author, place, &label, seen.as_deref(), gesture).await
    }
    /// The same for a model's text, such as a run's prediction. Where there was no text, the label is then model-made.
    take_label(SaveRequest { sample, label, seen, gesture, reason, region } => SaveRequest) -> Applied {
        let gesture = Gesture { id: Some(&gesture), reason: reason.as_deref().unwrap_or_default() };
        let (author, place) = (session.home.author(), (sample.as_str(), region.as_deref()));
        session.interactive()?.take_content(&author, place, &label, seen.as_deref(), gesture).await
    }
    /// For a note or an attribute. In a conflict it replaces only the side whose text is `seen`.
    save_field(FieldRequest { edit, seen, gesture } => FieldRequest) -> Applied {
        let gesture = Gesture { id: Some(&gesture), reason: "" };
        session.interactive()?.save_field(&session.home.author(), &edit, &seen, gesture).await
    }
    settle(request => Settlement) -> Applied {
        session.interactive()?.settle(&session.home.author(), &request, &Job::default()).await
    }
    /// A job, and one gesture. Conflicts that do not offer the choice stay open.
    settle_all(request => Settlement) -> Applied {
        session.workspace()?.settle_all(&session.home.author(), &request, &session.start_job()).await
    }
    /// Gives a field the value that `edit` gave it.
    restore(request => RestoreRequest) -> Applied {
        session.interactive()?.restore(&session.home.author(), &request.sample, &request.edit).await
    }
    /// Fails with `not_found` when there is nothing to undo.
    undo(() => ()) -> errata_core::edits::Reversal { session.workspace()?.undo(&session.home.author(), &Job::default()).await }
    /// The same, but it stops at a job, and at an import that is not the last thing done.
    undo_or_ask(() => ()) -> errata_core::edits::Undoing {
        session.workspace()?.undo_or_ask(&session.home.author(), &Job::default()).await
    }
    redo(() => ()) -> errata_core::edits::Reversal { session.workspace()?.redo(&session.home.author(), &Job::default()).await }

    /// Of `label`, the text in the editor; null means the stored label.
    doubts(request => DoubtsRequest) -> Vec<DoubtView> {
        session.reviewing()?.doubts(&request.sample, request.label.as_deref()).await
    }
    /// What the runs vote for on one sample. Null with fewer than two predictions.
    draft(request => OfSample) -> Option<ConsensusLabel> { session.workspace()?.draft(&request.id).await }
    self_check_counts(filter => Filter) -> CheckCounts { session.workspace()?.self_check_counts(&filter).await }
    agreement(() => ()) -> Agreement { session.workspace()?.agreement().await }
    confusions(() => ()) -> Vec<RunConfusions> { session.workspace()?.confusions().await }
    preview_consensus(request => ConsensusRequest) -> ConsensusPreview {
        session.workspace()?.preview_consensus(&request).await
    }
    /// A job, and one gesture.
    label_by_consensus(request => ConsensusRequest) -> Applied {
        session.workspace()?.label_by_consensus(&session.home.author(), &request, &session.start_job()).await
    }
    spot_check(() => ()) -> Option<SpotCheck> { session.interactive()?.spot_check().await }
    draw_spot_check(request => DrawRequest) -> () {
        session.workspace()?.draw_spot_check(&session.home.author(), request).await
    }
    preview_replace(request => Replacement) -> ReplacePreview { session.workspace()?.preview_replace(&request).await }
    /// A job, and one gesture.
    replace(request => Replacement) -> Applied {
        session.workspace()?.replace(&session.home.author(), &request, &session.start_job()).await
    }
    /// A job.
    propose(request => ProposeRequest) -> ProposeReport {
        session.workspace()?.propose(&session.home.author(), &request, &session.start_job()).await
    }

    page_results(request => OfSample) -> PageResults { session.interactive()?.page_results(&request.id).await }
    page_breakdown(request => ScoreRequest) -> PageBreakdown { session.workspace()?.page_breakdown(&request).await }
    /// One gesture. Gives the regions that it leaves.
    reshape(request => ReshapeRequest) -> Vec<String> {
        session.interactive()?.reshape(&session.home.author(), &request.sample, &request.change).await
    }
    /// A job.
    export_pages(request => PagesExport) -> ExportReport {
        session.workspace()?.export_pages(&request, &session.start_job()).await
    }
    table_grid(table => OfMarkup) -> Grid { block_in_place(|| pages::table_grid(&table.markup)) }
    change_table(table => TableRequest) -> String { block_in_place(|| pages::change_table(&table.markup, &table.change)) }
    compare_tables(pair => MarkupPair) -> TableComparison { block_in_place(|| pages::compare_tables(&pair.gt, &pair.pred)) }
    explain_formula(pair => MarkupPair) -> FormulaMatch { Ok(block_in_place(|| cdm::explain(&pair.gt, &pair.pred))) }

    task_examples(task => Task) -> TaskExamples { session.workspace()?.task_examples(task).await }
    reward(rollout => Rollout) -> f64 { block_in_place(|| pages::reward(rollout.task, &rollout.gt, &rollout.pred)) }

    preview_capture(request => errata_core::training::CapturePreviewRequest) -> errata_core::training::CapturePreview {
        session.workspace()?.preview_capture(&request).await
    }
    /// A job.
    write_captures(request => errata_core::training::CaptureRequest) -> errata_core::training::MadeReport {
        session.workspace()?.write_captures(&request, &session.start_job()).await
    }
    /// Null means Overall for pages, else the scheme's metric.
    compare_captures(metric => Option<errata_core::TextMetric>) -> errata_core::scores::CaptureComparison {
        session.workspace()?.compare_captures(metric).await
    }

    preview_charts(recipe => errata_core::training::ChartRecipe) -> Vec<errata_core::training::ChartPreview> { block_in_place(|| recipe.previews()) }
    /// A job. It needs no workspace.
    write_charts(request => errata_core::training::ChartsRequest) -> errata_core::training::MadeReport {
        errata_core::training::write_charts(session.workspace().ok().as_ref(), &request, &session.start_job()).await
    }

    drawn_parts(request => OfSample) -> Vec<errata_core::training::DrawnPart> { session.workspace()?.drawn_parts(&request.id).await }
    preview_damage(request => errata_core::training::DamageRequest) -> errata_core::training::DamagePreview {
        session.workspace()?.preview_damage(&request).await
    }
    /// A job.
    write_pairs(request => errata_core::training::PairsRequest) -> errata_core::training::MadeReport {
        session.workspace()?.write_pairs(&request, &session.start_job()).await
    }

    rendering(part => errata_core::training::LabelPart) -> errata_core::training::RenderedLabel { session.workspace()?.rendering(&part).await }
    save_rendering(request => SaveRendering) -> errata_core::training::SavedRendering {
        session.workspace()?.save_rendering(&request.part, Path::new(&request.file), request.overwrite == Some(true)).await
    }

    audits(() => ()) -> Vec<BoardAudit> { session.workspace()?.audits().await }
    /// Gives the newly drawn samples, by run.
    draw_audit(request => AuditDraw) -> IndexMap<String, Vec<String>> {
        session.workspace()?.draw_audit(&session.home.author(), &request).await
    }
    next_blind(() => ()) -> Option<BlindItem> { session.workspace()?.next_blind().await }
    answer_blind(answer => BlindAnswer) -> Revealed { session.workspace()?.answer_blind(&session.home.author(), &answer).await }
    judge_comparisons(() => ()) -> Vec<JudgeComparison> { session.workspace()?.judge_comparisons().await }
    doubtful_verdicts(request => OfSample) -> Vec<DoubtfulVerdict> { session.interactive()?.doubtful_verdicts(&request.id).await }

    team(() => ()) -> Team { session.workspace()?.team().await }
    /// A job.
    preview_merge(file => OfFile) -> MergeReport {
        session.workspace()?.preview_merge(Path::new(&file.path), &session.start_job()).await
    }
    /// A job. It takes a workspace, a patch or a share's .zip.
    merge(file => OfFile) -> MergeReport { session.workspace()?.merge(Path::new(&file.path), &session.start_job()).await }
    write_patch(request => PatchRequest) -> PatchReport {
        session.workspace()?.write_patch(&request, &session.start_job()).await
    }
    preview_shares(request => ShareRequest) -> SharesReport { session.workspace()?.preview_shares(&request).await }
    /// A job.
    cut_shares(request => ShareRequest) -> SharesReport {
        session.workspace()?.cut_shares(&session.home.author(), &request, &session.start_job()).await
    }

    /// A job that reads every image.
    check(request => CheckRequest) -> CheckReport { session.workspace()?.check(&request, &session.start_job()).await }
    /// A null reason withdraws the waivers.
    waive(request => WaiveRequest) -> Applied {
        session.workspace()?.waive(&session.home.author(), &request.keys, request.reason.as_deref()).await
    }
    /// A job. `path` is a folder.
    relink(folder => OfFile) -> Relinked {
        session.workspace()?.relink(Path::new(&folder.path), &session.start_job()).await
    }
    accept_images(request => OfSamples) -> Applied {
        session.workspace()?.accept_images(&session.home.author(), &request.samples, &Job::default()).await
    }
    versions(() => ()) -> Vec<Version> { session.workspace()?.versions().await }
    /// A job. It checks the set itself, and fails with `blocked` while anything stands against it.
    freeze(request => FreezeRequest) -> Version {
        session.workspace()?.freeze(&session.home.author(), &request, &session.start_job()).await
    }
    diff(request => DiffRequest) -> Difference { session.workspace()?.diff(&request).await }
    revert(request => RevertRequest) -> Applied { session.workspace()?.revert(&session.home.author(), &request).await }
}
