//! The operations for editing, conflicts, find and replace, and undo.

use errata_core::edits::{EditLine, Gesture, ReplacePreview, Replacement, Reshaping, Reversal, Settlement, Undoing};
use errata_core::{Applied, Revision};

use crate::Role;

requests! {
    ReshapeRequest { sample: String, change: Reshaping }
    EditRequest {
        edits: Vec<EditLine>, gesture: Option<String>, #[ts(optional)] reason: Option<String>,
        #[ts(optional)] seen: Option<Revision>
    }
    SaveRequest {
        sample: String, label: String, seen: Option<String>, gesture: String, #[ts(optional)] reason: Option<String>,
        #[ts(optional)] region: Option<String>
    }
    FieldRequest { edit: EditLine, seen: String, gesture: String }
    RestoreRequest { sample: String, edit: String }
}

operations! { caller, job:
    /// Applies the edits as one gesture, all or none. Calls that share a `gesture` id are undone together.
    /// A field that someone else has changed since the revision `seen` keeps both values, as a conflict.
    #[kind = Write, host = [], role = Reviewer]
    edit(request => EditRequest) -> Applied {
        let gesture = Gesture { id: request.gesture.as_deref(), reason: request.reason.as_deref().unwrap_or_default() };
        caller.interactive()?.edit_as_seen(&caller.author(), &request.edits, gesture, request.seen.as_ref(), &job).await
    }

    /// The editor's autosave. `seen` is the label as the editor last loaded or saved it. If someone has changed it
    /// since, both texts are kept, as a conflict.
    #[kind = Write, host = [], role = Reviewer]
    save_label(SaveRequest { sample, label, seen, gesture, reason, region } => SaveRequest) -> Applied {
        let gesture = Gesture { id: Some(&gesture), reason: reason.as_deref().unwrap_or_default() };
        let target = (sample.as_str(), region.as_deref());
        caller.interactive()?.save_content(&caller.author(), target, &label, seen.as_deref(), gesture).await
    }

    /// Like `save_label`, for a model's text such as a run's prediction. A label that had no text becomes model-made.
    #[kind = Write, host = [], role = Reviewer]
    take_label(SaveRequest { sample, label, seen, gesture, reason, region } => SaveRequest) -> Applied {
        let gesture = Gesture { id: Some(&gesture), reason: reason.as_deref().unwrap_or_default() };
        let target = (sample.as_str(), region.as_deref());
        caller.interactive()?.take_content(&caller.author(), target, &label, seen.as_deref(), gesture).await
    }

    /// Saves a note or an attribute. In a conflict it replaces only the side whose text is `seen`.
    #[kind = Write, host = [], role = Reviewer]
    save_field(FieldRequest { edit, seen, gesture } => FieldRequest) -> Applied {
        let gesture = Gesture { id: Some(&gesture), reason: "" };
        caller.interactive()?.save_field(&caller.author(), &edit, &seen, gesture).await
    }

    /// Changes a page's regions as one gesture, and returns the ids of the resulting regions.
    #[kind = Write, host = [], role = Reviewer]
    reshape(request => ReshapeRequest) -> Vec<String> {
        caller.interactive()?.reshape(&caller.author(), &request.sample, &request.change).await
    }

    #[kind = Write, host = [], role = Reviewer]
    settle(request => Settlement) -> Applied {
        if request.sample.is_none() {
            caller.require(Role::Curator)?;
        }
        caller.interactive()?.settle(&caller.author(), &request, &job).await
    }

    /// Settles every conflict that offers this choice, as one gesture. The others stay open.
    #[kind = Job, host = [], role = Curator]
    settle_all(request => Settlement) -> Applied {
        caller.workspace()?.settle_all(&caller.author(), &request, &job).await
    }

    /// Gives a field the value that `edit` gave it.
    #[kind = Write, host = [], role = Reviewer]
    restore(request => RestoreRequest) -> Applied {
        caller.interactive()?.restore(&caller.author(), &request.sample, &request.edit).await
    }

    #[kind = Read(Cancellable), host = [], role = Reviewer]
    preview_replace(request => Replacement) -> ReplacePreview {
        let request = Replacement { filter: caller.allowed_filter(request.filter, &job).await?, ..request };
        caller.workspace()?.preview_replace(&request, &job).await
    }

    /// Replaces text in all the matching labels, as one gesture.
    #[kind = Job, host = [], role = Reviewer]
    replace(request => Replacement) -> Applied {
        let request = Replacement { filter: caller.allowed_filter(request.filter, &job).await?, ..request };
        caller.workspace()?.replace(&caller.author(), &request, &job).await
    }

    /// Fails with `not_found` when there is nothing to undo.
    #[kind = Write, host = [], role = Reviewer]
    undo(() => ()) -> Reversal { caller.workspace()?.undo(&caller.author(), &job).await }

    /// Like `undo`, but it asks first about a job, and about an import that is not the last thing done.
    #[kind = Write, host = [], role = Reviewer]
    undo_or_ask(() => ()) -> Undoing { caller.workspace()?.undo_or_ask(&caller.author(), &job).await }

    #[kind = Write, host = [], role = Reviewer]
    redo(() => ()) -> Reversal { caller.workspace()?.redo(&caller.author(), &job).await }
}
