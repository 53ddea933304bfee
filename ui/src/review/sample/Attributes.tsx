import { Plus, X } from "lucide-react";
import { Fragment, useId, useState } from "react";
import { useOperation, type SampleView } from "../../api";
import { isComposing } from "../../commands";
import { Form, IconButton } from "../../components";
import { SavingInput } from "../../editor";
import { useText } from "../../i18n";
import { edit, startTyping } from "../actions";
import { strings } from "./strings";

const MOST_SUGGESTIONS = 50;

/** A field for every attribute of the set. An empty one means that the sample does not have it. */
export function Attributes({ sample }: { sample: SampleView }) {
  const text = useText(strings);
  const suggestions = useId();
  const known = useOperation("attributes", null).data ?? [];
  const [newName, setNewName] = useState("");
  // A field stays once it has been added or entered, even while no sample has a value for it.
  const [kept, setKept] = useState<string[]>([]);
  const keep = (name: string) =>
    setKept((names) => (names.includes(name) ? names : [...names, name]));
  const names = [
    ...new Set([...known.map(({ name }) => name), ...Object.keys(sample.attributes), ...kept]),
  ].sort();

  function add() {
    const name = newName.trim();
    if (!name) return;
    keep(name);
    setNewName("");
    startTyping({ sample: sample.id, name: `attribute:${name}` });
  }

  return (
    <>
      <div className="attributes">
        {names.map((name, index) => (
          <Fragment key={name}>
            <span className="truncate muted" title={name}>
              {name}
            </span>
            <SavingInput
              sample={sample}
              name={`attribute:${name}`}
              label={name}
              list={suggestions + index}
              onFocusCapture={() => keep(name)}
            />
            <datalist id={suggestions + index}>
              {known
                .find((it) => it.name === name)
                ?.values.slice(0, MOST_SUGGESTIONS)
                .map((value) => (
                  <option key={value} value={value} />
                ))}
            </datalist>
            <IconButton
              small
              icon={X}
              label={text.removeAttribute(name)}
              disabled={!Object.hasOwn(sample.attributes, name)}
              onClick={() => edit(sample.id, { attributes: { [name]: null } })}
            />
          </Fragment>
        ))}
      </div>
      <Form className="attribute-adder" onSubmit={add}>
        <input
          className="input"
          aria-label={text.newAttribute}
          placeholder={text.newAttribute}
          spellCheck={false}
          value={newName}
          onChange={(event) => setNewName(event.target.value)}
          onKeyDown={(event) =>
            event.key === "Escape" && !isComposing(event) && event.currentTarget.blur()
          }
        />
        <IconButton
          small
          type="submit"
          icon={Plus}
          label={text.addAttribute}
          disabled={!newName.trim()}
        />
      </Form>
    </>
  );
}
