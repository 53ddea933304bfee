import { expect, test } from "vitest";
import type { Outline, PlacesView, PlaceView } from "../../api/bindings";
import { caretIn, movePlaces, placeAt, placeNear, spotsOf } from "./places";

const box = (left: number, top: number, right: number): Outline => [
  [left, top],
  [right, top],
  [right, top + 10],
  [left, top + 10],
];

/** The places of a text that is drawn with characters of 10 × 10 pixels, on lines 20 apart. */
function drawn(text: string): PlacesView {
  const places = [...text.matchAll(/\S+/g)].map(({ 0: word, index: from }): PlaceView => {
    const line = text.slice(0, from).split("\n").length - 1;
    const left = 10 * (from - text.lastIndexOf("\n", from) - 1);
    const outline = box(left, 20 * line, left + 10 * word.length);
    return { from, to: from + word.length, outline, exact: true, line };
  });
  return { is_read: true, places, lines: [], unlabelled: [] };
}

const TEXT = "one two\n  three four";
const VIEW = drawn(TEXT);
const wordOf = (text: string, place?: PlaceView) => place && text.slice(place.from, place.to);

test("a caret in white space belongs to a word on its own line", () => {
  const wordAt = (at: number) => wordOf(TEXT, placeAt(VIEW.places, TEXT, at));
  expect([3, 7, 8, TEXT.length].map(wordAt)).toEqual(["one", "two", "three", "four"]);
});

test("places stay on their words while text is typed before them", () => {
  const typed = TEXT.replace("two", "twenty");
  const { places } = movePlaces(VIEW, TEXT, typed);
  expect(places.map((place) => wordOf(typed, place))).toEqual(["one", "twenty", "three", "four"]);
});

test("a doubt over two lines has one outline on each", () => {
  const spots = spotsOf({ kind: "doubt", text: TEXT, from: 4, to: TEXT.length }, VIEW, TEXT);
  expect(spots.map(({ outline }) => outline)).toEqual([box(40, 0, 70), box(20, 20, 120)]);
});

test("a click finds the character under it, and nothing far from any word", () => {
  const place = placeNear(VIEW.places, [45, 24]);
  expect(place && caretIn(place, TEXT, [45, 24])).toBe(TEXT.indexOf("ree"));
  expect(placeNear(VIEW.places, [300, 24])).toBeUndefined();
});
