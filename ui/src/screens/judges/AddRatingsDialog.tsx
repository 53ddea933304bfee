import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { operationOptions, useAsyncAction, write } from "../../api";
import type { ColumnReading, RaterKind, RatingsReport } from "../../api";
import {
  Button,
  Callout,
  Dialog,
  Field,
  FormDialog,
  Notices,
  PathField,
  Select,
  useOverwrite,
} from "../../components";
import { common, formatCount, judgeName, useText } from "../../i18n";
import { ReadFailure } from "../../shared/import/ReadFailure";
import { closeDialog, showScreen, useDebounced, useOverview } from "../../state";
import { strings } from "./strings";

const KINDS = ["none", "judge", "person"] as const;

/** What the user has changed in how a column is read. */
interface Choice {
  kind?: RaterKind | null;
  scale?: string;
  name?: string;
}

function Report({ report }: { report: RatingsReport }) {
  const { ratings: text, judge } = useText(strings);
  const words = useText(common);
  const close = () => {
    closeDialog();
    showScreen(report.columns.some(({ kind }) => kind === "person") ? "judges" : "leaderboard");
  };
  const footer = (
    <Button variant="primary" onClick={close}>
      {words.close}
    </Button>
  );
  return (
    <Dialog title={text.added(report.changed)} footer={footer} onClose={close}>
      <div className="stack">
        <table className="table">
          <thead>
            <tr>
              <th>{judge}</th>
              <th className="number">{text.count}</th>
            </tr>
          </thead>
          <tbody>
            {report.raters.map(({ judge, ratings }) => (
              <tr key={judgeName(judge)}>
                <th scope="row">{judgeName(judge)}</th>
                <td className="number">{formatCount(ratings)}</td>
              </tr>
            ))}
          </tbody>
        </table>
        {report.has_new_scheme && <Callout tone="neutral">{text.newScheme}</Callout>}
        <Notices notices={report.notices} />
      </div>
    </Dialog>
  );
}

function Columns({
  columns,
  onChange,
}: {
  columns: (ColumnReading & { name?: string })[];
  onChange: (column: string, choice: Choice) => void;
}) {
  const text = useText(strings).ratings;
  return (
    <table className="table ratings-columns">
      <thead>
        <tr>
          <th>{text.column}</th>
          <th>{text.ratedBy}</th>
          <th>{text.name}</th>
          <th>{text.scale}</th>
        </tr>
      </thead>
      <tbody>
        {columns.map(({ column, kind, raters, name, scale, examples }) => (
          <tr key={column} data-column={column}>
            <th scope="row">
              <div className="truncate">{column}</div>
              <div className="truncate muted" title={raters.join(", ")}>
                {raters.length > 1 && `${text.raters(raters.length)} · `}
                {examples.join(", ")}…
              </div>
            </th>
            <td>
              <Select
                small
                label={`${text.ratedBy}: ${column}`}
                value={kind ?? "none"}
                options={KINDS.map((value) => ({ value, label: text.kinds[value] }))}
                onChange={(kind) => onChange(column, { kind: kind === "none" ? null : kind })}
              />
            </td>
            <td>
              {raters.length === 1 && (
                <input
                  className="input"
                  aria-label={`${text.name}: ${column}`}
                  placeholder={raters[0]}
                  disabled={kind === null}
                  value={name ?? ""}
                  onChange={(event) => onChange(column, { name: event.target.value })}
                />
              )}
            </td>
            <td>
              <input
                className="input"
                aria-label={`${text.scale}: ${column}`}
                aria-invalid={kind !== null && !scale}
                placeholder={text.scaleExample}
                disabled={kind === null}
                value={scale ?? ""}
                onChange={(event) => onChange(column, { scale: event.target.value })}
              />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function AddRatingsDialog() {
  const text = useText(strings).ratings;
  const words = useText(common);
  const runs = useOverview().runs.map(({ name }) => ({ value: name, label: name }));
  const [typed, setTyped] = useState("");
  const [run, setRun] = useState("");
  const [choices, setChoices] = useState(new Map<string, Choice>());
  const [skipInvalid, setSkipInvalid] = useState(false);
  const path = useDebounced(typed).trim();
  const { overwrite, offer } = useOverwrite(path, text.overwrite);
  const preview = useQuery({
    ...operationOptions("preview_ratings", { path }),
    enabled: path !== "",
  });
  const columns = (preview.data ?? []).map((each) => ({ ...each, ...choices.get(each.column) }));
  const read = columns.filter(({ kind }) => kind !== null);
  const adding = useAsyncAction(() =>
    write("add_ratings", {
      path,
      run: run || undefined,
      skip_invalid: skipInvalid,
      overwrite,
      mapping: {
        columns: read.map(({ column, kind, name }) => ({ column, kind: kind ?? undefined, name })),
        scales: Object.fromEntries(read.map(({ column, scale }) => [column, scale ?? ""])),
      },
    }),
  );
  const choose = (column: string, choice: Choice) =>
    setChoices(new Map(choices).set(column, { ...choices.get(column), ...choice }));

  if (adding.data) return <Report report={adding.data} />;
  return (
    <FormDialog
      title={text.title}
      action={words.add}
      ready={path === typed.trim() && read.length > 0 && read.every(({ scale }) => scale)}
      busy={adding.isPending}
      onSubmit={() => adding.run()}
      onClose={closeDialog}
    >
      <PathField
        name="ratings"
        label={text.file}
        hint={text.fileHint}
        pickers={["file"]}
        value={typed}
        onChange={(value) => {
          setTyped(value);
          setChoices(new Map());
        }}
      />
      {runs.length > 1 && (
        <Field label={text.run}>
          <Select
            label={text.run}
            value={run}
            options={[{ value: "", label: text.fromTable }, ...runs]}
            onChange={setRun}
          />
        </Field>
      )}
      {columns.length > 0 && <Columns columns={columns} onChange={choose} />}
      {preview.data?.length === 0 && <Callout tone="warn">{text.noColumns}</Callout>}
      <ReadFailure
        error={adding.error ?? preview.error}
        skipping={skipInvalid}
        onSkip={setSkipInvalid}
      />
      {offer(adding.error)}
    </FormDialog>
  );
}
