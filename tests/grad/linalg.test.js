// The gradients of solves and factorisations.

import { before, test } from "node:test";
import { init } from "ferroblas";
import { grad, hessian, jacobian, valueAndGrad } from "ferroblas/grad";
import {
  array,
  concat,
  expr,
  eye,
  linalg,
  matmul,
  max,
  norm,
  outer,
  prod,
  sum,
  tril,
  triu,
  zeros,
} from "ferroblas/math";
import { rejects } from "../support/expect.js";
import { slowTest, WITH_SLOW } from "../support/slow.js";
import { checkGradient, complex, fixed, near, numbersOf, real } from "./differences.js";

before(() => init());

const adjoint = (A) => expr`conj(${A.T})`;
const regular = (A) => expr`${A} + (row == col ? ${A.shape.at(-1)} : 0)`;
const positive = (A) => regular(matmul(A, adjoint(A)));
const valuesOf = (x) => Object.values(x);

/** Each function, and the shapes of its arguments. */
const CASES = {
  solve: [
    [
      (A, B, b) => [linalg.solve(regular(A), B), linalg.solve(regular(A), b), linalg.solve(regular(A.at(0)), B)],
      [2, 3, 3],
      [2, 3, 2],
      [3],
    ],
    [(A) => linalg.inv(regular(A)), [2, 3, 3]],
  ],
  solveTriangular: [
    [
      (A, B) => [true, false].map((lower) => linalg.solveTriangular(regular(A), B, { lower, unit: lower })),
      [3, 3],
      [3, 2],
    ],
    [(A, b) => [tril, triu].map((part) => linalg.solveTriangular(part(regular(A)), b)), [2, 3, 3], [3]],
  ],
  cholesky: [
    [(A) => [positive(A), tril(positive(A)), triu(positive(A))].map((S) => linalg.cholesky(S)), [2, 3, 3]],
    [(A) => [true, false].map((lower) => linalg.cholesky(expr`row == col ? 3 + re(${A}) : ${A}`, { lower })), [3, 3]],
    [
      (A, B) =>
        [true, false].map((lower) => linalg.choleskySolve(expr`row == col ? 3 + re(${A}) : ${A}`, B, { lower })),
      [3, 3],
      [2, 3, 2],
    ],
    [
      (A, b) => [(L) => L, adjoint].map((form) => linalg.choleskySolve(form(linalg.cholesky(positive(A))), b)),
      [2, 3, 3],
      [3],
    ],
  ],
  lu: [
    [(A, B) => [linalg.lu(A).LU, linalg.luSolve(linalg.lu(A), B)], [2, 3, 3], [3, 2]],
    [(A) => [A, A.T].map((x) => linalg.lu(x).LU), [2, 5, 3]],
  ],
  determinants: [[(A) => [linalg.det(A), ...valuesOf(linalg.slogdet(A))], [2, 3, 3]]],
  qr: [
    [(A) => [A, A.T, A.slice`:, :3`].flatMap((x) => valuesOf(linalg.qr(x))), [2, 5, 3]],
    [
      (A) =>
        (({ Q, R }) => [R, Q.slice`:, :2`, matmul(Q.slice`:, 2:`, adjoint(Q.slice`:, 2:`))])(
          linalg.qr(A, { full: true }),
        ),
      [5, 2],
    ],
  ],
  "least squares": [
    [
      (A, B, b) => [linalg.lstsq(A, B), linalg.lstsq(A.T, b), linalg.pinv(A), linalg.pinv(A.slice`:, :3`)],
      [2, 5, 3],
      [5, 2],
      [3],
    ],
    [(U, V, b) => [linalg.lstsq(matmul(U, V), b), linalg.pinv(matmul(U, V).T)], [5, 2], [2, 4], [5]],
    [(A, b) => linalg.lstsq(expr`${A} / 4 + (row == col ? 9 - 4 * row : 0)`, b, { rcond: 0.3 }), [4, 3], [4]],
  ],
  "composed functions": [[(A) => [linalg.cond(regular(A), { ord: 1 }), linalg.expm(expr`3 * ${A}`)], [3, 3]]],
};

for (const [name, cases] of Object.entries(CASES)) {
  test(name, async () => {
    for (const [at, [fn, ...shapes]] of cases.entries())
      await checkGradient(
        fn,
        shapes.map((shape) => real(shape)),
        { second: WITH_SLOW || at === 0, single: WITH_SLOW || at === 0 },
      );
  });
  test(`${name}, of complex numbers`, async () => {
    for (const [fn, ...shapes] of WITH_SLOW ? cases : cases.slice(0, 1))
      await checkGradient(
        fn,
        shapes.map((shape) => complex(shape)),
        { second: WITH_SLOW, single: WITH_SLOW },
      );
  });
}

slowTest("matrices past the size of the small kernels", async () => {
  const fn = (A, b) => [
    linalg.solve(regular(A), b),
    linalg.cholesky(positive(A)),
    linalg.slogdet(regular(A)).logAbs,
    linalg.qr(A.slice`:, :67`).Q,
    linalg.lstsq(A.slice`:, :67`, b),
  ];
  await checkGradient(fn, [real([97, 97]), real(97)], { single: true });
});

