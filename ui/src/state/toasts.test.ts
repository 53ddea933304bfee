import { expect, test } from "vitest";
import { useSession } from "./session";
import { toast, useToasts } from "./toasts";

test("a toast lasts as long as its workspace is open", () => {
  const shown = () => useToasts.getState().toasts.map(({ message }) => message);
  useSession.setState({ workspace: "first.errata" });
  toast("Reverted", { action: { label: "Undo", run: () => undefined } });
  useSession.setState({ recent: [] });
  expect(shown()).toEqual(["Reverted"]);
  useSession.setState({ workspace: "second.errata" });
  expect(shown()).toEqual([]);
});
