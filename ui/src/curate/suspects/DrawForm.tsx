import { Dices } from "lucide-react";
import { useState } from "react";
import { useOperation, useTask, write } from "../../api";
import type { SpotCheck } from "../../api";
import { useCommands } from "../../commands";
import { Button, ErrorCallout, Form, FormDialog, TextField } from "../../components";
import { useText } from "../../i18n";
import { LARGEST_SEED, wholeNumber } from "../../i18n/numbers";
import { leaveField } from "../leaveField";
import { useForm } from "../state";
import { strings as shared } from "../strings";
import { strings } from "./strings";

const USUAL_SIZE = 50;

export function DrawForm({ check }: { check: SpotCheck | null }) {
  const text = useText(strings);
  const { title: group } = useText(shared);
  const [form, change] = useForm("draw");
  const [confirming, setConfirming] = useState(false);
  const drawable = useOperation("list", { queue: "all", filter: { flags: ["labelled"] } });
  const labelled = drawable.data?.filter(({ status }) => status !== "rejected").length ?? 0;
  const typedSize = form.size ?? String(Math.min(USUAL_SIZE, labelled));
  const size = wholeNumber(typedSize, 1, labelled);
  const seed = wholeNumber(form.seed, 0, LARGEST_SEED);
  const drawing = useTask(async () => {
    setConfirming(false);
    if (size !== null && seed !== null) await write("draw_spot_check", { size, seed });
  });
  const problem =
    size === null ? text.badSize(labelled) : seed === null ? text.badSeed(LARGEST_SEED) : null;
  const ready = problem === null && !drawing.isPending;
  const action = check ? text.drawAgain : text.draw;
  const submit = () => {
    leaveField();
    if (check && check.checked > 0) setConfirming(true);
    else drawing.mutate();
  };
  useCommands([{ id: "curate.draw", group, title: action, enabled: ready, run: submit }]);

  if (!drawable.data) return <ErrorCallout error={drawable.error} />;
  if (labelled === 0) return <p className="muted">{text.noLabels}</p>;
  return (
    <>
      <Form className="curate-draw" onSubmit={submit}>
        <TextField
          name="size"
          label={text.size}
          inputMode="numeric"
          aria-invalid={size === null}
          value={typedSize}
          onChange={(size) => change({ size })}
        />
        <TextField
          name="seed"
          label={text.seed}
          inputMode="numeric"
          aria-invalid={seed === null}
          value={form.seed}
          onChange={(seed) => change({ seed })}
        />
        <Button type="submit" icon={Dices} disabled={!ready}>
          {action}
        </Button>
        <p className="field-hint" role="status">
          {problem ? <span className="bad">{problem}</span> : text.drawHint(labelled)}
        </p>
      </Form>
      <ErrorCallout error={drawing.error} />
      {confirming && check && (
        <FormDialog
          title={text.confirmTitle}
          action={text.replace}
          onSubmit={() => drawing.mutate()}
          onClose={() => setConfirming(false)}
        >
          <p>{text.confirm(check.checked, check.drawn.length)}</p>
        </FormDialog>
      )}
    </>
  );
}
