// The cases that are observed from outside, each in a process or a browser of its own.

import { execFileSync } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { brotliCompressSync } from "node:zlib";
import { build } from "esbuild";
import { openBeside, openPage } from "../browser.js";
import { check, geometricMean } from "./case.js";
import { FIVE } from "./linalg.js";

/** @import { Observation } from "./case.js" */

const NO_SHADER_CACHE = { __GL_SHADER_DISK_CACHE: "0", MESA_SHADER_CACHE_DISABLE: "true" };

/**
 * Calls a function of visits.js in `count` new browsers, one after another. Several cases may share the answers.
 * @type {(browser: "Chromium" | "Firefox", count: number, name: string, ...args: unknown[]) => () => Promise<any[]>}
 */
function visits(browser, count, name, ...args) {
  /** @type {unknown[]} */
  const answers = [];
  return async () => {
    while (answers.length < count) {
      const { call, close } = await openPage(browser, NO_SHADER_CACHE);
      answers.push(await call(name, ...args).finally(close));
    }
    return answers;
  };
}

/** @type {(name: string, visit: () => Promise<any[]>, field: string, most?: number) => Observation} */
const wait = (name, visit, field, most) => ({
  name: `First visit: ${name}`,
  unit: "ms",
  targets: most ? [{ most }] : [],
  observe: async () => (await visit()).map((answer) => answer[field]),
});

/** @type {(title: string, most: number | undefined, name: string, ...sizes: number[]) => Observation[]} */
function analysis(title, most, name, ...sizes) {
  const visit = visits("Chromium", most ? 3 : 1, "firstAnalysis", name, ...sizes);
  return [wait(`${title}, f64`, visit, "result", most), wait(`longest stall, ${title}, f64`, visit, "stall", 75)];
}

/** A browser is busy with starting for about this many ms, and a visitor's has long been open. */
const SETTLING = 2000;

/** The ms from importing first-fit.js to its answer, in a new browser that has no WebGPU. */
async function firstFit() {
  const { page, address, close } = await openBeside("Chromium", "first-fit.js");
  await setTimeout(SETTLING);
  const timed = `delete Navigator.prototype.gpu; const start = performance.now();
    import("${address}").then(({ fit }) => [performance.now() - start, ...fit])`;
  const [time, base, rate] = /** @type {number[]} */ (await page.evaluate(timed).finally(close));
  check(Math.abs(base - 50) + Math.abs(rate - 2) < 1e-12, `the fit is ${base} and ${rate}`);
  return time;
}

const prompt = visits("Chromium", 3, "firstPrompt");
const tuning = visits("Chromium", 1, "tuneFromBad");

/** @type {(name: string, figure: (answer: any) => number, least?: number) => Observation} */
const afterTuning = (name, figure, least) => ({
  name,
  unit: "% of built-in",
  targets: least ? [{ least }] : [],
  observe: async () => (await tuning()).map(figure),
});

