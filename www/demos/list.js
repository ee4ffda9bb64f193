// The pages that run code, in the gallery's order. The first of each one's sources is its script.

/**
 * Those with a summary are in the gallery. `needsGpu` says why one cannot run on the processor.
 * @type {Record<string, { title: string, summary?: string, needsGpu?: string, sources: string[] }>}
 */
export const DEMOS = {
  precision: {
    title: "Real f64",
    summary: "Undo a blur, where 32-bit floats turn the picture to noise.",
    sources: ["www/demos/precision.js"],
  },
  "gaussian-process": {
    title: "A Gaussian process",
    summary: "Drag the points, and a curve and its uncertainty follow.",
    sources: ["www/demos/gaussian-process.js", "examples/gaussian-process/process.js"],
  },
  svd: {
    title: "Compressing by the SVD",
    summary: "Keep a picture's largest singular values, and drop the rest.",
    sources: ["www/demos/svd/page.js", "www/demos/svd/picture.js"],
  },
  spectrogram: {
    title: "A live spectrogram",
    summary: "See a sound as it plays, and drag a filter across it.",
    sources: ["www/demos/spectrogram/page.js", "www/demos/spectrogram/sound.js", "www/demos/spectrogram/edge.js"],
  },
  field: {
    title: "Painting with heat",
    summary: "Paint on a plate, and a multigrid finds its temperature in f64.",
    sources: ["www/demos/field.js", "examples/poisson/grid.js", "www/demos/pad.js"],
  },
  search: {
    title: "Semantic search",
    summary: "Find the line that means what you asked, in other words.",
    sources: ["www/demos/search.js", "examples/semantic-search/embedder.js", "examples/semantic-search/bert.js"],
  },
  digits: {
    title: "Training on digits",
    summary: "Train a network in the tab, and then draw for it.",
    sources: ["www/demos/digits/page.js", "examples/digits/network.js", "www/demos/digits/drawing.js"],
  },
  chat: {
    title: "Chat",
    summary: "Talk to a small language model, with no server.",
    sources: ["www/demos/chat.js", "examples/chat/chat.js", "examples/chat/llama.js"],
  },
  benchmark: {
    title: "Time my GPU",
    needsGpu: "This page times a GPU, so it cannot run on the processor. The picture shows a run on an NVIDIA H100.",
    sources: ["www/demos/benchmark/page.js", "www/demos/benchmark/worker.js"],
  },
  check: { title: "Check my GPU", sources: ["www/demos/check.js"] },
  playground: {
    title: "Playground",
    sources: ["www/demos/playground/page.js", "www/demos/playground/worker.js", "www/demos/playground/show.js"],
  },
};
