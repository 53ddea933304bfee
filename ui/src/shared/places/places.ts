// Finding a label's words on the image, and the image's words in the label.

import type { PlacesView, PlaceView } from "../../api/bindings";
import { smallestChange } from "../editor/labelState";
import { distance, type Outline, type Point } from "../outlines/geometry";
import { heightOf, join, lengthOf, offsetFrom } from "./quads";

/** Offsets in a text, in UTF-16 units. They are equal at a caret, and where something is missing. */
export type Range = { from: number; to: number };

/** A range of `text` to show on the image. */
export interface Mark extends Range {
  kind: "caret" | "hunk" | "doubt";
  text: string;
  /** Where it is, if it covers no word. */
  outline?: Outline | null;
  /** What the range would become. Where it covers no word, this is looked for on the image. */
  replacement?: string;
}

/** An outline to draw. */
export type Spot = { outline: Outline; exact: boolean };

/** How far from a word a click still counts, in heights of that word. */
const CLICK_REACH = 0.6;
/** A shorter text would be found in the wrong places. */
const SHORTEST_SEARCH = 4;

/** A function that moves a range of `before` to where it is in `after`. */
export function rangeMover(before: string, after: string) {
  const change = smallestChange(before, after);
  const growth = after.length - before.length;
  return <Item extends Range>(item: Item): Item => {
    if (item.to <= change.from) return item;
    if (item.from >= change.to) return { ...item, from: item.from + growth, to: item.to + growth };
    return {
      ...item,
      from: Math.min(item.from, change.from),
      to: Math.max(item.to, change.to) + growth,
    };
  };
}

/** The places of the text `before`, for use with `after` until its own places arrive. */
export function movePlaces(view: PlacesView, before: string, after: string): PlacesView {
  if (before === after) return view;
  const change = smallestChange(before, after);
  // The first word of a replaced stretch stands for whatever replaced it.
  const [, ...replaced] = view.places.filter((it) => it.from >= change.from && it.to <= change.to);
  const gone = new Set(replaced);
  const moved = view.places.filter((it) => !gone.has(it)).map(rangeMover(before, after));
  return { ...view, places: moved.filter(({ from, to }) => from < to) };
}

/** The word at a caret. In white space it is the word before, or at the start of a line the one after. */
export function placeAt(places: readonly PlaceView[], text: string, at: number) {
  const touching = places.filter(({ from, to }) => from <= at && at < to);
  const [first] = touching;
  // A word that a hyphen breaks has a place for each part.
  if (first)
    return touching[Math.floor(((at - first.from) / (first.to - first.from)) * touching.length)];
  const before = places.findLast(({ to }) => to <= at);
  const after = places.find(({ from }) => from > at);
  const isOnAnotherLine = (from: number, to: number) => text.slice(from, to).includes("\n");
  const startsLine =
    before && after && isOnAnotherLine(before.to, at) && !isOnAnotherLine(at, after.from);
  return startsLine ? after : (before ?? after);
}

/** One outline for the words on each line of the image. */
function joinByLine(places: readonly PlaceView[]): Spot[] {
  const lines = new Map<number, Spot>();
  for (const { line, outline, exact } of places) {
    const known = lines.get(line);
    lines.set(line, {
      outline: known ? join(known.outline, outline) : outline,
      exact: exact && (known?.exact ?? true),
    });
  }
  return [...lines.values()];
}

const withoutSpace = (text: string) => text.replace(/\s+/g, "");

/** The text outside the label that is part of `wanted`, or that holds it. */
function findUnlabelled({ unlabelled }: PlacesView, wanted: string): Spot[] {
  const holds = (whole: string, part: string) =>
    part.length >= SHORTEST_SEARCH && whole.includes(part);
  const sought = withoutSpace(wanted);
  return unlabelled
    .filter(({ text }) => holds(sought, withoutSpace(text)) || withoutSpace(text) === sought)
    .map(({ outline }) => ({ outline, exact: true }));
}

/** Where a mark is on the image. `view` has the places of `text`, which may be newer than the mark's. */
export function spotsOf(mark: Mark, view: PlacesView, text: string): Spot[] {
  const { from, to } = mark.text === text ? mark : rangeMover(mark.text, text)(mark);
  if (mark.kind !== "caret") {
    const covered = view.places.filter((place) => place.from < to && from < place.to);
    if (covered.length > 0) return joinByLine(covered);
    if (mark.outline) return [{ outline: mark.outline, exact: view.is_read }];
    const found = findUnlabelled(view, mark.replacement ?? "");
    if (found.length > 0) return found;
  }
  const place = placeAt(view.places, text, from);
  return place ? [{ outline: place.outline, exact: place.exact }] : [];
}

/** The word at a point of the image, or close to it. */
export function placeNear(places: readonly PlaceView[], point: Point): PlaceView | undefined {
  let nearest: { place: PlaceView; gap: number } | undefined;
  for (const place of places) {
    const { outline } = place;
    const [along, down] = offsetFrom(outline, point);
    const beyond = (offset: number, length: number) => Math.max(0, -offset, offset - length);
    const height = heightOf(outline);
    const outside = Math.hypot(beyond(along, lengthOf(outline)), beyond(down, height));
    if (outside > CLICK_REACH * height) continue;
    // The outlines of two lines can overlap, so the distance from a word's middle height counts too.
    const gap = distance([0, height / 2], [beyond(along, lengthOf(outline)), down]);
    if (!nearest || gap < nearest.gap) nearest = { place, gap };
  }
  return nearest?.place;
}

/** The offset before the character that is at a point of a word. An approximate word gives its start. */
export function caretIn({ from, to, outline, exact }: PlaceView, text: string, point: Point) {
  if (!exact) return from;
  const characters = [...new Intl.Segmenter().segment(text.slice(from, to))];
  const [along] = offsetFrom(outline, point);
  const index = Math.floor((along / lengthOf(outline)) * characters.length);
  return from + (characters[Math.min(index, characters.length - 1)]?.index ?? 0);
}
