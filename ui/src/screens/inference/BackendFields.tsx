import { useState } from "react";
import { useAsyncAction, useOperation, write } from "../../api";
import type { CallRequest } from "../../api";
import { Button, ErrorCallout, Field, Segmented, Select, TextField } from "../../components";
import { useText } from "../../i18n";
import { strings } from "../../shared/inference/strings";
import { useDebounced } from "../../state";
import { formOf } from "./callForm";
import { textProps } from "./fields";
import type { FieldsProps } from "./fields";

function Keychain({ url: typed }: { url: string }) {
  const text = useText(strings);
  const url = useDebounced(typed.trim());
  const [key, setKey] = useState("");
  const kept = useOperation("has_key", { url }, { enabled: url !== "" });
  const saving = useAsyncAction(async (key: string | null) => {
    await write("set_key", { url: typed, key }, { refresh: "none" });
    setKey("");
    await kept.refetch();
  });
  return (
    <>
      <TextField
        name="secret"
        type="password"
        label={text.secret}
        placeholder={kept.data ? text.keyIsKept : undefined}
        hint={text.secretHint}
        value={key}
        onChange={setKey}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          saving.run(key);
        }}
      >
        <Button disabled={key === ""} onClick={() => saving.run(key)}>
          {text.saveKey}
        </Button>
        {kept.data && <Button onClick={() => saving.run(null)}>{text.removeKey}</Button>}
      </TextField>
      <ErrorCallout error={saving.error ?? kept.error} />
    </>
  );
}

function nameOf({ engine }: CallRequest): string {
  if (engine.kind === "reader") return "";
  return engine.kind === "program" ? engine.command : `${engine.model} · ${engine.url}`;
}

function Recent({ task, form: { run, filter, again }, defaults, change }: FieldsProps) {
  const text = useText(strings);
  const used = defaults.recent.filter((request) => request.task.kind === task);
  const names = [...new Set(used.map(nameOf))].filter(Boolean);
  if (names.length === 0) return null;
  return (
    <Select
      small
      label={text.recent}
      value={null}
      options={names.map((name) => ({ value: name, label: name }))}
      onChange={(name) => {
        const request = used.find((each) => nameOf(each) === name);
        if (request) change({ ...formOf(request), run, filter, again });
      }}
    />
  );
}

/** The fields for the backend: a server with its key, a local program or the built-in reader. */
export function BackendFields(props: FieldsProps) {
  const text = useText(strings);
  const { task, form, change } = props;
  const engine = task === "predict" ? form.engine : "server";
  return (
    <>
      <div className="row">
        {task === "predict" ? (
          <Segmented
            label={text.engine}
            value={form.engine}
            options={(["server", "program", "reader"] as const).map((value) => ({
              value,
              label: text.engines[value],
            }))}
            onChange={(engine) => change({ engine })}
          />
        ) : (
          <h3>{text.engines.server}</h3>
        )}
        <span className="spacer" />
        <Recent {...props} />
      </div>
      {engine === "reader" && <p className="muted">{text.readerHint}</p>}
      {engine === "program" && (
        <TextField
          {...textProps(props, "command")}
          label={text.command}
          placeholder={text.suchAs("tesseract {image} -")}
          hint={text.commandHint}
        />
      )}
      {engine === "server" && (
        <>
          <div className="field-row">
            <TextField
              {...textProps(props, "url")}
              label={text.url}
              placeholder={text.suchAs("http://localhost:8000/v1")}
            />
            <TextField
              {...textProps(props, "model")}
              label={text.model}
              placeholder={task === "predict" || task === "judge" ? text.runsOwn : undefined}
            />
          </div>
          <div className="field-row">
            <Field label={text.key}>
              <Segmented
                label={text.key}
                value={form.key}
                options={(["none", "environment", "keychain"] as const).map((value) => ({
                  value,
                  label: text.keys[value],
                }))}
                onChange={(key) => change({ key })}
              />
            </Field>
            {form.key === "environment" && (
              <TextField
                {...textProps(props, "variable")}
                label={text.variable}
                placeholder={text.suchAs("OPENAI_API_KEY")}
              />
            )}
          </div>
          {form.key === "keychain" && <Keychain url={form.url} />}
        </>
      )}
    </>
  );
}
