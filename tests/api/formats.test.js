// f16, and GGUF's quantised formats.

import assert from "node:assert";
import { test } from "node:test";
import { dequantize, GpuMatrix, GpuVector, HalfArray, init, math, nn, QuantizedMatrix, quantize } from "ferroblas";
import { BLOCKS } from "../../pkg-template/check/blocks.js";
import { count, same, throws, u32 } from "../support/expect.js";
import answers from "../values/gguf_blocks.json" with { type: "json" };

const decoded = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
const withoutSignedZeros = (values) => values.map((value) => value + 0);

for (const [format, answer] of Object.entries(answers.formats)) {
  test(`${format} decodes as Python's gguf does, on the host and in every kernel`, async () => {
    const [device, bytes, values] = [
      await init(),
      decoded(answer.bytes),
      new Float32Array(decoded(answer.values).buffer),
    ];
    same(dequantize(bytes, format), values);
    const cols = values.length / 2;
    const weights = QuantizedMatrix.from(bytes, 2, cols, format);
    const check = async (array, expected, label) =>
      same(withoutSignedZeros(await array.read()), withoutSignedZeros(expected), label);
    for (const layout of ["row-major", "column-major"]) {
      const out = GpuMatrix.zeros(2, cols, Float32Array, layout);
      await nn.gather(device, weights, GpuVector.from(u32(0, 1)), out);
      const order = layout === "row-major" ? (at) => at : (at) => (at % 2) * cols + (at >> 1);
      await check(
        out,
        values.map((_, at) => values[order(at)]),
        `gather, ${layout}`,
      );
    }
    // Rows of the identity pick single weights out, so every sum is exact.
    const identity = math.eye(cols);
    for (const [first, tokens] of [
      [0, cols],
      [cols - 40, 3],
      [cols - 30, 16],
      [29, 1],
      [cols - 11, 1],
    ]) {
      const out = GpuMatrix.zeros(tokens, 2);
      await nn.linear(device, identity.block(first, 0, tokens, cols), weights, out);
      await check(
        out,
        count(2 * tokens).map((at) => values[(at % 2) * cols + first + (at >> 1)]),
        `${tokens} tokens`,
      );
    }
  });
}

test("blocks with a scale that is not finite, or rows of part of a block, are refused", async () => {
  await init();
  for (const [format, [length, size, units]] of Object.entries(BLOCKS)) {
    for (const at of units) {
      const bytes = new Uint8Array(2 * size).fill(0x7c, size + at + 1, size + at + 2);
      throws(() => QuantizedMatrix.from(bytes, 2, length, format), "the scale of block 1 is not finite");
    }
    throws(() => QuantizedMatrix.from(new Uint8Array(size), 2, length / 2, format), `multiple of ${length}`);
  }
  throws(() => dequantize(new Uint8Array(84), "Q2_K"), "format must be 'Q8_0' or");
});

/** IEEE 754's definition. */
function halfValue(bits) {
  const [sign, field, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (field === 31) return fraction > 0 ? NaN : sign * Infinity;
  return sign * (field === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (field - 15));
}

test("every f16 widens exactly, on the host and on the GPU", async () => {
  const [device, all] = [await init(), count(65536, HalfArray)];
  const [expected, halves] = [Array.from(all, halfValue), GpuVector.from(all)];
  same(all.toFloat32Array(), expected);
  for (const first of [0, 1]) {
    const wide = GpuVector.zeros(65536 - first);
    await nn.copy(device, halves.subarray(first), wide);
    same(await wide.read(), expected.slice(first));
  }
  assert.ok((await halves.read()) instanceof HalfArray);
});

test("f16 is rounded to nearest even at every tie, and just beside it", async () => {
  const [device, values, expected] = [await init(), [], []];
  for (let bits = 0; bits < 0x7c00; bits++) {
    const tie = (halfValue(bits) + Math.min(halfValue(bits + 1), 65536)) / 2;
    const sign = bits % 3 === 0 ? -1 : 1;
    values.push(...[halfValue(bits), tie * (1 - 2 ** -23), tie, tie * (1 + 2 ** -23)].map((value) => sign * value));
    expected.push(...[bits, bits, bits + (bits & 1), bits + 1].map((half) => sign * halfValue(half)));
  }
  values.push(1e-45, -1e-20, 1e5, 3e38, -Infinity, NaN);
  expected.push(0, -0, Infinity, Infinity, -Infinity, NaN);
  same(HalfArray.fromFloats(values).toFloat32Array(), expected);
  const out = GpuVector.zeros(values.length, HalfArray);
  await nn.copy(device, GpuVector.from(Float32Array.from(values)), out);
  same((await out.read()).toFloat32Array(), expected);
});

test("math makes f16 with one rounding, and computes with it in f32", async () => {
  await init();
  const overTie = 1 + 2 ** -11 + 2 ** -40;
  for (const half of [
    math.array([overTie, 3], { dtype: HalfArray }),
    math.astype(math.array(Float64Array.of(overTie, 3)), HalfArray),
  ]) {
    assert.deepStrictEqual([half.dtype, await half.toArray()], [HalfArray, [1 + 2 ** -10, 3]]);
    assert.strictEqual(await math.sum(half).item(), 4 + 2 ** -10);
  }
  same(await math.array([HalfArray.fromFloats([1.5])], { dtype: Float64Array }).read(), [1.5]);
  same(quantize(HalfArray.fromFloats(count(32)), "Q8_0"), quantize(count(32), "Q8_0"));
});

test("a Float16Array is taken for f16 where the host has them, and a plain Uint16Array never is", async () => {
  await init();
  throws(() => GpuVector.from(new Uint16Array(2)), "received a Uint16Array");
  const Native = globalThis.Float16Array ?? HalfArray;
  const vector = GpuVector.from(new Native(HalfArray.fromFloats([1.5, -2, 3]).buffer));
  assert.deepStrictEqual([await vector.toArray(), GpuVector.zeros(1, Native).dtype], [[1.5, -2, 3], HalfArray]);
  same(new Uint16Array((await vector.read(new Native(3))).buffer), [0x3e00, 0xc000, 0x4200]);
});
