import { Tag } from "lucide-react";
import { useRef, useState } from "react";
import { mutate, refresh } from "../api";
import type { BlindItem } from "../api";
import { useCommands } from "../commands";
import { Badge, Button, Kbd, Popover, toast } from "../components";
import { useLocalised, useSchemeNames, useText } from "../i18n";
import { MARK_KEYS } from "../review/keys";
import { TagList } from "../review/runs/TagList";
import { useOverview } from "../state";
import { NO_DRAFT, useAudit } from "./state";
import type { Draft } from "./state";
import { strings } from "./strings";

const TOP_MARK = MARK_KEYS.length - 1;

/** Nothing is filled in beforehand: a suggested mark would anchor the person as the judge's does. */
export function MarkForm({ item: { key, sample } }: { item: BlindItem }) {
  const text = useText(strings);
  const localised = useLocalised();
  const names = useSchemeNames();
  const { dimensions, tags: known } = useOverview().scheme;
  const { marks, tags, cursor } = useAudit((state) => state.drafts[key]) ?? NO_DRAFT;
  const [picking, setPicking] = useState(false);
  const sending = useRef(false);

  // Read afresh, since keys can come faster than the screen is drawn.
  const draft = () => useAudit.getState().drafts[key] ?? NO_DRAFT;
  const change = (part: Partial<Draft>) =>
    useAudit.setState(({ drafts }) => ({ drafts: { ...drafts, [key]: { ...draft(), ...part } } }));
  const within = (index: number) => Math.max(0, Math.min(index, dimensions.length - 1));
  const step = (by: number) => change({ cursor: within(draft().cursor + by) });
  const mark = (value: number, index = draft().cursor) => {
    const id = dimensions[index]?.id;
    if (id) change({ marks: { ...draft().marks, [id]: value }, cursor: within(index + 1) });
  };
  const fillRest = () =>
    change({
      marks: {
        ...Object.fromEntries(dimensions.map(({ id }) => [id, TOP_MARK])),
        ...draft().marks,
      },
    });
  const toggle = (tag: string) => {
    const { tags } = draft();
    change({ tags: tags.includes(tag) ? tags.filter((it) => it !== tag) : [...tags, tag] });
  };
  const submit = async () => {
    if (sending.current) return;
    const { marks, tags } = draft();
    const unmarked = dimensions.findIndex(({ id }) => marks[id] === undefined);
    if (unmarked >= 0) {
      change({ cursor: unmarked });
      return toast(text.markAll);
    }
    sending.current = true;
    const answer = await mutate("answer_blind", {
      key,
      sample,
      dimension_scores: marks,
      error_tags: tags,
    });
    sending.current = false;
    if (!answer) return refresh();
    useAudit.setState(({ revealed }) => {
      const others =
        revealed.sample === sample ? revealed.answers.filter(({ run }) => run !== answer.run) : [];
      return { revealed: { sample, answers: [...others, answer] } };
    });
  };

  const command = (
    id: keyof typeof text.commands,
    keys: string[],
    run: (key?: string) => unknown,
  ) => ({
    id: `audit.${id}`,
    group: text.title,
    title: text.commands[id],
    keys,
    run,
  });
  useCommands([
    {
      ...command("mark", MARK_KEYS, (pressed = "") => mark(MARK_KEYS.indexOf(pressed))),
      keysLabel: "0–9, X",
      palette: false,
    },
    command("rest", ["Shift+x"], fillRest),
    command("next", ["ArrowDown", "j"], () => step(1)),
    command("previous", ["ArrowUp", "k", "Backspace"], () => step(-1)),
    command("tags", ["t"], () => setPicking(true)),
    command("submit", ["Enter", "Mod+Enter"], submit),
  ]);

  return (
    <>
      <div className="blind-marks">
        {dimensions.map(({ id, name, asks }, index) => (
          <div
            key={id}
            role="group"
            aria-label={localised(name)}
            aria-current={index === cursor || undefined}
          >
            <p className="truncate" title={localised(asks)}>
              {localised(name)}
            </p>
            <div>
              {MARK_KEYS.map((_, value) => (
                <button
                  key={value}
                  type="button"
                  tabIndex={-1}
                  aria-pressed={marks[id] === value}
                  // With the focus, it would take the Enter that submits.
                  onMouseDown={(event) => event.preventDefault()}
                  onClick={() => mark(value, index)}
                >
                  {value}
                </button>
              ))}
            </div>
          </div>
        ))}
      </div>
      <p className="field-hint blind-asks">
        {dimensions[cursor] && localised(dimensions[cursor].asks)}
      </p>
      <div className="blind-tags">
        <Popover
          label={text.tags}
          className="run-picker"
          open={picking}
          onOpenChange={setPicking}
          onCloseAutoFocus={(event) => event.preventDefault()}
          trigger={
            <Button small icon={Tag}>
              {text.tags} <Kbd keys="t" />
            </Button>
          }
        >
          <TagList tags={known} chosen={tags} onToggle={toggle} />
        </Popover>
        {tags.map((tag) => (
          <Badge key={tag} tone="accent">
            {names.tag(tag)}
          </Badge>
        ))}
      </div>
      <div className="row">
        <p className="field-hint spacer">
          <Kbd keys="x" /> {text.ten} · <Kbd keys="Shift+x" /> {text.restTen}
        </p>
        <Button
          variant="primary"
          disabled={dimensions.some(({ id }) => marks[id] === undefined)}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => void submit()}
        >
          {text.answer}
        </Button>
      </div>
    </>
  );
}
