import { Tag } from "lucide-react";
import { useState } from "react";
import type { BlindItem } from "../../api";
import { useCommands } from "../../commands";
import { Badge, Button, Kbd, Popover } from "../../components";
import { useLocalised, useSchemeNames, useText } from "../../i18n";
import { MARK_KEYS } from "../../shared/keymap/keys";
import { TagList } from "../../shared/tags/TagList";
import { toast, useOverview } from "../../state";
import { withCurrentItem, sendAnswer } from "./sendAnswer";
import { changeForm, formOf, EMPTY_FORM, useAudit } from "./state";
import type { MarkingForm } from "./state";
import { strings } from "./strings";

const TOP_MARK = MARK_KEYS.length - 1;

/**
 * The form for marking one verdict blind. Nothing is filled in beforehand, since a suggested mark
 * would bias the person.
 */
export function MarkForm({ item: shown }: { item: BlindItem }) {
  const text = useText(strings);
  const localised = useLocalised();
  const names = useSchemeNames();
  const { dimensions, tags: known } = useOverview().scheme;
  const { marks, tags, cursor } = useAudit((state) => state.forms[shown.key]) ?? EMPTY_FORM;
  const [picking, setPicking] = useState(false);

  const change = (part: (form: MarkingForm) => Partial<MarkingForm>) =>
    withCurrentItem((item) => changeForm(item, part));
  const within = (index: number) => Math.max(0, Math.min(index, dimensions.length - 1));
  const step = (by: number) => change(({ cursor }) => ({ cursor: within(cursor + by) }));
  const marked = (value: number, at?: number) => (form: MarkingForm) => {
    const index = at ?? form.cursor;
    const id = dimensions[index]?.id;
    return id ? { marks: { ...form.marks, [id]: value }, cursor: within(index + 1) } : {};
  };
  const fillRest = () =>
    change(({ marks }) => ({
      marks: { ...Object.fromEntries(dimensions.map(({ id }) => [id, TOP_MARK])), ...marks },
    }));
  const toggle = (tag: string) =>
    change(({ tags }) => ({
      tags: tags.includes(tag) ? tags.filter((it) => it !== tag) : [...tags, tag],
    }));
  const submit = () =>
    withCurrentItem((item) => {
      const unmarked = dimensions.findIndex(({ id }) => formOf(item).marks[id] === undefined);
      if (unmarked < 0) return sendAnswer(item);
      changeForm(item, () => ({ cursor: unmarked }));
      toast(text.markAll);
    });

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
      ...command("mark", MARK_KEYS, (pressed = "") => change(marked(MARK_KEYS.indexOf(pressed)))),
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
                  // A focused button would take the Enter that submits.
                  onMouseDown={(event) => event.preventDefault()}
                  onClick={() => changeForm(shown, marked(value, index))}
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
          onClick={submit}
        >
          {text.answer}
        </Button>
      </div>
    </>
  );
}
