import type { RegionView } from "../../../../api";
import { currentText } from "../../../../i18n";
import { useReviewCommands } from "../../../../shared/keymap/keys";
import { isCorner, removeCorner } from "../../../../shared/outlines/geometry";
import { toast } from "../../../../state";
import { toggled } from "../../actions";
import { editRegions, reorder, reshape, rotate, setOutline, toggleIgnored } from "../actions";
import { setPageFocus, selectRegion, type Page, type Picker } from "../state";
import { strings } from "./strings";

export function mergeSelected({ id, selected }: Page): void {
  if (selected.length < 2) toast(currentText(strings).selectTwo);
  else reshape(id, { kind: "merge", regions: selected });
}

export function deleteSelected({ id, regions, region, selected }: Page): void {
  const following = regions.slice(regions.findIndex((it) => it === region));
  editRegions(id, selected, () => ({ deleted: true }));
  selectRegion(id, following.find((it) => !selected.includes(it.id))?.id ?? null);
}

export function deleteCorner(id: string, region: RegionView, handle: number): void {
  if (!isCorner(handle)) return;
  const outline = removeCorner({ outline: region.outline, handle });
  if (!outline) return toast(currentText(strings).lastCorners);
  setOutline(id, region.id, outline);
  // A handle stays selected, so that one Delete too many does not delete the whole region.
  setPageFocus(id, { handle: handle % (2 * outline.length) });
}

/** `active` is false while the sample on screen is not yet the one that the reviewer has gone to. */
export function useRegionCommands(page: Page, active: boolean): void {
  const { id, regions, region, selected, kept, handle } = page;
  const enabled = active && page.tool !== "split" && page.tool !== "polygon";
  const onRegion = (action: (region: RegionView) => unknown) => ({
    enabled: enabled && region !== undefined,
    run: () => region && action(region),
  });
  const open = (picker: Picker) => onRegion(() => setPageFocus(id, { picker }));
  const step = (by: 1 | -1) => ({
    enabled,
    run() {
      const next = region ? regions[regions.indexOf(region) + by] : regions.at(by > 0 ? 0 : -1);
      if (next) selectRegion(id, next.id, kept);
    },
  });

  useReviewCommands("regions", {
    nextRegion: step(1),
    previousRegion: step(-1),
    keepRegion: onRegion((it) => setPageFocus(id, { kept: toggled(kept, it.id) })),
    regionClass: open("class"),
    regionPlace: open("place"),
    readEarlier: onRegion((it) => reorder(id, it.id, (place) => place - 1)),
    readLater: onRegion((it) => reorder(id, it.id, (place) => place + 1)),
    rotateRegion: onRegion(() => rotate(id, selected, 1)),
    rotateRegionBack: onRegion(() => rotate(id, selected, -1)),
    ignore: onRegion(() => toggleIgnored(id, selected)),
    regionAttributes: open("attributes"),
    merge: onRegion(() => mergeSelected(page)),
    remove: onRegion((it) =>
      handle === null ? deleteSelected(page) : deleteCorner(id, it, handle),
    ),
  });
}
