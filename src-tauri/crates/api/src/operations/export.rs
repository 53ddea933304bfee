//! The operations for exports and reports.

use errata_core::export::{ExportFormat, ExportReport, ExportRequest, FormatChoice};
use errata_core::report::{ReportRequest, WrittenReport};

operations! { caller, job:
    #[kind = Read(Plain), host = []]
    export_formats(() => ()) -> Vec<FormatChoice> { Ok(ExportFormat::choices()) }

    #[kind = Read(Cancellable), host = [Files]]
    preview_export(request => ExportRequest) -> ExportReport { caller.workspace()?.preview_export(&request, &job).await }

    #[kind = Job, host = [Files]]
    export(request => ExportRequest) -> ExportReport {
        let report = caller.workspace()?.export(&request, &job).await?;
        caller.session.remember_output(request.folder.as_ref());
        Ok(report)
    }

    #[kind = Job, host = [Files]]
    report(request => ReportRequest) -> WrittenReport {
        let report = caller.workspace()?.report(&caller.author(), &request, &job).await?;
        caller.session.remember_output(report.page.as_ref());
        Ok(report)
    }

    /// Opens the folder of an export, or the page of a report, that this session wrote.
    #[kind = Write, host = [Files, Programs]]
    open_output(path => String) -> () { caller.session.open_output(path.as_ref()) }

    /// Whether reports leave out the set's images and texts, unless a request says otherwise.
    #[kind = Read(Plain), host = []]
    is_private(() => ()) -> bool { caller.workspace()?.is_private().await }
}
