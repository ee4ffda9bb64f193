import { test } from "node:test";
import { BFloat16Array, HalfArray, init, nn } from "ferroblas";
import { force } from "../../dist/internals.js";
import { ownDevice } from "../support/devices.js";
import { attend, rotated } from "../support/functions.js";
import { seeded } from "../support/random.js";
import { each, grid, inner, SHAPES, tensorsOn, total } from "../support/tensors.js";

const TYPES = [Float32Array, Float32Array, BFloat16Array, HalfArray];

test("rmsNorm and layerNorm match the oracle", async () => {
  const [device, random] = [await init(), seeded("norms")];
  for (const [rows, cols] of [...SHAPES, [2, 70_001]]) {
    const make = tensorsOn(device, random);
    const [x, out] = [0, 1].map(() => make.randomMatrix(rows, cols, random.pick(TYPES)));
    const [weight, bias] = [0, 1].map(() => make.randomVector(cols, random.pick(TYPES)));
    const normed = (row, epsilon) => {
      const spread = Math.sqrt(inner(row, row) / cols + epsilon);
      return row.map((value, j) => (weight.values[j] * value) / spread);
    };
    await nn.rmsNorm(device, x.gpu, weight.gpu, out.gpu);
    await out.expect(
      x.values.map((row) => normed(row, 1e-5)),
      4e-6,
      1,
      "rmsNorm",
    );
    await nn.layerNorm(device, x.gpu, weight.gpu, bias.gpu, { epsilon: 0.25 });
    const means = x.values.map((row) => total(row) / cols);
    const centred = each(x.values, (value, i) => value - means[i]).map((row) => normed(row, 0.25));
    await x.expect(
      each(centred, (value, _, j) => value + bias.values[j]),
      4e-6,
      2,
      "layerNorm",
    );
  }
});

test("norms survive a large mean and zeros, and do not hide an overflow", async () => {
  const device = await init();
  const make = tensorsOn(device, seeded("extremes"));
  const [ones, zeros] = [1, 0].map((value) => make.vector([value, value]).gpu);
  const [x, y] = [0, 1].map(() =>
    make.matrix([
      [1e6 - 1, 1e6 + 1],
      [0, 0],
      [1e30, -1e30],
    ]),
  );
  await nn.layerNorm(device, x.gpu, ones, zeros);
  await x.expect(
    [
      [-1, 1],
      [0, 0],
      [NaN, NaN],
    ],
    1e-5,
  );
  await nn.rmsNorm(device, y.gpu, ones);
  await y.expect(
    [
      [1, 1],
      [0, 0],
      [NaN, NaN],
    ],
    1e-5,
  );
});

test("rotary turns halves or neighbours, accurately at far positions", async () => {
  const [device, random] = [await init(), seeded("rotary")];
  for (const [rows, heads, half] of [
    [1, 1, 1],
    [1, 9, 32],
    [6, 3, 5],
    [37, 2, 64],
  ]) {
    for (const interleaved of [false, true]) {
      const make = tensorsOn(device, random);
      const frequencies = make.vector(
        Array.from({ length: half }, (_, p) => (p % 3 === 2 ? -1 : 1) * 1e5 ** (-p / half)),
      );
      const positions = make.vector(
        Array.from({ length: rows }, () => random.pick([0, 1, 77, 8191, 131_071])),
        Uint32Array,
      );
      const x = make.randomMatrix(rows, 2 * half * heads, random.pick(TYPES));
      const out = random.pick([x, make.randomMatrix(rows, 2 * half * heads)]);
      await nn.rotary(device, x.gpu, frequencies.gpu, positions.gpu, out.gpu, { interleaved });
      const expected = x.values.map((row, i) => rotated(row, positions.values[i], frequencies.values, interleaved));
      await out.expect(expected, 4e-6, 2);
    }
  }
});

