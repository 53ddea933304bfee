import { Download } from "lucide-react";
import { useState } from "react";
import { useAsyncAction, useOperation, write } from "../../../api";
import type { DamageRequest, LabelPart, Preview } from "../../../api";
import {
  Button,
  ErrorCallout,
  Form,
  Loading,
  Notices,
  PathField,
  useOverwrite,
} from "../../../components";
import { useLocalised, useText } from "../../../i18n";
import { toast, useDebounced } from "../../../state";
import { Picture } from "../Picture";
import { strings } from "./strings";

/** Three long, flat pictures would be too small to read in a row. */
const isStrip = ({ width, height }: Preview) => width > 500 && width > 2.5 * height;

export function ThreePictures({ part, damage, seed }: DamageRequest) {
  const text = useText(strings);
  const localised = useLocalised();
  const clean = useOperation("rendering", part, { keepPrevious: true });
  const request = { part, damage, seed: useDebounced(seed) };
  const damaged = useOperation("preview_damage", request, { keepPrevious: true });
  if (!clean.data) return clean.error ? <ErrorCallout error={clean.error} /> : <Loading />;

  const { original, rendering, notices } = clean.data;
  return (
    <>
      <div
        className="pairs-pictures"
        data-stacked={isStrip(rendering)}
        aria-busy={clean.isPlaceholderData || damaged.isPlaceholderData}
      >
        <Picture preview={original} caption={text.original} />
        <Picture preview={rendering} caption={text.rendering} />
        {damaged.data && (
          <Picture
            preview={damaged.data.rendering}
            caption={text.damaged(localised(damaged.data.name))}
          />
        )}
        <ErrorCallout error={damaged.error} />
      </div>
      <Notices notices={notices} />
      {damaged.data && (
        <pre className="training-command mono pairs-answer" tabIndex={0} aria-label={text.answer}>
          <span className="muted">{text.answer}</span>
          {"\n" + damaged.data.answer}
        </pre>
      )}
      <SavePicture part={part} />
    </>
  );
}

function SavePicture({ part }: { part: LabelPart }) {
  const text = useText(strings);
  const [file, setFile] = useState("");
  const { overwrite, offer } = useOverwrite(file.trim(), text.overwrite);
  const saving = useAsyncAction(async () => {
    const saved = await write(
      "save_rendering",
      { part, file: file.trim(), overwrite },
      { refresh: "none" },
    );
    toast(text.saved(saved.file));
  });
  return (
    <details className="pairs-save">
      <summary className="muted">{text.saveTitle}</summary>
      <Form onSubmit={() => saving.run()}>
        <PathField
          name="picture"
          label={text.file}
          pickers={["new-file"]}
          extensions={["png"]}
          value={file}
          onChange={setFile}
        >
          <Button type="submit" icon={Download} disabled={!file.trim() || saving.isPending}>
            {text.save}
          </Button>
        </PathField>
        <ErrorCallout error={saving.error} />
        {offer(saving.error)}
      </Form>
    </details>
  );
}
