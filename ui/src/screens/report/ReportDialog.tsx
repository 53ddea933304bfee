import { useState } from "react";
import { useOperation, useAsyncAction, write } from "../../api";
import { Checkbox, ErrorCallout, Field, FormDialog, PathField, Segmented } from "../../components";
import { common, useText } from "../../i18n";
import { besideWorkspace, openOutput } from "../../shared/export/openOutput";
import { VersionSelect } from "../../shared/versions/VersionSelect";
import { closeDialog, requireSaved, toast, useLayout, useLocale, useOverview } from "../../state";
import { strings } from "./strings";

const LANGUAGES = [
  { value: "en", label: "English" },
  { value: "zh", label: "简体中文" },
] as const;

export function ReportDialog({ version: first }: { version: string }) {
  const text = useText(strings);
  const words = useText(common);
  const { path } = useOverview();
  const [lastFolder, setLastFolder] = useLayout(`report.folder:${path}`, "");
  const [typed, setTyped] = useState(lastFolder || besideWorkspace(path, "report"));
  const [version, setVersion] = useState(first);
  const [language, setLanguage] = useState(useLocale());
  const [chosenPrivacy, setPrivacy] = useState<boolean>();
  const wasPrivate = useOperation("is_private", null).data;
  const isPrivate = chosenPrivacy ?? wasPrivate ?? false;
  const [wantsTexts, setWantsTexts] = useState(false);
  const withTexts = wantsTexts && !isPrivate;
  // Consent is given for one folder, and does not carry over to another.
  const [consentedTo, setConsentedTo] = useState<string | null>(null);
  const folder = typed.trim();
  const overwrite = consentedTo === folder;
  const writing = useAsyncAction(async () => {
    await requireSaved();
    const request = {
      folder,
      version,
      language,
      private: chosenPrivacy,
      with_texts: withTexts,
      overwrite,
    };
    const { page } = await write("report", request);
    setLastFolder(folder);
    closeDialog();
    toast(text.done(page), { action: { label: text.open, run: () => openOutput(page) } });
  });
  return (
    <FormDialog
      title={text.title}
      action={text.write}
      ready={folder !== ""}
      busy={writing.isPending}
      onSubmit={writing.run}
      onClose={closeDialog}
    >
      <p className="muted">{text.intro}</p>
      <PathField
        name="folder"
        label={text.folder}
        hint={text.folderHint}
        pickers={["folder"]}
        value={typed}
        onChange={setTyped}
      />
      <div className="field-row">
        <Field label={words.version}>
          <VersionSelect label={words.version} value={version} onChange={setVersion} />
        </Field>
        <Field label={text.language}>
          <Segmented
            label={text.language}
            value={language}
            options={LANGUAGES}
            onChange={setLanguage}
          />
        </Field>
      </div>
      <div className="field">
        <Checkbox name="private" label={text.private} checked={isPrivate} onChange={setPrivacy} />
        <p className="field-hint">{text.privateHint}</p>
      </div>
      <div className="field">
        <Checkbox
          name="with-texts"
          label={text.withTexts}
          checked={withTexts}
          disabled={isPrivate}
          onChange={setWantsTexts}
        />
        <p className="field-hint">{text.withTextsHint}</p>
      </div>
      <ErrorCallout error={writing.error} />
      {writing.error?.code === "folder_not_empty" && (
        <Checkbox
          name="overwrite"
          label={text.overwrite}
          checked={overwrite}
          onChange={(agreed) => setConsentedTo(agreed ? folder : null)}
        />
      )}
    </FormDialog>
  );
}
