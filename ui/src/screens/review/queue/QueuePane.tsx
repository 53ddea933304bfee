import { RefreshCw } from "lucide-react";
import { memo, useState } from "react";
import type { Query } from "../../../api";
import { useText } from "../../../i18n";
import { FilterBar } from "../../../shared/filter";
import { CommandButton } from "../../../shared/keymap/CommandButton";
import { useReviewCommands } from "../../../shared/keymap/keys";
import { goTo, goToNextUndone, isRanked, requery, step } from "../../../shared/queue/openQueue";
import { QueueSelect } from "../../../shared/queue/QueueSelect";
import { toast, toastError } from "../../../state";
import { QueueList } from "./QueueList";
import { SpotEstimate } from "./SpotEstimate";
import { strings } from "./strings";
import type { ReviewQueue } from "./useQueue";

interface ControlsProps {
  query: Query;
  picking: boolean;
  setPicking: (picking: boolean) => void;
}

const QueueControls = memo(function QueueControls({ query, picking, setPicking }: ControlsProps) {
  return (
    <div className="queue-controls">
      <QueueSelect query={query} open={picking} onOpenChange={setPicking} />
      <FilterBar
        compact
        filter={query.filter ?? {}}
        onChange={(filter) => requery({ ...query, filter })}
      />
    </div>
  );
});

export function QueuePane({ queue }: { queue: ReviewQueue }) {
  const text = useText(strings);
  const { query, total, done, ready, outdated } = queue;
  const [picking, setPicking] = useState(false);

  useReviewCommands("queue", {
    next: () => step(1),
    previous: () => step(-1),
    nextOpen: () =>
      goToNextUndone().then((found) => {
        if (!found) toast(text.allDone);
      }, toastError),
    first: () => goTo(0),
    last: () => goTo(total - 1),
    pickQueue: () => setPicking(true),
    refreshQueue: () => requery(query),
  });

  return (
    <section className="pane queue-pane" aria-label={text.pane}>
      <QueueControls query={query} picking={picking} setPicking={setPicking} />
      <QueueList queue={queue} />
      {query.queue === "spot_check" && <SpotEstimate />}
      {queue.unexamined > 0 && (
        <p className="queue-note muted">{text.unexamined(queue.unexamined)}</p>
      )}
      <footer className="queue-progress">
        <span className="queue-bar" style={{ width: `${(100 * done) / (total || 1)}%` }} />
        <span className="truncate">
          {ready || queue.error || !isRanked(query) ? text.done(done, total) : text.ranking}
        </span>
        {outdated && (
          <CommandButton command="refreshQueue" icon={RefreshCw} onClick={() => requery(query)}>
            {!isRanked(query) && text.refresh}
          </CommandButton>
        )}
      </footer>
    </section>
  );
}
