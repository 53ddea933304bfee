// Cuts a prediction in Markdown into the blocks that are drawn in different ways.

export interface Block {
  kind: "text" | "heading" | "code" | "table";
  /** A table's is HTML or OTSL. */
  content: string;
}

const WHOLE_BLOCKS = /(<table[\s>][\s\S]*?<\/table>|^```.*\n[\s\S]*?^```[ \t]*$)/im;
/** Models often put a whole answer in a fence. */
const FENCED_MARKDOWN = /^\s*```(?:markdown|md)\s*\n([\s\S]*?)(?:\n```\s*)?$/i;
const PIPE_RULE = /^\s*\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)+\|?\s*$/;

const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

function pipeTableAsHtml(lines: string[]): string {
  const cells = (line: string) =>
    line
      .trim()
      .replace(/^\||\|$/g, "")
      .split("|");
  const rows = lines
    .filter((line) => !PIPE_RULE.test(line))
    .map((line) =>
      cells(line)
        .map((cell) => `<td>${escaped(cell.trim())}</td>`)
        .join(""),
    );
  return `<table><tr>${rows.join("</tr><tr>")}</tr></table>`;
}

function paragraphBlocks(content: string): Block[] {
  const lines = content.split(/\r?\n/);
  const heading = /^#{1,6} +(.*)/.exec(content)?.[1];
  if (heading !== undefined)
    return [{ kind: "heading", content: heading }, ...blocksOf(lines.slice(1).join("\n"))];
  if (PIPE_RULE.test(lines[1] ?? "")) return [{ kind: "table", content: pipeTableAsHtml(lines) }];
  return [{ kind: content.includes("<fcel>") ? "table" : "text", content }];
}

export function blocksOf(prediction: string): Block[] {
  const markdown = FENCED_MARKDOWN.exec(prediction)?.[1] ?? prediction;
  return markdown.split(WHOLE_BLOCKS).flatMap((part, index): Block[] => {
    if (index % 2 === 0) {
      const paragraphs = part.split(/\n\s*\n/).map((paragraph) => paragraph.trim());
      return paragraphs.filter(Boolean).flatMap(paragraphBlocks);
    }
    if (!part.startsWith("`")) return [{ kind: "table", content: part }];
    return [{ kind: "code", content: part.split("\n").slice(1, -1).join("\n") }];
  });
}
