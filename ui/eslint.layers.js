// An ESLint rule that keeps the folders of src/ in layers, so that no two of them import each other.

import path from "node:path";

const SOURCE = path.join(import.meta.dirname, "src");

/** The folders of src/, lowest first. Each may import only those before it. */
const LAYERS = [
  "platform",
  "api",
  "state",
  "i18n",
  "commands",
  "components",
  "shared",
  "screens",
  "app",
];

/** The folders of src/shared/, in the same way. */
const SHARED = [
  "editor",
  "diff",
  "rendered",
  "filter",
  "queue",
  "keymap",
  "image",
  "outlines",
  "places",
  "reading",
  "fields",
  "conflicts",
  "undo",
  "scores",
  "versions",
  "runs",
  "tags",
  "selfCheck",
  "tools",
  "import",
  "export",
  "inference",
];

/** The layer that a path lies in, and the folder within that layer. */
function folderOf(file) {
  const [layer, folder] = path.relative(SOURCE, file).split(path.sep);
  return layer === "main.tsx" ? { layer: "app" } : { layer, folder };
}

/** Why `importer` may not import `specifier`, or null if it may. */
function objection(importer, specifier) {
  const from = folderOf(importer);
  if (from.layer === "platform" && /tauri/.test(specifier)) return null;
  if (/tauri/.test(specifier)) return "Only platform/ may import Tauri.";
  if (!specifier.startsWith(".")) return null;

  const to = folderOf(path.resolve(path.dirname(importer), specifier));
  for (const { layer, folder } of [from, to]) {
    if (!LAYERS.includes(layer)) return `${layer} is not among the LAYERS in eslint.layers.js.`;
    if (layer === "shared" && !SHARED.includes(folder))
      return `shared/${folder} is not among SHARED in eslint.layers.js.`;
  }
  if (from.layer !== to.layer) {
    const isUpward = LAYERS.indexOf(to.layer) > LAYERS.indexOf(from.layer);
    return isUpward ? `${from.layer}/ may not import ${to.layer}/, which is a higher layer.` : null;
  }
  if (from.layer === "screens" && from.folder !== to.folder) {
    return "A screen may not import another screen. Move what both need to shared/.";
  }
  if (from.layer === "shared" && SHARED.indexOf(to.folder) > SHARED.indexOf(from.folder)) {
    return `shared/${from.folder} may not import shared/${to.folder}, which comes later in SHARED.`;
  }
  return null;
}

export const layers = {
  meta: { type: "problem", schema: [] },
  create(context) {
    const check = ({ source }) => {
      if (typeof source?.value !== "string") return;
      const message = objection(context.filename, source.value);
      if (message) context.report({ node: source, message });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
      TSImportType: check,
    };
  },
};
