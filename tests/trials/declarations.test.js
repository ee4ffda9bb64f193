// What a declaration can say that no public export does yet: host arrays outside BLAS, formulas made at run time, and
// plans that call several functions on blocks of a matrix.

import { after, test } from "node:test";
import { ownDevice } from "../support/devices.js";
import { rejects, same } from "../support/expect.js";
import { seeded } from "../support/random.js";
import { trials } from "./hooks.js";

const { GpuVector, choleskyStep, record, weightedSum } = trials;
const device = await ownDevice();
after(() => device.destroy());

test("an argument may be on the host only where its declaration says so", async () => {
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

test("a formula made at run time gets every one of its arguments, up to a limit that is checked", async () => {
  const random = seeded("terms");
  // Views of one buffer that is also written share a binding, so only the parameters limit their number.
  const data = Float32Array.from({ length: 73 * 7 }, () => random.word() % 100);
  const all = GpuVector.from(device, data).asMatrix(73, 7);
  const terms = (count) => Array.from({ length: count }, (_, at) => all.row(at + 1));
  for (const count of [1, 13, 60]) {
    await weightedSum(device, all.row(0), terms(count));
    for (let j = 0; j < 7; j++)
      data[j] = terms(count).reduce((sum, _, at) => sum + (at + 1) * data[7 * (at + 1) + j], 0);
    same(await all.read(), data, `${count} terms`);
  }
  await rejects(weightedSum(device, all.row(0), terms(61)), "62 operands is too many for one kernel", "TOO_LARGE");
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
