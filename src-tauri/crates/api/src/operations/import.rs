//! The operations for importing a set, a run or proposed labels.

use std::path::Path;

use errata_core::import::{self, AddRunRequest, ImportReport, ImportRequest, ProposeReport, ProposeRequest};

requests! {
    ImportInto { workspace: String, source: ImportRequest }
}

operations! { caller, job:
    /// Previews an import, into the open workspace if there is one. Fails with `broken_lines` where `skip_invalid`
    /// would help.
    #[kind = Job, host = [Files]]
    preview_import(request => ImportRequest) -> ImportReport {
        import::preview(caller.workspace().ok().as_ref(), &request, &job).await
    }

    /// The plan alone, which is much quicker than a preview.
    #[kind = Job, host = [Files]]
    survey(request => ImportRequest) -> import::SurveyReport {
        import::survey(caller.workspace().ok().as_ref(), &request, &job).await
    }

    /// Imports each remembered source again.
    #[kind = Job, host = [Files]]
    refresh_sources(() => ()) -> Vec<ImportReport> { caller.workspace()?.refresh(&caller.author(), false, &job).await }

    /// The folders to allow when an import fails with `outside_folder`.
    #[kind = Job, host = [Files]]
    outside_folders(request => ImportRequest) -> Vec<String> { import::outside_folders(&request, &job) }

    #[kind = Read(Plain), host = [Files]]
    preview_table(request => ImportRequest) -> import::TablePreview {
        import::preview_table(caller.workspace().ok().as_ref(), &request).await
    }

    /// Makes or extends `workspace`, and opens it.
    #[kind = Job, host = [Files]]
    import(request => ImportInto) -> ImportReport {
        caller.session.import(&caller.author(), Path::new(&request.workspace), &request.source, job).await
    }

    #[kind = Job, host = [Files]]
    add_run(request => AddRunRequest) -> ImportReport {
        caller.workspace()?.add_run(&caller.author(), &request, &job).await
    }

    #[kind = Job, host = [Files]]
    propose(request => ProposeRequest) -> ProposeReport {
        caller.workspace()?.propose(&caller.author(), &request, &job).await
    }
}
