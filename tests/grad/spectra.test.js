// The gradients of `eigh` and the SVD, where values are apart and where they repeat.

import { before, test } from "node:test";
import { init } from "ferroblas";
import { grad, hessian, jacobian } from "ferroblas/grad";
import { array, expr, linalg, matmul, norm, sum, tril, zeros } from "ferroblas/math";
import { rejects } from "../support/expect.js";
import { slowTest, WITH_SLOW } from "../support/slow.js";
import { checkGradient, complex, fixed, near, real } from "./differences.js";

before(() => init());

const adjoint = (A) => expr`conj(${A.T})`;
const hermitian = (A) => expr`(${A} + conj(${A.T})) / 2`;
const squares = (x) => expr`abs(${x}) ** 2`;
const scaled = (vectors, values) => expr`${vectors} * ${values.slice`..., None, :`}`;
const projector = (vectors) => matmul(vectors, adjoint(vectors));

/** The function of a matrix that applies `fn` to its eigenvalues, or to its singular values. */
const byEigh = (fn) => (A) => {
  const { values, vectors } = linalg.eigh(hermitian(A));
  return matmul(scaled(vectors, fn(values)), adjoint(vectors));
};
const bySvd = (fn) => (A) => {
  const { U, S, Vh } = linalg.svd(A);
  return matmul(scaled(U, fn(S)), Vh);
};
const [root, logarithm] = [byEigh((w) => expr`sqrt(${w})`), byEigh((w) => expr`log(${w})`)];
const cube = (w) => expr`${w} * ${w} * ${w}`;

/** The sign of a vector is arbitrary, so these use only what is the same for either. */
const APART = [
  [
    (A) =>
      (({ values, vectors }) => [values, squares(vectors), projector(vectors.slice`..., :1`)])(
        linalg.eigh(hermitian(A)),
      ),
    [2, 3, 3],
  ],
  [
    (A) => [A, A.T].flatMap((x) => (({ U, S, Vh }) => [squares(U), S, squares(Vh), matmul(U, Vh)])(linalg.svd(x))),
    [2, 4, 3],
  ],
  [(A) => [true, false].map((lower) => linalg.eigvalsh(expr`row == col ? re(${A}) : ${A}`, { lower })), [3, 3]],
  [(A) => [linalg.svdvals(A), norm(A, { ord: "nuc" }), linalg.cond(A), bySvd(cube)(A)], [3, 3]],
  [
    (A) => [
      projector(linalg.svd(A, { full: true }).U.slice`:, 2:`),
      projector(linalg.svd(A.T, { full: true }).Vh.T.slice`:, 1:`),
    ],
    [5, 2],
  ],
];

for (const [kind, input] of Object.entries({ real, complex })) {
  test(`values that are apart, of ${kind} matrices`, async () => {
    for (const [at, [fn, shape]] of APART.entries()) {
      const isThorough = WITH_SLOW || (input === real && at < 2);
      if (isThorough || input === real || at < 2)
        await checkGradient(fn, [input(shape)], { second: isThorough, single: isThorough });
    }
  });
}

const IDENTITY = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
/** Its eigenvalues are 1, 1 and 4. */
const REPEATING = [
  [2, 1, 1],
  [1, 2, 1],
  [1, 1, 2],
];
const RANK_ONE = [
  [1, 2],
  [2, 4],
  [-1, -2],
];

test("smooth functions at repeated eigenvalues", async () => {
  const nearly = [1e-13, 1e-9, 1e-6].map((gap) => REPEATING.with(0, [2 + gap, 1, 1]));
  for (const matrix of [IDENTITY, REPEATING, ...nearly]) {
    await checkGradient(root, [fixed(matrix)], { single: true, label: `the root of ${matrix}` });
    await checkGradient((A) => sum(cube(linalg.eigvalsh(hermitian(A)))), [fixed(matrix)], { second: true });
  }
  const inTwoCalls = (A) => {
    const [S, T] = [hermitian(A), tril(A)];
    const [V, W] = [S, T].map((x) => linalg.eigh(x).vectors);
    return [
      matmul(scaled(V, cube(linalg.eigvalsh(S))), V.T),
      matmul(scaled(W, cube(linalg.eigh(T).values)), W.T),
      matmul(scaled(linalg.svd(A).U, cube(linalg.svdvals(A))), linalg.svd(A).Vh),
    ];
  };
  await checkGradient(inTwoCalls, [fixed(IDENTITY)]);
  // Here the gradients of both the values and the vectors are 0.
  await near(grad((A) => logarithm(A).at(0, 1))(array(IDENTITY)), [0, 0.5, 0, 0.5, 0, 0, 0, 0, 0]);
  await checkGradient((A) => projector(linalg.eigh(hermitian(A)).vectors.slice`:, :2`), [fixed(REPEATING)]);
  await checkGradient((A, B) => matmul(root(A), root(B)), [fixed([IDENTITY, REPEATING]), fixed(REPEATING)]);
  await near(
    jacobian((A) => root(A).at(0))(
      array([
        [4, 0],
        [0, 4],
      ]),
    ),
    [0.25, 0, 0, 0, 0, 0.125, 0.125, 0],
  );
});

