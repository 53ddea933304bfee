import { Dices } from "lucide-react";
import { useState } from "react";
import { useTask, write } from "../api";
import type { RunAudit } from "../api";
import { leaveField } from "../commands/keys";
import { Button, ErrorCallout, Field, Form, Select, TextField } from "../components";
import { common, useText } from "../i18n";
import { LARGEST_SEED, wholeNumber } from "../i18n/numbers";
import { openAudit } from "./state";
import { strings } from "./strings";

const USUAL_SIZE = 60;

const undrawn = ({ strata, drawn }: RunAudit) =>
  strata.reduce((sum, { verdicts }) => sum + verdicts, 0) - drawn.length;

export function DrawForm({ runs }: { runs: RunAudit[] }) {
  const text = useText(strings);
  const words = useText(common);
  const [chosen, setChosen] = useState("");
  const [typedSize, setSize] = useState<string>();
  const [typedSeed, setSeed] = useState("0");
  const open = runs.filter((run) => undrawn(run) > 0);
  const one = open.find(({ run }) => run === chosen);
  const from = one ? [one] : open;
  const left = Math.min(...from.map(undrawn));
  const shownSize = typedSize ?? String(Math.min(Math.ceil(USUAL_SIZE / from.length), left));
  const size = wholeNumber(shownSize, 1, left);
  const seed = wholeNumber(typedSeed, 0, LARGEST_SEED);
  const drawing = useTask(async () => {
    if (size === null || seed === null) return;
    leaveField();
    await write("draw_audit", { runs: from.map(({ run }) => run), size, seed });
    openAudit(true);
  });
  if (open.length === 0) return null;
  return (
    <>
      <Form className="audit-draw" onSubmit={drawing.mutate}>
        <Field label={words.run}>
          <Select
            label={words.run}
            value={one?.run ?? ""}
            options={["", ...open.map(({ run }) => run)].map((value) => ({
              value,
              label: value || text.everyRun,
            }))}
            onChange={setChosen}
          />
        </Field>
        <TextField
          name="size"
          label={text.size}
          inputMode="numeric"
          aria-invalid={size === null}
          value={shownSize}
          onChange={setSize}
        />
        <TextField
          name="seed"
          label={text.seed}
          inputMode="numeric"
          aria-invalid={seed === null}
          value={typedSeed}
          onChange={setSeed}
        />
        <Button
          type="submit"
          icon={Dices}
          disabled={size === null || seed === null || drawing.isPending}
        >
          {runs.some(({ drawn }) => drawn.length > 0) ? text.drawMore : text.draw}
        </Button>
        <p className="field-hint" role="status">
          {size === null ? (
            <span className="bad">{text.badSize(left)}</span>
          ) : (
            text.drawHint(size * from.length)
          )}
        </p>
      </Form>
      <ErrorCallout error={drawing.error} />
    </>
  );
}
