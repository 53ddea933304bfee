import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { SampleView } from "../src/api/bindings";
import { makeWorkspace, Sandbox, type FixtureSample } from "./harness";

export const EDITOR = '[aria-label="Label"]';

/** Puts one of the files in `images/` at `path`. */
export function copyImage(name: string, path: string): void {
  copyFileSync(join(import.meta.dirname, "images", name), path);
}

/** Opens a workspace on its first sample, with ways to look at the screen and at what is stored. */
export async function openWorkspace(sandbox: Sandbox, workspace: string) {
  const app = await sandbox.launch(workspace);
  await app.go("review");
  await app.wait(`${EDITOR}, [role=grid]`);
  const stored = (id: string) => sandbox.json<SampleView>("show", workspace, id);
  return {
    app,
    sandbox,
    workspace,
    stored,
    storedLabel: (id: string) => expect.poll(() => stored(id).label),
    editorLines: () => expect.poll(() => app.texts(`${EDITOR} .cm-line`)),
    shownSample: () =>
      expect.poll(() => app.script("return document.querySelector('.workbench')?.dataset.sample")),
    imageSize: () =>
      expect.poll(() =>
        app.script(`const image = document.querySelector(".image-frame img");
          return image && [image.naturalWidth, image.naturalHeight]`),
      ),
    editAs: (author: string, line: object) =>
      sandbox.run(["edit", workspace, "--author", author], JSON.stringify(line)),
  };
}

export function review(samples: FixtureSample[]) {
  const sandbox = new Sandbox();
  return openWorkspace(sandbox, makeWorkspace(sandbox, samples));
}
