import { ChevronLeft, ChevronRight } from "lucide-react";
import { useState } from "react";
import { useOperation } from "../../../api";
import type { Damage, Listed } from "../../../api";
import { useCommands } from "../../../commands";
import { ErrorCallout, IconButton, Select } from "../../../components";
import { useLocalised, useText } from "../../../i18n";
import { useDebounced } from "../../../state";
import { strings as trainingStrings } from "../strings";
import { strings } from "./strings";
import { ThreePictures } from "./ThreePictures";

/** Steps through the samples, their parts and the kinds of damage. */
export function SamplePreview({ samples, seed }: { samples: Listed[]; seed: number }) {
  const text = useText(strings);
  const group = useText(trainingStrings).tools.pairs;
  const localised = useLocalised();
  const [wanted, setWanted] = useState(0);
  const [picked, setPicked] = useState({ sample: "", at: 0 });
  const [wantedDamage, setWantedDamage] = useState<Damage | "any">("any");
  const last = samples.length - 1;
  const position = Math.min(wanted, last);
  const steps = [
    {
      id: "pairs.previous",
      title: text.previous,
      keys: ["k"],
      icon: ChevronLeft,
      to: position - 1,
    },
    { id: "pairs.next", title: text.next, keys: ["j"], icon: ChevronRight, to: position + 1 },
  ].map(({ to, ...step }) => ({ ...step, enabled: to in samples, run: () => setWanted(to) }));
  useCommands(
    steps.map(({ id, title, keys, enabled, run }) => ({ id, group, title, keys, enabled, run })),
  );
  const sample = useDebounced(samples[position]?.id ?? "");
  const { data: parts, error } = useOperation("drawn_parts", { id: sample }, { enabled: !!sample });
  if (samples.length === 0) return null;

  const at = picked.sample === sample ? picked.at : 0;
  const part = parts?.[at];
  const damage = part?.damages.find(([damage]) => damage === wantedDamage)?.[0] ?? null;
  return (
    <>
      <div className="row">
        {steps.map(({ id, title, icon, enabled, run }) => (
          <IconButton key={id} icon={icon} label={title} disabled={!enabled} onClick={run} />
        ))}
        <span className="muted">{text.place(position + 1, samples.length)}</span>
        <span className="spacer truncate mono">{samples[position]?.id}</span>
        {parts && parts.length > 1 && (
          <Select
            label={text.part}
            value={String(at)}
            options={parts.map((part, at) => ({
              value: String(at),
              label: part.class ? `${at} ${localised(part.class)}` : text.layout,
            }))}
            onChange={(at) => setPicked({ sample, at: Number(at) })}
          />
        )}
        {part && (
          <Select<Damage | "any">
            label={text.damage}
            value={damage ?? "any"}
            options={[
              { value: "any", label: text.anyDamage },
              ...part.damages.map(([value, name]) => ({ value, label: localised(name) })),
            ]}
            onChange={setWantedDamage}
          />
        )}
      </div>
      <ErrorCallout error={error} />
      {parts?.length === 0 && <p className="muted">{text.unlabelled}</p>}
      {part && (
        <ThreePictures
          part={{ sample, region: part.region ?? undefined }}
          damage={damage}
          seed={seed}
        />
      )}
    </>
  );
}
