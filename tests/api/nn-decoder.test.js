// `linear` with a decoder's other steps folded in: the norm before it, and rotary and the cache after it.

import assert from "node:assert";
import { test } from "node:test";
import { BFloat16Array, GpuMatrix, GpuVector, HalfArray, init, nn } from "ferroblas";
import { force } from "../../dist/internals.js";
import { BLOCKS } from "../../pkg-template/check/blocks.js";
import { DEVICES, dispatchesOf, ownDevice } from "../support/devices.js";
import { gpuTest } from "../support/engine.js";
import { holds } from "../support/expect.js";
import { rotated, silu } from "../support/functions.js";
import { seeded } from "../support/random.js";
import { each, inner, quantisedOn, tensorsOn } from "../support/tensors.js";

const CAPACITY = 9;

/** `heights` has those of the outs, and `cached` those of the caches. */
async function check(device, random, setting) {
  const { positions, inputs, heights, cached = [], type, norm, half, turned = 0, interleaved, bias, swiglu } = setting;
  const [make, tokens] = [tensorsOn(device, random, setting.aligned ?? true), positions.length];
  const [x, gains] = [make.randomMatrix(tokens, inputs), make.randomVector(inputs, norm?.Type)];
  const weights = [...heights, ...cached].map((rows) =>
    typeof type === "string" ? quantisedOn(device, random, rows, inputs, type) : make.randomMatrix(rows, inputs, type),
  );
  const biases = weights.map(({ values }) => make.randomVector(values.length));
  const outs = heights.slice(swiglu ? 1 : 0).map((rows) => make.randomMatrix(tokens, rows));
  const caches = cached.map((rows) => make.randomMatrix(CAPACITY, rows, setting.cacheType));
  const frequencies = make.randomVector(half ?? 1);
  const gpu = (list) => list.map((tensor) => tensor.gpu);
  await nn.linear(device, x.gpu, gpu(weights), gpu(outs), {
    ...(norm && { rmsNorm: gains.gpu, epsilon: 0.25 }),
    ...(half && { rotary: frequencies.gpu, rotated: turned, interleaved }),
    ...((half || cached.length > 0) && { positions: make.vector(positions, Uint32Array).gpu }),
    ...{ cache: gpu(caches), bias: bias ? gpu(biases) : undefined, swiglu },
  });

  const spread = x.values.map((row) => Math.sqrt(inner(row, row) / inputs + 0.25));
  const given = norm ? each(x.values, (value, i, j) => (gains.values[j] * value) / spread[i]) : x.values;
  const results = weights.map(({ values }, at) =>
    given.map((token, i) => {
      const row = values.map((line, j) => inner(token, line) + (bias ? biases[at].values[j] : 0));
      return at < turned ? rotated(row, positions[i], frequencies.values, interleaved) : row;
    }),
  );
  if (swiglu) results[0] = each(results[0], (gate, i, j) => silu(gate) * results[1][i][j]);
  const bound = [2 ** -20, (inputs + 4) * (swiglu ? Math.sqrt(inputs) : 1), JSON.stringify(setting)];
  for (const [at, out] of outs.entries()) await out.expect(results[at], ...bound);
  for (const [at, cache] of caches.entries()) {
    const rows = cache.values.map((old, row) => results[outs.length + at][positions.lastIndexOf(row)] ?? old);
    await cache.expect(rows, ...bound);
  }
}

const NONE = 2 ** 32 - 1;
const QKV = { inputs: 96, heights: [60], cached: [20, 7], norm: {}, half: 5, turned: 2 };
const FORMS = [
  { ...QKV, type: BFloat16Array, norm: { Type: BFloat16Array } },
  { ...QKV, type: "Q4_0", interleaved: true, bias: true, cacheType: BFloat16Array },
  { inputs: 1100, heights: [35], type: Float32Array, norm: {} },
  { inputs: 64, heights: [33, 33], type: "Q8_0", norm: {}, swiglu: true, bias: true },
  { inputs: 8, heights: [], cached: [3], type: BFloat16Array },
  { inputs: 12, heights: [4, 8, 4, 1], cached: [2], type: Float32Array, half: 2, turned: 3 },
];

for (const [name, open] of Object.entries(DEVICES)) {
  test(`one token, on ${name}`, async () => {
    const [device, random] = [await open(), seeded(name)];
    for (const form of FORMS) {
      await check(device, random, { ...form, positions: [CAPACITY - 1] });
      // Without a cache a position may be far on. With one, it may stand for none, which leaves that as it is.
      const uncached = { ...form, heights: [...form.heights, ...(form.cached ?? [])], cached: [] };
      await check(device, random, form.half ? { ...uncached, positions: [131_071] } : { ...form, positions: [NONE] });
    }
  });
}

test("one token, with every size of team", async () => {
  const [device, random] = [await ownDevice(), seeded("teams")];
  for (const [choice, value] of Object.entries({ unroll: 1, "reduce.unroll": 3, "reduce.totals": 4 }))
    force(device, choice, value);
  for (const lanes of [1, 2, 8, 16, 64, 128]) {
    force(device, "reduce.lanes", lanes);
    await check(device, random, { ...FORMS[0], inputs: 56 * lanes + 8, positions: [4] });
  }
  device.destroy();
});

test("one token, with several loads of a row in each turn", async () => {
  const [device, random] = [await ownDevice(), seeded("turns")];
  for (const [choice, value] of Object.entries({ unroll: 1, "reduce.unroll": 2, "reduce.lanes": 16 }))
    force(device, choice, value);
  for (const type of [HalfArray, ...Object.keys(BLOCKS)]) {
    // The second length is not whole turns of quantised weights.
    for (const inputs of [1024, 768]) await check(device, random, { inputs, heights: [7], type, positions: [0] });
  }
  device.destroy();
});

test("several tokens, of which the last wins a position, and weights that are not aligned", async () => {
  const [device, random] = [await init(), seeded("several")];
  for (const form of FORMS) await check(device, random, { ...form, positions: [3, 0, form.half ? 5 : NONE, 3, 8] });
  await check(device, random, { ...QKV, inputs: 35, type: Float32Array, aligned: false, positions: [2] });
});

gpuTest("one token takes one dispatch, where the device has the bindings", async () => {
  const device = await init();
  const setting = { ...FORMS[0], positions: [1] };
  const dispatches = await dispatchesOf(device, () => check(device, seeded("count"), setting));
  assert.strictEqual(dispatches.length, device.limits.maxStorageBuffersPerShaderStage > 10 ? 1 : 2);
});

test("the norm does not hide an overflow", async () => {
  const device = await init();
  const [x, ones] = [1e30, 1].map((value) => GpuVector.from(device, new Float32Array(4).fill(value)));
  const [weights, out] = [GpuMatrix.from(device, new Float32Array(8).fill(1), 2, 4), GpuVector.zeros(device, 2)];
  await nn.linear(device, x, weights, out, { rmsNorm: ones });
  await holds(out, [NaN, NaN]);
});
