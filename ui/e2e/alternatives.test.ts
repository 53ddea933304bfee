import { test } from "vitest";
import { makeWorkspace, Sandbox, type FixtureSample } from "./harness";
import { openWorkspace } from "./reviewHelpers";

const sentence = (words: string) => `The pilot wrote that he ${words} in the harbour log today.`;

/** Three runs that read `text`. Each has an error of its own, so that they count as independent. */
const sample = (id: string, label: string, text = label): FixtureSample => ({
  id,
  label,
  runs: {
    one: { prediction: text.replace("The", "Thc") },
    two: { prediction: text.replace("pilot", "pi1ot") },
    three: { prediction: text.replace("today", "todav") },
  },
});

test.each([
  ["couldn't sail", "cannot sail"],
  ["bought rope and tar", "bought rope & tar"],
])("with comparison rules on, accepting turns “%s” into “%s”", async (written, read) => {
  const sandbox = new Sandbox();
  const correct = ["p", "q", "r", "s", "t", "u"].map((id) =>
    sample(id, sentence(`saw buoy ${id}`)),
  );
  const workspace = makeWorkspace(sandbox, [
    sample("a", sentence(written), sentence(read)),
    ...correct,
  ]);
  sandbox.run(["scheme", workspace, "--fold", "case,spacing,punctuation"]);
  const { app, storedLabel } = await openWorkspace(sandbox, workspace);

  await app.wait(".doubt-note[aria-current]");
  await app.type("y");
  await storedLabel("a").toBe(sentence(read));
  await app.waitUntilGone(".doubt-note");
});
