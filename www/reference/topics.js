// The parts of the reference, in its order. An export belongs to the first that has it.

/**
 * @typedef {object} Topic
 * @property {string} folder
 * @property {string} title
 * @property {string[]} guides The pages of docs/ that introduce it.
 * @property {RegExp} has It is tried on an export's entry and name, as in "ferroblas/math linalg.solve".
 * @property {boolean} [isSpecialist] A search puts it after the everyday functions that do the same job.
 */

/** @type {(names: string) => RegExp} A class's methods go with it. */
const named = (names) => new RegExp(` (new )?(${names.replaceAll(" ", "|")})(\\.\\w+)?$`);

/** @type {Topic[]} */
export const TOPICS = [
  {
    folder: "devices",
    title: "Devices",
    guides: ["setup", "processor", "speed"],
    has: named("init cleanup cpu deviceInfo gpuName flush prepare tune selfTest loadWasm"),
  },
  {
    folder: "making",
    title: "Making arrays",
    guides: ["math"],
    has: named("array zeros ones full eye arange linspace random astype"),
  },
  {
    folder: "arrays",
    title: "Arrays and views",
    guides: ["arrays"],
    has: named("GpuArray GpuVector GpuMatrix GpuBatch"),
  },
  { folder: "expressions", title: "Arithmetic", guides: ["math"], has: named("expr") },
  {
    folder: "arranging",
    title: "Joining and arranging",
    guides: ["math"],
    has: named("concat stack pad roll tile repeat meshgrid diag tril triu"),
  },
  {
    folder: "statistics",
    title: "Sums and statistics",
    guides: ["math"],
    has: named(
      "sum prod mean variance std min max argmin argmax median quantile norm any all countNonzero cumsum cumprod diff " +
        "histogram bincount cov",
    ),
  },
  {
    folder: "indices",
    title: "Sorting, indices and masks",
    guides: ["math"],
    has: named("sort argsort topK take takeAlong searchsorted segmentSum filter nonzero unique"),
  },
  { folder: "products", title: "Products", guides: ["math"], has: named("matmul einsum outer trace") },
  { folder: "linalg", title: "Linear algebra", guides: ["linalg"], has: named("linalg") },
  { folder: "sparse", title: "Sparse matrices", guides: ["sparse"], has: /^ferroblas\/sparse / },
  { folder: "fft", title: "Fourier transforms", guides: ["signals"], has: named("fft") },
  { folder: "signal", title: "Filters, spectrograms and windows", guides: ["signals"], has: named("signal") },
  {
    folder: "pictures",
    title: "Pictures and your own kernels",
    guides: ["pictures", "kernels"],
    has: named("fromImage draw toImageData kernel"),
  },
  {
    folder: "programs",
    title: "Memory, loops and programs",
    guides: ["programs"],
    has: named("scope keep iterate record Program"),
  },
  { folder: "grad", title: "Gradients and optimisers", guides: ["grad"], has: /^ferroblas\/grad / },
  { folder: "layers", title: "Layers", guides: ["grad"], has: /^ferroblas\/layers / },
  { folder: "io", title: "Files", guides: ["io"], has: /^ferroblas\/io / },
  {
    folder: "weights",
    title: "Models' weights",
    guides: ["models"],
    has: named("openWeights Weights quantize dequantize QuantizedMatrix"),
  },
  {
    folder: "host",
    title: "Numbers on the host",
    guides: ["arrays"],
    has: named("Complex\\w+ BFloat16Array HalfArray random\\w+Array"),
    isSpecialist: true,
  },
  { folder: "nn", title: "Kernels of neural networks", guides: ["nn"], has: named("nn"), isSpecialist: true },
  {
    folder: "lapack",
    title: "LAPACK",
    guides: ["lapack", "blas-primer"],
    has: /^ferroblas d?s(po|ge(tr|sv|qr|ls)|or|syev)/,
    isSpecialist: true,
  },
  { folder: "blas", title: "BLAS", guides: ["blas-primer", "blas"], has: /^ferroblas i?[sdc]/, isSpecialist: true },
];

/** @param {import("./read.js").Item} item */
export const topicOf = ({ entry, name, kind }) =>
  kind === "type" ? undefined : TOPICS.find(({ has }) => has.test(`${entry} ${name}`));
