import assert from "node:assert";
import { test } from "node:test";
import {
  BFloat16Array,
  Complex32,
  Complex32Array,
  Complex64,
  Complex64Array,
  flush,
  GpuMatrix,
  GpuVector,
  HalfArray,
  init,
  saxpy,
  sdot,
  sgemm,
} from "ferroblas";
import { gpuTest, ON_PROCESSOR } from "../support/engine.js";
import { count, f32, holds, rejects, same, throws } from "../support/expect.js";
import { seeded } from "../support/random.js";

test("every element type goes up and comes back, at odd and zero lengths", async () => {
  const device = await init();
  for (const length of [0, 1, 3, 1025]) {
    for (const Type of [
      Float32Array,
      Float64Array,
      Uint32Array,
      BFloat16Array,
      HalfArray,
      Complex32Array,
      Complex64Array,
    ]) {
      const data = Type.name.startsWith("Complex") ? new Type(count(2 * length)) : count(length, Type);
      const vector = GpuVector.from(device, data);
      assert.deepStrictEqual([vector.length, vector.dtype, vector.stride, vector.byteOffset], [length, Type, 1, 0]);
      assert.strictEqual(vector.device, device);
      assert.deepStrictEqual(await vector.read(), data);
      assert.deepStrictEqual(await GpuVector.zeros(length, Type).read(), new Type(length));
    }
  }
});

test("from copies at once, and honours a subarray's offset", async () => {
  await init();
  const data = count(12);
  const vector = GpuVector.from(data.subarray(4, 8));
  data.fill(-1);
  await holds(vector, [4, 5, 6, 7]);
});

test("a matrix is read without its padding, and written around it", async () => {
  const device = await init();
  for (const [layout, rows, cols] of [
    ["row-major", 3, 2],
    ["column-major", 2, 3],
  ]) {
    const matrix = GpuMatrix.from(device, count(10), rows, cols, 3, layout);
    assert.deepStrictEqual(
      [matrix.rows, matrix.cols, matrix.lda, matrix.layout, matrix.length],
      [rows, cols, 3, layout, undefined],
    );
    await holds(matrix, [0, 1, 3, 4, 6, 7]);
    matrix.write(f32(-1, -2, -3, -4, -5, -6));
    if (!ON_PROCESSOR) await holds(GpuVector.wrap(device, matrix.buffer, 9), [-1, -2, 2, -3, -4, 5, -5, -6, 8]);
  }
});

test("views show the right elements", async () => {
  const matrix = GpuVector.from(await init(), count(14))
    .subarray(2)
    .asMatrix(3, 4);
  await holds(matrix.row(1), [6, 7, 8, 9]);
  await holds(matrix.column(2), [4, 8, 12]);
  await holds(matrix.column(2).subarray(-2), [8, 12]);
  await holds(matrix.diagonal(), [2, 7, 12]);
  await holds(matrix.block(1, 1, 2, 2), [7, 8, 11, 12]);
  await holds(matrix.block(1, 0, 2, 4).asVector(), [6, 7, 8, 9, 10, 11, 12, 13]);
  await holds(matrix.block(3, 4, 0, 0), []);
  const flipped = matrix.transposed();
  assert.deepStrictEqual([flipped.rows, flipped.cols, flipped.lda, flipped.layout], [4, 3, 4, "column-major"]);
  await holds(flipped.row(1), [3, 7, 11]);
  await holds(flipped.block(1, 1, 3, 1), [7, 8, 9]);
  assert.deepStrictEqual([matrix.column(1).stride, matrix.column(1).byteOffset], [4, 12]);
  if (!ON_PROCESSOR) assert.strictEqual(matrix.row(0).buffer, matrix.buffer);
});

test("writing a view changes nothing else, even half a word away", async () => {
  const [device, random] = [await init(), seeded("views")];
  for (const Type of [BFloat16Array, HalfArray, Float32Array, Float64Array]) {
    const mirror = count(7 * 9, Type);
    const whole = GpuVector.from(device, mirror);
    for (let round = 0; round < 24; round++) {
      const [row, col] = [random.pick([0, 1, 2]), random.pick([0, 1, 2, 3])];
      const [rows, cols] = [random.pick([1, 2, 5]), random.pick([1, 2, 3, 6])];
      const data = Type.from({ length: rows * cols }, () => random.word() % 30_000);
      const block = whole.asMatrix(7, 9).block(row, col, rows, cols);
      block.write(data);
      for (const [at, value] of data.entries()) mirror[(row + Math.floor(at / cols)) * 9 + col + (at % cols)] = value;
      await Promise.all([holds(block, data), holds(whole, mirror)]);
    }
  }
});

