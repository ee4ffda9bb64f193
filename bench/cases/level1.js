// Level 1 on vectors of 256 MiB.

import * as blas from "ferroblas";
import { PERIOD } from "../inputs.js";
import { BYTES, c32, f32, f64, POSITIVE, partsOf, streaming, sum, times } from "./case.js";

/** @import { Case, Operand } from "./case.js" */

/** The least share of the copy's bandwidth, where it is not 0.85. */
const TARGETS = {
  saxpy: 0.9,
  sdot: 0.9,
  cscal: 0.9,
  dcopy: 0.9,
  daxpy: 0.88,
  ddot: 0.5,
  dscal: 0.5,
  dswap: 0.5,
  dasum: 0.5,
  idamax: 0.5,
  drot: 0.5,
  dnrm2: 0.3,
};

/**
 * @param {"s" | "c" | "d"} letter
 * @returns {Case[]}
 */
function precision(letter) {
  const [isComplex, type] = [letter === "c", { s: f32, c: c32, d: f64 }[letter]];
  const n = BYTES / (letter === "s" ? 4 : 8);
  const numbers = isComplex ? 2 * n : n;
  const real = letter === "d" ? f64(1) : f32(1);
  // Of size 1, so that repeated calls do not run into zeros or infinity.
  const alpha = isComplex ? [0.6, 0.8] : [-1.0000001, 0];
  const [ours, theirs] = isComplex ? [new blas.Complex32(0.6, 0.8), "0.6 + 0.8j"] : [alpha[0], `${alpha[0]}`];
  /** @type {(x: (at: number) => number, i: number) => number} */
  const scaled = (x, i) => times(alpha, partsOf(x, isComplex ? i >> 1 : i, isComplex))[isComplex ? i & 1 : 0];

  /**
   * @param {string} name
   * @param {number} passes How many vectors are read or written.
   * @param {string} args After n. Those that name no operand are scalars.
   * @param {Case["expected"]} expected
   * @param {Operand} [out] The answer of a reduction.
   * @returns {Case}
   */
  function routine(name, passes, args, expected, out) {
    const vectors = args.split(" ").filter((arg) => arg === "x" || arg === "y");
    const vector = { ...type(n), ...(out && out.dtype !== "u32" && POSITIVE) };
    const output = out ? "out" : vectors[vectors.length - 1];
    /** @type {(operands: any, scalar: unknown) => any[]} */
    const values = (operands, scalar) =>
      args
        .split(" ")
        .flatMap((arg) => (arg === "x" || arg === "y" ? [operands[arg], 1] : [arg === "alpha" ? scalar : Number(arg)]));
    const python = [output, n, ...values({ x: "x", y: "y" }, theirs), ...(out ? ["out"] : [])];
    return {
      name,
      ...streaming(passes * BYTES, Reflect.get(TARGETS, name) ?? 0.85),
      operands: { ...Object.fromEntries(vectors.map((arg) => [arg, vector])), ...(out && { out }) },
      output,
      expected,
      ferroblas: (device, operands) => Reflect.get(blas, name)(device, n, ...values(operands, ours), operands.out),
      torch: `cublas('${name[0].toUpperCase()}${name.slice(1)}', ${python.join(", ")})`,
    };
  }

  /** @type {Case["expected"]} */
  function largest(_, { x }) {
    const sizes = Array.from({ length: isComplex ? PERIOD / 2 : PERIOD }, (_, i) => {
      const [re, im] = partsOf(x, i, isComplex).map(Math.abs);
      return isComplex ? Math.fround(re + im) : re;
    });
    return sizes.indexOf(sizes.reduce((a, b) => Math.max(a, b)));
  }
  /** @type {Case["expected"]} */
  const dot = (part, { x, y }) =>
    isComplex ? sum(numbers, (i) => x(i) * y(i ^ part) * (part === 0 && i & 1 ? -1 : 1)) : sum(n, (i) => x(i) * y(i));

  const toReal = isComplex ? "sc" : letter;
  return [
    routine(`${letter}scal`, 2, "alpha x", (i, { x }) => scaled(x, i)),
    routine(`${letter}swap`, 4, "x y", (i, { x }) => x(i)),
    routine(`${letter}copy`, 2, "x y", (i, { x }) => x(i)),
    routine(`${letter}axpy`, 3, "alpha x y", (i, { x, y }) => scaled(x, i) + y(i)),
    routine(`${isComplex ? "cs" : letter}rot`, 4, "x y 0.6 0.8", (i, { x, y }) => 0.6 * y(i) - 0.8 * x(i)),
    routine(isComplex ? "cdotu" : `${letter}dot`, 2, "x y", dot, type(1)),
    routine(`${toReal}asum`, 1, "x", (_, { x }) => sum(numbers, x), real),
    routine(`${toReal}nrm2`, 1, "x", (_, { x }) => Math.sqrt(sum(numbers, (i) => x(i) ** 2)), real),
    routine(`i${letter}amax`, 1, "x", largest, { shape: [1], dtype: "u32" }),
  ];
}

export const LEVEL1 = [...precision("s"), ...precision("c"), ...precision("d")];
