import { defineConfig } from "vite";

export default defineConfig({
  build: {
    chunkSizeWarningLimit: 1500, // plotly, which only pages with a figure load
    reportCompressedSize: false,
    rolldownOptions: { checks: { moduleLevelDirective: false } }, // "use client" in libraries
  },
  server: { proxy: { "/api/": "http://127.0.0.1:8000" } },
});
