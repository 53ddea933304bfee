import { CircleCheck, Download, FolderOpen } from "lucide-react";
import { useState } from "react";
import { call, useAsyncAction, write } from "../../api";
import type { ExportReport, ExportRequest } from "../../api";
import {
  Button,
  Callout,
  Checkbox,
  ErrorCallout,
  Field,
  Form,
  JobProgress,
  PathField,
} from "../../components";
import { common, useLocalised, useText } from "../../i18n";
import { besideWorkspace, openOutput } from "../../shared/export/openOutput";
import { isOfRows } from "../../shared/export/options";
import { ReportButton } from "../../shared/versions/ReportButton";
import { VersionSelect } from "../../shared/versions/VersionSelect";
import {
  CURRENT,
  openExport,
  ORIGINAL,
  requireSaved,
  toast,
  useLayout,
  useOverview,
} from "../../state";
import { FormatField } from "./FormatField";
import { Report } from "./Report";
import { Choice, RowFields } from "./RowFields";
import { ScopeField } from "./ScopeField";
import { strings } from "./strings";
import { useExportForm } from "./useExportForm";

export function ExportScreen() {
  const text = useText(strings);
  const localised = useLocalised();
  const words = useText(common);
  const { path } = useOverview();
  const [lastFolder, setLastFolder] = useLayout(`export.folder:${path}`, "");
  const [typed, setTyped] = useState(lastFolder || besideWorkspace(path, "corrected"));
  // Consent is given for one folder, and does not carry over to another.
  const [consentedTo, setConsentedTo] = useState<string | null>(null);
  const folder = typed.trim();
  const form = useExportForm(folder);
  const { format, choice, options, version, preview } = form;
  const done = ({ written, splits }: ExportReport, to: string) => {
    if (choice?.purpose === "upstream") return text.doneCorrections(written, to);
    return (Object.keys(splits).length > 0 ? text.doneRows : text.done)(written, to);
  };
  const exporting = useAsyncAction(async (sent: ExportRequest) => {
    try {
      await requireSaved();
      const filter = { ...sent.filter, ...(await call("parse_filter", form.typedFilter)) };
      const report = await write("export", { ...sent, filter }, { refresh: "none" });
      setLastFolder(sent.folder);
      setConsentedTo(null);
      // The export goes on if this screen is left, so its end is announced everywhere.
      const action = { label: text.openFolder, run: () => openOutput(sent.folder) };
      toast(done(report, sent.folder), { action });
      return report;
    } finally {
      void preview.refetch();
    }
  });

  const otherFiles = (preview.isCurrent && preview.report?.other_files) || 0;
  const otherOutput = preview.isCurrent ? preview.report?.other_output : null;
  const isOccupied = otherFiles > 0 || Boolean(otherOutput);
  const overwrite = consentedTo === folder;
  // Enter need not wait for the preview: core itself refuses a folder with other content.
  const ready = folder !== "" && (!isOccupied || overwrite) && !exporting.isPending;
  const changing =
    <Value,>(set: (value: Value) => void) =>
    (value: Value) => {
      if (!exporting.isPending) exporting.reset();
      set(value);
    };
  const change = changing(form.change);
  const versionKind = version === CURRENT || version === ORIGINAL ? version : "frozen";

  return (
    <div className="export-screen">
      <Form className="export-form" onSubmit={() => exporting.run({ ...form.request, overwrite })}>
        <fieldset className="stack" disabled={exporting.isPending}>
          <header className="row">
            <h1 className="spacer">{text.title}</h1>
            <ReportButton version={version} />
          </header>
          <FormatField choices={form.choices} value={format} onChange={changing(form.choose)} />
          <Field label={words.version} hint={format === "v5" && text.versionHints[versionKind]}>
            <VersionSelect
              label={words.version}
              value={version}
              command={{
                id: "export.version",
                group: text.title,
                title: text.chooseVersion,
                keys: ["v"],
              }}
              disabled={exporting.isPending}
              onChange={changing(openExport)}
            />
          </Field>
          <ScopeField options={options} onChange={change} />
          {choice && isOfRows(choice) && (
            <RowFields choice={choice} options={options} onChange={change} />
          )}
          {format === "v5" && (
            <>
              <Choice
                name="by-slice"
                label={text.bySlice}
                hint={text.bySliceHint}
                checked={form.bySlice}
                onChange={changing(form.setBySlice)}
              />
              <Choice
                name="without-stale"
                label={text.withoutStale}
                hint={text.withoutStaleHint}
                checked={options.withoutStale}
                onChange={(withoutStale) => change({ withoutStale })}
              />
            </>
          )}
          {format === "source" && (
            <Choice
              name="only-changed"
              label={text.onlyChanged}
              hint={text.onlyChangedHint}
              checked={options.onlyChanged}
              onChange={(onlyChanged) => change({ onlyChanged })}
            />
          )}
          {choice?.purpose !== "upstream" && (
            <>
              <Choice
                name="without-model-made"
                label={text.withoutModelMade}
                hint={text.withoutModelMadeHint}
                checked={options.withoutModelMade}
                onChange={(withoutModelMade) => change({ withoutModelMade })}
              />
              <Choice
                name="with-history"
                label={text.withHistory}
                hint={text.withHistoryHint}
                checked={options.withHistory}
                onChange={(withHistory) => change({ withHistory })}
              />
            </>
          )}
        </fieldset>
        <footer className="stack">
          <PathField
            name="folder"
            label={text.folder}
            pickers={["folder"]}
            readOnly={exporting.isPending}
            value={typed}
            onChange={changing(setTyped)}
          />
          {isOccupied && (
            <Callout tone="warn">
              {otherOutput && <p>{localised(otherOutput)}</p>}
              {otherFiles > 0 && <p>{text.otherFiles(otherFiles)}</p>}
              <Checkbox
                name="overwrite"
                label={otherOutput ? text.replace : text.overwrite}
                checked={overwrite}
                onChange={changing((agreed: boolean) => setConsentedTo(agreed ? folder : null))}
              />
            </Callout>
          )}
          <div className="row">
            <Button type="submit" variant="primary" icon={Download} disabled={!ready}>
              {text.export}
            </Button>
            {exporting.isPending ? (
              <JobProgress />
            ) : (
              <p className="field-hint">{text.folderHint}</p>
            )}
          </div>
        </footer>
      </Form>
      {exporting.data ? (
        <section className="stack export-report" data-state="written">
          <header className="row">
            <h2 className="row good spacer">
              <CircleCheck size={16} aria-hidden />
              {done(exporting.data, exporting.variables.folder)}
            </h2>
            <Button icon={FolderOpen} onClick={() => openOutput(exporting.variables.folder)}>
              {text.openFolder}
            </Button>
          </header>
          <Report report={exporting.data} format={format} />
        </section>
      ) : (
        <section
          className="stack export-report"
          data-state="planned"
          aria-busy={!preview.isCurrent}
        >
          <h2>{text.preview}</h2>
          <ErrorCallout error={exporting.error ?? preview.error} />
          {preview.report && <Report report={preview.report} format={format} />}
          {!preview.report && !preview.error && <p className="muted">{words.loading}</p>}
        </section>
      )}
    </div>
  );
}