test("the gradient of a symmetric matrix is symmetric, and that of a triangle is a triangle", async () => {
  const logDet = (A) => expr.sum`2 * log(${linalg.cholesky(A).diagonal()})`;
  await near(
    grad(logDet)(
      array([
        [2, 1],
        [1, 1],
      ]),
    ),
    [1, -1, -1, 2],
  );
  await near(
    grad(logDet)(
      array([
        [2, 0],
        [1, 1],
      ]),
    ),
    [1, 0, -2, 2],
  );
  await near(
    grad((A) => sum(linalg.solveTriangular(A, array([1, 1]))))(
      array([
        [1, 0],
        [-1, 1],
      ]),
    ),
    [-2, 0, -1, -2],
  );
  // A diagonal matrix could be either triangle.
  const halves = (A) => linalg.cholesky(A.T);
  for (const part of [tril, triu])
    for (const solve of [linalg.solveTriangular, linalg.choleskySolve, halves])
      await checkGradient(
        (A) => solve(part(A), array([1, 2])),
        [
          fixed([
            [2, 0],
            [0, 3],
          ]),
        ],
      );
});

test("det has a gradient where the matrix is singular, and slogdet says that it has none", async () => {
  await near(
    grad(linalg.det)(
      array([
        [1, 2],
        [2, 4],
      ]),
    ),
    [4, -2, -2, 1],
  );
  await near(
    grad(linalg.det)(
      array([
        [1, 2, 3],
        [4, 5, 6],
        [7, 8, 9],
      ]),
    ),
    [-3, 6, -3, 6, -12, 6, -3, 6, -3],
  );
  await near(
    grad(linalg.det)(
      array([
        [0, 0],
        [0, 0],
      ]),
    ),
    [0, 0, 0, 0],
  );
  await near(grad(linalg.det)(array([[0]])), [1]);
  const batch = array([
    [
      [2, 0],
      [0, 4],
    ],
    [
      [1, 2],
      [2, 4],
    ],
  ]);
  await rejects(
    grad((A) => sum(linalg.slogdet(A).logAbs))(batch).read(),
    "slogdet: matrix 1 of the batch is singular",
    "SINGULAR",
  );
  await near(grad((A) => linalg.slogdet(A).logAbs.at(0))(batch), [0.5, 0, 0, 0.25, 0, 0, 0, 0]);
  await rejects(hessian(linalg.det)(batch.at(1)).read(), "det: the matrix is singular", "SINGULAR");
  await rejects(
    grad((A) => sum(linalg.qr(A).Q))(
      array([
        [1, 0],
        [2, 0],
      ]),
    ).read(),
    "qr: the matrix has no gradient",
    "SINGULAR",
  );
  await rejects(
    grad((A) => sum(linalg.qr(A, { full: true }).Q))(array([[1], [2], [4]])).read(),
    "they are arbitrary",
    "NOT_DIFFERENTIABLE",
  );
});

test("a jacobian by columns is the same as by rows, also where the gradient on the way back is 0", async () => {
  const [factors, p] = [array([-4, -3, -2, -1, 1, 2, 3, 4, 0]), array([3.25, 0.125, -0.5, 3.75])];
  const numbers = (p) => {
    const [A, b] = [p.reshape([2, 2]), p.slice`:2`];
    const all = [linalg.det(A), linalg.slogdet(A).logAbs, linalg.lstsq(A, b), linalg.qr(A).R, norm(A), max(A), prod(A)];
    return concat(all.map((x) => sum(x)));
  };
  const byRows = expr`${factors.slice`:, None, None`} * ${jacobian(numbers)(p)}`;
  await near(jacobian((p) => outer(factors, numbers(p)))(p), await numbersOf(byRows));
});

test("the gradient of lstsq does not depend on the columns' units", async () => {
  const [A, b, units] = [
    array([
      [1, 2],
      [3, -1],
      [2, 2],
      [0, 1],
    ]),
    array([1, 2, 3, 5]),
    array([1e-9, 1e9]),
  ];
  const plain = await grad((A) => sum(linalg.lstsq(A, b)))(A).toArray();
  await near(grad((A) => matmul(linalg.lstsq(expr`${A} * ${units}`, b), units))(A), plain, 1e-11);
});

test("a factorisation that fails spoils the gradient, unless it has info", async () => {
  const batch = array([
    [
      [4, 0],
      [0, 1],
    ],
    [
      [1, 2],
      [2, 1],
    ],
  ]);
  const both = valueAndGrad((A) => sum(linalg.cholesky(A)))(batch);
  for (const x of valuesOf(both))
    await rejects(x.read(), "cholesky: matrix 1 of the batch is not positive definite", "NOT_POSITIVE_DEFINITE");
  await rejects(
    grad((x) => sum(linalg.solve(zeros([2, 2]), x)))(array([1, 2])).read(),
    "solve: the matrix is singular",
    "SINGULAR",
  );

  const masking = (fn) => (A) => {
    const info = zeros([2, 1, 1], { dtype: Uint32Array });
    return expr.sum`const x = ${fn(A, { info })}; ${info} ? 0 : x`;
  };
  await near(grad(masking(linalg.cholesky))(batch), [0.25, 0.25, 0.25, 0.5, 0, 0, 0, 0]);
  const singular = array([
    [
      [2, 0],
      [0, 1],
    ],
    [
      [1, 1],
      [1, 1],
    ],
  ]);
  await near(
    grad(masking((A, options) => linalg.solve(A, eye(2), options)))(singular),
    [-0.25, -0.5, -0.5, -1, 0, 0, 0, 0],
  );
  const unmasked = (A) => linalg.cholesky(A, { info: zeros(2, { dtype: Uint32Array }) }).at(1, 0, 0);
  await near(grad(unmasked)(batch).at(1, 0, 0), [NaN]);
});
