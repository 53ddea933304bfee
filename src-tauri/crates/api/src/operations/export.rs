//! The operations for exports and reports.

use errata_core::export::{ExportFormat, ExportReport, ExportRequest, FormatChoice};
use errata_core::report::{ReportRequest, WrittenReport};

operations! { caller, job:
    #[kind = Read(Plain), host = []]
    export_formats(() => ()) -> Vec<FormatChoice> { Ok(ExportFormat::choices()) }

    #[kind = Read(Cancellable), host = [Files]]
    preview_export(request => ExportRequest) -> ExportReport { caller.workspace()?.preview_export(&request, &job).await }

    #[kind = Job, host = [Files]]
    export(request => ExportRequest) -> ExportReport { caller.workspace()?.export(&request, &job).await }

    #[kind = Job, host = [Files]]
    report(request => ReportRequest) -> WrittenReport {
        caller.workspace()?.report(&caller.author(), &request, &job).await
    }

    /// Whether reports leave out the set's images and texts, unless a request says otherwise.
    #[kind = Read(Plain), host = []]
    is_private(() => ()) -> bool { caller.workspace()?.is_private().await }
}
