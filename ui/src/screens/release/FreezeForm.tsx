import { CircleCheck, CircleDashed, OctagonX, Snowflake } from "lucide-react";
import { useRef } from "react";
import { toCallError } from "../../api";
import type { Version } from "../../api";
import { leaveField, useCommands } from "../../commands";
import { Button, ErrorCallout, Form, JobProgress, TextField } from "../../components";
import { currentText, useText } from "../../i18n";
import {
  createWorkspaceStore,
  CURRENT,
  openExport,
  requireSaved,
  toast,
  toastError,
  useNavigation,
  useOverview,
} from "../../state";
import { strings } from "./strings";
import { useFreezeConditions } from "./useFreezeConditions";
import type { FreezeCondition } from "./useFreezeConditions";
import {
  writeKeepingValidation,
  runValidation,
  useValidation,
  useTrainingFolder,
} from "./validation";

const BLANK = { name: "", datasetId: "", note: "", running: false, error: null as unknown };

/** The form's state outlives the screen, since clearing what blocks a freeze means leaving it. */
const useFreeze = createWorkspaceStore(BLANK);

async function freeze(train: string): Promise<void> {
  const text = currentText(strings);
  const { name, datasetId, note } = useFreeze.getState();
  leaveField();
  useFreeze.setState({ running: true, error: null });
  try {
    await requireSaved();
    const request = { name, dataset_id: datasetId, note: note.trim(), train };
    const version = await writeKeepingValidation("freeze", request);
    useFreeze.setState(BLANK);
    const action = { label: text.export, run: () => openExport(version.name) };
    toast(text.frozen(version.name), { action });
  } catch (error) {
    const { code } = toCallError(error);
    // A blocked freeze leaves no error in the form. The list of conditions shows the cause, and
    // stays up to date as it is cleared.
    useFreeze.setState({ running: false, error: code === "blocked" ? null : error });
    const unseen = useNavigation.getState().screen !== "release" && code !== "cancelled";
    if (code === "blocked" || unseen) toastError(error);
    if (code === "blocked") await runValidation(train);
  }
}

const STATE_ICONS = {
  passed: { Icon: CircleCheck, colour: "good" },
  blocked: { Icon: OctagonX, colour: "bad" },
  unknown: { Icon: CircleDashed, colour: "muted" },
};

function ConditionRow({ condition: { id, state, text, open } }: { condition: FreezeCondition }) {
  const { review } = useText(strings);
  const { Icon, colour } = STATE_ICONS[state];
  return (
    <li data-gate={id} data-state={state}>
      <Icon size={14} className={colour} aria-hidden />
      <span className="spacer">{text}</span>
      {open && (
        <Button small aria-label={`${review}: ${text}`} onClick={open}>
          {review}
        </Button>
      )}
    </li>
  );
}

export function FreezeForm({ latest }: { latest?: Version }) {
  const text = useText(strings);
  const overview = useOverview();
  const { name, datasetId, note, running, error } = useFreeze();
  const isValidating = useValidation((state) => state.running);
  const { train } = useTrainingFolder();
  const conditions = useFreezeConditions();
  const nameField = useRef<HTMLInputElement>(null);
  const group = text.title;
  useCommands([
    {
      id: "release.freeze",
      group,
      title: text.freezeTitle,
      keys: ["f"],
      run: () => nameField.current?.select(),
    },
    ...conditions.flatMap(({ id, text: title, open }) =>
      open ? { id: `release.${id}`, group, title: `${text.review}: ${title}`, run: open } : [],
    ),
  ]);
  const blocked = conditions.some((condition) => condition.state === "blocked");
  const field = (key: "name" | "datasetId" | "note") => ({
    readOnly: running,
    onChange: (value: string) => useFreeze.setState({ [key]: value, error: null }),
  });

  return (
    <Form
      className="stack freeze-form"
      aria-label={text.freezeTitle}
      onSubmit={() => freeze(train)}
    >
      <header>
        <h2>{text.freezeTitle}</h2>
        <p className="field-hint">{text.freezeHint}</p>
      </header>
      <ul className="gates">
        {conditions.map((condition) => (
          <ConditionRow key={condition.id} condition={condition} />
        ))}
      </ul>
      <div className="field-row">
        <TextField
          ref={nameField}
          name="version"
          label={text.name}
          placeholder={text.nameHint(latest?.name)}
          value={name}
          {...field("name")}
        />
        <TextField
          name="dataset-id"
          label={text.datasetId}
          placeholder={latest?.dataset_id ?? overview.name}
          value={datasetId}
          {...field("datasetId")}
        />
      </div>
      <TextField
        name="note"
        label={text.note}
        placeholder={text.noteHint}
        value={note}
        {...field("note")}
      />
      <ErrorCallout error={error} />
      <div className="row">
        <Button
          type="submit"
          variant="primary"
          icon={Snowflake}
          disabled={blocked || running || isValidating || name.trim() === ""}
        >
          {text.freeze}
        </Button>
        {running && <JobProgress />}
        {!running && <Button onClick={() => openExport(CURRENT)}>{text.exportUnfrozen}</Button>}
      </div>
      {!running && blocked && <p className="field-hint">{text.blocked}</p>}
    </Form>
  );
}
