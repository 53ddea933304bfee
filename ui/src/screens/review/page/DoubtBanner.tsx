import { ChevronLeft, ChevronRight } from "lucide-react";
import { useLocalised, useText } from "../../../i18n";
import { TextDiff } from "../../../shared/diff/TextDiff";
import { Reason } from "../../../shared/editor/Reason";
import { CommandButton } from "../../../shared/keymap/CommandButton";
import { OutlineValue } from "../../../shared/outlines/OutlineValue";
import { strings } from "../doubts/strings";
import { RenderingButton } from "../selfCheck/RenderingDialog";
import type { Page } from "./state";
import { hasFix, storedContent, type PageDoubts } from "./usePageDoubts";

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
          {current.content !== null && (
            <TextDiff left={storedContent(page)} right={current.content} />
          )}
        </div>
      )}
    </section>
  );
}
