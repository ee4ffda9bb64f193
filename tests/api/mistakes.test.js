// What is easily written by mistake gives the result that was meant, or an error that says what to write.

import assert from "node:assert";
import { test } from "node:test";
import {
  BFloat16Array,
  Complex32,
  Complex64,
  Complex64Array,
  cleanup,
  GpuMatrix,
  GpuVector,
  HalfArray,
  init,
  nn,
  record,
} from "ferroblas";
import { arange, argmax, array, astype, expr, full, norm, sum, zeros } from "ferroblas/math";
import { ownDevice, spy } from "../support/devices.js";
import { gpuTest } from "../support/engine.js";
import { count, f32, f64, holds, rejects, throws, u32 } from "../support/expect.js";

test("read and write go row after row, unless the matrix was made column-major", async () => {
  await init();
  const A = array(count(6), { shape: [2, 3] });
  await holds(A.T, [0, 3, 1, 4, 2, 5]);
  await holds(A.T.T, count(6));
  await holds(A.T.block(1, 0, 2, 2), [1, 4, 2, 5]);
  throws(() => A.T.asVector(), "use reshape(-1)");
  await holds(astype(A.T, A.dtype).asVector(), [0, 3, 1, 4, 2, 5]);
  await holds(A.block(1, 0, 1, 3).T.asVector(), [3, 4, 5]);
  A.T.write(count(6));
  assert.deepStrictEqual(await A.T.toArray(), [
    [0, 1],
    [2, 3],
    [4, 5],
  ]);

  const C = GpuMatrix.from(count(6), 2, 3, 2, "column-major");
  for (const view of [C, C.T, C.T.T, C.asVector(), C.T.asVector()]) await holds(view, count(6));
  await holds(C.block(0, 1, 2, 2), [2, 3, 4, 5]);

  for (const dtype of [Float32Array, Float64Array, HalfArray]) {
    const batch = astype(arange(12), dtype).asBatch(2, 2, 3);
    const wanted = [
      [
        [0, 3],
        [1, 4],
        [2, 5],
      ],
      [
        [6, 9],
        [7, 10],
        [8, 11],
      ],
    ];
    assert.deepStrictEqual(await batch.T.toArray(), wanted);
    const flat = await batch.T.read();
    assert.deepStrictEqual([...(flat.toFloat32Array?.() ?? flat)], wanted.flat(2));
    throws(() => batch.T.asVector(), "row after row");
    batch.T.write(await batch.read());
    assert.deepStrictEqual(await batch.T.at(1).toArray(), [
      [6, 7],
      [8, 9],
      [10, 11],
    ]);
  }
  await holds(arange(12).asBatch(2, 2, 3, "column-major"), count(12));
});

test("an array that is used as a number or a list says what to call", async () => {
  await init();
  const [x, A] = [array([1, 2]), zeros([2, 2])];
  for (const use of [() => sum(x) / 3, () => norm(x) < 1e9, () => 1 + sum(x), () => Math.sqrt(A), () => Number(x)])
    throws(use, "await its item(), or compute with expr", "INVALID_ARGUMENT");
  const lists = [
    () => Float32Array.from(x),
    () => Array.from(A),
    () => [...x],
    () => x[0],
    () => new Float32Array(2).set(x),
  ];
  for (const use of [...lists, () => JSON.stringify({ x })]) throws(use, "read()", "INVALID_ARGUMENT");
  assert.strictEqual(`${A}`, "[GPU array: 2 × 2 of Float32Array]");
  assert.deepStrictEqual(Object.keys(x), ["description"]);
});

test("an expression refuses what would mean something else, and its advice fits", async () => {
  await init();
  const x = array([10, 20, 30]);
  for (const call of [() => expr`15 < ${x} < 25`, () => expr`${x} == ${x} == 1`, () => expr`1 == ${x} > 2`])
    throws(call, "write a < b && b < c");
  await holds(expr`(15 < ${x}) == (${x} < 25)`, [0, 1, 0]);
  throws(() => expr`${x} / max(${x})`, `write \${max(x)}`);
  throws(() => expr`${x} - mean(${x})`, `write \${mean(x)}`);
  throws(() => astype(x, Uint16Array), "received the class Uint16Array");
  throws(() => array(new (class HTMLCanvasElement {})()), "a list or a typed array; received an HTMLCanvasElement");
});

test("no number is narrowed on the way", async () => {
  const device = await init();
  await holds(full(1, array(f64(0.1))), [0.1]);
  await holds(full(1, array(u32(2 ** 32 - 1))), [2 ** 32 - 1]);
  assert.strictEqual(full(1, new Complex64(0.1, 0)).dtype, Complex64Array);
  await holds(expr.into(zeros(1, { dtype: Uint32Array }))`${array(f32(127))} * 65793 + 4278190080`, [4286545791]);
  for (const data of [
    [new Complex32(1, 0), new Complex64(0.1, 0)],
    [
      [1, new Complex32(1, 0)],
      [new Complex32(1, 0), new Complex64(0.1, 0)],
    ],
  ])
    assert.strictEqual((await array(data).read()).at(-1).re, 0.1);
  throws(() => array([1, 70000], { dtype: HalfArray }), "data[1] must be within 65504");
  throws(() => full(1, -3.4e38, { dtype: BFloat16Array }), "must be within 3.39e38");
  assert.deepStrictEqual(await array([65519, Infinity], { dtype: HalfArray }).toArray(), [65504, Infinity]);
  const x = array(f32(1));
  for (const call of [() => expr`${x} * ${1e-50}`, () => expr`${x} + 1e-50`])
    throws(call, "1e-50 is past the end of Float32Array");
  await rejects(nn.scale(device, x, 1e-50), "factor: 1e-50 is past the end of Float32Array");
  await rejects(nn.fill(device, x, 1e39), "value: 1e+39 is past the end");
  await rejects(nn.fill(device, zeros(2, { dtype: HalfArray }), 70000), "70000 is past the end of HalfArray");
  await holds(x, [1]);
});

