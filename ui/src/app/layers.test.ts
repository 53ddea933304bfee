// @vitest-environment node

import { ESLint } from "eslint";
import path from "node:path";
import typescript from "typescript-eslint";
import { expect, test } from "vitest";

/** The project's own configuration, without the rules that would load the whole program's types. */
const eslint = new ESLint({
  cwd: path.join(import.meta.dirname, "../.."),
  overrideConfig: typescript.configs.disableTypeChecked,
});
/** Loading ESLint's plugins can outlast the default limit on a busy machine. */
const LIMIT = { timeout: 120_000 };

async function complaints(file: string, code: string): Promise<string[]> {
  const results = await eslint.lintText(code, { filePath: `src/${file}` });
  return results.flatMap(({ messages }) => messages.map(({ message }) => message));
}

test.each([
  ["screens/team/a.ts", 'import "../audit/state";', "A screen may not import another screen"],
  ["screens/team/a.ts", 'export type { A } from "../audit/state";', "another screen"],
  ["screens/team/a.ts", 'void import("../audit/state");', "another screen"],
  ["state/a.ts", 'import "../components";', "state/ may not import components/"],
  ["shared/diff/a.ts", 'export * from "../../screens/review/actions";', "a higher layer"],
  ["shared/editor/a.ts", 'import "../diff/hunks";', "shared/editor may not import shared/diff"],
  ["shared/unlisted/a.ts", 'import "../../api";', "shared/unlisted is not among SHARED"],
  ["api/a.ts", 'import "@tauri-apps/api/core";', "Only platform/ may import Tauri"],
  ["state/a.ts", 'export { send } from "../api/call";', "`write` to change something"],
  ["state/a.ts", 'export { sendToCore } from "../platform";', "`write` to change something"],
])("the lint refuses in %s: %s", LIMIT, async (file, code, complaint) => {
  expect(await complaints(file, code)).toEqual([expect.stringContaining(complaint)]);
});

test.each([
  ["screens/review/page/a.ts", 'import "../actions";'],
  ["screens/team/a.ts", 'import "../../shared/diff/hunks";'],
  ["shared/diff/a.ts", 'import "../editor";'],
  ["app/a.ts", 'import "../screens/audit/state";'],
  ["platform/a.ts", 'import "@tauri-apps/api/core";'],
])("the lint allows in %s: %s", LIMIT, async (file, code) => {
  expect(await complaints(file, code)).toEqual([]);
});