test("smooth functions at singular values that repeat or are 0", async () => {
  const [orthogonal, zero] = [
    [
      [0, 2],
      [2, 0],
      [0, 0],
    ],
    [
      [0, 0],
      [0, 0],
      [0, 0],
    ],
  ];
  const odd = bySvd((S) => expr`${S} + ${cube(S)}`);
  for (const matrix of [REPEATING, orthogonal, RANK_ONE, zero])
    await checkGradient((A) => [odd(A), odd(A.T)], [fixed(matrix)], {
      single: WITH_SLOW,
      label: `the SVD of ${matrix}`,
    });
  const rotation = (A) => (({ U, Vh }) => matmul(U, Vh))(linalg.svd(A));
  await checkGradient(rotation, [fixed(IDENTITY)]);
  const best = (A) => (({ U, S, Vh }) => matmul(scaled(U.slice`:, :1`, S.slice`:1`), Vh.slice`:1`))(linalg.svd(A));
  await checkGradient(best, [fixed(RANK_ONE)]);
  await checkGradient((A) => sum(squares(linalg.svdvals(A))), [fixed(RANK_ONE)], { second: true });
});

slowTest("a Gaussian process through eigh, whose small eigenvalues are all rounding error", async () => {
  const t = array(Array.from({ length: 150 }, (_, at) => at / 30));
  const y = expr`sin(3 * ${t}) + cos(${t} * 900) / 10`;
  const kernel = (width) => expr`exp(-(((${t.slice`:, None`} - ${t}) / ${width}) ** 2))`;
  const misfit = (width, noise) => {
    const { values, vectors } = linalg.eigh(kernel(width));
    return expr.sum`${matmul(y, vectors)} ** 2 / (${values} + ${noise}) + log(${values} + ${noise})`;
  };
  await checkGradient(misfit, [fixed([1]), fixed([0.1])]);
});

test("what depends on an arbitrary choice of vectors has no gradient, and says so", async () => {
  const fails = (found, phrase) => rejects(found.read(), phrase, "NOT_DIFFERENTIABLE");
  const batch = array([
    [
      [1, 0, 0],
      [0, 2, 0],
      [0, 0, 3],
    ],
    REPEATING,
  ]);
  await fails(
    grad((A) => sum(cube(linalg.eigh(A).vectors)))(batch),
    "eigh: matrix 1 of the batch has eigenvalues that are equal",
  );
  await fails(
    grad((A) => sum(cube(linalg.svd(A).U)))(array(RANK_ONE)),
    "svd: the matrix has singular values that are equal or 0",
  );
  await fails(
    grad((A) => expr.sum`re(${linalg.eigh(hermitian(expr`${A} + I * (row - col)`)).vectors})`)(batch.at(0)),
    "a vector's phase",
  );
  await fails(hessian((A) => sum(root(A)))(array(IDENTITY)), "second derivatives through their vectors");
  await fails(grad((A) => sum(root(root(A))))(array(IDENTITY)), "if the results go on to eigh");
  await checkGradient(
    (A) => root(root(A)),
    [
      fixed([
        [2, 1],
        [1, 3],
      ]),
    ],
  );
});

test("a matrix that fails, with info", async () => {
  const [batch, info] = [
    array([
      [
        [2, 0],
        [0, 1],
      ],
      [
        [NaN, 0],
        [0, 1],
      ],
    ]),
    zeros(2, { dtype: Uint32Array }),
  ];
  const fn = (A) =>
    (({ values, vectors }) => matmul(scaled(vectors, values), vectors.T).at(0, 0, 1))(linalg.eigh(A, { info }));
  await near(grad(fn)(batch), [0, 0.5, 0.5, 0, 0, 0, 0, 0]);
});
