// The one way in which the UI changes anything.

import { useConnection, whenConnected } from "../platform";
import { OPERATIONS } from "./bindings";
import { send } from "./call";
import type { RequestOf, ResponseOf, WriteName } from "./call";
import { refresh } from "./pulse";
import { countAsUnsaved, setPendingSave } from "./saves";
import { asSeenNow, seenRevision } from "./seen";
import { SerialQueue } from "./SerialQueue";

interface WriteOptions<Response> {
  /**
   * When the screen is read again:
   * - `wait`, the default: before `write` resolves, so that the screen then shows the change.
   * - `background`: without waiting. While queued writes are running, once after the last of them.
   * - `none`: not at all, and the write does not count as unsaved work. This is for what the screen
   *   does not read from the workspace, such as preferences, previews and exported files, and
   *   for opening another workspace, which replaces the whole screen.
   */
  refresh?: "wait" | "background" | "none";
  /** Runs once core has stored the change, and before the screen is read again. */
  onStored?: (response: Response) => Promise<void>;
}

const queuedWrites = new SerialQueue();

function refreshInBackground(): void {
  if (queuedWrites.isIdle) void refresh();
}

/** Runs a write or a job. Rejects with a `CallError`. */
export async function write<Name extends WriteName>(
  name: Name,
  request: RequestOf<Name>,
  options: WriteOptions<ResponseOf<Name>> = {},
): Promise<ResponseOf<Name>> {
  const { refresh: when = "wait", onStored } = options;
  const sent = send(
    name,
    name === "edit"
      ? ({ ...(request as object), seen: seenRevision() } as RequestOf<Name>)
      : request,
  );
  // Jobs can be long and leave nothing half done, so undoing and closing do not wait for them.
  const isSave = when !== "none" && OPERATIONS[name].kind !== "job";
  const response = await (isSave ? countAsUnsaved(sent) : sent);
  if (onStored) await onStored(response);
  if (when === "wait") await refresh();
  if (when === "background") refreshInBackground();
  return response;
}

/**
 * Repeats a write for as long as it fails because the server is out of reach. Meanwhile it shows as
 * not saved. The write must do nothing the second time, since only its answer may have been lost.
 */
export async function untilStored<Response>(attempt: () => Promise<Response>): Promise<Response> {
  try {
    return await attempt();
  } catch (error) {
    if (useConnection.getState().status === "connected") throw error;
    setPendingSave(attempt, { status: "failed", flush: whenConnected });
    await whenConnected();
    setPendingSave(attempt, null);
    return untilStored(attempt);
  }
}

/**
 * Runs a task that reads and writes after the tasks queued before it, so that fast keys apply in
 * order. It counts as unsaved work from now until it ends. It must report its own failures.
 */
export function enqueueWrites(task: () => Promise<void>): void {
  void countAsUnsaved(queuedWrites.enqueue(asSeenNow(task))).finally(refreshInBackground);
}
