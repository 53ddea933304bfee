import { call, CallError, prefetch, queryClient, refresh, write } from "../api";
import type { ImportReport, ImportRequest, SessionState } from "../api";
import { setRole } from "../api/role";
import { flushPendingSaves } from "../api/saves";
import { markSeen } from "../api/seen";
import { resetNavigation } from "./navigation";
import { useSession, withOwnPreferences } from "./session";

export const WORKSPACE_EXTENSION = "errata";
/** A share that was cut with its images is an archive. */
export const OPENED_EXTENSIONS = [WORKSPACE_EXTENSION, "zip"];

/** Stores what has been typed. Throws if that fails, so that the caller does not go ahead. */
export async function requireSaved(): Promise<void> {
  if (await flushPendingSaves()) return;
  throw new CallError("storage", {
    en: "Your latest edit could not be saved. It is still in the editor.",
    zh: "最近的修改未能保存，内容仍保留在编辑器中。",
  });
}

/**
 * Shows core's session. If another workspace is now open, everything cached about the last one is
 * dropped.
 */
export async function applySession(told: SessionState): Promise<void> {
  const session = withOwnPreferences(told);
  setRole(session.role);
  if (session.workspace === useSession.getState().workspace) {
    useSession.setState(session);
    return refresh();
  }
  // The workspace still opens if the bookmark cannot be read.
  const [bookmark, pulse] = await Promise.all([
    session.workspace ? call("bookmark", null).catch(() => null) : null,
    call("pulse", null).catch(() => null),
  ]);
  queryClient.clear();
  // All that is read from here on is at least as new as this.
  markSeen(pulse?.revision ?? null);
  if (session.workspace) prefetch("overview", null);
  if (bookmark?.sample) prefetch("sample", { id: bookmark.sample });
  resetNavigation(bookmark);
  useSession.setState(session);
}

export async function openWorkspace(path: string): Promise<void> {
  await requireSaved();
  await applySession(await write("open", { path }, { refresh: "none" }));
}

export async function openDemo(fresh: boolean, pages: boolean): Promise<void> {
  await requireSaved();
  await applySession(await write("open_demo", { fresh, pages }, { refresh: "none" }));
}

export async function closeWorkspace(): Promise<void> {
  await requireSaved();
  await applySession({ ...(await write("close", null, { refresh: "none" })), problem: null });
}

export async function importInto(workspace: string, source: ImportRequest): Promise<ImportReport> {
  await requireSaved();
  const report = await write("import", { workspace, source }, { refresh: "none" });
  await applySession(await call("session", null));
  return report;
}
