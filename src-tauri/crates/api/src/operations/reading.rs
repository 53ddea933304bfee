//! The operations for the built-in reader, and for drafting labels.

use errata_core::doubts::{DraftReport, DraftRequest};
use errata_core::reading::{FetchedModels, ReadReport};

use crate::reading::ReaderStatus;

requests! {
    FolderRequest { folder: String }
    ReadFirstRequest { samples: Vec<String> }
}

operations! { caller, job:
    #[kind = Read(Plain), host = [Files]]
    reader_status(() => ()) -> ReaderStatus { caller.reader_status().await }

    #[kind = Read(Plain), host = [], role = Reviewer]
    unread_samples(() => ()) -> Vec<String> { caller.workspace()?.unread_samples().await }

    /// Fetches the reader's models from their makers, unless they are here.
    #[kind = Job, host = [Files]]
    fetch_models(() => ()) -> FetchedModels { caller.fetch_models(&job).await }

    /// Checks the models in a folder, and uses them from now on.
    #[kind = Write, host = [Files]]
    use_models(request => FolderRequest) -> () { caller.use_models(request.folder.as_ref()) }

    /// Reads the images that have not been read. Reviewing goes on meanwhile.
    #[kind = Job, host = [Files]]
    read_images(() => ()) -> ReadReport { caller.read_images(&job).await }

    /// Has the reader take these samples next.
    #[kind = Write, host = [], role = Reviewer]
    read_first(request => ReadFirstRequest) -> () {
        caller.workspace().map(|workspace| workspace.read_first(request.samples))
    }

    /// Labels the unlabelled samples from one run or from the reader, as one gesture.
    #[kind = Job, host = [Files]]
    draft_labels(request => DraftRequest) -> DraftReport { caller.draft_labels(&request, &job).await }
}
