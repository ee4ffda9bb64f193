// What each routine takes and means, written apart from the library's own declarations.
//
// `names` has one name for each of s, d, c and z, or a dash. In `args`, an array stands for itself
// and its increment or leading dimension. `shapes` gives what is not n × 1 (vectors) or m × n.
// `result` gets sizes, options, scalars and arrays by name, and returns the outputs.

const stored = (trans, rows, cols) => (trans === "no-transpose" ? [rows, cols] : [cols, rows]);

const product = {
  shapes: ({ trans, m, n }) => ({ x: [stored(trans, m, n)[1], 1], y: [stored(trans, m, n)[0], 1] }),
  result: ({ trans, alpha, A, x, beta, y }) => ({ y: A.op(trans).dot(x).times(alpha).plus(y.times(beta)) }),
};

const matrixProduct = {
  shapes: ({ transA, transB, m, n, k }) => ({ A: stored(transA, m, k), B: stored(transB, k, n) }),
  result: ({ transA, transB, alpha, A, B, beta, C }) => ({
    C: A.op(transA).dot(B.op(transB)).times(alpha).plus(C.times(beta)),
  }),
};

export const ROUTINES = [
  { names: "- - cscal -", args: "n alpha x", forward: true, result: ({ alpha, x }) => ({ x: x.times(alpha) }) },
  { names: "- dcopy - -", args: "n x y", result: ({ x }) => ({ y: x }) },
  { names: "saxpy daxpy - -", args: "n alpha x y", result: ({ alpha, x, y }) => ({ y: x.times(alpha).plus(y) }) },
  { names: "sdot ddot - -", args: "n x y", result: ({ x, y }) => ({ dot: x.T.dot(y) }) },
  { names: "sgemv - - -", args: "trans m n alpha A x beta y", ...product },
  {
    names: "sger - - -",
    args: "m n alpha x y A",
    shapes: ({ m }) => ({ x: [m, 1] }),
    result: ({ alpha, x, y, A }) => ({ A: x.dot(y.T).times(alpha).plus(A) }),
  },
  { names: "sgemm - - -", args: "transA transB m n k alpha A B beta C", ...matrixProduct },
].flatMap(({ names, args, ...family }) =>
  names
    .split(" ")
    .map((name, index) => ({ ...family, name, precision: "sdcz"[index], args: args.split(" ") }))
    .filter(({ name }) => name !== "-"),
);

export const routine = (name) => ROUTINES.find((known) => known.name === name);
