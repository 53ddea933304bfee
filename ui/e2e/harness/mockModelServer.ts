import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface ChatRequest {
  max_tokens: number;
  messages: { content: unknown }[];
}

/** A chat/completions server on loopback. `answer` gives the reply's content, or a status to refuse with. */
export async function mockModelServer(
  answer: (asked: ChatRequest) => string | number | Promise<string>,
) {
  const seen: ChatRequest[] = [];
  const server = createServer((request, response) => {
    void json(request).then(async (asked) => {
      seen.push(asked as ChatRequest);
      const content = await answer(asked as ChatRequest);
      const isRefused = typeof content === "number";
      const choices = [{ message: { content }, finish_reason: "stop" }];
      const usage = { prompt_tokens: 100, completion_tokens: 20 };
      response.writeHead(isRefused ? content : 200);
      response.end(JSON.stringify(isRefused ? { error: "turned away" } : { choices, usage }));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, seen };
}
