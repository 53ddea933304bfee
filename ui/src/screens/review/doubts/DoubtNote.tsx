import type { DoubtView } from "../../../api";
import { Badge, classes, Kbd } from "../../../components";
import { useLocalised, useText } from "../../../i18n";
import { ClippedText } from "../../../shared/diff/ClippedText";
import { VisibleText, type Notes } from "../../../shared/editor";
import { Reason } from "../../../shared/editor/Reason";
import { KEYS } from "../../../shared/keymap/keys";
import { strings } from "./strings";
import type { LabelDoubts } from "./useLabelDoubts";

const SHORT = 24;
const BLANKS = { space: / /g, tab: /\t/g, lineEnd: /\n/g };

/** Quoted text. Pure white space is described by its count, since seven spaces look like eight. */
function Quoted({ text }: { text: string }) {
  const { blanks } = useText(strings);
  if (!/^[ \t\r\n]+$/.test(text)) return <ClippedText text={text} whiteSpace />;
  const counts = (["lineEnd", "tab", "space"] as const).flatMap((name) => {
    const count = text.match(BLANKS[name])?.length;
    return count ? blanks[name](count) : [];
  });
  return <span className="doubt-words">{counts.join(" + ")}</span>;
}

function Alternative({ doubt: { kind, found, alternative } }: { doubt: DoubtView }) {
  const text = useText(strings);
  const isIndent = kind === "indentation" || kind === "mixed_indentation";
  if (alternative === "") {
    return (
      <span className="doubt-alternative">
        <span className="doubt-words">{isIndent ? text.noIndent : text.remove}</span>
        {!isIndent && found.length <= SHORT && (
          <del>
            {found.trim() ? <VisibleText text={found} whiteSpace /> : <Quoted text={found} />}
          </del>
        )}
      </span>
    );
  }
  return (
    <span className="doubt-alternative">
      {found === "" && <span className="doubt-words">{text.add}</span>}
      <ins>
        <Quoted text={alternative} />
      </ins>
    </span>
  );
}

interface DoubtNoteProps {
  doubt: DoubtView;
  at: number;
  doubts: LabelDoubts;
}

function DoubtNote({ doubt, at, doubts }: DoubtNoteProps) {
  const text = useText(strings);
  const reason = useLocalised()(doubt.reason);
  const voted = doubt.runs.length > 0;
  // The votes alone explain a doubt that only the runs raised.
  const needsReason =
    !voted || doubt.seen || !["text", "indentation", "cut_short"].includes(doubt.kind);
  const isLong = doubt.alternative.length > SHORT || doubt.alternative.trim().includes("\n");
  const action = (name: "accept" | "dismiss") => (
    <button
      type="button"
      tabIndex={-1}
      className="doubt-action"
      data-command={`${name}Doubt`}
      onClick={() => doubts[name](at)}
    >
      {text[name]}
      <Kbd keys={KEYS[`${name}Doubt`]?.[0] ?? ""} />
    </button>
  );
  return (
    <div className="doubt-note" aria-current>
      <div
        className={classes("doubt-card", isLong && "doubt-long")}
        role="note"
        aria-label={reason}
        // Keep the focus where it is, so that the keys keep their meaning.
        onMouseDown={(event) => event.preventDefault()}
      >
        <Alternative doubt={doubt} />
        <span className="doubt-actions">
          {voted && (
            <span className="doubt-votes" title={text.readBy(doubt.runs)}>
              {doubt.runs.length}/{doubt.of}
            </span>
          )}
          {!doubt.strong && <Badge title={text.weakBecause}>{text.weak}</Badge>}
          {action("accept")}
          {action("dismiss")}
        </span>
        {needsReason && (
          <span className="doubt-reason">
            <Reason>{reason}</Reason>
          </span>
        )}
      </div>
    </div>
  );
}

export function notesOf(doubts: LabelDoubts): Notes | undefined {
  const { latest, index, leadCaret } = doubts;
  if (!latest) return undefined;
  const { sample, label } = latest;
  const repeats = new Map<string, number>();
  const items = latest.doubts.map((doubt, at) => {
    const { key, from, to, alternative } = doubt;
    // The same words can be in doubt twice.
    repeats.set(key, (repeats.get(key) ?? 0) + 1);
    return {
      key: JSON.stringify([sample, key, repeats.get(key)]),
      from,
      to,
      current: at === index,
      above: from === to && alternative.endsWith("\n") && (from === 0 || label[from - 1] === "\n"),
      content: at === index && <DoubtNote doubt={doubt} at={at} doubts={doubts} />,
    };
  });
  return { label, items, leadCaret, onChoose: doubts.moveTo };
}
