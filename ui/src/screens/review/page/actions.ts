// The edits to a page's regions. They are queued like the other edits of this screen, and each is
// undone as one step.

import {
  call,
  operationOptions,
  queryClient,
  write,
  type RegionView,
  type Reshaping,
  type SampleView,
} from "../../../api";
import { enqueueEdit } from "../../../shared/editor";
import type { Outline } from "../../../shared/outlines/geometry";
import {
  editFrom,
  firstWithContent,
  readSample,
  sendEdits,
  startTyping,
  toggled,
  type Fields,
} from "../actions";
import { pageFocusOf, selectRegion, useUnsavedOutlines } from "./state";

/** Edits the given regions, as they are when the edit's turn comes. */
export function editRegions(
  sample: string,
  ids: string[],
  change: (region: RegionView, all: RegionView[]) => Fields,
): void {
  editFrom(sample, ({ regions }) =>
    regions
      .filter(({ id }) => ids.includes(id))
      .map((region) => ({ region: region.id, ...change(region, regions) })),
  );
}

export function rotate(sample: string, ids: string[], quarterTurns: 1 | -1): void {
  editRegions(sample, ids, ({ rotation }) => ({
    rotation: (rotation + 90 * quarterTurns + 360) % 360,
  }));
}

export function toggleIgnored(sample: string, ids: string[]): void {
  editRegions(sample, ids, (_, all) => ({
    ignore: all.some(({ id, ignore }) => ids.includes(id) && !ignore),
  }));
}

/**
 * Moves a region in the reading order. `choose` maps its present place to the new one. A region
 * with no place counts as the last.
 */
export function reorder(sample: string, id: string, choose: (place: number) => number): void {
  editFrom(sample, ({ regions }) => {
    const now = regions.find((it) => it.id === id)?.place;
    const others = regions.filter((it) => it.place !== null && it.id !== id);
    const last = others.length + 1;
    const place = Math.max(1, Math.min(choose(now ?? last), last));
    return place === now ? [] : [{ region: id, after: others[place - 2]?.id ?? null }];
  });
}

/**
 * Saves an outline, and shows it at once. Saves with the same `gesture` are undone together, so
 * only the latest of them is sent.
 */
export function setOutline(sample: string, region: string, outline: Outline, gesture?: string) {
  const isLatest = () => useUnsavedOutlines.getState()[region] === outline;
  useUnsavedOutlines.setState({ [region]: outline });
  enqueueEdit(
    sample,
    async () => {
      if (gesture && !isLatest()) return;
      await write("edit", { edits: [{ sample, region, outline }], gesture: gesture ?? null });
      // A later refresh can cancel this write's refresh, and the next nudge must not start from the
      // old outline.
      const read = operationOptions("sample", { id: sample });
      queryClient.setQueryData(read.queryKey, await readSample(sample));
    },
    // What was read reaches the screen a task later.
    () =>
      setTimeout(() => {
        if (isLatest()) useUnsavedOutlines.setState({ [region]: undefined });
      }),
  );
}

/**
 * Draws, splits, merges or retraces regions. Selects the result, unless the reviewer has selected
 * something else meanwhile.
 */
export function reshape(sample: string, change: Reshaping): void {
  const before = pageFocusOf(sample);
  enqueueEdit(sample, async () => {
    const [first] = await write("reshape", { sample, change });
    const now = pageFocusOf(sample);
    if (first && now.sample === sample && now.region === before.region) selectRegion(sample, first);
  });
}

export function toggleRegionTag(sample: string, run: string, region: string, tag: string): void {
  enqueueEdit(sample, async () => {
    const { runs } = await call("page_results", { id: sample });
    const error_tags = toggled(runs[run]?.region_tags[region] ?? [], tag);
    await sendEdits(sample, [{ run, region, error_tags }]);
  });
}

/** Puts the caret in the selected region's content, or else in the first that there is. */
export function startTypingOnPage(sample: SampleView): void {
  const { id, regions } = sample;
  const { region: chosen } = pageFocusOf(id);
  const region = regions.find((it) => it.id === chosen) ?? firstWithContent(sample);
  if (!region?.kind) return;
  selectRegion(id, region.id);
  startTyping({ sample: id, name: "label", region: region.id });
}
