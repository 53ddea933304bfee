import { expect, test } from "vitest";
import { layoutFor } from "./paneLayout";

const size = (width: number, height: number) => ({ width, height });

test("a scan gets the full height, a line the full width, and a screenshot neither", () => {
  expect(layoutFor(size(1300, 2000))).toBe("tall");
  expect(layoutFor(size(2400, 1500))).toBe("tall");
  expect(layoutFor(size(400, 32))).toBe("wide");
  expect(layoutFor(size(600, 420))).toBe("beside");
});

test("the layout in use stays for an image that nearly suits it, and for a missing one", () => {
  expect(layoutFor(size(800, 200), "beside")).toBe("beside");
  expect(layoutFor(size(96, 32), "wide")).toBe("wide");
  expect(layoutFor(size(0, 0), "tall")).toBe("tall");
  expect(layoutFor(size(1300, 2000), "beside")).toBe("tall");
  expect(layoutFor(size(400, 32), "tall")).toBe("wide");
});
