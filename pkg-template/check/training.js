// Known answers for the kernels that only training uses.

import { nn } from "../index.js";
import { each, fractions, grid, inner, softmax, total, turned } from "./numbers.js";

/** @typedef {(stage: import("./stage.js").Stage) => void} Case */

/** Room for a GPU's own exponentials, logarithms and roots, which need not be correctly rounded. */
const LOOSE = 1e-4;

const zeros = (/** @type {number} */ rows, /** @type {number} */ cols) => grid(rows, cols, () => 0);

/** @type {Case} */
function exactGelu(stage) {
  const x = stage.vector("f32", [-3, -1, 0.5, 2]);
  stage.call(nn.gelu, x, { exact: true });
  stage.expect(x, [-0.00404969409, -0.158655254, 0.345731231, 1.95449974], 1e-5);
}

/** @type {Case} */
function sigmoidLoss(stage) {
  const [logits] = fractions(1, 70);
  const [x, wanted] = [logits, logits.map(() => 1)].map((values) => stage.vector("f32", values));
  stage.call(nn.sigmoidCrossEntropy, x, wanted, x);
  const losses = logits.map((logit) => Math.log1p(Math.exp(-logit)));
  stage.expect(x, losses, LOOSE);
}

/** @type {Case} */
function dropout(stage) {
  const [x, seed] = [stage.vector("f32", new Array(1000).fill(3)), stage.vector("u32", [5])];
  stage.call(nn.dropout, x, 0.25, seed);
  stage.expect(seed, ([found]) => (found === 5 ? "the seed did not move on" : undefined));
  stage.expect(x, (found) => {
    const [dropped, kept] = [0, 4].map((wanted) => found.filter((value) => Math.abs(value - wanted) < LOOSE).length);
    if (dropped + kept !== 1000 || Math.abs(dropped - 250) > 70) return `dropped ${dropped} and kept ${kept} of 1000`;
  });
}

/** @type {Case} */
function normGradient(stage) {
  const [values, grads, [weights]] = [fractions(3, 72), fractions(3, 72, 1), fractions(1, 72, 2)];
  const [x, grad, xGrad] = [values, grads, zeros(3, 72)].map((rows) => stage.matrix("f32", rows));
  stage.call(nn.layerNormBackward, x, stage.vector("f32", weights), grad, xGrad, { epsilon: 0 });
  const centred = each(values, (value, i) => value - total(values[i]) / 72);
  const weighted = each(grads, (value, _, j) => value * weights[j]);
  const answer = each(weighted, (g, i, j) => {
    const variance = inner(centred[i], centred[i]) / 72;
    return (
      (g - (total(weighted[i]) + (centred[i][j] * inner(weighted[i], centred[i])) / variance) / 72) / variance ** 0.5
    );
  });
  stage.expect(xGrad, answer, LOOSE);
}

/** @type {Case} */
function attentionGradients(stage) {
  const [q, keys, values, grad] = [0, 1, 2, 3].map((seed) => fractions(70, 16, seed));
  const inputs = [q, keys, values, grad].map((rows) => stage.matrix("f32", rows));
  const outputs = [0, 1, 2].map(() => stage.matrix("f32", zeros(70, 16)));
  stage.call(
    nn.attentionBackward,
    ...inputs.slice(0, 3),
    stage.vector("u32", [...q.keys()]),
    16,
    inputs[3],
    ...outputs,
  );
  /** @type {(a: number[][], b: number[][]) => number[][]} */
  const products = (a, b) => grid(a.length, b.length, (i, j) => inner(a[i], b[j]));
  const weights = each(products(q, keys), (score, i, j) => (j <= i ? score / 4 : -Infinity)).map(softmax);
  const ofWeights = products(grad, values);
  const ofScores = each(weights, (weight, i, j) => (weight * (ofWeights[i][j] - inner(weights[i], ofWeights[i]))) / 4);
  stage.expect(outputs[0], products(ofScores, turned(keys)), LOOSE);
  stage.expect(outputs[1], products(turned(ofScores), turned(q)), LOOSE);
  stage.expect(outputs[2], products(turned(weights), turned(grad)), LOOSE);
}

/** @type {import("./stage.js").Check[]} */
export const TRAINING_CHECKS = Object.entries({
  "map: exact gelu": exactGelu,
  "map: sigmoidCrossEntropy": sigmoidLoss,
  "map: dropout": dropout,
  "reduce: layerNormBackward": normGradient,
  attentionBackward: attentionGradients,
}).map(([name, prepare]) => ({ name: `${name} (f32)`, prepare }));