async function checkAttention(device, random, [rows, heads, shared, size, capacity], scale) {
  const make = tensorsOn(device, random);
  const first = random.word() % (capacity - rows + 1);
  const positions = make.vector(
    Array.from({ length: rows }, (_, i) => first + i),
    Uint32Array,
  );
  const Type = random.pick(TYPES);
  // What lies past the last position must not count, even if it is NaN.
  const cache = () =>
    make.matrix(
      grid(capacity, shared * size, (i) => (i < first + rows ? random.between(-2, 2) : NaN)),
      Type,
    );
  const [keys, values] = [cache(), cache()];
  const [q, out] = [0, 1].map(() => make.randomMatrix(rows, heads * size));
  await nn.attention(device, q.gpu, keys.gpu, values.gpu, positions.gpu, size, out.gpu, { scale });
  const part = (row, head) => row.slice(head * size, (head + 1) * size);
  const expected = q.values.map((query, i) =>
    Array.from({ length: heads }, (_, head) => {
      const seen = (table) =>
        table.values.slice(0, first + i + 1).map((row) => part(row, Math.floor((head * shared) / heads)));
      return attend(part(query, head), seen(keys), seen(values), scale ?? 1 / Math.sqrt(size));
    }).flat(),
  );
  // A score errs in proportion to its size, and its weight by as much.
  await out.expect(expected, 1e-5 * Math.max(1, scale ?? 1), 2, `attention ${[rows, heads, shared, size, capacity]}`);
}

// Queries, their heads, the cache's heads, the size of a head, and the cache's rows.
const ATTENTIONS = [
  [1, 1, 1, 4, 1],
  [1, 9, 3, 64, 300],
  [5, 4, 4, 12, 129],
  [70, 8, 2, 64, 200],
  [3, 7, 1, 80, 513],
  [2, 2, 1, 256, 40],
  [131, 2, 1, 128, 131],
  [19, 1, 1, 80, 70],
];

for (const pieces of [1, 3]) {
  test(`attention matches the oracle, with the keys in ${pieces} piece(s)`, async () => {
    const [device, random] = [await ownDevice(), seeded(pieces)];
    force(device, "attention.pieces", pieces);
    for (const sizes of ATTENTIONS) await checkAttention(device, random, sizes);
    await checkAttention(device, random, [4, 2, 1, 4, 300], 64);
    // A GPU gets the loops written out, and a software adapter does not. Each is tried on both.
    force(device, "unroll", Number(pieces === 1));
    await checkAttention(device, random, [3, 2, 1, 24, 200]);
    device.destroy();
  });
}

test("attention gives NaN for a position that stands for none, and only in that row", async () => {
  const device = await init();
  const make = tensorsOn(device, seeded("past"));
  const [q, keys, values, out] = [0, 1, 2, 3].map(() => make.randomMatrix(2, 4));
  await nn.attention(device, q.gpu, keys.gpu, values.gpu, make.vector([2 ** 32 - 1, 0], Uint32Array).gpu, 4, out.gpu);
  await out.expect([[NaN, NaN, NaN, NaN], values.values[0]], 2 ** -21);
});

test("attention of a prompt: each query has its own position, and NaN reaches only those that see it", async () => {
  const [device, random] = [await ownDevice(), seeded("prompt")];
  const [rows, size, capacity, spoiled] = [67, 8, 200, 150];
  for (const queries of [16, 32]) {
    force(device, "attention.queries", queries);
    force(device, "unroll", Number(queries === 16));
    const make = tensorsOn(device, random);
    const [q, out, keys] = [rows, rows, capacity].map((height) => make.randomMatrix(height, size));
    const values = make.matrix(grid(capacity, size, (i) => (i === spoiled ? NaN : random.between(-2, 2))));
    const positions = q.values.map(
      (_, i) => [2 ** 32 - 1, spoiled - 1, spoiled][i] ?? (i < 40 ? 0 : 130) + (random.word() % 70),
    );
    await nn.attention(device, q.gpu, keys.gpu, values.gpu, make.vector(positions, Uint32Array).gpu, size, out.gpu);
    const expected = q.values.map((query, i) =>
      positions[i] >= spoiled
        ? query.map(() => NaN)
        : attend(query, ...[keys, values].map((table) => table.values.slice(0, positions[i] + 1)), size ** -0.5),
    );
    await out.expect(expected, 1e-5, 2, `${queries} queries`);
  }
  device.destroy();
});
