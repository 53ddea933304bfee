import { expect, test } from "vitest";
import { SerialQueue } from "./SerialQueue";

const nextTask = () => new Promise<void>((done) => setTimeout(done));

test("a quick task does not overtake a slow one", async () => {
  const queue = new SerialQueue();
  const ended: string[] = [];
  void queue.enqueue(() => nextTask().then(() => ended.push("slow")));
  await queue.enqueue(() => ended.push("quick"));
  expect(ended).toEqual(["slow", "quick"]);
});

test("a failure reaches its own caller, and the queue goes on", async () => {
  const queue = new SerialQueue();
  const failing = queue.enqueue(() => Promise.reject(new Error("refused")));
  const following = queue.enqueue(() => "done");
  await expect(failing).rejects.toThrow("refused");
  expect(await following).toBe("done");
  expect(queue.isIdle).toBe(true);
});

test("runOrEnqueue runs a task at once only while the queue is idle", async () => {
  const queue = new SerialQueue();
  const ran: string[] = [];
  queue.runOrEnqueue(() => void ran.push("first"));
  queue.runOrEnqueue(nextTask);
  queue.runOrEnqueue(() => void ran.push("last"));
  expect(ran).toEqual(["first"]);
  await queue.drained();
  expect(ran).toEqual(["first", "last"]);
});
