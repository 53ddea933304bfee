import { CircleCheck } from "lucide-react";
import { useEffect, useLayoutEffect } from "react";
import { useWhereabouts } from "../../../shared/queue/presence";
import { useOperation, useRevision, useRunningJobs, type Filter } from "../../../api";
import { Button, CursorList, Empty, ErrorCallout, Failure, Loading } from "../../../components";
import { useText } from "../../../i18n";
import { followHistory } from "../../../shared/undo/undo";
import { showDialog, useNavigation, useOverview } from "../../../state";
import { Detail } from "./Detail";
import { DoubtRow, ROW_HEIGHT } from "./DoubtRow";
import { ACTIONS, useSheetKeys } from "./keys";
import { isOpen } from "./rows";
import { SheetBar, SheetFooter } from "./SheetBar";
import { isReading, moveTo, reread, startSheet, stopReading, useSheet } from "./store";
import { strings } from "./strings";

/** How often the sheet takes in what a running job has found. */
const FOLLOW_JOB_MS = 1000;

/** Keeps the sheet in step with the filter, the workspace and the jobs that find doubts. */
function useCurrentSheet(filter: Filter) {
  const rules = JSON.stringify(useOverview().scheme.comparison);
  const basis = JSON.stringify({ filter, rules });
  useLayoutEffect(() => {
    if (basis !== JSON.stringify(useSheet.getState().basis))
      startSheet(JSON.parse(basis) as { filter: Filter; rules: string });
  }, [basis]);

  const revision = useRevision();
  const hasJob = useRunningJobs().some(({ kind }) => kind === "examining" || kind === "reading");
  useEffect(() => void reread(), [revision, hasJob]);
  useEffect(() => {
    if (!hasJob) return;
    const timer = setInterval(() => isReading() || void reread(), FOLLOW_JOB_MS);
    return () => clearInterval(timer);
  }, [hasJob]);
  useEffect(() => followHistory(reread), []);
  useEffect(() => stopReading, []);
}

function NoDoubts({ isFirst }: { isFirst: boolean }) {
  const text = useText(strings);
  const counts = useOperation("reader_status", null).data?.counts;
  const skipped = useSheet(({ rows, states }) => rows.filter((row) => isOpen(row, states)).length);
  const isUnread = !!counts && counts.read < counts.images;
  if (skipped > 0) {
    return (
      <Empty title={text.end} hint={text.skipped(skipped)}>
        <Button onClick={ACTIONS.rankAgain.run}>{text.actions.rankAgain}</Button>
      </Empty>
    );
  }
  return (
    <Empty
      icon={CircleCheck}
      title={isFirst ? text.none : text.end}
      hint={isUnread ? text.unread : text.unseen}
    >
      {isUnread && <Button onClick={() => showDialog({ kind: "reader" })}>{text.read}</Button>}
    </Empty>
  );
}

function Rows() {
  const text = useText(strings);
  const rows = useSheet((sheet) => sheet.rows);
  const cursor = useSheet((sheet) => sheet.cursor);
  const error = useSheet((sheet) => sheet.error);
  const isLoaded = useSheet((sheet) => sheet.summary !== null);
  if (!isLoaded) return error ? <Failure error={error} onRetry={reread} /> : <Loading />;
  if (rows.length === 0) return <NoDoubts isFirst />;
  const current = rows[cursor];
  return (
    <div className="with-aside">
      <section>
        <CursorList
          label={text.title}
          rows={rows}
          index={cursor}
          onMove={({ index }) => moveTo(index)}
          estimateHeight={() => ROW_HEIGHT}
          lookAhead={3 * ROW_HEIGHT}
        >
          {(row) => <DoubtRow row={row} index={rows.indexOf(row)} />}
        </CursorList>
        <ErrorCallout error={error} />
        <SheetFooter />
      </section>
      <aside className="doubt-detail" aria-label={text.detail}>
        {current ? <Detail row={current} /> : <NoDoubts isFirst={false} />}
      </aside>
    </div>
  );
}

/** The doubts of the whole set in one list, the likeliest first. */
export function DoubtSheet() {
  useWhereabouts(
    "doubts",
    useSheet(({ rows, cursor }) => rows[cursor]?.doubts[0]?.sample ?? null),
  );
  const query = useNavigation((state) => state.reviewQuery);
  useCurrentSheet(query.filter ?? {});
  useSheetKeys();
  return (
    <div className="doubt-sheet">
      <SheetBar query={query} />
      <Rows />
    </div>
  );
}
