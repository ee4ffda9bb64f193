import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  worker: { format: "es" },
  // The digits are one large chunk, which loads only when training starts.
  build: { chunkSizeWarningLimit: 20_000 },
  // Found up front, or the first use of a worker would reload the page.
  optimizeDeps: { entries: ["**/*.js", "!dist"] },
});
