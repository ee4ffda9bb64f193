// What the arguments mean that have one name in many exports of BLAS, LAPACK and `nn`. An export's own comment may say otherwise.

/** @import { Signature } from "./signatures.js" */

const LEVEL_OF_PRODUCTS = 3;

/** @type {(signature: Signature, name: string) => boolean} */
const takes = ({ params }, name) => params.some((param) => param.name === name);

/** @type {(signature: Signature) => Record<string, string>} */
function sizesOf(signature) {
  if (signature.level === 1) return { n: "How many elements to go through." };
  if (signature.level === LEVEL_OF_PRODUCTS)
    return {
      m: "The number of rows of the result.",
      n: `The number of ${takes(signature, "m") ? "" : "rows and of "}columns of the result.`,
    };
  return {
    m: "The number of rows of A.",
    n: `The number of ${takes(signature, "m") ? "" : "rows and of "}columns of A.`,
  };
}

/** @param {string} vector */
const increment = (vector) => `The step from one element of ${vector} to the next: 1 to take them all.`;

/** @param {string} matrix */
const leading = (matrix) =>
  `The elements from the start of one row of ${matrix} to that of the next, or of its columns if it is column-major. ` +
  "Without gaps, that is their length.";

/** @param {string} matrix */
const transposing = (matrix) =>
  `What op(${matrix}) is: ${matrix} itself, its transpose, or for complex numbers its conjugate transpose.`;

/** @type {(signature: Signature) => Record<string, string>} */
const ofRoutines = (signature) => ({
  ...sizesOf(signature),
  nrhs: "The number of right-hand sides, which are the columns of B.",
  alpha: "The factor α: 1 for none.",
  beta: "The factor β of what the output held before: 0 to overwrite that.",
  x: "A vector of n elements.",
  y: "A vector of n elements.",
  AP: "The `uplo` triangle of the n × n matrix A, packed into n(n + 1)/2 elements.",
  B: "The n × nrhs right-hand sides, which become the solution.",
  C: "The m × n matrix that becomes the result.",
  incx: increment("x"),
  incy: increment("y"),
  ...Object.fromEntries(["A", "B", "C", "U", "VT", "X"].map((name) => [`ld${name.toLowerCase()}`, leading(name)])),
  trans: transposing("A"),
  transA: transposing("A"),
  transB: transposing("B"),
  uplo: "Which triangle to use. The other is neither read nor changed.",
  diag: "Whether to take the diagonal to be all ones, without reading it.",
  side: "Which side of B the matrix A stands on.",
  layout: 'How typed arrays hold their matrices, by default `"row-major"`. A `GpuMatrix` knows its own.',
});

/** @type {(signature: Signature) => Record<string, string>} */
const ofOperations = ({ name, params }) => ({
  x: name.endsWith("Backward") ? "What the forward call was given." : "An array of any shape.",
  a: "An array of any shape.",
  b: "Another of that shape.",
  gate: "An array of any shape.",
  up: "Another of that shape.",
  out: `The result, in the shape of ${params[0].name}.`,
  grad: "The gradient of the forward call's result, in the shape of that.",
  xGrad: "The gradient of its x, in the same shape. It is added to.",
  weight: "A vector of n.",
  weightGrad: "The gradient of the weight, a vector of n. By default it is not computed.",
  logitsGrad:
    "The gradient of the losses' sum is added to this, in the shape of the logits. By default it is not computed.",
  predicted: "The chances that a model gives, in any shape.",
  expected: "The right chances, in the same shape.",
  accumulate: "Adds to `out`, as for a residual.",
  axis: "The axis of the lines, as NumPy counts them. By default the last.",
  epsilon: "What is added under the root, by default 1e-5.",
  learningRate: "The size of the step.",
  seed: "A vector of one element, which decides the draw. Each call moves it on.",
  frequencies: "A vector with the radians for each pair of a head, by which one position turns it.",
  interleaved: "Makes each two neighbours a pair, in place of the same element of each half of a head.",
  q: "The queries: a row for each token, with its heads end to end. Several sequences, padded to one length, lie one below another.",
  keys: "A row for each token that may be attended to, in the same form. It may have fewer heads than q, and several neighbours there then share each.",
  values: "What is mixed, in the shape of the keys.",
  positions: name.startsWith("attention")
    ? "For each row of q, the last row of the keys that it sees, counted within its sequence. With `causal: false` it is instead, for each sequence, how many of its keys are not padding."
    : "A vector with each token's position.",
  headSize: "The features in a head: a multiple of 4, up to 256.",
  scale: "What the scores are multiplied by. By default 1 / √headSize.",
  causal: "By default true, as in a decoder. False is for an encoder, or for attention to another sequence.",
  sequences: "How many sequences the rows are: by default 1, or with `causal: false` one for each length.",
});

/** @type {(signature: Signature) => Record<string, string | undefined>} */
export const meaningsFor = (signature) => (signature.level > 0 ? ofRoutines : ofOperations)(signature);
