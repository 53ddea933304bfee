import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  build: {
    outDir: "dist",
    // The guide's Markdown needs look-behind in regular expressions. packaging/bundle.json asks for the macOS that has it.
    target: "safari16.4",
    // The bundle is read from the binary, so splitting it would save no download.
    chunkSizeWarningLimit: 2000,
    // The content security policy allows no `data:` font.
    assetsInlineLimit: 0,
  },
  test: { environment: "jsdom", include: ["src/**/*.test.{ts,tsx}"] },
});
