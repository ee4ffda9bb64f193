import assert from "node:assert";
import { test } from "node:test";
import { BFloat16Array, dequantize, GpuMatrix, HalfArray, init, nn, QuantizedMatrix, quantize } from "ferroblas";
import { force } from "../../dist/internals.js";
import { DEVICES, ownDevice } from "../support/devices.js";
import { same, throws } from "../support/expect.js";
import { silu } from "../support/functions.js";
import { seeded } from "../support/random.js";
import { WITH_SLOW } from "../support/slow.js";
import { each, grid, inner, quantisedOn, tensorsOn, turned } from "../support/tensors.js";

const TYPES = [Float32Array, BFloat16Array, HalfArray];
// Elements are under 2, so a sum's terms add up to about its length.
const TOLERANCE = 2 ** -20;

test("matmul in each transposition, replacing or adding", async () => {
  const [device, random] = [await init(), seeded("matmul")];
  for (const [index, [m, n, k]] of [
    [1, 1, 1],
    [5, 3, 9],
    [33, 65, 17],
    [128, 10, 256],
    [64, 64, 64],
    [7, 130, 31],
    [9, 9, 999],
    [70, 1, 8],
  ].entries()) {
    const [transA, transB, accumulate] = [1, 2, 4].map((bit) => (index & bit) > 0);
    const make = tensorsOn(device, random);
    const [a, b, out] = [transA ? [k, m] : [m, k], transB ? [n, k] : [k, n], [m, n]].map((shape) =>
      make.randomMatrix(...shape),
    );
    await nn.matmul(device, a.gpu, b.gpu, out.gpu, { transA, transB, accumulate });
    const [rows, columns] = [transA ? turned(a.values) : a.values, transB ? b.values : turned(b.values)];
    await out.expect(
      each(out.values, (old, i, j) => inner(rows[i], columns[j]) + (accumulate ? old : 0)),
      TOLERANCE,
      k + 2,
    );
  }
});

/** `tokens` is 0 for a vector. */
async function checkLinear(
  device,
  random,
  { tokens, inputs, heights, weightType, bias, accumulate, swiglu, outType, aligned },
) {
  const make = tensorsOn(device, random, aligned);
  const rowsOf = (length, Type = random.pick(TYPES)) =>
    tokens ? make.randomMatrix(tokens, length, Type) : make.randomVector(length, Type);
  const x = rowsOf(inputs);
  const weights = heights.map((rows) =>
    typeof weightType === "string"
      ? quantisedOn(device, random, rows, inputs, weightType)
      : make.randomMatrix(rows, inputs, weightType),
  );
  const biases = heights.map((rows) => make.randomVector(rows, random.pick(TYPES)));
  const outs = heights.slice(swiglu ? 1 : 0).map((rows) => rowsOf(rows, outType));
  const given = (list) => (list.length === 1 ? list[0].gpu : list.map(({ gpu }) => gpu));
  await nn.linear(device, x.gpu, given(weights), given(outs), {
    bias: bias ? given(biases) : undefined,
    accumulate,
    swiglu,
  });
  const table = ({ values }) => (tokens ? values : [values]);
  const projected = (at, i, j) => inner(table(x)[i], weights[at].values[j]) + (bias ? biases[at].values[j] : 0);
  for (const [at, out] of outs.entries()) {
    const value = (i, j) => (swiglu ? silu(projected(0, i, j)) * projected(1, i, j) : projected(at, i, j));
    const label = JSON.stringify({ tokens, inputs, heights, weightType, bias, accumulate, swiglu });
    await out.expect(
      each(table(out), (old, i, j) => value(i, j) + (accumulate ? old : 0)),
      TOLERANCE,
      (inputs + 4) * (swiglu ? Math.sqrt(inputs) : 1),
      label,
    );
  }
}

for (const [turn, weightType] of [...TYPES, "Q8_0", "Q4_0", "Q5_0", "Q6_K"].entries()) {
  const name = weightType.name ?? weightType;
  test(`linear with ${name} weights: vectors and matrices, lists and fused endings`, async () => {
    const random = seeded(name);
    const lengths = name.endsWith("K") ? [256, 768] : name.startsWith("Q") ? [32, 96, 576] : [1, 3, 35, 576];
    const forms = [[1], [67], [8, 4, 4], [5, 1, 2, 7, 3, 9, 4], [19, 19], [64, 64]];
    for (const [index, heights] of [...forms, ...forms].entries()) {
      // Each form compiles its own shaders, so the types share them out.
      if (!WITH_SLOW && ((index >> 1) + turn) % 2) continue;
      const device = await Object.values(DEVICES)[index % 2]();
      const [bias, accumulate] = [0, 1].map(() => random.pick([true, false]));
      const tokens = index < forms.length ? 0 : random.pick([1, 2, 7, 37]);
      await checkLinear(device, random, {
        tokens,
        inputs: random.pick(lengths),
        heights,
        weightType,
        bias,
        accumulate,
        swiglu: heights.length === 2,
      });
    }
  });
}

test("linear with a few tokens, for which narrow weights are read in long packs", async () => {
  const [device, random] = [await init(), seeded("few")];
  for (const weightType of [BFloat16Array, "Q4_0"]) {
    for (const tokens of [3, 11])
      await checkLinear(device, random, { tokens, inputs: 448, heights: [50, 21], weightType, aligned: true });
  }
});

