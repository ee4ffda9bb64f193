// What each routine takes and means, written apart from the library's own declarations.
//
// `names` has one name for each of s, d, c and z, or a dash. In `args`, an array stands for itself
// and its increment or leading dimension. `shapes` gives what is not n × 1 (vectors) or m × n.
// `structure` says which matrix is special and how, and `storage` how that one is stored.
// `result` gets sizes, options, scalars and arrays by name, and returns the outputs. A solver also
// has `residual`, which leads from its output back to `result`.

import { Dense } from "./dense.js";

const stored = (trans, rows, cols) => (trans === "no-transpose" ? [rows, cols] : [cols, rows]);
const single = (value, terms = 0, size = undefined) => new Dense(1, 1, () => [value, 0, size], terms);
const sizesOf = (x) => [...x.size];
const real = (value) => [value, 0];
const conj = ([re, im]) => [re, -im];

function turned({ x, y }, [h11, h21, h12, h22]) {
  return { x: x.times(real(h11)).plus(y.times(real(h12))), y: x.times(real(h21)).plus(y.times(real(h22))) };
}

function modifiedRotation({ param: [flag, h11, h21, h12, h22], ...vectors }) {
  return turned(
    vectors,
    [
      [1, 0, 0, 1],
      [h11, h21, h12, h22],
      [1, h21, h12, 1],
      [h11, -1, 1, h22],
    ][flag + 2],
  );
}

const scaling = { args: "n alpha x", forward: true, result: ({ alpha, x }) => ({ x: x.times(alpha) }) };

const LEVEL1 = [
  { names: "sscal dscal cscal zscal", ...scaling },
  { names: "- - csscal zdscal", ...scaling, reals: ["alpha"] },
  { names: "sswap dswap cswap zswap", args: "n x y", result: ({ x, y }) => ({ x: y, y: x }) },
  { names: "scopy dcopy ccopy zcopy", args: "n x y", result: ({ x }) => ({ y: x }) },
  {
    names: "saxpy daxpy caxpy zaxpy",
    args: "n alpha x y",
    result: ({ alpha, x, y }) => ({ y: x.times(alpha).plus(y) }),
  },
  {
    names: "srot drot csrot zdrot",
    args: "n x y c s",
    reals: ["c", "s"],
    result: (given) => turned(given, [given.c[0], -given.s[0], given.s[0], given.c[0]]),
  },
  { names: "srotm drotm - -", args: "n x y param", result: modifiedRotation },
  { names: "sdot ddot cdotu zdotu", args: "n x y", result: ({ x, y }) => ({ dot: x.T.dot(y) }) },
  { names: "- - cdotc zdotc", args: "n x y", result: ({ x, y }) => ({ dot: x.H.dot(y) }) },
  { names: "dsdot - - -", args: "n x y", answer: "d", result: ({ x, y }) => ({ dot: x.T.dot(y) }) },
  { names: "sdsdot - - -", args: "n sb x y", result: ({ sb, x, y }) => ({ dot: single(x.T.dot(y).re[0] + sb[0], 1) }) },
  {
    names: "sasum dasum scasum dzasum",
    args: "n x",
    forward: true,
    answer: "real",
    result: ({ x }) => ({ asum: single(pairwiseSum(sizesOf(x)), 16) }),
  },
  {
    names: "snrm2 dnrm2 scnrm2 dznrm2",
    args: "n x",
    answer: "real",
    result: ({ x }) => ({ nrm2: single(Math.sqrt(pairwiseSum([...x.re, ...x.im].map((part) => part * part))), 8) }),
  },
  {
    names: "isamax idamax icamax izamax",
    args: "n x",
    forward: true,
    answer: "index",
    result({ x, round }) {
      const sizes = sizesOf(x).map((size) => round(size));
      return { index: single(sizes.indexOf(sizes.reduce((a, b) => Math.max(a, b)))) };
    },
  },
];

function pairwiseSum(values) {
  const half = values.length >> 1;
  return half === 0 ? (values[0] ?? 0) : pairwiseSum(values.slice(0, half)) + pairwiseSum(values.slice(half));
}

const product = {
  shapes: ({ trans, m, n }) => ({ x: [stored(trans, m, n)[1], 1], y: [stored(trans, m, n)[0], 1] }),
  result: ({ trans, alpha, A, x, beta, y }) => ({ y: A.op(trans).dot(x).times(alpha).plus(y.times(beta)) }),
};
const hermitianProduct = {
  structure: { A: "hermitian" },
  result: (given) => product.result({ ...given, trans: "no-transpose" }),
};
const triangularProduct = { structure: { A: "triangular" }, result: ({ trans, A, x }) => ({ y: A.op(trans).dot(x) }) };
const triangularSolve = {
  structure: { A: "triangular" },
  result: ({ x }) => ({ x }),
  residual: ({ trans, A }, x) => A.op(trans).dot(x),
};
const outer = (turn) => ({
  args: "m n alpha x y A",
  shapes: ({ m }) => ({ x: [m, 1] }),
  result: ({ alpha, x, y, A }) => ({ A: x.dot(y[turn]).times(alpha).plus(A) }),
});
const rankOne = {
  structure: { A: "hermitian" },
  reals: ["alpha"],
  result: ({ alpha, x, A }) => ({ A: x.dot(x.H).times(alpha).plus(A) }),
};
const rankTwo = {
  structure: { A: "hermitian" },
  result: ({ alpha, x, y, A }) => ({
    A: x
      .dot(y.H)
      .times(alpha)
      .plus(y.dot(x.H).times(conj(alpha)))
      .plus(A),
  }),
};
const [band, packed] = [{ storage: "band" }, { storage: "packed" }];

