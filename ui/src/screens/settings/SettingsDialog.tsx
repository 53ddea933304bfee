import { useState } from "react";
import type { Language, PreferenceChange, Theme } from "../../api";
import { Dialog, Field, Form, Segmented, TextField } from "../../components";
import { useText } from "../../i18n";
import { closeDialog, setPreferences, toastError, useSession } from "../../state";
import { strings } from "./strings";

const change = (part: PreferenceChange) => void setPreferences(part).catch(toastError);

export function SettingsDialog() {
  const text = useText(strings);
  const { preferences, role } = useSession();
  const [author, setAuthor] = useState(preferences.author);
  const saveAuthor = () => {
    const name = author.trim();
    if (name === "") setAuthor(preferences.author);
    else if (name !== preferences.author) change({ author: name });
  };
  const close = () => {
    saveAuthor();
    closeDialog();
  };
  return (
    <Dialog title={text.title} onClose={close}>
      <div className="stack">
        <Form onSubmit={saveAuthor}>
          <TextField
            name="author"
            label={text.author}
            hint={text.authorHint}
            value={author}
            readOnly={role !== "owner"}
            onChange={setAuthor}
            onBlur={saveAuthor}
          />
        </Form>
        <div className="field-row">
          <Field label={text.language}>
            <Segmented<Language>
              label={text.language}
              value={preferences.language}
              options={[
                { value: "system", label: text.system },
                { value: "en", label: "English" },
                { value: "zh", label: "简体中文" },
              ]}
              onChange={(language) => change({ language })}
            />
          </Field>
          <Field label={text.theme}>
            <Segmented<Theme>
              label={text.theme}
              value={preferences.theme}
              options={[
                { value: "system", label: text.system },
                { value: "light", label: text.light },
                { value: "dark", label: text.dark },
              ]}
              onChange={(theme) => change({ theme })}
            />
          </Field>
        </div>
      </div>
    </Dialog>
  );
}
