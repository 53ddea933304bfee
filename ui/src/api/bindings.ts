// The contract between the window and core. It will be generated from the Rust types, with these shapes.

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;
/** A message in each of the window's languages. */
export type Localised = { en: string; zh: string };
export type ErrorCode = "bad_input" | "broken_lines" | "not_found" | "folder_not_empty" | "cancelled" | "busy" | "storage";
/** What a failed call rejects with. The message names the file and line, the cause and the next step. */
export type Error = { code: ErrorCode; message: Localised };

export type Language = "system" | "en" | "zh";
export type Theme = "system" | "light" | "dark";
export type Recent = { path: string; name: string; opened: string; exists: boolean };
/** `layout` is the window's own store, for pane sizes and view choices. */
export type Preferences = { author: string; language: Language; theme: Theme; layout: { [key in string]: string } };
export type PreferenceChange = { author?: string; language?: Language; theme?: Theme; layout?: { [key in string]: string } };
/** `workspace` is the open file, if any; `problem` is why the one asked for at launch did not open. */
export type SessionState = { workspace: string | null; problem: Error | null; preferences: Preferences; recent: Array<Recent> };
export type Progress = { stage: Localised; done: number; total: number };
/** `revision` changes whenever anyone, in this window or outside it, changes the workspace. */
export type Pulse = { revision: string; job: Progress | null };

export type Category = { id: string; name: Localised; weight: number };
export type Difficulty = { id: string; name: Localised };
export type Dimension = { id: string; name: Localised; short: Localised; asks: Localised; weight: number };
export type Tag = { id: string; name: Localised; severe: boolean };
export type TextMetric = "ned" | "cer" | "wer" | "exact";
/** `guide` is Markdown, and may come from a user's file. */
export type Scheme = { id: string; name: Localised; guide: Localised; categories: Array<Category>; difficulties: Array<Difficulty>; dimensions: Array<Dimension>; tags: Array<Tag>; ranking_metric: TextMetric; tie_gap: number; unstable_above_pct: number };
export type SchemeChoice = { id: string; name: Localised };

export type Judge = { model: string; prompt_version: string; reasoning: string | null };
/** `key` names the judge within its run. */
export type RunJudge = { key: string; judge: Judge; built_in: boolean; primary: boolean };
export type RunInfo = { name: string; prompt_group: string; diagnostic: boolean; hidden: boolean; judges: Array<RunJudge> };
export type Status = "unreviewed" | "approved" | "rework" | "rejected";
export type Counts = { total: number; unreviewed: number; approved: number; rework: number; rejected: number; unlabelled: number; conflicts: number };
/** `updating` counts the samples whose scores are still catching up with a large change. */
export type Overview = { path: string; name: string; scheme: Scheme; runs: Array<RunInfo>; counts: Counts; updating: number };
export type Attribute = { name: string; values: Array<string> };

export type Queue = "all" | "stale" | "conflicts";
export type SearchIn = "both" | "labels" | "predictions";
/** `missing`: no verdict. `unpredicted`: no prediction. `unusable`: not directly usable. `inexact`: differs from the label. `flagged`: the judge asked for a person. */
export type Flag = "severe" | "stale" | "overridden" | "missing" | "unpredicted" | "unusable" | "inexact" | "flagged" | "unlabelled";
/** A sample passes when it has one of the values in each list. Tags, flags and scores must all hold for one run: `run` if given, else any that is shown. `judge` is a key; it defaults to the primary judge. An empty string among categories, difficulties or as an attribute's value means none. `common_to` keeps samples that each of those runs predicted. */
export type Filter = { text?: string; search_in?: SearchIn; categories?: Array<string>; difficulties?: Array<string>; statuses?: Array<Status>; attributes?: { [key in string]: string }; run?: string; judge?: string; tags?: Array<string>; flags?: Array<Flag>; score_min?: number; score_max?: number; common_to?: Array<string> };
/** `score` and `ned` are the filter's run's, else the mean over the runs shown. */
export type SortBy = "order" | "id" | "label" | "category" | "difficulty" | "status" | "score" | "ned";
export type Query = { queue?: Queue; filter?: Filter; sort?: SortBy; descending?: boolean; limit?: number };
export type Listed = { id: string; status: Status; reason: Localised | null };
/** `severe`, `stale` and `overridden` count runs. */
export type Row = { id: string; image_version: string; label: string | null; category: string | null; difficulty: string | null; status: Status; score: number | null; ned: number | null; severe: number; stale: number; overridden: number; conflicts: boolean };
/** Where reviewing was left. */
export type Place = { query: Query; sample: string | null };

