// Folders as people have them: the plan, documents, refreshing, and giving corrections back.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import type { SampleView } from "../src/api/bindings";
import { bitmap, button, menuItem, Sandbox, violations } from "./harness";
import { EDITOR } from "./reviewHelpers";

const IMPORT = { css: "button[type=submit]", text: "Import" };

/** A PDF with one line of text on each page. */
function pdfOf(lines: string[]): string {
  const kids = lines.map((_, index) => `${4 + 2 * index} 0 R`).join(" ");
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Kids[${kids}]/Count ${lines.length}/MediaBox[0 0 300 200]>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ...lines.flatMap((line, index) => {
      const content = `BT /F 16 Tf 20 150 Td (${line}) Tj ET`;
      return [
        `<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents ${5 + 2 * index} 0 R>>`,
        `<</Length ${content.length}>>\nstream\n${content}\nendstream`,
      ];
    }),
  ];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join("");
  return `%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF\n`;
}

function put(sandbox: Sandbox, files: Record<string, string | Uint8Array>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(sandbox.path(name)), { recursive: true });
    writeFileSync(sandbox.path(name), content);
  }
}

test("a PDF becomes pages that are drafted from its text and approved", async () => {
  const sandbox = new Sandbox();
  put(sandbox, { "in/tides.pdf": pdfOf(["High water at noon", "Low water at six"]) });
  const workspace = sandbox.path("tides.errata");
  const app = await sandbox.launch();

  await app.click(button("Import a benchmark"));
  await app.fill("[name=source]", sandbox.path("in/tides.pdf"));
  await app.chord("Enter");
  await app.click("[name=text-layer]");
  await app.wait({ css: ".figures > div", text: "Runs1" });
  await app.fill("[name=workspace]", workspace);
  await app.click(IMPORT);

  await app.click(".overview-next[data-step=draft] button");
  await app.click("[role=dialog] [type=submit]");
  for (const id of ["tides_p1", "tides_p2"]) {
    await app.wait(`.workbench[data-sample=${id}] .region-class`);
    await app.chord("Ctrl+Enter");
  }
  const stored = (id: string) => {
    const { status, label } = sandbox.json<SampleView>("show", workspace, id);
    return [status, label?.trim()];
  };
  await expect.poll(() => stored("tides_p2")).toEqual(["approved", "Low water at six"]);
  expect(stored("tides_p1")).toEqual(["approved", "High water at noon"]);
});

test("a role that is chosen in the plan is kept on refreshing, and a correction goes back to its file", async () => {
  const sandbox = new Sandbox();
  put(sandbox, {
    "set/scans/1.bmp": bitmap(200),
    "set/checked/1.txt": "one\r\n",
    "set/kraken/1.txt": "0ne",
  });
  const app = await sandbox.launch();

  await app.click(button("Import a benchmark"));
  await app.fill("[name=source]", sandbox.path("set"));
  await app.chord("Enter");
  await app.click("[data-part='checked/'][data-role=unused] button");
  await app.click(menuItem("Labels"));
  await app.wait("[data-part='kraken/'][data-role=run]");
  expect(await violations(app)).toEqual([]);
  await app.click(IMPORT);
  await app.go("samples");

  put(sandbox, { "set/scans/2.bmp": bitmap(100), "set/checked/2.txt": "tw0\r\n" });
  await app.chord("Ctrl+u");
  await expect.poll(() => app.texts(".samples-id > button")).toEqual(["1", "2"]);
  await app.click({ css: ".samples-id > button", text: "2" });
  await app.wait({ css: EDITOR, text: "tw0" });
  await app.type("e");
  await app.insert("Now ");

  await app.go("export");
  await app.click("button[aria-label=Format]");
  await app.click(menuItem("As it came in"));
  await app.fill("[name=folder]", sandbox.path("back"));
  await app.click("button[type=submit]");
  await app.wait("[data-state=written]");
  const written = (name: string) => readFileSync(sandbox.path("back", name), "utf8");
  expect(["checked/1.txt", "checked/2.txt", "kraken/1.txt"].map(written)).toEqual([
    "one\r\n",
    "Now tw0\r\n",
    "0ne",
  ]);
});
