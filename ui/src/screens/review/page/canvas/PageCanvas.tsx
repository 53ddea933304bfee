import { Lasso, Layers, MousePointer2, Pentagon, Scissors, Spline, Square } from "lucide-react";
import { Select } from "../../../../components";
import { useText } from "../../../../i18n";
import { CommandButton } from "../../../../shared/keymap/CommandButton";
import { useReviewCommands } from "../../../../shared/keymap/keys";
import { PLAIN_TEXT, useClassOptions } from "../../../../shared/outlines/regionNames";
import { useLayout } from "../../../../state";
import { TextImage } from "../../sample/TextImage";
import { useRegionCommands } from "../regions/useRegionCommands";
import { needsRegion, setPageFocus, type Tool } from "../state";
import { RegionLayer, type Drawn } from "./RegionLayer";
import { strings } from "./strings";
import { useOutlineCommands } from "./useOutlineCommands";

const TOOL_ICONS = {
  select: MousePointer2,
  box: Square,
  polygon: Pentagon,
  trace: Lasso,
  retrace: Spline,
  split: Scissors,
};
const TOOLS = Object.keys(TOOL_ICONS) as Tool[];

/** The page with its regions drawn on it, and the tools that change them. */
export function PageCanvas({ page, active, predicted, ...drawn }: Drawn & { active: boolean }) {
  const text = useText(strings);
  const classOptions = useClassOptions();
  const [newClass, setNewClass] = useLayout("review.newClass", PLAIN_TEXT);
  const [overlaid, setOverlaid] = useLayout("review.overlaid", false);
  const overlay = () => setOverlaid(!overlaid);
  const overlayHint = predicted.length > 0 ? text.predicted : text.noPredicted;
  const lossHint = drawn.matches.size > 0 ? text.hints.select : text.selectHint;
  const selectHint = overlaid ? overlayHint : lossHint;
  const { id, tool, region } = page;
  const pick = (tool: Tool) => ({
    enabled: active && (region !== undefined || !needsRegion(tool)),
    run: () => setPageFocus(id, { tool, handle: null }),
  });

  useRegionCommands(page, active);
  useOutlineCommands(page, active);
  useReviewCommands("outlines", Object.fromEntries(TOOLS.map((it) => [`${it}Tool`, pick(it)])));
  useReviewCommands("runs", { overlay });

  return (
    <div className="page-canvas">
      <div
        className="page-tools"
        role="toolbar"
        aria-label={text.tools}
        aria-orientation="vertical"
      >
        {TOOLS.map((it) => (
          <CommandButton
            key={it}
            command={`${it}Tool`}
            icon={TOOL_ICONS[it]}
            aria-pressed={it === tool}
            disabled={!pick(it).enabled}
            // A focused button would take the Enter that ends a polygon or makes a cut.
            onMouseDown={(event) => event.preventDefault()}
            onClick={pick(it).run}
          />
        ))}
        <hr />
        <CommandButton command="overlay" icon={Layers} aria-pressed={overlaid} onClick={overlay} />
      </div>
      <TextImage
        sample={page.sample}
        region={region?.id}
        still={tool !== "select"}
        layer={(viewport) => (
          <RegionLayer
            page={page}
            viewport={viewport}
            newClass={newClass}
            predicted={overlaid ? predicted : []}
            {...drawn}
          />
        )}
      />
      <p className="page-hint">
        {tool !== "select" && !needsRegion(tool) && (
          <Select
            small
            label={text.newClass}
            value={newClass}
            options={classOptions}
            onChange={setNewClass}
          />
        )}
        <span>{tool === "select" ? selectHint : text.hints[tool]}</span>
      </p>
    </div>
  );
}
