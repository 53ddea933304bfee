import { useState } from "react";
import { DEFAULTS, useAsyncAction, write } from "../../api";
import type { RunAudit } from "../../api";
import { leaveField } from "../../commands/keys";
import { DrawFields, ErrorCallout, Field, Form, readDraw, Select } from "../../components";
import type { TypedDraw } from "../../components";
import { common, useText } from "../../i18n";
import { openAudit } from "../../state";
import { strings } from "./strings";

const undrawn = ({ strata, drawn }: RunAudit) =>
  strata.reduce((sum, { verdicts }) => sum + verdicts, 0) - drawn.length;

export function DrawForm({ runs }: { runs: RunAudit[] }) {
  const text = useText(strings);
  const words = useText(common);
  const [chosen, setChosen] = useState("");
  const [changed, setChanged] = useState<Partial<TypedDraw>>({});
  const open = runs.filter((run) => undrawn(run) > 0);
  const one = open.find(({ run }) => run === chosen);
  const from = one ? [one] : open;
  const left = Math.min(...from.map(undrawn));
  const usual = Math.min(Math.ceil(DEFAULTS.audit_size / from.length), left);
  const typed = { size: String(usual), seed: "0", ...changed };
  const draw = readDraw(typed, left);
  const drawing = useAsyncAction(async () => {
    if (!draw) return;
    leaveField();
    await write("draw_audit", { runs: from.map(({ run }) => run), ...draw, seed: draw.seed ?? 0 });
    openAudit("marking");
  });
  if (open.length === 0) return null;
  return (
    <>
      <Form className="audit-draw" onSubmit={drawing.run}>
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
        <DrawFields
          typed={typed}
          onChange={(change) => setChanged({ ...changed, ...change })}
          most={left}
          sizeLabel={text.size}
          blankSeed="0"
          action={runs.some(({ drawn }) => drawn.length > 0) ? text.drawMore : text.draw}
          hint={text.drawHint((draw?.size ?? 0) * from.length)}
          busy={drawing.isPending}
        />
      </Form>
      <ErrorCallout error={drawing.error} />
    </>
  );
}
