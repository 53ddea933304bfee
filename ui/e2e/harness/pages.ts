import { mkdirSync, writeFileSync } from "node:fs";
import { bitmap } from "./fixture";
import type { Sandbox } from "./sandbox";

export const PAGE_SIZE = { width: 400, height: 500 };

export interface FixtureBlock {
  category: string;
  /** Left, top, right and bottom, or the coordinates of a polygon's corners in turn. */
  at: number[];
  content: string;
}

export interface FixturePage {
  id: string;
  blocks: FixtureBlock[];
  /** Each run's Markdown. A run that has none for this page lacks its file. */
  runs: Record<string, string>;
}

const CONTENT_KEYS: Record<string, string> = { table: "html", equation_isolated: "latex" };

function detection({ category, at, content }: FixtureBlock, index: number) {
  const [left, top, right, bottom] = at;
  return {
    category_type: category,
    poly: at.length > 4 ? at : [left, top, right, top, right, bottom, left, bottom],
    ignore: false,
    order: index + 1,
    anno_id: index,
    [CONTENT_KEYS[category] ?? "text"]: content,
    attribute: {},
  };
}

/** Imports the pages as an OmniDocBench file, adds their runs, and returns the workspace's path. */
export function makePagesWorkspace(sandbox: Sandbox, pages: FixturePage[]): string {
  const write = (folder: string, name: string, content: Buffer | string) => {
    mkdirSync(sandbox.path(folder), { recursive: true });
    writeFileSync(sandbox.path(folder, name), content);
  };
  const records = pages.map(({ id, blocks, runs }, index) => {
    write("pages/images", `${id}.png`, bitmap(250 - index, PAGE_SIZE.width, PAGE_SIZE.height));
    for (const [run, markdown] of Object.entries(runs)) write(run, `${id}.md`, markdown);
    const page_attribute = { language: "english" };
    return {
      layout_dets: blocks.map(detection),
      page_info: { ...PAGE_SIZE, page_no: index, image_path: `${id}.png`, page_attribute },
      extra: { relation: [] },
    };
  });
  write("pages", "pages.json", JSON.stringify(records));

  const workspace = sandbox.path("pages.errata");
  sandbox.run(["import", workspace, sandbox.path("pages", "pages.json")]);
  for (const run of new Set(pages.flatMap(({ runs }) => Object.keys(runs)))) {
    sandbox.run(["add-run", workspace, run, "--predictions", sandbox.path(run)]);
  }
  return workspace;
}
