import { CircleCheck, Download } from "lucide-react";
import { useState } from "react";
import { call, useOperation, useTask } from "../api";
import type { ExportRequest } from "../api";
import { VersionSelect } from "../changes/VersionSelect";
import {
  Button,
  Callout,
  Checkbox,
  ErrorCallout,
  Field,
  Form,
  JobProgress,
  PathField,
  Segmented,
  toast,
} from "../components";
import { common, useText } from "../i18n";
import { ReportButton } from "../report/ReportButton";
import {
  CURRENT,
  openExport,
  ORIGINAL,
  requireSaved,
  useLayout,
  useNavigation,
  useOverview,
  useSettled,
} from "../state";
import "./export.css";
import { FORMATS, Report } from "./Report";
import { strings } from "./strings";
import { useFormat } from "./useFormat";

export function ExportScreen() {
  const text = useText(strings);
  const words = useText(common);
  const { path } = useOverview();
  const [format, setFormat] = useFormat();
  const [lastFolder, setLastFolder] = useLayout(`export.folder:${path}`, "");
  const [typed, setTyped] = useState(lastFolder);
  const [withoutStale, setWithoutStale] = useState(false);
  const [bySlice, setBySlice] = useLayout(`export.bySlice:${path}`, false);
  const version = useNavigation((navigation) => navigation.exportedVersion);
  // Consent is given for one folder, and does not carry over to another.
  const [consentedTo, setConsentedTo] = useState<string | null>(null);
  const folder = typed.trim();
  const previewed = useSettled(folder);
  const request = { folder, version, by_slice: bySlice, without_stale: withoutStale };
  const preview = useOperation(
    "preview_export",
    { ...request, folder: previewed },
    { keepPrevious: true },
  );
  const exporting = useTask(async (sent: ExportRequest) => {
    try {
      await requireSaved();
      const report = await (format === "v5"
        ? call("export", sent)
        : call("export_pages", {
            folder: sent.folder,
            version,
            overwrite: sent.overwrite,
            format,
          }));
      setLastFolder(sent.folder);
      setConsentedTo(null);
      // The export goes on if this screen is left, so its end is announced everywhere.
      toast(text.done(report.samples, sent.folder));
      return report;
    } finally {
      void preview.refetch();
    }
  });

  const planned = preview.isError ? undefined : preview.data;
  const previewIsCurrent = !preview.isPlaceholderData && previewed === folder;
  const otherFiles = (previewIsCurrent && planned?.other_files) || 0;
  const overwrite = consentedTo === folder;
  // Enter need not wait for the preview: core itself refuses a folder with other content.
  const ready = folder !== "" && (otherFiles === 0 || overwrite) && !exporting.isPending;
  const changing =
    <Value,>(set: (value: Value) => void) =>
    (value: Value) => {
      if (!exporting.isPending) exporting.reset();
      set(value);
    };

  return (
    <div className="page export-page">
      <Form onSubmit={() => exporting.mutate({ ...request, overwrite })}>
        <header className="row">
          <div className="spacer">
            <h1>{text.title}</h1>
            <p className="muted">{text.intros[format]}</p>
          </div>
          <ReportButton version={version} />
        </header>
        {setFormat && (
          <Field label={text.format}>
            <Segmented
              label={text.format}
              value={format}
              options={FORMATS.map((value) => ({ value, label: text.formats[value] }))}
              onChange={changing(setFormat)}
            />
          </Field>
        )}
        <Field
          label={words.version}
          hint={
            format === "v5" &&
            text.versionHints[version === CURRENT || version === ORIGINAL ? version : "frozen"]
          }
        >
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
        <PathField
          name="folder"
          label={text.folder}
          hint={text.folderHint}
          pickers={["folder"]}
          readOnly={exporting.isPending}
          value={typed}
          onChange={changing(setTyped)}
        />
        {format === "v5" && (
          <>
            <div className="field">
              <Checkbox
                name="by-slice"
                label={text.bySlice}
                disabled={exporting.isPending}
                checked={bySlice}
                onChange={changing(setBySlice)}
              />
              <p className="field-hint">{text.bySliceHint}</p>
            </div>
            <div className="field">
              <Checkbox
                name="without-stale"
                label={text.withoutStale}
                disabled={exporting.isPending}
                checked={withoutStale}
                onChange={changing(setWithoutStale)}
              />
              <p className="field-hint">{text.withoutStaleHint}</p>
            </div>
          </>
        )}
        {exporting.data ? (
          <section className="stack export-report" data-state="written">
            <h2 className="row good">
              <CircleCheck size={16} aria-hidden />
              {text.done(exporting.data.samples, exporting.variables.folder)}
            </h2>
            <Report report={exporting.data} format={format} />
          </section>
        ) : (
          <section className="stack export-report" data-state="planned">
            <h2>{text.preview}</h2>
            {planned && <Report planned report={planned} format={format} />}
            {!planned && !preview.isError && <p className="muted">{words.loading}</p>}
          </section>
        )}
        {otherFiles > 0 && (
          <Callout tone="warn">
            <p>{text.otherFiles(otherFiles)}</p>
            <Checkbox
              name="overwrite"
              label={text.overwrite}
              checked={overwrite}
              onChange={changing((agreed: boolean) => setConsentedTo(agreed ? folder : null))}
            />
          </Callout>
        )}
        <ErrorCallout error={exporting.error ?? preview.error} />
        <div className="row">
          <Button type="submit" variant="primary" icon={Download} disabled={!ready}>
            {text.export}
          </Button>
          {exporting.isPending && <JobProgress />}
        </div>
      </Form>
    </div>
  );
}