export type ImageState = "ok" | "missing" | "broken";
/** `width` and `height` are as displayed, after EXIF orientation, and 0 unless the state is `ok`. */
export type ImageInfo = { path: string; version: string; state: ImageState; width: number; height: number };
export type VerdictView = { judge: Judge; dimension_scores: { [key in string]: number }; error_tags: Array<string>; reason: Localised; needs_human_review: boolean };
export type OverrideView = { dimension_scores: { [key in string]: number }; error_tags: Array<string> | null };
/** `dimension_scores` and `error_tags` are what counts: `verdict`, the primary judge's own, with `override` laid over it. `severe` lists the reasons, and is empty when it is not severe. */
export type RunResult = { prediction: string | null; ned: number | null; score: number | null; dimension_scores: { [key in string]: number } | null; error_tags: Array<string>; severe: Array<Localised>; usable: boolean; stale: boolean; confirmed: boolean; reviewed: boolean; note: string; verdict: VerdictView | null; override: OverrideView; second_opinions: Array<VerdictView> };
export type BatchKind = "import" | "edit" | "undo" | "redo" | "job";
/** One change of one field, newest first; the autosaves of one visit to the editor are one entry. `field` is `label`, `category`, `difficulty`, `status`, `note`, `image`, `attribute:NAME`, or with a run `mark:DIMENSION`, `tags`, `note`, `confirm`, `prediction`, `verdict:KEY`; `title` names it for people. Values are strings, numbers, lists of strings, booleans or null. */
export type Change = { edit: string; time: string; author: string; kind: BatchKind; run: string | null; field: string; title: Localised; before: JsonValue; after: JsonValue; restorable: boolean };
/** Values of one field that disagree; the first is the one in use. Restoring one settles it. */
export type Conflict = { run: string | null; field: string; title: Localised; options: Array<Change> };
/** `runs` holds each run that is not hidden, by name. Several values of an attribute are joined by `|`. */
export type SampleView = { id: string; image: ImageInfo; label: string | null; category: string | null; difficulty: string | null; attributes: { [key in string]: string }; status: Status; note: string; runs: { [key in string]: RunResult }; history: Array<Change>; conflicts: Array<Conflict> };
/** A stretch of both texts: equal where they agree, otherwise a hunk. Joining a side gives that text back exactly. */
export type Piece = { left: string; right: string };

/** With `run`: `dimension_scores`, `error_tags`, `note`, `confirm`; null clears an override, or one mark of it. Without: the rest; null removes a category, difficulty or attribute. */
export type EditLine = { sample: string; run?: string; label?: string | null; category?: string | null; difficulty?: string | null; attributes?: { [key in string]: string | null }; status?: Status; note?: string | null; dimension_scores?: { [key in string]: number | null } | null; error_tags?: Array<string> | null; confirm?: boolean | null };
/** `samples` are those that changed. */
export type Applied = { edits: number; samples: Array<string> };

export type Slice = { count: number; scored: number; score: number | null; severe_rate_pct: number; unstable: boolean };
/** `filter` finds the samples that cost these points, once the run is added to it. */
export type Penalty = { key: string; name: Localised; rate_pct: number; points: number; filter: Filter };
/** final = weighted − each of `slice_penalties` − `reliability_penalty_v5`, which is the sum of `reliability_terms` up to a cap. */
export type JudgedScore = { scored_records: number; missing_records: number; final_score_v5: number; raw_score_v5: number; category_weighted_score_v5: number; global_sample_mean_score_v5: number; reliability_penalty_v5: number; severe_rate_pct: number; direct_usable_rate_pct: number; completion_rate_pct: number; safety_score_pct: number; avg_ned: number; weakest_category: string | null; weakest_difficulty: string | null; slice_penalties: Array<Penalty>; reliability_terms: Array<Penalty> };
/** Fractions, over `labelled` samples of which `predicted` have a prediction; the rest count as empty. */
export type TextScore = { labelled: number; predicted: number; ned: number; cer: number; wer: number; exact: number };
/** `score` is what the board ranks by: the final score (0..100) with a judge, else the board's metric (a fraction); slices are in the same unit. `change` is since import. A diagnostic run has no rank. `tied` is true within the tie gap of a neighbour. */
export type RunScore = { run_name: string; judge_key: string | null; rank: number | null; tied: boolean; score: number; change: number | null; stale_verdicts: number; overridden_verdicts: number; judged: JudgedScore | null; text: TextScore; category_scores: { [key in string]: Slice }; difficulty_scores: { [key in string]: Slice }; attribute_scores: { [key in string]: Slice }; top_error_tags: Array<[string, number]> };
/** `metric` is set where there is no judge; lower is better, except for `exact`. */
export type Board = { prompt_group: string; judge: Judge | null; metric: TextMetric | null; samples: number; runs: Array<RunScore> };
/** `shape_warning` says how the scheme punishes this set for its own shape; `suggested_scheme` would not. */
export type Scores = { boards: Array<Board>; shape_warning: Localised | null; suggested_scheme: string | null };
/** `text_only` ranks judged runs by the text metric too. `common` keeps, on boards with no judge, the samples that every run predicted. `attribute` fills `attribute_scores`, with "" for samples without it. */
export type ScoreRequest = { original?: boolean; metric?: TextMetric; text_only?: boolean; common?: boolean; attribute?: string };