test("complex arrays also take and give interleaved floats, and read fills a given array", async () => {
  const vector = GpuVector.zeros(await init(), 2, Complex32Array);
  vector.write(f32(1, 2, 3, 4));
  assert.deepStrictEqual(await vector.read(), new Complex32Array([1, 2, 3, 4]));
  vector.write(new Complex32Array([5, 6, 7, 8]));
  const into = new Float32Array(6).subarray(1, 5);
  assert.strictEqual(await vector.read(into), into);
  same(new Float32Array(into.buffer), [0, 5, 6, 7, 8, 0]);
});

test("views with no element in common may be inputs and output of one call", async () => {
  const device = await init();
  const matrix = GpuMatrix.from(device, count(16), 4, 4);
  await saxpy(device, 4, matrix.row(0).subarray(2, 3), matrix.column(0), 1, matrix.column(1), 1);
  await holds(matrix.column(1), [1, 13, 25, 37]);
  const [a, b, c] = [matrix.block(0, 0, 2, 2), matrix.block(0, 2, 2, 2), matrix.block(2, 2, 2, 2)];
  await sgemm(device, "no-transpose", "no-transpose", 2, 2, 2, 1, a, 4, b, 4, 0, c, 4);
  await holds(matrix, [0, 1, 2, 3, 4, 13, 6, 7, 8, 25, 6, 7, 12, 37, 86, 103]);

  const overlap = "must not reference the same GPU buffer";
  await rejects(saxpy(device, 4, 1, matrix.row(1), 1, matrix.column(1), 1), `x and y ${overlap}`);
  await rejects(
    saxpy(device, 4, matrix.row(0).subarray(1, 2), matrix.column(0), 1, matrix.column(1), 1),
    `alpha and y ${overlap}`,
  );
  await rejects(
    sdot(device, 4, matrix.row(0), 1, matrix.row(0), 1, matrix.diagonal().subarray(0, 1)),
    `out and x ${overlap}`,
  );
  if (!ON_PROCESSOR)
    await rejects(
      saxpy(device, 2, 1, matrix.row(0), 1, GpuVector.wrap(device, matrix.buffer, 2, { byteOffset: 4 }), 1),
      overlap,
    );
});

gpuTest("wrap borrows a buffer, even one that allows no copies, and never destroys it", async () => {
  const device = await init();
  const buffer = device.createBuffer({ size: 28, usage: GPUBufferUsage.STORAGE, mappedAtCreation: true });
  new Float32Array(buffer.getMappedRange()).set(count(7));
  buffer.unmap();
  const tail = GpuVector.wrap(device, buffer, 3, { byteOffset: 16 });
  const head = GpuVector.wrap(device, buffer, 3);
  head.write(f32(10, 20, 30));
  await saxpy(device, 3, 1, head, 1, tail, 1);
  tail.destroy();
  await holds(GpuVector.wrap(device, buffer, 7), [10, 20, 30, 3, 14, 25, 36]);
  await rejects(tail.read(), "destroyed", "DESTROYED");
  throws(() => GpuVector.wrap(device, buffer, 8), "buffer is too small");
  throws(() => GpuVector.wrap(device, buffer, 1, { dtype: Float64Array, byteOffset: 4 }), "multiple of 8");
  throws(() => GpuVector.wrap(device, device.createBuffer({ size: 4, usage: GPUBufferUsage.COPY_DST }), 1), "STORAGE");
});

gpuTest("an empty view of such a buffer reads as nothing, and spoils nothing", async () => {
  const device = await init();
  const whole = GpuVector.wrap(device, device.createBuffer({ size: 8, usage: GPUBufferUsage.STORAGE }), 2);
  whole.write(f32(1, 2));
  for (const empty of [whole.subarray(0, 0), whole.subarray(2), whole.asMatrix(2, 1).block(1, 0, 0, 1)]) {
    empty.write(f32());
    await holds(empty, []);
  }
  await holds(whole, [1, 2]);
});

gpuTest("after flush, the caller's own commands see our results", async () => {
  const device = await init();
  const [x, y, copy] = [f32(1, 2), f32(10, 20), f32(0, 0)].map((data) => GpuVector.from(device, data));
  assert.ok(y.buffer.usage & GPUBufferUsage.VERTEX);
  saxpy(device, 2, 1, x, 1, y, 1);
  flush(device);
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(y.buffer, 0, copy.buffer, 0, 8);
  device.queue.submit([encoder.finish()]);
  await holds(copy, [11, 22]);
});