const LEVEL2 = [
  { names: "sgemv dgemv cgemv zgemv", args: "trans m n alpha A x beta y", ...product },
  {
    names: "sgbmv dgbmv cgbmv zgbmv",
    args: "trans m n kl ku alpha A x beta y",
    ...product,
    ...band,
    structure: { A: "general" },
  },
  { names: "ssymv dsymv chemv zhemv", args: "uplo n alpha A x beta y", ...hermitianProduct },
  { names: "ssbmv dsbmv chbmv zhbmv", args: "uplo n k alpha A x beta y", ...hermitianProduct, ...band },
  { names: "sspmv dspmv chpmv zhpmv", args: "uplo n alpha A x beta y", ...hermitianProduct, ...packed },
  { names: "strmv dtrmv ctrmv ztrmv", args: "uplo trans diag n A x y", ...triangularProduct },
  { names: "stbmv dtbmv ctbmv ztbmv", args: "uplo trans diag n k A x y", ...triangularProduct, ...band },
  { names: "stpmv dtpmv ctpmv ztpmv", args: "uplo trans diag n A x y", ...triangularProduct, ...packed },
  { names: "strsv dtrsv ctrsv ztrsv", args: "uplo trans diag n A x", ...triangularSolve },
  { names: "stbsv dtbsv ctbsv ztbsv", args: "uplo trans diag n k A x", ...triangularSolve, ...band },
  { names: "stpsv dtpsv ctpsv ztpsv", args: "uplo trans diag n A x", ...triangularSolve, ...packed },
  { names: "sger dger cgeru zgeru", ...outer("T") },
  { names: "- - cgerc zgerc", ...outer("H") },
  { names: "ssyr dsyr cher zher", args: "uplo n alpha x A", ...rankOne },
  { names: "sspr dspr chpr zhpr", args: "uplo n alpha x A", ...rankOne, ...packed },
  { names: "ssyr2 dsyr2 cher2 zher2", args: "uplo n alpha x y A", ...rankTwo },
  { names: "sspr2 dspr2 chpr2 zhpr2", args: "uplo n alpha x y A", ...rankTwo, ...packed },
];

const blend = (value, { alpha, beta, C }) => ({ C: value.times(alpha).plus(C.times(beta)) });
const matrixProduct = {
  shapes: ({ transA, transB, m, n, k }) => ({ A: stored(transA, m, k), B: stored(transB, k, n) }),
  result: (given) => blend(given.A.op(given.transA).dot(given.B.op(given.transB)), given),
};
const onSide = ({ side, m, n }) => ({ A: side === "left" ? [m, m] : [n, n] });
const fromSide = ({ side, transA = "no-transpose", A }, B) =>
  side === "left" ? A.op(transA).dot(B) : B.dot(A.op(transA));
const sided = (kind) => ({
  args: "side uplo m n alpha A B beta C",
  shapes: onSide,
  structure: { A: kind },
  result: (given) => blend(fromSide(given, given.B), given),
});
const update = (kind, args, reals) => ({
  args,
  reals,
  trans: ["no-transpose", kind === "hermitian" ? "conjugate-transpose" : "transpose"],
  shapes: ({ trans, n, k }) => ({ A: stored(trans, n, k), B: stored(trans, n, k) }),
  structure: { C: kind },
  result(given) {
    const { trans, alpha, A, B } = given;
    const times = (a, b) => a.op(trans).dot(b.op(trans)[kind === "hermitian" ? "H" : "T"]);
    const { C } = blend(times(A, B ?? A), given);
    return { C: B ? C.plus(times(B, A).times(kind === "hermitian" ? conj(alpha) : alpha)) : C };
  },
});
const triangular = {
  args: "side uplo transA diag m n alpha A B",
  shapes: onSide,
  structure: { A: "triangular" },
  overwrites: true,
};
const [RANK_K, RANK_2K] = ["uplo trans n k alpha A beta C", "uplo trans n k alpha A B beta C"];

const LEVEL3 = [
  { names: "sgemm dgemm cgemm zgemm", args: "transA transB m n k alpha A B beta C", ...matrixProduct },
  {
    names: "sgemmtr dgemmtr cgemmtr zgemmtr",
    args: "uplo transA transB m n k alpha A B beta C",
    ...matrixProduct,
    structure: { C: "general" },
  },
  { names: "ssymm dsymm csymm zsymm", ...sided("symmetric") },
  { names: "- - chemm zhemm", ...sided("hermitian") },
  { names: "ssyrk dsyrk csyrk zsyrk", ...update("symmetric", RANK_K) },
  { names: "- - cherk zherk", ...update("hermitian", RANK_K, ["alpha", "beta"]) },
  { names: "ssyr2k dsyr2k csyr2k zsyr2k", ...update("symmetric", RANK_2K) },
  { names: "- - cher2k zher2k", ...update("hermitian", RANK_2K, ["beta"]) },
  {
    names: "strmm dtrmm ctrmm ztrmm",
    ...triangular,
    result: (given) => ({ B: fromSide(given, given.B).times(given.alpha) }),
  },
  {
    names: "strsm dtrsm ctrsm ztrsm",
    ...triangular,
    result: ({ alpha, B }) => ({ B: B.times(alpha) }),
    residual: fromSide,
  },
];

export const ROUTINES = [LEVEL1, LEVEL2, LEVEL3].flatMap((families, index) =>
  families.flatMap(({ names, args, ...family }) =>
    names
      .split(" ")
      .map((name, place) => ({ ...family, name, level: index + 1, precision: "sdcz"[place], args: args.split(" ") }))
      .filter(({ name }) => name !== "-"),
  ),
);

export const routine = (name) => ROUTINES.find((known) => known.name === name);
