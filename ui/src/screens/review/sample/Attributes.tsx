import { Plus, X } from "lucide-react";
import { Fragment, useId, useState } from "react";
import { flushSync } from "react-dom";
import { useOperation, type RegionView, type SampleView } from "../../../api";
import { isComposing } from "../../../commands";
import { Form, IconButton } from "../../../components";
import { useText } from "../../../i18n";
import { SavingInput } from "../../../shared/editor";
import { edit, startTyping } from "../actions";
import { strings } from "./strings";

const MAX_SUGGESTIONS = 50;

/** The attributes of the page's regions that hold the same kind of content, with their values. */
function attributesLike({ kind }: RegionView, regions: RegionView[]) {
  const pairs = regions.flatMap((it) => (it.kind === kind ? Object.entries(it.attributes) : []));
  return [...new Set(pairs.map(([name]) => name))].map((name) => ({
    name,
    values: [...new Set(pairs.filter((pair) => pair[0] === name).map(([, value]) => value))],
  }));
}

/** A field for every attribute in use. An empty one means that the sample or region does not have it. */
export function Attributes({ sample, region }: { sample: SampleView; region?: RegionView }) {
  const text = useText(strings);
  const suggestions = useId();
  const ofSamples = useOperation("attributes", null, { enabled: !region }).data ?? [];
  const known = region ? attributesLike(region, sample.regions) : ofSamples;
  const { attributes } = region ?? sample;
  const [newName, setNewName] = useState("");
  // A field stays once it has been added or entered, even while no sample has a value for it.
  const [kept, setKept] = useState<string[]>([]);
  const keep = (name: string) =>
    setKept((names) => (names.includes(name) ? names : [...names, name]));
  const names = [
    ...new Set([...known.map(({ name }) => name), ...Object.keys(attributes), ...kept]),
  ].sort();

  function add() {
    const name = newName.trim();
    if (!name) return;
    // Its field must be there at once: a popover closes if the focus waits outside it.
    flushSync(() => keep(name));
    setNewName("");
    startTyping({ sample: sample.id, name: `attribute:${name}`, region: region?.id });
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
              region={region?.id}
              label={name}
              list={suggestions + index}
              onFocusCapture={() => keep(name)}
            />
            <datalist id={suggestions + index}>
              {known
                .find((it) => it.name === name)
                ?.values.slice(0, MAX_SUGGESTIONS)
                .map((value) => (
                  <option key={value} value={value} />
                ))}
            </datalist>
            <IconButton
              small
              icon={X}
              label={text.removeAttribute(name)}
              disabled={!Object.hasOwn(attributes, name)}
              onClick={() => edit(sample.id, { region: region?.id, attributes: { [name]: null } })}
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
