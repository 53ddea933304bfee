import { useState } from "react";
import { isTyping } from "../../../commands";
import { Dialog } from "../../../components";
import { defineStrings, useText } from "../../../i18n";
import type { Page } from "./state";

const strings = defineStrings({
  en: {
    title: "Someone has just removed this region",
    kept: "What you typed is kept with it, and comes back if they undo that. Press Esc to go on.",
  },
  zh: {
    title: "有人刚刚移除了此区域",
    kept: "你输入的内容已随该区域保留，对方撤销后即可恢复。按 Esc 继续。",
  },
});

/**
 * Says that the region which was being typed in has gone. It is a dialog, so that the keys that
 * follow are not taken for commands.
 */
export function RemovedRegionNotice({ page: { id, region, regions } }: { page: Page }) {
  const text = useText(strings);
  const [last, setLast] = useState({ id, region: region?.id });
  const [isShown, setShown] = useState(false);
  if (last.id !== id || last.region !== region?.id) {
    const hasGone =
      last.id === id && last.region !== undefined && !regions.some((it) => it.id === last.region);
    if (hasGone && isTyping(document.activeElement)) setShown(true);
    setLast({ id, region: region?.id });
  }
  return (
    isShown && (
      <Dialog title={text.title} onClose={() => setShown(false)}>
        {/* It takes the focus, since a space would press the closing button. */}
        <p tabIndex={0}>{text.kept}</p>
      </Dialog>
    )
  );
}
