import { Camera } from "lucide-react";
import { useMemo } from "react";
import { DEFAULTS, write } from "../../../api";
import type { CaptureOptions } from "../../../api";
import { Field, Segmented, TextField } from "../../../components";
import { useText } from "../../../i18n";
import { wholeNumber } from "../../../i18n/numbers";
import { useFilterScope } from "../../../shared/tools/useFilterScope";
import { createWorkspaceStore } from "../../../state";
import { OutputFolderForm } from "../../../shared/tools/OutputFolderForm";
import { SeedField } from "../SeedField";
import { Comparison } from "./Comparison";
import { SideBySide } from "./SideBySide";
import { strings } from "./strings";

const STRENGTHS = ["light", "medium", "strong"] as const;
const SURFACES = ["kind", "paper", "screen"] as const;
const MAX_COPIES = 100;

const useChoices = createWorkspaceStore<CaptureOptions & { copies: string }>({
  filter: {},
  seed: 0,
  strength: "medium",
  surface: null,
  copies: String(DEFAULTS.capture_copies),
});

export function CaptureTool() {
  const text = useText(strings);
  const { filter, seed, strength, surface, copies: typedCopies } = useChoices();
  const options = useMemo(
    () => ({ filter, seed, strength, surface }),
    [filter, seed, strength, surface],
  );
  const scope = useFilterScope(filter, (filter) => useChoices.setState({ filter }));
  const copies = wholeNumber(typedCopies, 1, MAX_COPIES);
  return (
    <>
      <p className="tool-intro">{text.intro}</p>
      <div className="capture-choices">
        <SeedField seed={seed} onChange={(seed) => useChoices.setState({ seed })} />
        <Field label={text.strength}>
          <Segmented
            label={text.strength}
            value={strength}
            options={STRENGTHS.map((value) => ({ value, label: text.strengths[value] }))}
            onChange={(strength) => useChoices.setState({ strength })}
          />
        </Field>
        <Field label={text.surface}>
          <Segmented
            label={text.surface}
            value={surface ?? "kind"}
            options={SURFACES.map((value) => ({ value, label: text.surfaces[value] }))}
            onChange={(picked) =>
              useChoices.setState({ surface: picked === "kind" ? null : picked })
            }
          />
        </Field>
        <TextField
          name="copies"
          className="input training-number"
          label={text.copies}
          inputMode="numeric"
          placeholder={`1–${MAX_COPIES}`}
          aria-invalid={copies === null}
          value={typedCopies}
          onChange={(copies) => useChoices.setState({ copies })}
        />
      </div>
      {scope.bar}
      <SideBySide options={options} />
      <OutputFolderForm
        tool="capture"
        action={text.write}
        icon={Camera}
        disabled={copies === null}
        importable
        generate={(target) =>
          write("write_captures", { ...target, copies: copies ?? 1, options }, { refresh: "none" })
        }
      />
      <Comparison />
    </>
  );
}
