import { useMemo } from "react";
import type { MatchKind, RegionView, SampleView } from "../../../api";
import type { Outline } from "../../../shared/outlines/geometry";
import { createWorkspaceStore } from "../../../state";
import { toggled } from "../actions";

export type Tool = "select" | "box" | "polygon" | "trace" | "retrace" | "split";
export type Picker = "class" | "place" | "attributes" | "regionTags" | "pageTags";

export const needsRegion = (tool: Tool) => tool === "retrace" || tool === "split";

interface Focus {
  /** The sample that the other fields apply to. */
  sample: string | null;
  region: string | null;
  /** The other regions that are selected with it. */
  kept: string[];
  /** The handle of its outline that the keys move. */
  handle: number | null;
  tool: Tool;
  picker: Picker | null;
}

const START: Focus = {
  sample: null,
  region: null,
  kept: [],
  handle: null,
  tool: "select",
  picker: null,
};

const useFocus = createWorkspaceStore(START);
const focusIn = (focus: Focus, sample: string) => (focus.sample === sample ? focus : START);

export const pageFocusOf = (sample: string) => focusIn(useFocus.getState(), sample);

export function setPageFocus(sample: string, at: Partial<Focus>): void {
  useFocus.setState({ ...pageFocusOf(sample), ...at, sample });
}

export function selectRegion(sample: string, region: string | null, kept: string[] = []): void {
  const { tool } = pageFocusOf(sample);
  setPageFocus(sample, { region, kept, handle: null, tool: needsRegion(tool) ? "select" : tool });
}

/**
 * The outlines that are being saved, by region. They are shown meanwhile, so that a moved outline
 * does not jump back.
 */
export const useUnsavedOutlines = createWorkspaceStore<Record<string, Outline | undefined>>({});

const CONTENT_KINDS: Partial<Record<SampleView["kind"], MatchKind>> = {
  table: "table",
  chart: "table",
  formula: "formula",
  seal: "text",
};

export const isDocument = ({ kind }: SampleView) => kind === "page" || kind in CONTENT_KINDS;

export type Page = ReturnType<typeof usePage>;

/** A sample's regions as they are shown, and what is selected among them. */
export function usePage(sample: SampleView) {
  const { id } = sample;
  const focus = useFocus((focus) => focusIn(focus, id));
  const unsaved = useUnsavedOutlines();
  const regions = useMemo(
    () =>
      sample.regions.map((it): RegionView => ({ ...it, outline: unsaved[it.id] ?? it.outline })),
    [sample.regions, unsaved],
  );
  const region = regions.find((it) => it.id === focus.region);
  const selected = regions.filter((it) => it === region || focus.kept.includes(it.id));
  const ids = selected.map((it) => it.id);
  const isPage = sample.kind === "page";

  return {
    id,
    sample,
    regions,
    region,
    selected: ids,
    kept: focus.kept,
    handle: region && (focus.handle ?? Infinity) < 2 * region.outline.length ? focus.handle : null,
    tool: needsRegion(focus.tool) && !region ? "select" : focus.tool,
    picker: focus.picker,
    /**
     * The id that matches and doubts use for the content in view: its region's, or "" for a
     * sample's label.
     */
    block: isPage ? region?.id : "",
    contentKind: (isPage ? region?.kind : CONTENT_KINDS[sample.kind]) ?? null,
    /**
     * Handles a click on a region. With `adding`, the region is added to the selection or removed
     * from it.
     */
    choose(clicked: string | null, adding = false) {
      if (!adding) return selectRegion(id, clicked);
      if (clicked === null) return;
      const next = toggled(ids, clicked);
      selectRegion(id, next.at(-1) ?? null, next.slice(0, -1));
    },
    /** The props of a menu or popover that a key can open. */
    pickerProps: (picker: Picker) => ({
      open: focus.picker === picker,
      onOpenChange(open: boolean) {
        if (open || pageFocusOf(id).picker === picker)
          setPageFocus(id, { picker: open ? picker : null });
      },
    }),
  };
}
