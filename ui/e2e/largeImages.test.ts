import { writeFileSync } from "node:fs";
import { crc32, deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { Sandbox, writeBenchmark } from "./harness";
import { openWorkspace } from "./reviewHelpers";

const SIDE = 24;

function numbers(...values: number[]): Buffer {
  const bytes = Buffer.alloc(4 * values.length);
  values.forEach((value, at) => bytes.writeUInt32BE(value, 4 * at));
  return bytes;
}

function chunk(kind: string, body: Buffer): Buffer {
  const named = Buffer.concat([Buffer.from(kind), body]);
  return Buffer.concat([numbers(body.length), named, numbers(crc32(named))]);
}

/** A PNG whose pixels are black and white by turns, so that any loss of detail turns it grey. */
function chequered(width: number, height: number): Buffer {
  const row = (bits: number) => Buffer.alloc(1 + Math.ceil(width / 8), bits).fill(0, 0, 1);
  const rows = Array.from({ length: height }, (_, y) => row(y % 2 ? 0b01010101 : 0b10101010));
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", Buffer.concat([numbers(width, height), Buffer.from([1, 0, 0, 0, 0])])),
    chunk("IDAT", deflateSync(Buffer.concat(rows))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

function reviewImage(width: number, height: number) {
  const sandbox = new Sandbox();
  const workspace = sandbox.path("set.errata");
  writeBenchmark(sandbox.path("set"), [{ id: "a", image: "a.png", label: "a" }]);
  writeFileSync(sandbox.path("set", "a.png"), chequered(width, height));
  sandbox.run(["import", workspace, sandbox.path("set")]);
  return openWorkspace(sandbox, workspace);
}

test.each([
  ["a long scrolling screenshot", 1944, 27_136],
  ["a picture of 50 megapixels", 8688, 5792],
])("%s opens, and shows every pixel at its actual size", async (_, width, height) => {
  const { app, imageSize } = await reviewImage(width, height);
  await imageSize().toEqual([width, height]);

  await app.click("[data-command=actualSize]");

  const isChequered = (pixels: number[]) =>
    pixels.every(
      (red, at) => Math.abs(red - (pixels[0] ?? 0)) === 255 * ((at + Math.floor(at / SIDE)) % 2),
    );
  await expect.poll(() => app.pixelsAtCentre(".image-frame", SIDE)).toSatisfy(isChequered);
});

test("a picture over the pixel limit says so, and its label can still be corrected", async () => {
  const { app, storedLabel } = await reviewImage(20_000, 10_001);

  await app.wait({ css: "[data-image=too_large]", text: "20000 × 10001 pixels, over the limit" });
  await app.type("eb");
  await app.chord("Escape");

  await storedLabel("a").toBe("ba");
});