test("destroy ends an array and its views; a view ends only itself", async () => {
  const device = await init();
  const whole = GpuVector.from(device, count(4));
  const [first, second] = [whole.subarray(0, 2), whole.subarray(2)];
  first[Symbol.dispose]();
  await rejects(first.read(), "destroyed", "DESTROYED");
  await holds(second, [2, 3]);
  assert.strictEqual(whole.destroy(), undefined);
  whole.destroy();
  await rejects(sdot(device, 2, second, 1, second, 1), "sdot: x has been destroyed", "DESTROYED");
  throws(() => whole.write(count(4)), "destroyed", "DESTROYED");
  throws(() => whole.subarray(1), "destroyed", "DESTROYED");
});

test("bad shapes and types are refused by name", async () => {
  await init();
  const matrix = GpuMatrix.zeros(3, 4);
  throws(
    () => GpuVector.from([1]),
    "GpuVector.from expects a Float32Array, Float64Array, Complex32Array, Complex64Array",
  );
  throws(() => GpuMatrix.from([1], 0, 0, 0, "rows"), "layout must be 'row-major' or 'column-major'");
  throws(() => GpuMatrix.from([1], 0, 0), "GpuMatrix.from expects a Float32Array");
  throws(() => GpuMatrix.from(count(6), 0, 0), "rows must be a positive integer");
  throws(() => GpuMatrix.from(count(6), 2, 1.5), "cols must be a positive integer");
  throws(() => GpuMatrix.from(count(6), 2, 3, 2), "lda must be an integer >= cols");
  throws(() => GpuMatrix.from(count(6), 3, 2, 2, "column-major"), "lda must be an integer >= rows");
  throws(() => GpuMatrix.from(count(7), 2, 3, 4), "data does not have enough elements");
  throws(() => GpuVector.zeros(-1), "length must be a non-negative integer");
  throws(() => GpuVector.zeros(1, Int8Array), "dtype must be one of");
  throws(() => GpuVector.zeros(2 ** 53), "too large for this device", "TOO_LARGE");
  throws(() => matrix.block(1, 1, 3, 1), "block: rows must be an integer from 0 to 2");
  throws(() => matrix.column(4), "column: the index");
  throws(() => matrix.row(0).subarray(3, 5), "subarray: end");
  throws(() => matrix.row(0).asMatrix(3, 3), "not the vector's length");
  throws(() => matrix.column(0).asMatrix(3, 1), "contiguous");
  throws(() => matrix.block(0, 0, 2, 2).asVector(), "contiguous");
  throws(() => matrix.write(count(11)), "expected an array of length 12");
  await rejects(matrix.read(new Float64Array(12)), "expected a Float32Array; received a Float64Array");
});

test("the complex classes behave as wgblas's do", () => {
  assert.deepStrictEqual({ ...new Complex32(0.1) }, { re: Math.fround(0.1), im: NaN });
  assert.deepStrictEqual({ ...new Complex64(0.1) }, { re: 0.1, im: undefined });
  const zeros = new Complex32Array(2);
  assert.ok(Array.isArray(zeros) && zeros[0] !== zeros[1] && zeros[1].re === 0);
  assert.strictEqual(new Complex64Array().length, 0);
  assert.deepStrictEqual([...new Complex64Array(f32(1, 2, 3, 4)).map(({ im }) => im)], [2, 4]);
  assert.strictEqual(new Complex32Array(zeros)[1], zeros[1]);
  throws(() => new Complex32Array([1, 2, 3]), "even number");
  throws(() => new Complex32Array([1, "2"]), "to be numbers");
  throws(() => new Complex64Array([new Complex64(1, 2), zeros[0]]), "every element to be a Complex64");
});

test("BFloat16Array rounds to nearest even, once", () => {
  const values = [
    3.14,
    1 + 2 ** -8,
    1 + 3 * 2 ** -8,
    1 + 2 ** -8 + 2 ** -40,
    1 + 3 * 2 ** -8 - 2 ** -40,
    3.4e38,
    -Infinity,
    -0,
  ];
  same(BFloat16Array.fromFloats(values), [0x4049, 0x3f80, 0x3f82, 0x3f81, 0x3f81, 0x7f80, 0xff80, 0x8000]);
  const quiet = new Float32Array(Uint32Array.of(0x7f800001).buffer);
  same(BFloat16Array.fromFloats(quiet).toFloat32Array(), [NaN]);
  same(BFloat16Array.of(0x4049).toFloat32Array(), [3.140625]);
});
