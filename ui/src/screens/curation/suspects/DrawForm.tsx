import { useState } from "react";
import { useAsyncAction, write } from "../../../api";
import type { SpotCheck } from "../../../api";
import { useCommands } from "../../../commands";
import { DrawFields, ErrorCallout, Form, FormDialog, readDraw } from "../../../components";
import { useText } from "../../../i18n";
import { focusTool } from "../../../shared/tools/focusTool";
import { useOverview } from "../../../state";
import { useForm } from "../state";
import { strings as curationStrings } from "../strings";
import { strings } from "./strings";

const DEFAULT_SIZE = 50;

export function DrawForm({ check }: { check: SpotCheck | null }) {
  const text = useText(strings);
  const { title: group } = useText(curationStrings);
  const [form, change] = useForm("draw");
  const [confirming, setConfirming] = useState(false);
  const { total, rejected, unlabelled } = useOverview().counts;
  const labelled = total - rejected - unlabelled;
  const unchecked = check ? check.population - check.checked : labelled;
  const typed = {
    ...form,
    size: form.size ?? String(Math.min(DEFAULT_SIZE, labelled, unchecked || labelled)),
  };
  const draw = readDraw(typed, labelled);
  const drawing = useAsyncAction(async () => {
    setConfirming(false);
    if (draw) await write("draw_spot_check", { ...draw, seed: draw.seed ?? null });
  });
  const ready = draw !== null && !drawing.isPending;
  const action = check ? text.drawAgain : text.draw;
  const submit = () => {
    focusTool();
    if (check && check.checked > 0) setConfirming(true);
    else drawing.run();
  };
  useCommands([{ id: "curate.draw", group, title: action, enabled: ready, run: submit }]);

  if (labelled === 0) return <p className="muted">{text.noLabels}</p>;
  return (
    <>
      <Form className="tool-draw" onSubmit={submit}>
        <DrawFields
          typed={typed}
          onChange={change}
          most={labelled}
          sizeLabel={text.size}
          blankSeed={text.freshSeed}
          action={action}
          hint={text.drawHint}
          busy={drawing.isPending}
        />
      </Form>
      <ErrorCallout error={drawing.error} />
      {confirming && check && (
        <FormDialog
          title={text.confirmTitle}
          action={text.replace}
          onSubmit={() => drawing.run()}
          onClose={() => setConfirming(false)}
        >
          <p>{text.confirm(check.checked, check.drawn.length)}</p>
        </FormDialog>
      )}
    </>
  );
}
