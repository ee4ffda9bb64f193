// What a declaration can say that no public export does yet: allocated results, several of them, host arrays
// outside BLAS, formulas made at run time, and plans that call several functions on blocks of a matrix.

import assert from "node:assert";
import { after, test } from "node:test";
import { typesOf } from "../../scripts/types.js";
import { ownDevice, spy } from "../support/devices.js";
import { rejects, same } from "../support/expect.js";
import { seeded } from "../support/random.js";
import { SIGNATURES } from "../support/signatures.js";
import { trials } from "./hooks.js";

const { GpuMatrix, GpuVector, choleskyStep, record, summarise, weightedSum } = trials;
const device = await ownDevice();
after(() => device.destroy());

const NUMBERS = [2, 3, 6, -1, 0, 8];
const matrixOf = (Type) => GpuVector.from(device, Type.from(NUMBERS)).asMatrix(2, 3);

test("results that are left out are allocated, by their rules for type and shape", async () => {
  for (const Type of [Float32Array, Float64Array]) {
    const x = matrixOf(Type);
    const [first, again] = [await summarise(device, x), await summarise(device, x)];
    for (const { sums, copy, norm } of [first, again]) {
      assert.ok(sums instanceof GpuVector && copy instanceof GpuMatrix);
      assert.deepStrictEqual([sums.dtype, copy.dtype, copy.rows, copy.cols, norm], [Type, Type, 2, 3, 7]);
      same(await sums.read(), [11, 7]);
      same(await copy.read(), NUMBERS);
    }
    assert.notStrictEqual(first.sums.buffer, again.sums.buffer);
    const columns = await summarise(device, x, { axis: 0 });
    same(await columns.sums.read(), [1, 3, 14]);
    assert.deepStrictEqual([columns.copy.rows, columns.copy.cols], [2, 3]);
  }
});

test("results that are given are checked and written, and the others are new at each call", async () => {
  const [x, sums, norm] = [matrixOf(Float32Array), GpuVector.zeros(device, 2), GpuVector.zeros(device, 1)];
  const [first, again] = [
    await summarise(device, x, sums, undefined, norm),
    await summarise(device, x, sums, undefined, norm),
  ];
  assert.deepStrictEqual([Object.keys(first), Object.keys(again)], [["copy"], ["copy"]]);
  same([...(await sums.read()), ...(await norm.read()), ...(await again.copy.read())], [11, 7, 7, ...NUMBERS]);
  await rejects(summarise(device, x, norm), "sums must be a GpuVector of 2, to match x; received a GpuVector of 1");
  await rejects(summarise(device, matrixOf(Float64Array), sums), "sums must be a GpuVector of Float64Array");
  await rejects(
    record(device, () => summarise(device, x)),
    "a new array cannot be recorded: pass one as sums",
  );
});

test("a call that fails frees the results that it had allocated", async () => {
  const [x, norm] = [GpuMatrix.zeros(device, 0, 3), GpuVector.zeros(device, 1)];
  const fail = () => rejects(summarise(device, x, undefined, undefined, norm), "x must have a line");
  const made = async () => (await spy(device, ["createBuffer"], fail)).createBuffer.length;
  // The second call gets the memory that the first gave back.
  assert.deepStrictEqual([await made(), await made()], [2, 0]);
});

test("an argument may be on the host only where its declaration says so", async () => {
  const { sums, copy, norm } = await summarise(device, Float64Array.of(3, -4));
  same([...(await sums.read()), ...(await copy.read()), norm], [-1, 3, -4, 5]);
  const [given, term] = [Float32Array.of(9, 9), GpuVector.from(device, Float32Array.of(1, 2))];
  const { out } = await weightedSum(device, given, [term, term]);
  same([...out, ...given], [3, 6, 9, 9]);
  await rejects(
    weightedSum(device, term, [given]),
    "terms must be a GpuVector of Float32Array; received a Float32Array",
  );
  await rejects(weightedSum(device, "x", [term]), "out must be a host array or GpuVector of Float32Array");
  await rejects(
    record(device, () => weightedSum(device, given, [term])),
    "host arrays cannot be recorded",
  );
});

test("the types have an overload for host arrays, for allocated results and for given ones", () => {
  const declared = typesOf(SIGNATURES.trials[0], SIGNATURES.elementTypes).match(/^export .*/gm);
  const either = "GpuVector<Float32Array> | GpuVector<Float64Array>";
  assert.strictEqual(declared.length, 3);
  assert.ok(declared[0].includes("x: Float32Array | Float64Array, options?: { axis?: 0 | 1 })"));
  assert.ok(declared[1].includes(`Promise<{ sums: ${either}; copy: `) && declared[1].includes("; norm: number;"));
  assert.ok(
    declared[2].includes(`, sums: ${either}, copy: `) && declared[2].endsWith("Promise<{ gpuTimeMs?: number }>;"),
  );
});

test("a formula made at run time gets every one of its arguments, up to a limit that is checked", async () => {
  const random = seeded("terms");
  // Views of one buffer that is also written share a binding, so only the parameters limit their number.
  const data = Float32Array.from({ length: 41 * 7 }, () => random.word() % 100);
  const all = GpuVector.from(device, data).asMatrix(41, 7);
  const terms = (count) => Array.from({ length: count }, (_, at) => all.row(at + 1));
  for (const count of [1, 13, 29]) {
    await weightedSum(device, all.row(0), terms(count));
    for (let j = 0; j < 7; j++)
      data[j] = terms(count).reduce((sum, _, at) => sum + (at + 1) * data[7 * (at + 1) + j], 0);
    same(await all.read(), data, `${count} terms`);
  }
  await rejects(weightedSum(device, all.row(0), terms(30)), "31 operands is too many for one kernel", "TOO_LARGE");
  same(await all.read(), data);
});

test("a plan can call trsm and herk on blocks of a matrix, and have a status skip just those", async () => {
  const [n, k, random] = [45, 7, seeded("cholesky")];
  const range = (count) => [...Array(count).keys()];
  const L = range(n).map((i) => range(n).map((j) => (j > i ? 0 : j === i ? 1 : (random.word() % 5) - 2)));
  const product = (i, j, first) =>
    range(n)
      .slice(first)
      .reduce((sum, p) => sum + L[i][p] * L[j][p], 0);
  const matrix = (entry) => range(n * n).map((at) => (at % n > at / n ? 99 : entry(Math.floor(at / n), at % n)));
  const before = matrix((i, j) => (i < k ? L[i][j] : product(i, j, 0)));
  const stepped = matrix((i, j) => (j < k ? L[i][j] : product(i, j, k)));
  for (const Type of [Float32Array, Float64Array]) {
    for (const status of [0, 3]) {
      const A = GpuVector.from(device, Type.from(before)).asMatrix(n, n);
      await choleskyStep(device, A, k, GpuVector.from(device, Uint32Array.of(5, status)).subarray(1));
      same(
        (await A.read()).map((value) => value + 0),
        (status ? before : stepped).with(n - 1, 198),
      );
    }
  }
});