/** @type {Observation[]} */
export const FIRST_VISITS = [
  wait("sgemm 1024³", visits("Chromium", 3, "firstProduct", "sgemm", 1024), "result", 500),
  wait("dgemm 1500³", visits("Chromium", 3, "firstProduct", "dgemm", 1500), "result", 800),
  ...[
    [16_384, 1024],
    [16_384, 1009],
    [1, 44_100],
  ].flatMap(([lines, n]) => {
    const visit = visits("Chromium", 3, "firstTransform", lines, n, "c32");
    const title = `fft f32, ${lines} of ${n}`;
    return [wait(title, visit, "result", 500), wait(`longest stall, ${title}`, visit, "stall")];
  }),
  wait("fft f64, 1 of 44100", visits("Chromium", 1, "firstTransform", 1, 44_100, "c64"), "result"),
  ...analysis("the README's fit", 600, "fit"),
  {
    name: "Processor: the README's fit, from the import to the answer",
    unit: "ms",
    targets: [{ most: 100 }],
    observe: async () => [await firstFit(), await firstFit(), await firstFit()],
  },
  ...analysis("PCA of 150 × 4 by cov and eigh", 700, "pcaByCovariance", 150, 4),
  ...analysis("PCA of 150 × 4 by svd", 700, "pcaBySvd", 150, 4),
  ...analysis("PCA of 5,001 × 31 by svd", undefined, "pcaBySvd", 5001, 31),
  ...analysis("svd of 700", 1500, "svd", 700),
  ...analysis("a Gaussian process of 300 points", undefined, "gaussianProcess", 300, 0),
  ...analysis("the same with its gradient", undefined, "gaussianProcess", 300, 1),
  ...analysis("a curve fit with error bars", undefined, "errorBars"),
  ...analysis("Poisson on 100² by cg", undefined, "poisson", 100, 0),
  ...analysis("the same with a multigrid", undefined, "poisson", 100, 1),
  ...analysis("the lowest 6 eigenvalues on 100²", undefined, "tones", 100),
  wait("a prompt of 512 tokens, SmolLM2-135M", prompt, "result", 1500),
  wait("the same, with setting the model up", prompt, "withSetup"),
  wait(
    "longest stall of another device, sgemm 4096³",
    visits("Chromium", 3, "firstProduct", "sgemm", 4096),
    "stall",
    100,
  ),
  wait("longest stall of another device, the model and its prompt", prompt, "stall", 400),
  ...["f32", "f64"].flatMap((type) =>
    FIVE.flatMap((name) => {
      const visit = visits("Chromium", 1, "firstFactorisation", name, type === "f64");
      return [
        wait(`${name} ${type} 1024`, visit, "result", 3000),
        wait(`longest stall, ${name} ${type} 1024`, visit, "stall", 400),
      ];
    }),
  ),
  afterTuning("A bad profile, the geometric mean of 14 cases", ({ bad }) => geometricMean(bad)),
  afterTuning("After tune for 10 s from it, the geometric mean", ({ tuned }) => geometricMean(tuned), 95),
  afterTuning("After tune for 10 s from it, the worst", ({ tuned }) => Math.min(...tuned), 95),
  ...[true, false].map((isOnGpu) => ({
    name: `A 1080p frame in, blurred and drawn: from ${isOnGpu ? "the GPU" : "the host's memory"}`,
    unit: "ms",
    targets: isOnGpu ? [{ most: 2 }] : [],
    observe: async () => (await visits("Chromium", 1, "blurFrames", isOnGpu)()).flat(),
  })),
  {
    name: "A 1080p frame copied to a canvas by plain WebGPU, with no blur",
    unit: "ms",
    targets: [],
    observe: async () => (await visits("Chromium", 1, "copyFrames")()).flat(),
  },
  {
    name: "A small read in Firefox",
    unit: "ms",
    targets: [{ most: 15 }],
    observe: async () => (await visits("Firefox", 1, "smallReads")()).flat(),
  },
  {
    name: "wasm memory after 1 GiB there and back",
    unit: "MiB",
    targets: [{ most: 16 }],
    observe: visits("Chromium", 1, "memoryAfterTransfers"),
  },
];

/** @type {(name: string, settings: object) => Observation} */
const firstCall = (name, settings) => ({
  name,
  unit: "ms",
  targets: [{ most: 100 }],
  async observe() {
    const env = { ...process.env, ...settings };
    return [1, 2, 3].map(() => Number(execFileSync(process.execPath, ["bench/first-call.js"], { env })));
  },
});

export const IN_NODE = [
  firstCall("From import to the first sgemv result", {}),
  firstCall("The same, with the driver's shader cache off", NO_SHADER_CACHE),
];

/** @type {(contents: string, external?: string[]) => Promise<number>} */
async function downloadOf(contents, external) {
  const stdin = { contents, resolveDir: "." };
  const { outputFiles } = await build({ stdin, external, bundle: true, minify: true, format: "esm", write: false });
  return brotliCompressSync(outputFiles[0].contents).length / 1000;
}

/** @type {Observation[]} */
export const PACKAGE = [
  {
    name: "The root entry and ferroblas/math, minified, after brotli",
    unit: "KB",
    targets: [{ most: 290 }],
    observe: () => downloadOf('export * from "ferroblas"; export * as all from "ferroblas/math";', ["./engine.js"]),
  },
  {
    name: "The engine for the processor, after brotli",
    unit: "KB",
    targets: [{ most: 400 }],
    observe: () => downloadOf('export * from "./dist/cpu/engine.js";'),
  },
  ...["check", "weights", "io", "grad", "layers", "sparse"].map((name) => ({
    name: `What ferroblas/${name} adds to that`,
    unit: "KB",
    targets: [],
    observe: () =>
      downloadOf(`export * from "ferroblas/${name}";`, [
        "./library.js",
        "../library.js",
        "../../library.js",
        "./index.js",
        "./math/*",
        "../math/*",
        "../../math/*",
      ]),
  })),
];
