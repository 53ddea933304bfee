import { ChevronLeft, ChevronRight } from "lucide-react";
import { useMemo } from "react";
import type { ShownChange } from "../../../api";
import { useLocalised, useText } from "../../../i18n";
import { hunksOf, leftOf } from "../../../shared/diff/hunks";
import { TextDiff } from "../../../shared/diff/TextDiff";
import { useDiff } from "../../../shared/diff/useDiff";
import { Reason } from "../../../shared/editor/Reason";
import { CommandButton } from "../../../shared/keymap/CommandButton";
import { OutlineValue } from "../../../shared/outlines/OutlineValue";
import type { Mark } from "../../../shared/places/places";
import { pointAtHunk, useDoubtMark } from "../../../shared/places/pointing";
import { ChangeView } from "../doubts/ChangeView";
import { strings } from "../doubts/strings";
import { RenderingButton } from "../selfCheck/RenderingDialog";
import type { Page } from "./state";
import { hasFix, storedContent, type PageDoubts } from "./usePageDoubts";

/** The one word, cell or symbol that a doubt would change. The image shows it. */
function DoubtChange({ page, change }: { page: Page; change: ShownChange }) {
  const text = storedContent(page);
  const mark = useMemo((): Mark | undefined => {
    const { holds, from, to, alternative } = change;
    // The reader reads no formulas, so a symbol's place would be a guess.
    if (holds === "formula") return undefined;
    return { kind: "doubt", text, from, to, replacement: alternative ?? "" };
  }, [text, change]);
  useDoubtMark({ sample: page.id, region: page.region?.id }, mark);
  return <ChangeView change={change} whole />;
}

/** What the self-check's correction would change. The image shows the first difference, or the one that is clicked. */
function DoubtDiff({ page, content }: { page: Page; content: string }) {
  const id = { sample: page.id, region: page.region?.id };
  const left = storedContent(page);
  const { pieces } = useDiff(left, content);
  const mark = useMemo((): Mark | undefined => {
    const [hunk] = hunksOf(pieces ?? []);
    if (!pieces || !hunk) return undefined;
    const { from, to, right } = hunk;
    return { kind: "doubt", text: leftOf(pieces), from, to, replacement: right };
  }, [pieces]);
  useDoubtMark(id, mark);
  return <TextDiff left={left} right={content} onChoose={(hunk) => pointAtHunk(id, left, hunk)} />;
}

/**
 * The doubt about the content in view. If there is none, a button that leads to the page's other
 * doubts.
 */
export function DoubtBanner({ page, doubts }: { page: Page; doubts: PageDoubts }) {
  const text = useText(strings);
  const localised = useLocalised();
  const { all, current, index } = doubts;
  if (all.length === 0) return null;
  return (
    <section className="page-doubt" role="note">
      <header>
        <span className="warn truncate spacer" role="status">
          {current ? text.position(index + 1, all.length) : text.onPage(all.length)}
        </span>
        {current && (
          <>
            {current.rendered && <RenderingButton />}
            {hasFix(current) && (
              <CommandButton command="acceptDoubt" keyHint onClick={() => doubts.accept(index)}>
                {text.accept}
              </CommandButton>
            )}
            <CommandButton command="dismissDoubt" keyHint onClick={() => doubts.dismiss(index)}>
              {text.dismiss}
            </CommandButton>
          </>
        )}
        {index > 0 && (
          <CommandButton command="previousDoubt" icon={ChevronLeft} onClick={doubts.previous} />
        )}
        <CommandButton command="nextDoubt" icon={ChevronRight} onClick={doubts.next} />
      </header>
      {current && (
        <div className="page-doubt-body">
          <p title={current.runs.length > 0 ? text.readBy(current.runs) : undefined}>
            <Reason>{localised(current.reason)}</Reason>
          </p>
          {current.outline && <OutlineValue outline={current.outline} />}
          {current.change ? (
            <DoubtChange page={page} change={current.change} />
          ) : (
            current.content !== null && (
              <DoubtDiff key={current.key} page={page} content={current.content} />
            )
          )}
        </div>
      )}
    </section>
  );
}
