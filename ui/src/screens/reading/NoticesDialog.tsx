import type { Notice } from "../../api";
import { Dialog, Notices } from "../../components";
import { closeDialog } from "../../state";

/** What a job that ran in the background passed over. */
export function NoticesDialog({ title, notices }: { title: string; notices: Notice[] }) {
  return (
    <Dialog title={title} onClose={closeDialog}>
      <div className="stack">
        <Notices notices={notices} />
      </div>
    </Dialog>
  );
}
