// Generated from core. To refresh it: UPDATE_BINDINGS=1 cargo test -p errata-core bindings
export type AddRunRequest = { name: string,
  /** JSONL, or a folder with a text file for each image. */
predictions: string, judge?: string, prompt_group?: string,
  /** The judge's reasoning mode, which its file does not record. */
reasoning?: string, skip_invalid?: boolean, };
export type Agreement = {
  /** How many it was measured on: all of a small set, and an even spread of a large one. */
samples: number, runs: Array<string>,
  /** The mean of 1 − NED between each two runs, over the samples that both predicted. */
matrix: Array<Array<number | null>>,
  /** Each run and both votes against the labels that people gave, best first. The votes are not shown those labels. */
contenders: Array<Contender>, };
/** Krippendorff's alpha for a dimension or a tag. */
export type Alpha = { id: string,
  /** The verdicts that two or more people gave. */
units: number,
  /** None while every answer is the same. */
alpha: number | null, };
/** Work that was undone is not counted, but for `edits`. */
export type Annotator = { name: string,
  /** The samples in shares that were cut for them. */
assigned: number, assigned_done: number,
  /** The samples that they gave a status. */
reviewed: number,
  /** The samples whose label or regions they changed. */
labels: number, verdicts: number, edits: number, last_time: string | null, };
/** `samples` are those that changed. */
export type Applied = { edits: number, samples: Array<string>, };
/** What stands in for a run's corrected score: the judge's, moved by the mean correction of the audited runs. */
export type AssumedScore = { run: string, score: number, };
export type Attribute = { name: string, values: Array<string>, };
export type AuditDraw = { runs: Array<string>,
  /** How many more verdicts of each run. */
size: number, seed: number, };
export type Backup = { path: string, bytes: number, };
export type BatchKind = "import" | "edit" | "undo" | "redo" | "job";
export type BlindAnswer = { key: string, sample: string, dimension_scores: { [key in string]: number }, error_tags: Array<string>, };
/** All that a person may see before they answer. */
export type BlindItem = {
  /** Stands for the run and for both texts. */
key: string, sample: string, image: ImageInfo, label: string | null, prediction: string | null,
  /** This one included. */
waiting: number, };
/** What has to be zero or false before a version can be frozen. Only findings can be waived. */
export type Blockers = { findings: number, stale_verdicts: number, rework: number, conflicts: number,
  /** This copy lacks part of the set or of its history, as a share does. */
partial_copy: boolean, };
export type Board = { prompt_group: string, judge: Judge | null,
  /** Set where there is no judge. Lower is better, except for `exact`. */
metric: TextMetric | null,
  /** It is scored as OmniDocBench scores pages, and has neither a judge nor a metric. */
pages: boolean,
  /** Without a judge, only the labelled ones. */
samples: number,
  /** Best first, then the partial ones, then the diagnostic ones. */
runs: Array<RunScore>, };
export type BoardAudit = { prompt_group: string, judge: Judge,
  /** Best first, by the corrected score. A run that has none is placed as if it had the others' mean correction. */
runs: Array<RunAudit>,
  /** Over the answers of all its runs. */
agreement: JudgeAgreement,
  /** Neighbours, of which at least one has a corrected score. */
ranks: Array<RankGap>, };
export type BreakdownRow = { attribute: string, value: string, count: number, runs: { [key in string]: PageFigures }, };
export type CallDefaults = { pace: Pace,
  /** The scheme's prompt for predictions. */
prompt: string, judge_prompts: Array<PromptChoice>, attributes: { [key in string]: Array<string> }, measure: MeasureTask,
  /** The jobs that this person last started, latest first, without their filters. They come from the person's settings and never from a workspace. */
recent: Array<CallRequest>, };
/** A job that this window started. */
export type CallJob = { id: number, request: CallRequest, plan: CallPlan, progress: CallProgress, };
/** What a job would do. Its counts are of the samples that pass the filter. */
export type CallPlan = {
  /** `missing` and `stale`; with `again`, `fresh` too. */
to_ask: number, missing: number, stale: number, fresh: number,
  /** Those without a label, or for a judge without a prediction of the present image. */
unready: number,
  /** For the self-check, which asks one for a label and several for a page. */
questions: number | null,
  /** The first that would be asked for. */
first: string | null,
  /** The model or program that would be asked. */
model: string, judge: Judge | null,
  /** The run has another primary judge, whose verdicts stay the official ones. */
second_opinion: boolean, warnings: Array<Localised>, };
export type CallProgress = { state: CallState, total: number, stored: number,
  /** The samples that used up their attempts, and stay as they were. */
failures: Array<Failure>,
  /** The stored predictions that ended at `max_tokens`. */
cut_off: Array<string>,
  /** The samples whose prompt the server seems to have cut to fit its context. Their answers are stored. */
cut_prompts: Array<string>,
  /** What holds for the whole job, such as a default that was left out. */
notes: Array<Localised>,
  /** What was passed over in the samples that were stored. */
warnings: Array<Failure>, measurement: Measurement | null, retries: number,
  /** Why the latest attempt that failed did so, until one succeeds. */
last_fault: Localised | null, tokens: Tokens,
  /** How many requests may be out at once just now. It falls while the server is busy. */
workers: number,
  /** How much longer the server has asked to be left alone. */
waiting_seconds: number, seconds: number, error: Error | null, };
export type CallRequest = { task: Task, engine: Backend, filter?: Filter,
  /** Asks for what is already there and fresh too, and replaces it. */
again?: boolean, pace?: Pace, };
export type CallState = "running" | "finished" | "cancelled" | "stopped";
export type CaptureComparison = {
  /** Those whose source is in the workspace too. */
captures: number, runs: Array<CaptureDrop>, };
/** With neither a judge nor a metric, the figures are pages' Overall. */
export type CaptureDrop = { run_name: string,
  /** Set where the figures are its mean score. */
judge: Judge | null, metric: TextMetric | null,
  /** The captures that the run has a result for, as it has for their sources. A source counts once for each. */
pairs: number, clean: number, captured: number,
  /** How much worse the captures score, whichever way the metric runs. */
drop: number, };
export type CaptureOptions = { filter: Filter, seed: number, strength: CaptureStrength,
  /** Null is a screen for text and code, and paper for the rest. */
surface: CaptureSurface | null, };
export type CapturePreview = { sample: string, place: number, total: number,
  /** The source and its capture, unless it is passed over. */
sides: [CaptureSide, CaptureSide] | null, passed_over: Localised | null, };
export type CapturePreviewRequest = { options: CaptureOptions,
  /** Among the samples that pass the filter, from 0. Past the end it means the last. */
place: number, };
export type CaptureRequest = { folder: string,
  /** Writes into a folder that has other content. */
overwrite: boolean,
  /** Of each sample. */
copies: number, options: CaptureOptions, };
export type CaptureSide = { picture: Preview, outlines: Array<Array<[number, number]>>, control_points: Array<[number, number]>, };
export type CaptureStrength = "light" | "medium" | "strong";
export type CaptureSurface = "paper" | "screen";
export type Category = { id: string, name: Localised, weight: number, };
export type CellFault = "content" | "structure";
export type CellMark = {
  /** An index into its own grid's cells, and into the other's. */
cell: number, partner: number | null, fault: CellFault, };
/** One change of one field. The autosaves of one visit to the editor are one change. */
export type Change = { edit: string, time: string, author: string, kind: BatchKind,
  /** Why, if the author or the tool said. */
reason: string, run: string | null, region: string | null,
  /** `label`, `category`, `difficulty`, `status`, `note`, `image` or `attribute:NAME`; with a run, `mark:DIMENSION`, `tags`, `note`, `confirm`, `prediction` or `verdict:KEY`. */
field: string, title: Localised,
  /** A text, a number, a list of texts, a boolean or null. */
before: JsonValue, after: JsonValue, restorable: boolean, };
export type ChartKind = "bar" | "grouped_bar" | "stacked_bar" | "line" | "scatter" | "pie" | "radar" | "heat_map";
export type ChartLanguage = "en" | "zh";
export type ChartPreview = { kind: ChartKind, table: Array<Array<string>>,
  /** A pie's table has none. */
has_heading: boolean, full: ChartTwin, masked: ChartTwin, };
/** Which charts to draw. The kinds take turns. */
export type ChartRecipe = {
  /** None means all. */
kinds: Array<ChartKind>, language: ChartLanguage, count: number, seed: number, };
export type ChartTwin = { id: string, label: string, picture: Preview, };
export type ChartsRequest = { recipe: ChartRecipe, folder: string, overwrite: boolean, };
/** Of labels, layouts and regions. */
export type CheckCounts = { passed: number, failed: number, doubtful: number, dismissed: number, stale: number, unchecked: number, };
/** The names are those of the document scheme's tags, and part of the workspace format. */
export type CheckError = "region_dropped" | "region_shifted" | "regions_overlap" | "regions_merged" | "region_split" | "wrong_reading_order" | "wrong_class" | "characters_misread" | "text_omitted" | "wrong_row_or_column" | "wrong_span" | "wrong_cell_text" | "wrong_formula_symbol" | "formula_structure_lost" | "broken_markup" | "other";
export type CheckReport = { samples: number, findings: Array<Finding>, blockers: Blockers, };
export type CheckRequest = {
  /** A folder of training images that the set should not overlap. */
train?: string, };
export type CheckView = {
  /** An edit line's `dismiss` takes it. */
key: string,
  /** Empty for the sample's label, or a page's layout. */
region: string, summary: Localised, model: string, stale: boolean,
  /** A failure or a doubt that is neither stale nor dismissed. */
open: boolean, decision: Decision, error: CheckError | null, reason: string,
  /** The whole label or content, as the checker would have it. */
correction: string | null, };
export type Choice = { "side": number } | { "author": string } | "ancestor" | "merge";
export type Class = { id: string, name: Localised, };
export type ColumnRole = "image" | "id" | "label" | "category" | "difficulty" | "attribute" | "prediction" | "unused";
export type CompareRequest = { runs: [string, string],
  /** The first run's key for the judge whose board is meant. The default is the first board that has both runs. */
judge?: string, scores?: ScoreRequest, };
/** What a trial showed the checker, and what it made of that. */
export type Compared = {
  /** Empty for the sample's label, or a page's layout. */
region: string,
  /** The original and the rendering, as the data URLs that were sent. */
pictures: Array<string>,
  /** What was done to the label, in measuring. */
damage: Localised | null, opinion: Opinion | null, summary: Localised | null, };
/** What diffs, suspects and unjudged metrics let pass. */
export type ComparisonRules = { case: boolean,
  /** All white space, indentation and line breaks included. */
spacing: boolean,
  /** What Unicode classes as punctuation. Symbols such as `+` and `=` are not. */
punctuation: boolean,
  /** Full-width forms of ASCII characters. */
width: boolean,
  /** Literal text, in which `*` stands for any stretch of one line. */
ignore: Array<string>, };
/** Values of one field that disagree. The first is in use, and restoring any of them settles it. */
export type Conflict = { run: string | null, region: string | null, field: string, title: Localised,
  /** A verdict's marks are followed by its tags. */
options: Array<Change>,
  /** What they were all changed from. None if the field had no value. */
ancestor: Change | null,
  /** A text with every side's changes, if those do not overlap. */
merged: string | null, };
/** An empty side means that the run added or dropped the character. */
export type Confusion = { label: string, read: string, count: number, samples: Array<string>, };
/** Counts, with a row for each mark of the reference and a column for each mark of the judge. */
export type ConfusionMatrix = Array<Array<number>>;
export type ConsensusPreview = { unlabelled: number, passing: number,
  /** Of every sample with two predictions or more, highest first. */
confidences: Array<number>,
  /** The least confident of those that pass. */
borderline: Array<ConsensusLabel>, };
export type ConsensusRequest = { method: VoteMethod,
  /** The least confidence, from 0 to 1, at which a vote becomes the label. */
threshold: number, filter: Filter, };
/** It is either a run or a vote. */
export type Contender = { run: string | null, vote: VoteMethod | null,
  /** The mean over the labelled samples, with a missing text counted as empty. */
ned: number, covered: number, };
export type Contribution = { name: string, edits: number, };
export type Counts = { total: number, unreviewed: number, approved: number, rework: number, rejected: number, unlabelled: number, conflicts: number, };
export type Coverage = {
  /** The samples with a prediction or, under a judge that is not built in, with a verdict. */
answered: number,
  /** The samples that can be scored: the labelled ones, and under a judge any other that has a verdict. */
expected: number, };
/** Named as the `document` scheme's tags are. */
export type Damage = "region_dropped" | "region_shifted" | "regions_overlap" | "regions_merged" | "region_split" | "wrong_reading_order" | "wrong_class" | "characters_misread" | "text_omitted" | "wrong_row_or_column" | "wrong_span" | "wrong_cell_text" | "broken_markup" | "formula_structure_lost" | "wrong_formula_symbol";
export type DamageCaught = { damage: CheckError, name: Localised, caught: Flagged, };
export type DamagePreview = { name: Localised, rendering: Preview, answer: string, };
export type DamageRequest = { part: LabelPart,
  /** None leaves it to the seed. */
damage: Damage | null, seed: number, };
export type Decision = "pass" | "fail" | "doubt";
export type DemoRequest = { fresh: boolean, pages?: boolean, };
export type DescribeTask = {
  /** Each name with the values to choose from; none means `call_defaults`. Answers are stored as `model_NAME`. */
attributes?: { [key in string]: Array<string> }, image?: ImageOptions, reply_format?: ReplyFormat, };
/** Each is a version's name, `original` or `current`. */
export type DiffRequest = { from: string, to: string, };
export type Difference = { runs: Array<RunEffect>,
  /** To the scheme and the runs. */
settings: Array<FieldChange>, samples: Array<SampleChanges>, };
export type Difficulty = { id: string, name: Localised, };
export type Dimension = { id: string, name: Localised, short: Localised, asks: Localised, weight: number, };
export type Dispute = { id: string, scores: [number, number], };
export type DoubtKind = "text" | "indentation" | "cut_short" | "unrelated" | "invisible" | "look_alike" | "full_width" | "mixed_indentation" | "fence" | "preamble";
export type DoubtView = {
  /** An edit line's `dismiss` takes it. */
key: string, kind: DoubtKind,
  /** In UTF-16 units of the label, as an editor counts. They are equal where something is missing. */
from: number, to: number, found: string, alternative: string,
  /** Those that read the alternative, of `of` that had a say. A lint needs none. */
runs: Array<string>, of: number, reason: Localised,
  /** A weak doubt is given only when it is the one that the queue names. */
strong: boolean,
  /** The log odds that the alternative is right. The queue names the doubt with the greatest. */
weight: number, };
export type DoubtfulVerdict = { run: string, reasons: Array<Localised>,
  /** What the run's final score would gain if the doubts hold. */
points: number,
  /** The run that it would then pass, or fall behind. */
overtakes: string | null, };
export type DoubtsRequest = { sample: string, label: string | null, };
export type ConsensusLabel = { sample: string, label: string, confidence: number,
  /** A page's, in reading order and with the scheme's classes. */
regions: Array<FoundRegion>, };
export type DrawRequest = { size: number,
  /** A fresh one is chosen unless it is given. */
seed: number | null, };
/** One part of a sample that can be drawn. */
export type DrawnPart = { region: string | null,
  /** None for the sample itself, or its layout. */
class: Localised | null, element: Element, damages: Array<[Damage, Localised]>, };
/** With `run`: `dimension_scores`, `error_tags`, `note` and `confirm`; null clears an override, or one mark of it. With `region`: `content`, `class`, `outline`, `rotation`, `ignore`, `deleted`, `attributes`, and `after` or `order`; or with `run` too, `error_tags`. With neither: the rest; null removes a label, category, difficulty or attribute. */
export type EditLine = { sample: string, run?: string, region?: string, kind?: Kind, content?: string | null, class?: string, outline?: Array<[number, number]>, rotation?: number, ignore?: boolean, deleted?: boolean,
  /** The region that this one is to follow in the reading order; null puts it at the front. */
after?: string | null,
  /** Null takes it out of the reading order. */
order?: number | null, label?: string | null, category?: string | null, difficulty?: string | null, attributes?: { [key in string]: string | null }, status?: Status, note?: string | null, dimension_scores?: { [key in string]: number | null } | null, error_tags?: Array<string> | null, confirm?: boolean | null,
  /** Whether the label is a model's text. It is then marked so until a person approves it. */
model_made?: boolean,
  /** The key of a doubt that is not to be raised again. */
dismiss?: string,
  /** The source of a proposal, which becomes the label. */
accept?: string,
  /** The source of a proposal that is turned down. */
reject?: string, };
export type EditRequest = { edits: Array<EditLine>, gesture: string | null, reason?: string, };
export type Element = "layout" | "text" | "table" | "formula";
export type ElementMeasure = { element: Element, caught: Flagged, false_alarms: Flagged, damages: Array<DamageCaught>, };
export type Backend = { "kind": "server" } & Server | { "kind": "program", command: string, };
/** What a failed call gives. The message names the file and line, the cause and the next step. */
export type Error = { code: ErrorCode, message: Localised, };
export type ErrorCode = "bad_input" | "broken_lines" | "not_found" | "folder_not_empty" | "file_exists" | "outside_folder" | "blocked" | "cancelled" | "busy" | "storage" | "damaged";
/** With its 95% interval. */
export type Estimate = { estimate: number, low: number, high: number, };
export type ExportFormat = "layout" | SourceFormat;
export type ExportReport = {
  /** Those of which anything was written. */
samples: number, rejected: number, runs: number, verdicts: number, overridden: number,
  /** Whether they were written or left out. */
stale: number, changes: number,
  /** In rows. A row is a sample, a region that is cut out, or a sample with one run's answer. */
total: number, written: number, skipped: number,
  /** The rows written to each. */
splits: { [key in string]: number }, left_out: Array<LeftOut>, first_rows: Array<WrittenRow>, files: Array<FileGroup>,
  /** Files in the folder that no export wrote, or that have been changed since. Writing then needs `overwrite`. */
other_files: number,
  /** In a preview: why the output that the folder holds is not replaced without `overwrite`. */
other_output: Localised | null, notices: Array<Notice>, };
export type ExportRequest = { folder: string, format?: ExportFormat,
  /** A frozen version, which is written as a release; or `original`. */
version?: string, filter?: Filter,
  /** With none, a sample's attribute `split` says where it goes. */
shares?: Shares, seed?: number, pairs?: Pairs,
  /** Writes each region of a page as a row of its own. */
regions?: boolean,
  /** Writes what this task learns from: its regions cut out, its prompt and its targets. */
task?: TrainingTask,
  /** In place of the samples' own and the scheme's. */
prompt?: string,
  /** Leaves out the labels that a model made and nobody has approved. */
without_model_made?: boolean,
  /** Puts each image in `images/<difficulty>/<category>/`. */
by_slice?: boolean,
  /** Leaves out the verdicts that were given for other text. */
without_stale?: boolean,
  /** Adds what labels said before they were changed, and the reasons given for the changes. */
with_history?: boolean,
  /** Writes into a folder that has other content. */
overwrite?: boolean, };
export type Failure = { sample: string, reason: Localised, };
export type FieldChange = {
  /** The last edit that made it, which is what `revert` takes. */
edit: string, run: string | null, region: string | null, field: string, title: Localised, before: JsonValue, after: JsonValue, authors: Array<string>, time: string,
  /** The reasons that were given, and the note on the sample or the verdict. */
why: Array<string>,
  /** False once the field has its earlier value again. */
revertible: boolean, };
export type FieldRequest = { edit: EditLine, seen: string, gesture: string, };
export type FileGroup = {
  /** One file's, or a pattern such as `images/*.png`. */
path: string, count: number,
  /** How the first file begins, if it is text. It ends in `…` where there is more. */
start: string | null, };
/** A sample passes when it has one of the values in each list, and all of the flags. Tags, flags and scores must hold for one run: `run` if given, else any that is shown. An empty category, difficulty or attribute value means none. */
export type Filter = { text?: string, search_in?: SearchIn, categories?: Array<string>, difficulties?: Array<string>, statuses?: Array<Status>, attributes?: { [key in string]: string }, run?: string,
  /** A judge's key. The default is the primary judge. */
judge?: string, tags?: Array<string>, flags?: Array<Flag>, score_min?: number, score_max?: number,
  /** Keeps just these samples. */
ids?: Array<string>,
  /** Keeps the samples that each of these runs predicted. */
common_to?: Array<string>,
  /** Further conditions, each of which must hold by itself. */
terms?: Array<FilterTerm>, };
/** A condition that holds if any of its values does. It is what one term of a typed filter becomes. */
export type FilterTerm = { "id": Array<string> } | { "category": Array<string> } | { "difficulty": Array<string> } | { "status": Array<Status> } | { "attribute": [string, Array<string>] } | { "text": [SearchIn, Array<string>] } | { "tag": Array<string> } | { "score": Array<[number | null, number | null]> } | { "run": Array<string> } | { "judge": Array<string> };
export type Finding = {
  /** What a waiver names. It changes with the evidence, so a waiver never covers something that nobody has seen. */
key: string, kind: FindingKind, message: Localised, samples: Array<string>, run: string | null,
  /** For an image in a folder that the user has not chosen: the folder to relink. */
folder: string | null,
  /** False for a mere warning. */
blocks: boolean, waiver: Waiver | null, };
export type FindingKind = "missing_image" | "unreadable_image" | "changed_image" | "hash_mismatch" | "no_label" | "empty_label" | "duplicate_id" | "duplicate_image" | "train_overlap" | "missing_records" | "surplus_records" | "mixed_judges" | "different_labels" | "near_duplicate_image" | "near_train_overlap" | "self_check";
/** As much of a queue as its query's limit allows, and the length of the whole. */
export type FirstPage = { listed: Array<Listed>, total: number, };
/** `missing`: no verdict. `unpredicted`: no prediction. `unusable`: not directly usable. `inexact`: differs from the label. `flagged`: the judge asked for a person. `incomplete`: counts against the completion rate. */
export type Flag = "severe" | "stale" | "overridden" | "missing" | "unpredicted" | "unusable" | "inexact" | "flagged" | "unlabelled" | "incomplete" | "labelled" | "model_made" | "proposed";
export type FlagAgreement = { both: number, only_judge: number, only_reference: number, neither: number, precision: number | null, recall: number | null, kappa: number | null, };
/** A doubt counts as flagged, since it too goes to a person. */
export type Flagged = { asked: number, flagged: number,
  /** Those of the flagged that were given the right kind of error. */
named: number, share: Estimate | null, };
/** Why markup could not be read as it stands. It still gets a score. */
export type Flaw = { en: string, zh: string, };
/** A format that can be written, and the options that it has. */
export type FormatChoice = { format: ExportFormat, purpose: Purpose, needs_pages: boolean, takes_pairs: boolean, takes_prompt: boolean, };
export type FormulaMatch = { cdm: number, gt: Typeset, pred: Typeset, };
/** A region that a run found. This shape is part of the workspace format. */
export type FoundRegion = {
  /** In the run's own words. */
class: string,
  /** In fractions of the page. */
outline: Array<[number, number]>, rotation: number | null, content: string | null, };
export type FreezeRequest = { name: string,
  /** The default is that of the last version, else the workspace's name. */
dataset_id?: string, note?: string,
  /** A folder of training images that the set should not overlap. */
train?: string, };
export type FromPosition = { queue: number, position: number | null, };
/** Every slot is covered by exactly one cell. They come in reading order. */
export type Grid = { rows: number, columns: number, cells: Array<GridCell>, };
export type GridCell = { row: number, column: number, rows: number, columns: number,
  /** As the markup has it: in HTML, with its inline tags and entities. */
content: string,
  /** The same as plain text, for showing. */
text: string,
  /** The index of the cell of the parsed markup that this one is, or None for one that the markup did not have. */
origin: number | null, };
/** Rows and columns count from 0, and ranges include both ends. */
export type GridChange = { "kind": "set_content", row: number, column: number, content: string, } | { "kind": "insert_row", before: number, } | { "kind": "insert_column", before: number, } | { "kind": "remove_rows", from: number, to: number, } | { "kind": "remove_columns", from: number, to: number, } | { "kind": "merge", from: [number, number], to: [number, number], } | { "kind": "split", row: number, column: number, } | { "kind": "convert", to: Notation, };
/** Figures are in the unit of the board, and differences are the first run's less the second's. */
export type HeadToHead = { runs: [string, string], judge: Judge | null, metric: TextMetric | null,
  /** Over the whole set, also for a partial run, whose board shows its score on its own samples. */
scores: [Estimate, Estimate], partial: [boolean, boolean], gap: Estimate,
  /** The better run, if the interval leaves out zero, the gap is no tie and neither run is partial. */
winner: string | null,
  /** Under the scheme's tie gap. */
tied: boolean,
  /** How many samples speak for each run. */
ahead: [number, number], level: number,
  /** For each run, the samples that do most for it. */
samples: [Array<SampleGap>, Array<SampleGap>], };
/** `width` and `height` are as displayed, after EXIF orientation, and 0 unless the state is `ok`. */
export type ImageInfo = { path: string,
  /** Differs between images, so that a cache never shows one for another. */
version: string, state: ImageState, width: number, height: number,
  /** Which limit it is over, and what to do about it. */
refusal?: Localised,
  /** The folder to allow, if the state is `not_chosen`. */
folder?: string, };
export type ImageState = "ok" | "missing" | "broken" | "too_large" | "not_chosen";
export type ImportInto = { workspace: string, source: ImportRequest, };
export type ImportReport = { format: SourceFormat, scheme: string, samples: number, new_samples: number, labelled: number,
  /** The values that are new to the workspace. */
changes: number,
  /** The samples that left the set, because the source has dropped them. */
removed_samples: number,
  /** The samples in which a value was cleared, because the source has withdrawn it. */
withdrawn: number,
  /** The labels that became proposals, because another source gave the sample's. */
proposed: number, runs: Array<RunReport>, notices: Array<Notice>,
  /** A free name beside the source. */
suggested_workspace: string, };
export type ImportRequest = { path: string,
  /** Recognised from the files unless given. */
format?: SourceFormat,
  /** A folder of .txt files, for a plain folder of images. */
labels?: string,
  /** What the images show, for a set that does not say. */
kind?: Kind,
  /** The field of a LabelMe shape that holds its text. */
text_field?: string, table?: TableMapping,
  /** Folders outside the source that its paths and links may lead to. */
allowed_folders?: Array<string>,
  /** A built-in scheme's id, or the path of a TOML file. */
scheme?: string,
  /** Replaces the labels that other sources gave, instead of proposing its own. */
replace_labels?: boolean,
  /** Takes another image under a sample's name for that sample's, as when all have been saved again. */
match_names?: boolean, skip_invalid?: boolean, };
export type InQueue = { queue: number, sample: string, };
export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;
export type Judge = { model: string, prompt_version: string, reasoning: string | null, };
/** A judge against a reference, which is a person or the primary judge. A bias above zero is the judge's generosity. */
export type JudgeAgreement = { overall: VerdictAgreement, dimensions: { [key in string]: MarkAgreement },
  /** Those that either side gave. */
tags: { [key in string]: FlagAgreement }, categories: { [key in string]: VerdictAgreement }, };
/** A second opinion beside the primary judge's own verdicts, on the samples that both marked for today's texts. */
export type JudgeComparison = { run: string,
  /** The primary judge, then the other. */
judges: [Judge, Judge], key: string, mean_scores: [number, number], agreement: JudgeAgreement,
  /** The widest first. */
disputes: Array<Dispute>, };
export type JudgeTask = { run: string,
  /** The default follows from `prompt`. Without one, it is that of the run's judge of this model, else the English one. */
prompt_version?: string,
  /** A text with `__REFERENCE__` and `__PREDICTION__` in it. The workspace keeps it under its version. */
prompt?: string, system_prompt?: string,
  /** The name of the reasoning mode, which tells two judges apart. The default follows from the parameters. */
reasoning?: string, reply_format?: ReplyFormat, };
/** The final score is the weighted one less each of `slice_penalties` and `reliability_penalty_v5`, which is the sum of `reliability_terms` up to a cap. */
export type JudgedScore = { scored_records: number, missing_records: number, final_score_v5: number, raw_score_v5: number, category_weighted_score_v5: number, global_sample_mean_score_v5: number, reliability_penalty_v5: number, severe_rate_pct: number, direct_usable_rate_pct: number, completion_rate_pct: number, safety_score_pct: number, avg_ned: number, weakest_category: string | null, weakest_difficulty: string | null, slice_penalties: Array<Penalty>, reliability_terms: Array<Penalty>, };
export type KeyRequest = { url: string, key: string | null, };
/** Where the key is. The key itself is never part of a request. */
export type KeySource = { "kind": "none" } | { "kind": "environment", variable: string, } | { "kind": "keychain" };
export type Kind = "text" | "code" | "table" | "formula" | "chart" | "seal" | "page";
/** A page with no region is its layout. */
export type LabelPart = { sample: string, region?: string, };
export type Language = "system" | "en" | "zh";
export type LayoutMode = "boxes" | "polygons";
export type LeftOut = { reason: Localised, count: number,
  /** The first of them. */
rows: Array<RowName>, };
/** Part of the prediction that was paired with nothing, and so costs nothing. */
export type Leftover = { kind: MatchKind, content: string,
  /** The header, caption or the like that absorbed it. */
absorbed_by: string | null, };
export type Listed = { id: string, status: Status, reason: Localised | null, };
/** A message in each of the window's languages. */
export type Localised = { en: string, zh: string, };
export type MadeReport = { folder: string, samples: number,
  /** What was passed over, and why. */
notices: Array<Notice>, };
export type MappedColumn = {
  /** Its name, or its number from 1. */
column: string, role: ColumnRole,
  /** Of the run or the attribute. The default is the column's. */
name?: string, };
export type MarkAgreement = { bias: number | null, mean_error: number | null, kappa: number | null, confusion: ConfusionMatrix, };
export type MarkupPair = { gt: string, pred: string, };
/** Some ground truth with what was paired with it. A formula has one for each of its rows. */
export type Match = { kind: MatchKind,
  /** The blocks that it really holds. */
blocks: Array<string>, gt: string,
  /** Empty where nothing was paired. */
pred: string, norm_gt: string, norm_pred: string, edits: number, length: number, teds: number | null, teds_s: number | null, cdm: number | null, flaw: Flaw | null, };
export type MatchKind = "text" | "formula" | "table";
export type MeasureTask = {
  /** How many labels, layouts and regions are drawn. */
count?: number, seed?: number,
  /** Each of the two pictures is scaled down to this many. */
max_pixels?: number, reply_format?: ReplyFormat, };
export type Measurement = {
  /** Of the damaged labels. */
caught: Flagged,
  /** Of the undamaged ones. */
false_alarms: Flagged, elements: Array<ElementMeasure>, };
export type MergeReport = {
  /** This and the next three count what was new here. */
batches: number, edits: number, authors: Array<Contribution>, samples: number, new_samples: number, new_runs: Array<string>,
  /** The samples in conflict afterwards. */
conflicts: number, notices: Array<Notice>, };
export type NewCategory = { id: string, name: string, weight: number, };
export type NewTag = { id: string, name: string, severe: boolean, };
export type Notation = "html" | "otsl";
/** A kind of thing that did not match, with the first examples. */
export type Notice = { message: Localised, count: number, examples: Array<string>, };
export type OfFile = { path: string, };
export type OfJob = { id: number, };
export type OfMarkup = { markup: string, };
export type OfRun = { run: string, };
export type OfSample = { id: string, };
export type OfSamples = { samples: Array<string>, };
export type OfScheme = { scheme: string, };
export type OfServer = { url: string, };
export type OfTicket = { ticket: number, };
/** `page` has the sample that was asked for at `position`, or else is the first. */
export type OpenedQueue = { queue: number, position: number | null, page: QueuePage, };
export type Opinion = { decision: Decision, error: CheckError | null, reason: string,
  /** The whole label or content, as the checker would have it. */
correction: string | null, };
export type OverrideView = { dimension_scores: { [key in string]: number }, error_tags: Array<string> | null, };
export type Overview = { path: string, name: string, scheme: Scheme, runs: Array<RunInfo>, counts: Counts,
  /** In the scheme and the runs. `counts` has those of samples. */
conflicts: Array<Conflict>,
  /** How many samples' scores are still catching up with a large change. */
updating: number,
  /** This copy lacks part of the set or of its history, as a share does. */
partial_copy: boolean, };
export type Pace = {
  /** The most requests at once. */
workers: number,
  /** For each question. */
attempts: number,
  /** For each request. */
timeout_seconds: number, };
export type PageBreakdown = {
  /** Means over pages, by page attribute. */
pages: Array<BreakdownRow>,
  /** Means over matches, by block attribute. */
blocks: Array<BreakdownRow>, };
/** Edit distances are fractions, and the rest are out of 100. Each is null where nothing counts towards it. */
export type PageFigures = {
  /** The mean of 100 × (1 − `text_edit`), `table_teds` and `formula_cdm`, or of those of them that there are. */
score: number | null,
  /** The same where there are all three. */
overall: number | null, text_edit: number | null,
  /** An approximation. */
formula_cdm: number | null, formula_edit: number | null, table_teds: number | null, table_teds_s: number | null, table_edit: number | null, read_order_edit: number | null, layout_iou: number | null, };
export type PageFormat = "omnidocbench" | "layout";
export type PageRequest = { queue: number, start: number, count: number, };
export type PageResults = { runs: { [key in string]: RunPage },
  /** The gravest first. */
doubts: Array<RegionDoubt>, };
export type PageScores = { figures: PageFigures, samples: number,
  /** Those with no prediction, which count as empty. */
missing: number, };
export type PagesExport = { folder: string, format: PageFormat,
  /** A frozen version, or `original`. */
version?: string,
  /** Writes into a folder that has other content. */
overwrite?: boolean, };
export type PairAgreement = { names: [string, string],
  /** Those whose label both corrected or approved. */
samples: number, identical: number, mean_ned: number,
  /** The furthest apart first. */
differing: Array<string>, };
/** A row for each wrong answer, beside the label. */
export type Pairs = {
  /** None for every run that is shown. */
run?: string, };
export type PairsRequest = { folder: string, overwrite: boolean, filter: Filter,
  /** None makes one pair of each label. */
count: number | null,
  /** The share of the pairs that are left undamaged. */
clean_percent: number, seed: number, };
/** Temperature defaults to 0, and `max_tokens` to 4096. The rest are sent only if given. */
export type Parameters = { temperature?: number, max_tokens?: number, top_p?: number, top_k?: number, repetition_penalty?: number, reasoning_effort?: string,
  /** Further fields of the request, laid over the others. A null leaves that field out. */
extra?: { [key in string]: JsonValue }, };
export type PatchReport = { batches: number, edits: number, samples: number, bytes: number, };
export type PatchRequest = { path: string,
  /** Only this person's work. */
author?: string,
  /** A version's name or another copy's path: only what that lacks. */
since?: string,
  /** Replaces a patch that another workspace wrote, or that was written with other options. */
overwrite?: boolean, };
export type Penalty = { key: string, name: Localised, rate_pct: number, points: number,
  /** Finds the samples that cost these points, once the run is added to it. */
filter: Filter, };
/** A stretch of both texts. The two sides are equal where the texts agree; otherwise it is a hunk. */
export type Piece = { left: string, right: string,
  /** The sides differ only in ways that the comparison rules let pass, or are canonically equal. */
ignored: boolean, };
/** Where reviewing was left. */
export type Place = { query: Query, sample: string | null, };
export type Placing = { score: number, rank: number | null, };
export type PredictTask = {
  /** Made if there is none of this name. */
run: string,
  /** The default is the prompt that the run has, else the scheme's. `<image>` in it is not sent. */
prompt?: string,
  /** For a new run. The default follows from the prompt. */
prompt_group?: string, image?: ImageOptions,
  /** Asks as NaviDC-OCR is asked: the layout, then each region. The default is how the run was made. */
two_stage?: LayoutMode, };
export type PreferenceChange = { author?: string, language?: Language, theme?: Theme, layout?: { [key in string]: string }, };
export type Preferences = { author: string, language: Language, theme: Theme,
  /** The window's own store, for pane sizes and view choices. */
layout: { [key in string]: string }, };
/** Whether the workspace had the sample in both versions. */
export type Presence = "kept" | "added" | "removed";
/** A picture for the window, which is in no file. The size is that of the picture before it was made smaller. */
export type Preview = { url: string, width: number, height: number, };
export type Progress = { stage: Localised, done: number, total: number, };
/** A judge's prompt, built in or kept by the workspace. */
export type PromptChoice = { version: string, built_in: boolean, text: string, system: string | null, };
export type ProposeReport = { source: string,
  /** The labels that matched a sample. */
matched: number,
  /** Those of them that differ from its label, and that this source had not proposed before. */
proposed: number, notices: Array<Notice>, };
export type ProposeRequest = {
  /** A v5 folder, a folder of .txt files, or JSONL that names each sample and its label. */
path: string,
  /** What to call their origin. The default is the file's name. */
source?: string, skip_invalid?: boolean, };
export type Poll = {
  /** Changes whenever anyone, in this window or outside it, changes the workspace. What follows its `/` only counts down while scores catch up. */
revision: string, jobs: Array<RunningJob>,
  /** What a check of the whole file has found. Nothing is saved from then on. */
damage: Error | null, };
export type Purpose = "benchmark" | "training" | "lines" | "annotation";
export type Query = { queue?: Queue, filter?: Filter, sort?: SortBy, descending?: boolean, limit?: number, };
export type Queue = "all" | "suspects" | "stale" | "conflicts" | "proposals" | "spot_check" | "unlabelled" | "verdicts" | "audit";
export type QueueEntry = { id: string, status: Status, reason: Localised | null,
  /** It would no longer be listed. */
left: boolean, done: boolean, };
/** Some entries, with the figures of the whole queue. */
export type QueuePage = { entries: Array<QueueEntry>, total: number, done: number,
  /** Opening the queue again may give other samples, or another order. */
outdated: boolean, };
export type QueueRequest = { query: Query, sample: string | null, page_size: number, };
export type Quirk = "math_alphabets_differ" | "slash_letter_dropped" | "column_letters_dropped" | "arrows_conflated" | "cell_symbol_prefix" | "cell_spaces_dropped" | "escaped_tag_decoded" | "fence_language_kept" | "dollars_pair_up" | "text_offsets_drift" | "pipe_cell_dropped" | "pipe_escape_ignored" | "pipe_swallows_text" | "first_row_eaten" | "first_table_unplaced" | "indices_shift" | "prediction_reused" | "repair_indices_shift" | "joining_spaces_charged" | "omissions_misorder" | "inline_tags_counted" | "over_not_rewritten" | "operator_name_whole" | "big_command_clipped" | "ne_differs_from_neq" | "loose_placement" | "raw_unicode_lost";
export type QuirkNote = { quirk: Quirk, message: Localised, regions: Array<string>, };
export type RankGap = { runs: [string, string], gap: number, assumed: AssumedScore | null,
  /** Under the scheme's tie gap, which no audit changes. */
tied: boolean,
  /** The further answers on each run that would settle it, if the gap holds. Zeros when it is settled, or tied. */
more: [number, number], };
export type Recent = { path: string, name: string, opened: string, exists: boolean, };
export type RegionDoubt = {
  /** An edit line's `dismiss` takes it. */
key: string,
  /** Empty for the label of a sample that has no regions. */
region: string, reason: Localised,
  /** Those that vote for the content or the outline below. */
runs: Array<string>, content: string | null, outline: Array<[number, number]> | null,
  /** The self-check raised it, not the runs. */
rendered: boolean, };
export type RegionView = { id: string, class: string,
  /** What its content is. None for a picture. */
kind: MatchKind | null, scored: boolean,
  /** In pixels of the upright image. */
outline: Array<[number, number]>,
  /** In degrees clockwise. */
rotation: number,
  /** In the reading order, from 1. */
place: number | null, ignore: boolean, content: string | null, attributes: { [key in string]: string }, };
export type RejudgeRequest = { sample: string, run: string | null, };
/** `found` includes images that only a frozen version still needs. */
export type Relinked = { found: number, still_lost: number, };
export type RenderedLabel = { element: Element, original: Preview, rendering: Preview, notices: Array<Notice>, };
export type ReplaceMatch = { sample: string, line: number, before: string, found: string, replacement: string, after: string, };
export type ReplacePreview = { samples: number, matches: number,
  /** The first thousand, those in `except` included. The counts leave those out. */
shown: Array<ReplaceMatch>,
  /** There are more than are shown. */
truncated: boolean, };
export type Replacement = { find: string,
  /** With `regex`, `$1` or `${name}` is a group, `$$` a dollar, and `\n`, `\r`, `\t` and `\\` what they are in code. */
replace: string,
  /** `^` and `$` then match at each line. */
regex: boolean, ignore_case: boolean, filter: Filter,
  /** Samples to leave as they are. */
except: Array<string>, };
export type ReplyFormat = "text" | "json_object" | "json_schema";
export type ReportRequest = { folder: string,
  /** A frozen version, or `original`. */
version?: string,
  /** Leaves out every image and text of the set. The workspace remembers the choice. */
private?: boolean,
  /** Adds every sample's label, prediction and judge's reason. Otherwise only a few of the worst cases show theirs. */
with_texts?: boolean,
  /** English unless it is `zh`. */
language?: Language,
  /** Writes into a folder that has other content. */
overwrite?: boolean, };
export type ReshapeRequest = { sample: string, change: Reshaping, };
/** `tolerance` is in pixels, and thins a freehand trace. */
export type Reshaping = { "kind": "draw", outline: Array<[number, number]>, class: string,
  /** The region that it follows in the reading order. Without one it comes last. */
after: string | null, tolerance?: number, } | { "kind": "retrace", region: string, outline: Array<[number, number]>, tolerance: number, } | { "kind": "split", region: string, line: [[number, number], [number, number]], } | { "kind": "merge", regions: Array<string>, };
export type RestoreBackupRequest = { workspace: string, backup: string, };
export type RestoreRequest = { sample: string, edit: string, };
export type Restored = { path: string,
  /** Where the workspace that was replaced now is. None if there was none. */
kept: string | null, };
export type Revealed = { run: string, result: RunResult, };
/** What an undo took back, or a redo brought back. */
export type Reversal = { edits: number,
  /** Those that changed. */
samples: Array<string>,
  /** `edit`, `import` or `job`. */
kind: BatchKind,
  /** Such as "the import that added 3 samples". */
what: Localised,
  /** When that was first done. */
time: string, };
export type RevertRequest = { edit: string,
  /** The version whose value the field gets. */
to: string, };
export type Rollout = { task: Kind, gt: string, pred: string, };
/** `severe`, `stale` and `overridden` count runs. */
export type Row = { id: string, kind: Kind, image_version: string, label: string | null, category: string | null, difficulty: string | null, status: Status, score: number | null, ned: number | null, severe: number, stale: number, overridden: number, conflicts: boolean, model_made: boolean, };
export type RowName = { id: string, sample: string, };
export type RowsRequest = { ids: Array<string>, run: string | null, judge?: string, };
export type RunAudit = { run: string,
  /** In the order drawn. */
drawn: Array<string>, answered: number, waiting: number,
  /** Those of the waiting that had an answer, until a text changed or the marks were cleared. */
lapsed: number, strata: Array<StratumCount>,
  /** How many verdicts came after the first draw. They are in strata of their own. */
later_verdicts: number,
  /** The final score by the judge's own verdicts, with no override. */
judge_score: number,
  /** Had a person marked everything. None until each stratum has two answers, and while one has lapsed. */
corrected_score: Estimate | null,
  /** What keeps an answer from counting or the score from being shown, and what to do about it. */
advice: Localised | null, agreement: JudgeAgreement,
  /** The judge's bias on this run less that on the board's others, in points of a verdict's score. */
favour: Estimate | null, };
export type RunChange = { run: string, name?: string, prompt_group?: string, diagnostic?: boolean, hidden?: boolean,
  /** The primary judge's reasoning mode; empty for none. */
reasoning?: string,
  /** A judge's key. */
primary_judge?: string, };
export type RunConfusions = { run: string,
  /** Commonest first. */
confusions: Array<Confusion>, };
/** One run on one board. A side is null where it was not on that board. */
export type RunEffect = { run: string, prompt_group: string, judge: Judge | null, metric: TextMetric | null, before: Placing | null, after: Placing | null, };
export type RunInfo = { name: string, prompt_group: string, diagnostic: boolean, hidden: boolean, judges: Array<RunJudge>, };
export type RunJudge = {
  /** Names the judge within its run. */
key: string, judge: Judge, built_in: boolean, primary: boolean, };
export type RunPage = {
  /** It has no prediction, which is scored as an empty one. */
missing: boolean, figures: PageFigures, matches: Array<Match>, leftovers: Array<Leftover>, quirks: Array<QuirkNote>, regions: Array<RunRegion>, region_tags: { [key in string]: Array<string> }, };
export type RunRegion = { class: string, outline: Array<[number, number]>, rotation: number | null, content: string | null,
  /** The region of the ground truth that it is paired with. */
partner: string | null, iou: number | null, };
export type RunReport = { name: string, is_new: boolean, predictions: number, verdicts: number, unmatched: number, };
/** `dimension_scores` and `error_tags` are what counts: `verdict`, the primary judge's own, with `override` over it. Those two are shown, and do not count, while they are for another prediction and there are no other marks. */
export type RunResult = { prediction: string | null,
  /** What the prediction was asked with, if Errata asked for it. */
request_parameters: { [key in string]: JsonValue } | null,
  /** What two-stage parsing passed over. */
warnings: Array<Localised>, ned: number | null, score: number | null, dimension_scores: { [key in string]: number } | null, error_tags: Array<string>,
  /** The reasons. Empty when it is not severe. */
severe: Array<Localised>, usable: boolean, stale: boolean,
  /** The prediction was made from an image that has since been replaced. */
outdated: boolean, confirmed: boolean, reviewed: boolean, note: string, verdict: VerdictView | null, override: OverrideView, second_opinions: Array<VerdictView>, };
export type RunScore = { run_name: string, judge_key: string | null,
  /** The judge is not this run's official one. */
second_opinion: boolean,
  /** A diagnostic or partial run has none. */
rank: number | null,
  /** Within the tie gap of a neighbour. */
tied: boolean,
  /** What the board ranks by. With a judge it is the final score (0..100) with each missing verdict as 0; for pages, Overall; else the board's metric (a fraction). A partial run's is over its own samples. */
score: number,
  /** It has answered too few samples to be ranked. Its figures other than `score` are still over the whole set. */
partial: boolean, coverage: Coverage,
  /** Why `score` is not the benchmark's figure over the whole set, where it is not. */
note: Localised | null,
  /** Since import. */
change: number | null, stale_verdicts: number, overridden_verdicts: number, judged: JudgedScore | null, pages: PageScores | null, text: TextScore, category_scores: { [key in string]: Slice }, difficulty_scores: { [key in string]: Slice }, attribute_scores: { [key in string]: Slice }, top_error_tags: Array<[string, number]>, };
export type SampleChanges = { sample: string, presence: Presence, changes: Array<FieldChange>, effects: Array<SampleEffect>, };
/** A run's score on one sample, or its NED if it has neither a judge nor a scheme for documents. Null where the sample did not count. */
export type SampleEffect = { run: string, judged: boolean, before: number | null, after: number | null, };
export type SampleGap = { id: string,
  /** Each run's own figure on this sample. */
scores: [number | null, number | null],
  /** Its part of the gap, before the cap and the clamp. */
gap: number, };
export type SampleView = { id: string, image: ImageInfo, kind: Kind,
  /** A page's is made from its regions, and cannot be edited. */
label: string | null,
  /** In reading order, those outside it last. */
regions: Array<RegionView>, category: string | null, difficulty: string | null,
  /** The label came from models, and nobody has approved it. */
model_made: boolean,
  /** Revised labels that wait to be accepted or rejected, by source. */
proposals: { [key in string]: string },
  /** What the self-check made of the label, or of the layout and each region. */
self_check: Array<CheckView>,
  /** Several values are joined by `|`. */
attributes: { [key in string]: string }, status: Status, note: string,
  /** Each run that is not hidden, by name. */
runs: { [key in string]: RunResult },
  /** Newest first. */
history: Array<Change>, conflicts: Array<Conflict>, };
export type SaveRendering = { part: LabelPart, file: string, overwrite?: boolean, };
export type SaveRequest = { sample: string, label: string, seen: string | null, gesture: string, reason?: string, region?: string, };
export type SavedRendering = { file: string, element: Element, width: number, height: number, notices: Array<Notice>, };
/** The window is sent the names; the rules stay in core. */
export type Scheme = { id: string, name: Localised,
  /** Markdown, which may come from a user's file. */
guide: Localised, categories: Array<Category>, difficulties: Array<Difficulty>, dimensions: Array<Dimension>, tags: Array<Tag>,
  /** Of a page's regions. A scheme that has some scores its samples as documents. */
classes: Array<Class>, comparison: ComparisonRules, ranking_metric: TextMetric, tie_gap: number, unstable_above_pct: number, };
export type SchemeChoice = { id: string, name: Localised, };
export type ScoreRequest = {
  /** The set as first imported, each run with its first verdicts. */
original?: boolean,
  /** A frozen version, `original` or `current`. */
version?: string,
  /** What boards without a judge rank by. The scheme has the default. */
metric?: TextMetric,
  /** Ranks judged runs by the text metric too. */
text_only?: boolean,
  /** On boards without a judge, keeps the samples that every run predicted. */
common?: boolean,
  /** Fills `attribute_scores`, with "" for samples that lack it. */
attribute?: string, };
export type Scores = { boards: Array<Board>,
  /** How the scheme punishes this set for its own shape. */
shape_warning: Localised | null,
  /** A scheme that would not. */
suggested_scheme: string | null,
  /** The samples in conflict, and the conflicts in the scheme and runs. */
conflicts: number,
  /** Says so, and which value counts meanwhile. */
conflict_warning: Localised | null, };
export type SearchIn = "both" | "labels" | "predictions";
export type SelfCheckTask = {
  /** Each of the two pictures is scaled down to this many. */
max_pixels?: number, reply_format?: ReplyFormat, };
export type ImageOptions = {
  /** Before the prompt, not after it. */
first?: boolean,
  /** A larger image is scaled down to this many. */
max_pixels?: number, };
export type Server = {
  /** A base, or the full address of chat/completions. */
url: string,
  /** Empty means the run's own, or its primary judge's. */
model: string, key: KeySource, parameters: Parameters,
  /** Further headers, each as `Name: value`. In a value, `{key}` is the key and `{env:NAME}` an environment variable. */
headers?: Array<string>, };
export type SessionState = {
  /** The open file, if any. */
workspace: string | null,
  /** Why the workspace that was asked for at launch did not open. */
problem: Error | null,
  /** What opening the workspace did to it, or why it is open for reading only. */
notice: Localised | null, preferences: Preferences, recent: Array<Recent>, };
/** A decision on the conflicts that match everything given. */
export type Settlement = {
  /** None means the workspace's own: its scheme and its runs. */
sample?: string, run?: string, region?: string, field?: string,
  /** The edits of one conflict's `options`. If it has other sides by now, nothing is settled. */
seen?: Array<string>, take: Choice, };
export type Share = { name: string, path: string, samples: number,
  /** 0 until it is written. */
bytes: number, };
export type ShareRequest = { folder: string, names: Array<string>, filter?: string,
  /** The part of the samples, from 0 to 1, that two people get. */
overlap?: number, seed?: number,
  /** Makes each share one .zip, with its images. */
with_images?: boolean, };
/** Only their proportions matter. */
export type Shares = { train: number, validation: number, test: number, };
export type SharesReport = { samples: number,
  /** The samples that two people get. */
overlap: number, shares: Array<Share>, notices: Array<Notice>, };
/** What the reviewer has seen of a sample that the log does not say. `cleared`: no doubt is left, until `doubted`. `decided`: it was given a status, be it the one that it had. */
export type QueueEvent = "cleared" | "doubted" | "decided";
export type SightingRequest = { queue: number, sample: string, sighting: QueueEvent, };
/** `score` is in the unit of the board. */
export type Slice = { count: number, scored: number,
  /** As the benchmark has it: missing verdicts are left out, and missing predictions are empty. */
score: number | null,
  /** As the run's own `score` is worked out. */
board_score: number | null, severe_rate_pct: number, unstable: boolean, };
/** `score` and `ned` are the filter's run's, else the mean over the runs shown. */
export type SortBy = "order" | "id" | "label" | "category" | "difficulty" | "status" | "score" | "ned";
export type SourceFormat = "v5" | "images" | "omnidocbench" | "imagefolder" | "parquet" | "messages" | "erniekit" | "pubtabnet" | "paddle_label" | "paddle_rec" | "label_studio" | "labelme" | "page_xml" | "alto" | "tesstrain" | "table";
export type SpotCheck = { seed: number,
  /** The labelled samples that there were to draw from: those that no earlier spot check had checked. */
population: number, drawn: Array<string>,
  /** Approved, sent back or rejected since the draw. */
checked: number,
  /** Those of the checked whose label, as it was drawn, was not approved. */
wrong: Array<string>,
  /** Those of the checked that come before the first one that waits. The estimates rest on these. */
counted: number, counted_wrong: number,
  /** How many labels were changed, added or removed since the draw, other than by checking them. */
changed: number,
  /** The share of the population that was wrong at the draw. */
rate: Estimate | null,
  /** How many labels that leaves wrong: among those not checked, and those sent back as they were. */
still_wrong: Estimate | null,
  /** What keeps an answer from counting or an estimate from being shown, and what to do about it. */
advice: Localised | null, };
export type Status = "unreviewed" | "approved" | "rework" | "rejected";
export type StratumCount = {
  /** None for the samples whose difficulty has no penalty. */
difficulty: string | null,
  /** How many draws were made before these verdicts came. */
missed_draws: number, verdicts: number,
  /** The answers that feed the estimate. */
answers: number, };
/** One visible token, in pixels of its formula's picture. */
export type Symbol = { token: string,
  /** The character that it shows as; empty for a rule. */
glyph: string, bounds: [number, number, number, number], matched: boolean, };
export type TableComparison = { grids: [Grid, Grid], marks: [Array<CellMark>, Array<CellMark>], };
export type TableMapping = {
  /** The other columns' roles are guessed. Where two claim a role that only one can have, the later has it. */
columns?: Array<MappedColumn>,
  /** Each image's path, such as `{row}.jpg` or `images/{id}.png`. */
template?: string,
  /** What `{row}` is in the first row: 0, unless the images start at 1. */
first_row?: number,
  /** The folder that the images' paths start from. The default is the table's. */
images?: string,
  /** Whether the first row names the columns. Told from the file unless given. */
header?: boolean, };
export type TablePreview = {
  /** With the roles that were guessed too. */
columns: Array<MappedColumn>,
  /** The start of each cell in the first rows. */
first_rows: Array<Array<string>>,
  /** None for JSON. */
has_header: boolean | null,
  /** None unless the template counts rows. */
first_row: number | null, rows: number,
  /** The rows that name a sample of the workspace. */
known: number,
  /** Of the other rows, those whose image is there. */
found: number, missing: number, first_missing: string | null,
  /** Why the mapping cannot be used as it is. */
problem: Localised | null, };
export type TableRequest = { markup: string, change: GridChange, };
export type Tag = { id: string, name: Localised, severe: boolean, };
export type Task = { "kind": "predict" } & PredictTask | { "kind": "judge" } & JudgeTask | { "kind": "describe" } & DescribeTask | { "kind": "self_check" } & SelfCheckTask | { "kind": "measure" } & MeasureTask;
export type TaskExample = { sample: string, picture: Preview, target: string, };
export type TaskExamples = { prompt: string, examples: Array<TaskExample>, };
export type Team = { annotators: Array<Annotator>, pairs: Array<PairAgreement>, marks: Array<Alpha>, tags: Array<Alpha>, all_marks: Alpha, all_tags: Alpha, samples: number,
  /** The samples that two or more people worked on apart. */
overlap: number, conflicts: number, };
export type TextMetric = "ned" | "cer" | "wer" | "exact";
/** Fractions, over `labelled` samples of which `predicted` have a prediction. The rest count as empty. */
export type TextScore = { labelled: number, predicted: number, ned: number, cer: number, wer: number, exact: number, };
export type TextsRequest = { left: string, rights: Array<string>, };
export type Theme = "system" | "light" | "dark";
export type Tokens = { prompt: number, completion: number, };
/** The eight tasks, and the two whose targets have their content taken out. */
export type TrainingTask = "layout" | "segmentation" | "text" | "formula" | "table" | "code" | "chart" | "seal" | "table_structure" | "formula_structure";
/** One request for one sample, of which nothing is stored. */
export type Trial = { sample: string,
  /** The text that was sent, or the command that was run. */
sent: string, reply: string | null, prediction: string | null,
  /** Those that two-stage parsing found. */
regions: Array<FoundRegion>,
  /** What was passed over or left out. */
warnings: Array<Localised>,
  /** Of the prediction, where there is a label. */
ned: number | null, verdict: VerdictView | null, attributes: { [key in string]: string } | null, compared: Compared | null,
  /** Why there is no result. */
problem: Localised | null,
  /** The reply ended at `max_tokens`. */
cut_off: boolean, tokens: Tokens, seconds: number, };
export type TrialRequest = { request: CallRequest, sample: string | null, };
export type Typeset = { size: [number, number], symbols: Array<Symbol>,
  /** LaTeX for KaTeX that shows the formula with each symbol that found no match in `\htmlClass{unmatched}{…}`. Matched symbols inside one of those, as under a root, are in `\htmlClass{matched}{…}`. Empty if refused. */
marked: string, flaw: Flaw | null, };
export type Undoing = { "done": Reversal } | { "ask_first": Localised };
/** `bias` and `mean_error` are in points of a verdict's score, out of 100. `kappa` is over all marks together. */
export type VerdictAgreement = { count: number, bias: number | null, mean_error: number | null, kappa: number | null, severe: FlagAgreement, };
export type VerdictView = { judge: Judge, dimension_scores: { [key in string]: number }, error_tags: Array<string>, reason: Localised, needs_human_review: boolean, };
export type Version = { name: string, dataset_id: string, note: string, author: string, time: string, samples: number,
  /** The source's licence, README and the like, which its release carries. */
statements: Array<string>, };
export type VoteMethod = "spans" | "whole";
export type WaiveRequest = { keys: Array<string>, reason: string | null, };
export type Waiver = { reason: string, author: string, };
export type WrittenReport = {
  /** The path of the leaderboard's HTML page. */
page: string, runs: number, private: boolean, };
/** Long texts are cut short. */
export type WrittenRow = { id: string, split: string, label: string | null, rejected: string | null, };
export type RunningJob = { id: number, progress: Progress, is_model_job: boolean, };
export type Operations = {
  session: { request: null; response: SessionState };
  set_preferences: { request: PreferenceChange; response: SessionState };
  open: { request: OfFile; response: SessionState };
  /** `fresh` discards earlier edits to the demo. */
  open_demo: { request: DemoRequest; response: SessionState };
  close: { request: null; response: SessionState };
  /** A job. The request is a new file or a folder; null means the workspace's own folder. */
  back_up: { request: string | null; response: Backup };
  /** A job. If `workspace` is the open one, it is closed afterwards. */
  restore_backup: { request: RestoreBackupRequest; response: Restored };
  forget_recent: { request: OfFile; response: SessionState };
  /** Cheap enough to poll a few times a second. It works with no workspace open. */
  pulse: { request: null; response: Poll };
  /** Stops the read that was sent with this ticket, if it is still under way. */
  abandon: { request: OfTicket; response: null };
  cancel_job: { request: OfJob; response: null };
  /** A job, against the open workspace if there is one. It fails with `broken_lines` where `skip_invalid` would help. */
  preview_import: { request: ImportRequest; response: ImportReport };
  /** A job. The folders to allow when an import fails with `outside_folder`. */
  outside_folders: { request: ImportRequest; response: Array<string> };
  preview_table: { request: ImportRequest; response: TablePreview };
  /** A job. It makes or extends `workspace`, and opens it. */
  import: { request: ImportInto; response: ImportReport };
  /** A job. */
  add_run: { request: AddRunRequest; response: ImportReport };
  export_formats: { request: null; response: Array<FormatChoice> };
  parse_filter: { request: string; response: Filter };
  preview_export: { request: ExportRequest; response: ExportReport };
  /** A job. */
  export: { request: ExportRequest; response: ExportReport };
  /** A job. */
  report: { request: ReportRequest; response: WrittenReport };
  /** Whether reports leave out the set's images and texts, unless a request says otherwise. */
  is_private: { request: null; response: boolean };
  schemes: { request: null; response: Array<SchemeChoice> };
  set_scheme: { request: OfScheme; response: null };
  add_category: { request: NewCategory; response: null };
  add_tag: { request: NewTag; response: null };
  set_comparison: { request: ComparisonRules; response: null };
  change_run: { request: RunChange; response: null };
  /** A job. */
  remove_run: { request: OfRun; response: null };
  judge_by_rules: { request: OfRun; response: null };
  call_defaults: { request: null; response: CallDefaults };
  /** Counts, and contacts nothing. It needs no address or key yet. */
  plan_calls: { request: CallRequest; response: CallPlan };
  /** One request, stored nowhere. With no `sample`, the plan's first, else the first that is ready. */
  try_call: { request: TrialRequest; response: Trial };
  /** Answers at once. The job goes on until it ends, is cancelled, or the workspace is closed. */
  start_calls: { request: CallRequest; response: CallJob };
  /** A job for each run, or for `run`, whose verdict on the sample is stale or missing, with the server last used for its judge. Fails with `not_found` when this person has not called that judge before. */
  rejudge: { request: RejudgeRequest; response: Array<CallJob> };
  /** Oldest first. Cheap enough to poll. */
  call_jobs: { request: null; response: Array<CallJob> };
  /** Cancels a running job, or forgets one that has ended. */
  dismiss_job: { request: OfJob; response: null };
  /** Puts a server's key in the system keychain; null removes it. */
  set_key: { request: KeyRequest; response: null };
  /** Fails where the system has no keychain. */
  has_key: { request: OfServer; response: boolean };
  read_prompt: { request: OfFile; response: string };
  overview: { request: null; response: Overview };
  attributes: { request: null; response: Array<Attribute> };
  list: { request: Query; response: Array<Listed> };
  /** The ids of `list`, and nothing else. */
  ids: { request: Query; response: Array<string> };
  first_page: { request: Query; response: FirstPage };
  /** Fixes a queue's samples and order for reviewing, and closes the one before it. */
  open_queue: { request: QueueRequest; response: OpenedQueue };
  queue_page: { request: PageRequest; response: QueuePage };
  queue_position: { request: InQueue; response: number | null };
  /** The position of the first entry that is not done after this one, else before it. */
  next_open: { request: FromPosition; response: number | null };
  note_in_queue: { request: SightingRequest; response: null };
  rows: { request: RowsRequest; response: Array<Row> };
  sample: { request: OfSample; response: SampleView };
  /** `left` against each of `rights`. */
  diffs: { request: TextsRequest; response: Array<Array<Piece>> };
  scores: { request: ScoreRequest; response: Scores };
  /** For each board of `scores`, in the same order, each run's 95% sampling interval. */
  intervals: { request: ScoreRequest; response: Array<{ [key in string]: Estimate }> };
  compare: { request: CompareRequest; response: HeadToHead };
  place: { request: null; response: Place | null };
  set_place: { request: Place; response: null };
  /** One gesture, all or none. Calls that share a `gesture` id are undone together. */
  edit: { request: EditRequest; response: Applied };
  /** `seen` is the label as the editor last loaded or saved it. If someone has changed it since, both texts are kept. */
  save_label: { request: SaveRequest; response: Applied };
  /** The same for a model's text, such as a run's prediction. Where there was no text, the label is then model-made. */
  take_label: { request: SaveRequest; response: Applied };
  /** For a note or an attribute. In a conflict it replaces only the side whose text is `seen`. */
  save_field: { request: FieldRequest; response: Applied };
  settle: { request: Settlement; response: Applied };
  /** A job, and one gesture. Conflicts that do not offer the choice stay open. */
  settle_all: { request: Settlement; response: Applied };
  /** Gives a field the value that `edit` gave it. */
  restore: { request: RestoreRequest; response: Applied };
  /** Fails with `not_found` when there is nothing to undo. */
  undo: { request: null; response: Reversal };
  /** The same, but it stops at a job, and at an import that is not the last thing done. */
  undo_or_ask: { request: null; response: Undoing };
  redo: { request: null; response: Reversal };
  /** Of `label`, the text in the editor; null means the stored label. */
  doubts: { request: DoubtsRequest; response: Array<DoubtView> };
  /** What the runs vote for on one sample. Null with fewer than two predictions. */
  draft: { request: OfSample; response: ConsensusLabel | null };
  self_check_counts: { request: Filter; response: CheckCounts };
  agreement: { request: null; response: Agreement };
  confusions: { request: null; response: Array<RunConfusions> };
  preview_consensus: { request: ConsensusRequest; response: ConsensusPreview };
  /** A job, and one gesture. */
  label_by_consensus: { request: ConsensusRequest; response: Applied };
  spot_check: { request: null; response: SpotCheck | null };
  draw_spot_check: { request: DrawRequest; response: null };
  preview_replace: { request: Replacement; response: ReplacePreview };
  /** A job, and one gesture. */
  replace: { request: Replacement; response: Applied };
  /** A job. */
  propose: { request: ProposeRequest; response: ProposeReport };
  page_results: { request: OfSample; response: PageResults };
  page_breakdown: { request: ScoreRequest; response: PageBreakdown };
  /** One gesture. Gives the regions that it leaves. */
  reshape: { request: ReshapeRequest; response: Array<string> };
  table_grid: { request: OfMarkup; response: Grid };
  change_table: { request: TableRequest; response: string };
  compare_tables: { request: MarkupPair; response: TableComparison };
  explain_formula: { request: MarkupPair; response: FormulaMatch };
  task_examples: { request: TrainingTask; response: TaskExamples };
  reward: { request: Rollout; response: number };
  preview_capture: { request: CapturePreviewRequest; response: CapturePreview };
  /** A job. */
  write_captures: { request: CaptureRequest; response: MadeReport };
  /** Null means Overall for pages, else the scheme's metric. */
  compare_captures: { request: TextMetric | null; response: CaptureComparison };
  preview_charts: { request: ChartRecipe; response: Array<ChartPreview> };
  /** A job. It needs no workspace. */
  write_charts: { request: ChartsRequest; response: MadeReport };
  drawn_parts: { request: OfSample; response: Array<DrawnPart> };
  preview_damage: { request: DamageRequest; response: DamagePreview };
  /** A job. */
  write_pairs: { request: PairsRequest; response: MadeReport };
  rendering: { request: LabelPart; response: RenderedLabel };
  save_rendering: { request: SaveRendering; response: SavedRendering };
  audits: { request: null; response: Array<BoardAudit> };
  /** Gives the newly drawn samples, by run. */
  draw_audit: { request: AuditDraw; response: { [key in string]: Array<string> } };
  next_blind: { request: null; response: BlindItem | null };
  answer_blind: { request: BlindAnswer; response: Revealed };
  judge_comparisons: { request: null; response: Array<JudgeComparison> };
  doubtful_verdicts: { request: OfSample; response: Array<DoubtfulVerdict> };
  team: { request: null; response: Team };
  /** A job. */
  preview_merge: { request: OfFile; response: MergeReport };
  /** A job. It takes a workspace, a patch or a share's .zip. */
  merge: { request: OfFile; response: MergeReport };
  write_patch: { request: PatchRequest; response: PatchReport };
  preview_shares: { request: ShareRequest; response: SharesReport };
  /** A job. */
  cut_shares: { request: ShareRequest; response: SharesReport };
  /** A job that reads every image. */
  check: { request: CheckRequest; response: CheckReport };
  /** A null reason withdraws the waivers. */
  waive: { request: WaiveRequest; response: Applied };
  /** A job. `path` is a folder. */
  relink: { request: OfFile; response: Relinked };
  accept_images: { request: OfSamples; response: Applied };
  versions: { request: null; response: Array<Version> };
  /** A job. It checks the set itself, and fails with `blocked` while anything stands against it. */
  freeze: { request: FreezeRequest; response: Version };
  diff: { request: DiffRequest; response: Difference };
  revert: { request: RevertRequest; response: Applied };
};
export const OPERATIONS: Record<keyof Operations, { kind: string, read?: string, host: string[] }> = {
  schemes: { kind: "read", read: "pure", host: [] },
  set_scheme: { kind: "job", host: ["files"] },
  add_category: { kind: "write", host: [] },
  add_tag: { kind: "write", host: [] },
  set_comparison: { kind: "job", host: [] },
  change_run: { kind: "write", host: [] },
  remove_run: { kind: "job", host: [] },
  judge_by_rules: { kind: "job", host: [] },
  edit: { kind: "write", host: [] },
  save_label: { kind: "write", host: [] },
  take_label: { kind: "write", host: [] },
  save_field: { kind: "write", host: [] },
  reshape: { kind: "write", host: [] },
  settle: { kind: "write", host: [] },
  settle_all: { kind: "job", host: [] },
  restore: { kind: "write", host: [] },
  preview_replace: { kind: "read", read: "cancellable", host: [] },
  replace: { kind: "job", host: [] },
  undo: { kind: "write", host: [] },
  undo_or_ask: { kind: "write", host: [] },
  redo: { kind: "write", host: [] },
  audits: { kind: "read", read: "cancellable", host: [] },
  draw_audit: { kind: "write", host: [] },
  next_blind: { kind: "read", read: "plain", host: [] },
  answer_blind: { kind: "write", host: [] },
  judge_comparisons: { kind: "read", read: "cancellable", host: [] },
  doubtful_verdicts: { kind: "read", read: "plain", host: [] },
  check: { kind: "job", host: ["files"] },
  waive: { kind: "write", host: [] },
  relink: { kind: "job", host: ["files"] },
  accept_images: { kind: "write", host: [] },
  versions: { kind: "read", read: "plain", host: [] },
  freeze: { kind: "job", host: ["files"] },
  diff: { kind: "read", read: "cancellable", host: [] },
  revert: { kind: "write", host: [] },
  export_formats: { kind: "read", read: "plain", host: [] },
  preview_export: { kind: "read", read: "cancellable", host: ["files"] },
  export: { kind: "job", host: ["files"] },
  report: { kind: "job", host: ["files"] },
  is_private: { kind: "read", read: "plain", host: [] },
  task_examples: { kind: "read", read: "cancellable", host: [] },
  preview_capture: { kind: "read", read: "plain", host: [] },
  write_captures: { kind: "job", host: ["files"] },
  preview_charts: { kind: "read", read: "pure", host: [] },
  write_charts: { kind: "job", host: ["files"] },
  drawn_parts: { kind: "read", read: "plain", host: [] },
  preview_damage: { kind: "read", read: "plain", host: [] },
  write_pairs: { kind: "job", host: ["files"] },
  rendering: { kind: "read", read: "plain", host: [] },
  save_rendering: { kind: "write", host: ["files"] },
  doubts: { kind: "read", read: "plain", host: [] },
  draft: { kind: "read", read: "plain", host: [] },
  self_check_counts: { kind: "read", read: "cancellable", host: [] },
  agreement: { kind: "read", read: "cancellable", host: [] },
  confusions: { kind: "read", read: "cancellable", host: [] },
  preview_consensus: { kind: "read", read: "cancellable", host: [] },
  label_by_consensus: { kind: "job", host: [] },
  spot_check: { kind: "read", read: "plain", host: [] },
  draw_spot_check: { kind: "write", host: [] },
  team: { kind: "read", read: "cancellable", host: [] },
  preview_merge: { kind: "job", host: ["files"] },
  merge: { kind: "job", host: ["files"] },
  write_patch: { kind: "job", host: ["files"] },
  preview_shares: { kind: "read", read: "cancellable", host: ["files"] },
  cut_shares: { kind: "job", host: ["files"] },
  overview: { kind: "read", read: "plain", host: [] },
  attributes: { kind: "read", read: "plain", host: [] },
  parse_filter: { kind: "read", read: "plain", host: [] },
  list: { kind: "read", read: "cancellable", host: [] },
  ids: { kind: "read", read: "cancellable", host: [] },
  first_page: { kind: "read", read: "cancellable", host: [] },
  open_queue: { kind: "read", read: "cancellable", host: [] },
  queue_page: { kind: "read", read: "plain", host: [] },
  queue_position: { kind: "read", read: "plain", host: [] },
  next_open: { kind: "read", read: "plain", host: [] },
  note_in_queue: { kind: "write", host: [] },
  rows: { kind: "read", read: "plain", host: [] },
  sample: { kind: "read", read: "plain", host: [] },
  diffs: { kind: "read", read: "pure", host: [] },
  place: { kind: "read", read: "plain", host: [] },
  set_place: { kind: "write", host: [] },
  session: { kind: "read", read: "plain", host: ["files"] },
  set_preferences: { kind: "write", host: ["files"] },
  open: { kind: "write", host: ["files"] },
  open_demo: { kind: "write", host: ["files"] },
  close: { kind: "write", host: ["files"] },
  forget_recent: { kind: "write", host: ["files"] },
  back_up: { kind: "job", host: ["files"] },
  restore_backup: { kind: "job", host: ["files"] },
  pulse: { kind: "read", read: "plain", host: [] },
  abandon: { kind: "write", host: [] },
  cancel_job: { kind: "write", host: [] },
  call_defaults: { kind: "read", read: "plain", host: ["files"] },
  plan_calls: { kind: "read", read: "cancellable", host: [] },
  try_call: { kind: "read", read: "plain", host: ["programs","keys"] },
  start_calls: { kind: "job", host: ["files","programs","keys"] },
  rejudge: { kind: "job", host: ["files","keys"] },
  call_jobs: { kind: "read", read: "plain", host: [] },
  dismiss_job: { kind: "write", host: [] },
  set_key: { kind: "write", host: ["keys"] },
  has_key: { kind: "read", read: "plain", host: ["keys"] },
  read_prompt: { kind: "read", read: "plain", host: ["files"] },
  preview_import: { kind: "job", host: ["files"] },
  outside_folders: { kind: "job", host: ["files"] },
  preview_table: { kind: "read", read: "plain", host: ["files"] },
  import: { kind: "job", host: ["files"] },
  add_run: { kind: "job", host: ["files"] },
  propose: { kind: "job", host: ["files"] },
  page_results: { kind: "read", read: "plain", host: [] },
  table_grid: { kind: "read", read: "pure", host: [] },
  change_table: { kind: "read", read: "plain", host: [] },
  compare_tables: { kind: "read", read: "pure", host: [] },
  explain_formula: { kind: "read", read: "pure", host: [] },
  reward: { kind: "read", read: "pure", host: [] },
  scores: { kind: "read", read: "cancellable", host: [] },
  intervals: { kind: "read", read: "cancellable", host: [] },
  compare: { kind: "read", read: "cancellable", host: [] },
  page_breakdown: { kind: "read", read: "cancellable", host: [] },
  compare_captures: { kind: "read", read: "cancellable", host: [] },
};
