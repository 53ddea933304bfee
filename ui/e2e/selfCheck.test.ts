import { expect, test } from "vitest";
import { button, NINE_SAMPLES, mockModelServer } from "./harness";
import { review } from "./reviewHelpers";

test("the self-check's correction waits in the suspects until one key accepts it", async () => {
  const failure = { decision: "fail", reason: "A word is lost.", correction: "$ cargo build -v" };
  const checker = await mockModelServer(({ messages }) =>
    JSON.stringify(
      JSON.stringify(messages).includes("$ cargo build") ? failure : { decision: "pass" },
    ),
  );
  const { app, stored, storedLabel } = await review(NINE_SAMPLES);

  await app.go("engine");
  await app.click(button("Self-check"));
  await app.click(button("Check labels…"));
  await app.fill("[name=url]", checker.url);
  await app.fill("[name=model]", "m");
  await app.wait({ css: ".call-count", text: "9 missing" });
  await app.click(button("Ask for 9"));
  await app.wait({ css: ".call-job", text: "Finished" });
  await app.chord("Escape");
  await app.click(button("Review the suspects"));
  await app.wait({ css: ".proposals[role=note]", text: "A word is lost." });
  expect(stored("s2").label).toBe("$ cargo build");

  await app.chord("Shift+d");
  await app.wait('.side-by-side img[alt="The label, drawn"]');
  await app.chord("Escape");
  await app.waitUntilGone("[role=dialog]");
  await app.chord("Shift+y");
  await storedLabel("s2").toBe(failure.correction);
  await app.waitUntilGone(".proposals[role=note]");
});
