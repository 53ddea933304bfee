import { useState } from "react";
import type { ReactNode } from "react";
import { useAsyncAction, write } from "../../api";
import { Button, Checkbox, ErrorCallout, Field, Form } from "../../components";
import { common, useLocalised, useText } from "../../i18n";
import { SchemePicker } from "../../shared/import/SchemePicker";
import { toast, useOverview } from "../../state";
import { strings } from "./strings";

function SwitchScheme() {
  const text = useText(strings);
  const localised = useLocalised();
  const { scheme } = useOverview();
  const [choice, setChoice] = useState("");
  const switching = useAsyncAction(async () => {
    await write("set_scheme", { scheme: choice.trim() });
    setChoice("");
    toast(text.switched);
  });
  return (
    <Form onSubmit={() => switching.run()}>
      <SchemePicker
        key={scheme.id}
        value={choice}
        emptyLabel={text.current(localised(scheme.name))}
        onChange={setChoice}
      />
      {choice.trim() !== "" && (
        <div>
          <Button type="submit" variant="primary" disabled={switching.isPending}>
            {text.switchScheme}
          </Button>
        </div>
      )}
      <ErrorCallout error={switching.error} />
    </Form>
  );
}

interface NewEntryProps {
  label: string;
  add: (entry: { id: string; name: string }) => Promise<unknown>;
  /** What this kind of entry has besides an id and a name. */
  children: ReactNode;
}

function NewEntry({ label, add, children }: NewEntryProps) {
  const text = useText(strings);
  const words = useText(common);
  const [id, setId] = useState("");
  const [name, setName] = useState("");
  const adding = useAsyncAction(async () => {
    await add({ id: id.trim(), name: name.trim() || id.trim() });
    toast(text.added(id.trim()));
    setId("");
    setName("");
  });
  return (
    <Form aria-label={label} onSubmit={() => adding.run()}>
      <Field label={label}>
        <input
          className="input"
          name="id"
          aria-label={text.id}
          placeholder={text.id}
          spellCheck={false}
          value={id}
          onChange={(event) => setId(event.target.value)}
        />
        <input
          className="input"
          name="name"
          aria-label={words.name}
          placeholder={words.name}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <span className="row settings-extra">{children}</span>
        <Button type="submit" disabled={id.trim() === "" || adding.isPending}>
          {words.add}
        </Button>
      </Field>
      <ErrorCallout error={adding.error} />
    </Form>
  );
}

export function SchemeSettings() {
  const text = useText(strings);
  const [weight, setWeight] = useState("");
  const [severe, setSevere] = useState(false);
  return (
    <section className="stack settings-section">
      <h2>{text.workspace}</h2>
      <SwitchScheme />
      <NewEntry
        label={text.newCategory}
        add={(entry) => write("add_category", { ...entry, weight: Number(weight) })}
      >
        <input
          className="input"
          name="weight"
          type="number"
          min={0}
          step="any"
          required
          aria-label={text.weight}
          placeholder={text.weight}
          value={weight}
          onChange={(event) => setWeight(event.target.value)}
        />
      </NewEntry>
      <NewEntry label={text.newTag} add={(entry) => write("add_tag", { ...entry, severe })}>
        <Checkbox label={text.severe} checked={severe} onChange={setSevere} />
      </NewEntry>
    </section>
  );
}