test("linear takes weights of mixed layouts and types, in every form that has several", async () => {
  const [device, random] = [await init(), seeded("mixed")];
  const small = (rows) => grid(rows, 32, () => (random.word() % 5) - 2);
  const matrixOf = (rows) => GpuMatrix.from(Float32Array.from(rows.flat()), rows.length, rows[0].length);
  const KINDS = {
    rows: matrixOf,
    columns: (rows) => matrixOf(turned(rows)).transposed(),
    Q4_0: (rows) => QuantizedMatrix.from(quantize(Float32Array.from(rows.flat()), "Q4_0"), rows.length, 32, "Q4_0"),
    Q8_0: (rows) => QuantizedMatrix.from(quantize(Float32Array.from(rows.flat()), "Q8_0"), rows.length, 32, "Q8_0"),
  };
  for (const pair of ["columns Q4_0", "Q8_0 columns", "columns rows", "Q4_0 Q8_0"]) {
    const kinds = pair.split(" ");
    // A first weight at the end of the format's range makes its scale 1, and the others exact.
    const values = kinds.map((kind) => small(20).map((row) => row.with(0, kind === "Q8_0" ? 127 : -8)));
    const weights = kinds.map((kind, at) => KINDS[kind](values[at]));
    for (const tokens of [1, 3]) {
      const make = tensorsOn(device, random);
      const [x, outs] = [make.matrix(small(tokens)), [0, 1].map(() => make.randomMatrix(tokens, 20))];
      const [first, second] = values.map((rows) => grid(tokens, 20, (i, j) => inner(x.values[i], rows[j])));
      await nn.linear(
        device,
        x.gpu,
        weights,
        outs.map(({ gpu }) => gpu),
      );
      await Promise.all([outs[0].expect(first, 0, 0, pair), outs[1].expect(second, 0, 0, pair)]);
      await nn.linear(device, x.gpu, weights, outs[0].gpu, { swiglu: true });
      await outs[0].expect(
        each(first, (gate, i, j) => silu(gate) * second[i][j]),
        1e-5,
        1,
        `${pair}, swiglu`,
      );
    }
  }
});

test("swiglu of a matrix, whose gates wait in the output or in scratch", async () => {
  const [device, random] = [await init(), seeded("gates")];
  for (const [index, accumulate] of [false, false, false, false, true].entries()) {
    await checkLinear(device, random, {
      tokens: 5,
      inputs: index % 2 ? 600 : 20,
      heights: [33, 33],
      weightType: Float32Array,
      bias: true,
      accumulate,
      swiglu: true,
      outType: Float32Array,
    });
  }
});

test("linear with several rows to a thread", async () => {
  const [device, random] = [await ownDevice(), seeded("totals")];
  force(device, "reduce.totals", 4);
  for (const weightType of ["Q8_0", "Q4_0"]) {
    for (const heights of [[3], [6, 7, 1], [21, 21]]) {
      await checkLinear(device, random, {
        tokens: 0,
        inputs: 160,
        heights,
        weightType,
        bias: true,
        swiglu: heights.length === 2,
      });
    }
  }
  device.destroy();
});

test("gather gives quantised rows exactly", async () => {
  const [device, random] = [await init(), seeded("gather")];
  for (const format of ["Q8_0", "Q4_0"]) {
    const make = tensorsOn(device, random);
    const [table, out] = [quantisedOn(device, random, 7, 96, format), make.randomMatrix(4, 96)];
    await nn.gather(device, table.gpu, make.vector([6, 0, 2 ** 32 - 1, 1], Uint32Array).gpu, out.gpu);
    await out.expect([table.values[6], table.values[0], new Array(96).fill(0), table.values[1]]);
  }
});

test("blocks have GGUF's layout, and round to within half a step", () => {
  // A scale of 0.5 is the half 0x3800. Q4_0 keeps elements i and i + 16 in one byte, each plus 8.
  const steps = Float32Array.from({ length: 32 }, (_, i) => (i === 0 ? -127 : i));
  same(
    quantize(
      steps.map((step) => step / 2),
      "Q8_0",
    ),
    [0, 0x38, ...new Uint8Array(Int8Array.from(steps).buffer)],
  );
  const nibbles = Float32Array.from({ length: 32 }, (_, i) => (i < 16 ? i : 31 - i));
  const bytes = Uint8Array.of(0, 0x38, ...Array.from({ length: 16 }, (_, i) => i | ((15 - i) << 4)));
  same(
    quantize(
      nibbles.map((nibble) => (nibble - 8) / 2),
      "Q4_0",
    ),
    bytes,
  );
  same(
    dequantize(bytes, "Q4_0"),
    nibbles.map((nibble) => (nibble - 8) / 2),
  );

  const random = seeded("blocks");
  const weights = BFloat16Array.fromFloats(Array.from({ length: 3200 }, () => random.between(-1, 1)));
  const exact = weights.toFloat32Array();
  // Q4_0 reaches -8 to 7 steps, so the far end may be a whole step off. The half adds 2⁻¹¹.
  for (const [format, bound] of [
    ["Q8_0", 0.5 / 127],
    ["Q4_0", 1 / 8],
  ]) {
    assert.ok(
      dequantize(quantize(weights, format), format).every((value, i) => Math.abs(value - exact[i]) <= bound + 2 ** -11),
    );
  }
});

test("quantisation refuses what it cannot hold", async () => {
  await init();
  throws(() => quantize(new Float32Array(33), "Q8_0"), "multiple of 32");
  throws(() => quantize(new Float32Array(32), "Q5_K"), "format must be 'Q8_0' or 'Q4_0'");
  throws(
    () => quantize(new Float32Array(64).fill(NaN, 40, 41), "Q4_0"),
    "cannot hold NaN, in the block from element 32",
  );
  throws(() => QuantizedMatrix.from(new Uint8Array(35), 1, 32, "Q8_0"), "blocks of 34 bytes");
  throws(() => QuantizedMatrix.from(new Uint8Array(36), 1, 32, "Q4_0"), "hold 64 weights");
  throws(() => QuantizedMatrix.from(new Uint8Array(18).fill(255), 1, 32, "Q4_0"), "not finite");
});