test("nn keeps the axes of a batch apart, and counts them as NumPy does", async () => {
  const device = await init();
  const [a, b] = [zeros([2, 3, 4]), zeros([3, 2, 4])];
  await rejects(nn.add(device, a, b, a), "b must have the leading axes of a, whose shape is [2, 3, 4]");
  await rejects(nn.softmax(device, a, zeros([3, 8]), { axis: 1 }), "out must have the shape of x");
  await rejects(nn.softmax(device, a, { axis: 3 }), "axis must be an integer from -3 to 2");

  const shape = [2, 3, 5];
  const values = count(30).map((at) => (at * at * 7) % 11);
  const [x, strides] = [array(values, { shape }), [15, 5, 1]];
  for (const axis of [0, 1, 2, -1, -2]) {
    const [length, stride] = [shape.at(axis), strides.at(axis)];
    const lineOf = (at) => count(length).map((k) => values[at + (k - (Math.floor(at / stride) % length)) * stride]);
    const total = (at) => [...lineOf(at)].reduce((sum, value) => sum + Math.exp(value), 0);
    const out = zeros(shape);
    await nn.softmax(device, x, out, { axis });
    for (const [at, found] of (await out.read()).entries())
      assert.ok(Math.abs(found - Math.exp(values[at]) / total(at)) < 1e-6, `axis ${axis}, element ${at}`);
    const [places, loss] = [Uint32Array, Float32Array].map((dtype) => zeros(30 / length, { dtype }));
    await nn.argmax(device, x, places, { axis });
    const starts = [...values.keys()].filter((at) => Math.floor(at / stride) % length === 0);
    await holds(
      places,
      starts.map((at) => lineOf(at).indexOf(Math.max(...lineOf(at)))),
    );
    await nn.softmaxCrossEntropy(device, x, places, loss, { axis });
    for (const [line, found] of (await loss.read()).entries())
      assert.ok(Math.abs(found - Math.log(total(starts[line])) + Math.max(...lineOf(starts[line]))) < 1e-5);
  }
  const [withNaN, place] = [array(f32(1, Number.NaN, 3)), zeros(1, { dtype: Uint32Array })];
  await nn.argmax(device, withNaN, place);
  for (const found of [place, argmax(withNaN)]) await holds(found, [1]);
});

test("a read inside record is one rejection, and a list that is all holes is refused at its first", async () => {
  const [device, x] = [await init(), array([1])];
  for (const name of ["toArray", "item", "read"])
    await rejects(
      record(device, () => void x[name]()),
      `${name} needs the host`,
    );
  let looks = 0;
  const holes = new Proxy(new Array(2 ** 27), {
    get(list, key) {
      looks++;
      return list[key];
    },
    has() {
      looks++;
      return false;
    },
  });
  throws(() => array(holes), "data[0] must be a number; received undefined");
  assert.ok(looks < 100, `${looks} looks`);
});

gpuTest("only so many expressions stay compiled, and those in use are among them", async () => {
  const device = await ownDevice();
  const x = array([1], { device });
  const adding = (number) => expr(["", ` + ${number}`], x);
  const compiled = async (action) =>
    (await spy(device, ["createBindGroupLayout"], action)).createBindGroupLayout.length;
  await holds(adding(0), [1]);
  // A recording that fails has made its pipelines, and the test need not wait for all to run.
  await assert.rejects(
    record(device, () => {
      for (let at = 1; at <= 130; at++) [adding(at), adding(0)];
      throw new Error("enough");
    }),
  );
  assert.strictEqual(await compiled(() => holds(adding(0), [1])), 0);
  assert.strictEqual(await compiled(() => holds(adding(1), [2])), 1);
  device.destroy();
});

gpuTest("an unknown option is refused by name, and init takes a device of one's own", async () => {
  const [first, device] = [await init(), await ownDevice()];
  const buffer = device.createBuffer({ size: 16, usage: GPUBufferUsage.STORAGE });
  throws(
    () => GpuVector.wrap(device, buffer, 2, { offset: 8 }),
    "wrap: there is no option 'offset'; it has dtype, byteOffset",
  );
  throws(() => GpuVector.wrap(device, buffer, 2, 8), "options must be an object");
  await rejects(init({ profil: null }), "init: there is no option 'profil'");
  await rejects(init(device), "write init({ device })");
  await rejects(init({ device, benchmark: true }), "benchmark cannot be used with device");
  await rejects(init({ device: {} }), "device must be a GPUDevice");
  assert.strictEqual(await init({ powerPreference: "high-performance", benchmark: false, dumpShaders: false }), first);

  assert.strictEqual(await init({ device }), device);
  assert.strictEqual(await init(), device);
  const x = array([3]);
  assert.strictEqual(x.device, device);
  cleanup(device);
  assert.strictEqual(zeros(1).device, first);
  await holds(x, [3]);
  device.destroy();
});
