export { draftOf, flushDraftsOf, storedText, useDraft } from "./drafts";
export type { TextField } from "./drafts";
export { focusField } from "./focusField";
export { InlineLabelEditor } from "./InlineLabelEditor";
export { LabelEditor } from "./LabelEditor";
export { NoteField, SavingInput } from "./SavingField";
export type { Span } from "./spans";
export type { Note, Notes } from "./useNotes";
export { VisibleText } from "./VisibleText";