/** `labels` is a folder of .txt files for a plain folder of images. `scheme` is a built-in id or a TOML file. */
export type ImportRequest = { path: string; labels?: string; scheme?: string; skip_invalid?: boolean };
export type AddRunRequest = { name: string; predictions: string; judge?: string; prompt_group?: string; reasoning?: string; skip_invalid?: boolean };
export type SourceFormat = "v5" | "images";
export type RunReport = { name: string; is_new: boolean; predictions: number; verdicts: number; unmatched: number };
/** A kind of thing that did not match, with the first examples. */
export type Notice = { message: Localised; count: number; examples: Array<string> };
export type ImportReport = { format: SourceFormat; scheme: string; samples: number; new_samples: number; labelled: number; changes: number; runs: Array<RunReport>; notices: Array<Notice>; suggested_workspace: string };
/** `reasoning` is the primary judge's reasoning mode; empty for none. */
export type RunChange = { run: string; name?: string; prompt_group?: string; diagnostic?: boolean; hidden?: boolean; reasoning?: string; primary_judge?: string };
export type ExportRequest = { folder: string; without_stale?: boolean; overwrite?: boolean };
/** `other_files` counts files in the folder that no export wrote; writing then needs `overwrite`. */
export type ExportReport = { samples: number; rejected: number; runs: number; verdicts: number; overridden: number; stale: number; changes: number; other_files: number; notices: Array<Notice> };

export type Operations = {
  session: { request: null; response: SessionState };
  set_preferences: { request: PreferenceChange; response: SessionState };
  open: { request: { path: string }; response: SessionState };
  /** `fresh` discards earlier edits to the demo. */
  open_demo: { request: { fresh: boolean }; response: SessionState };
  close: { request: null; response: SessionState };
  forget_recent: { request: { path: string }; response: SessionState };
  /** Cheap; poll it a few times a second. Works with no workspace open. */
  pulse: { request: null; response: Pulse };
  cancel_job: { request: null; response: null };
  schemes: { request: null; response: Array<SchemeChoice> };
  /** Against the open workspace if there is one. A job. Rejects with `broken_lines` where `skip_invalid` would help. */
  preview_import: { request: ImportRequest; response: ImportReport };
  /** Makes or extends `workspace`, and opens it. A job. */
  import: { request: { workspace: string; source: ImportRequest }; response: ImportReport };
  /** A job. */
  add_run: { request: AddRunRequest; response: ImportReport };
  change_run: { request: RunChange; response: null };
  judge_by_rules: { request: { run: string }; response: null };
  set_scheme: { request: { scheme: string }; response: null };
  add_category: { request: { id: string; name: string; weight: number }; response: null };
  add_tag: { request: { id: string; name: string; severe: boolean }; response: null };
  overview: { request: null; response: Overview };
  attributes: { request: null; response: Array<Attribute> };
  list: { request: Query; response: Array<Listed> };
  rows: { request: { ids: Array<string>; run: string | null }; response: Array<Row> };
  sample: { request: { id: string }; response: SampleView };
  /** `left` against each of `rights`. */
  diffs: { request: { left: string; rights: Array<string> }; response: Array<Array<Piece>> };
  /** One gesture, all or none. Calls that share a `gesture` id are undone together. */
  edit: { request: { edits: Array<EditLine>; gesture: string | null }; response: Applied };
  /** `seen` is the label as the editor last loaded or saved it. If someone has changed it since, both texts are kept, as a conflict. */
  save_label: { request: { sample: string; label: string; seen: string | null; gesture: string }; response: Applied };
  /** Gives a field the value that `edit` gave it. */
  restore: { request: { sample: string; edit: string }; response: Applied };
  /** Rejects with `not_found` when there is nothing to undo or redo. */
  undo: { request: null; response: Applied };
  redo: { request: null; response: Applied };
  scores: { request: ScoreRequest; response: Scores };
  place: { request: null; response: Place | null };
  set_place: { request: Place; response: null };
  preview_export: { request: ExportRequest; response: ExportReport };
  /** A job. */
  export: { request: ExportRequest; response: ExportReport };
};
