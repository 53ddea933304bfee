import { defineConfig } from "vitest/config";
import { PATIENCE_MS } from "./harness/patience";

export default defineConfig({
  test: {
    root: import.meta.dirname,
    environment: "node",
    // The windows share one display, and so one keyboard focus.
    fileParallelism: false,
    testTimeout: 240_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: PATIENCE_MS, interval: 100 } },
  },
  cacheDir: "../node_modules/.vite",
});
