// Attention over several sequences, causal or not, and its gradients.

import { test } from "node:test";
import { GpuMatrix, GpuVector, HalfArray, init, nn } from "ferroblas";
import { force } from "../../dist/internals.js";
import { DEVICES, ownDevice } from "../support/devices.js";
import { rejects } from "../support/expect.js";
import { attend, gradient, softmax } from "../support/functions.js";
import { seeded } from "../support/random.js";
import { WITH_SLOW } from "../support/slow.js";
import { each, grid, inner, tensorsOn, total } from "../support/tensors.js";

/** Calls `visit` for each head of each query, with the places of it and of the keys that it sees. */
function eachHead({ rows, capacity, heads, shared, size, limits }, visit) {
  for (const [row, limit] of limits.entries()) {
    const keyRows = Array.from({ length: limit }, (_, at) => Math.floor(row / rows) * capacity + at);
    for (let head = 0; head < heads; head++)
      visit(row, head * size, keyRows, Math.floor((head * shared) / heads) * size);
  }
}

function output(problem, q, keys, values) {
  const [out, part] = [each(q, () => 0), (row, at) => row.slice(at, at + problem.size)];
  eachHead(problem, (row, at, keyRows, keyAt) => {
    const seen = [keys, values].map((table) => keyRows.map((key) => part(table[key], keyAt)));
    out[row].splice(at, problem.size, ...attend(part(q[row], at), ...seen, problem.scale));
  });
  return out;
}

/** From the whole matrix of scores. A test below checks this against finite differences. */
function gradients(problem, q, keys, values, grad) {
  const [ofQ, ofKeys, ofValues] = [q, keys, values].map((table) => each(table, () => 0));
  const { size, scale } = problem;
  eachHead(problem, (row, at, keyRows, keyAt) => {
    const products = (a, b) =>
      keyRows.map((key) => inner(a[row].slice(at, at + size), b[key].slice(keyAt, keyAt + size)));
    const [weights, ofWeights] = [softmax(products(q, keys).map((score) => score * scale)), products(grad, values)];
    const mean = inner(weights, ofWeights);
    for (const [k, key] of keyRows.entries()) {
      const ofScore = scale * weights[k] * (ofWeights[k] - mean);
      for (let e = 0; e < size; e++) {
        ofQ[row][at + e] += ofScore * keys[key][keyAt + e];
        ofKeys[key][keyAt + e] += ofScore * q[row][at + e];
        ofValues[key][keyAt + e] += weights[k] * grad[row][at + e];
      }
    }
  });
  return [ofQ, ofKeys, ofValues];
}

function draw(device, random, [sequences, rows, capacity, heads, shared, size], causal, Type) {
  const make = tensorsOn(device, random);
  const lengths = grid(1, sequences, (_, at) => (at === 0 ? capacity : 1 + (random.word() % capacity)))[0];
  const limits = lengths.flatMap((length) =>
    grid(1, rows, (_, i) => (causal ? Math.max(1, length - rows + 1 + i) : length)).flat(),
  );
  // Padding must not count, even if it is NaN.
  const padded = (i) => (i % capacity < lengths[Math.floor(i / capacity)] ? random.between(-2, 2) : NaN);
  const [keys, values] = [0, 1].map(() => make.matrix(grid(sequences * capacity, shared * size, padded), Type));
  const [q, grad] = [0, 1].map(() => make.randomMatrix(sequences * rows, heads * size));
  const given = make.vector(causal ? limits.map((limit) => limit - 1) : lengths, Uint32Array);
  const scale = random.pick([undefined, 0.25 / Math.sqrt(size)]);
  return {
    make,
    tensors: [q, keys, values],
    grad,
    problem: { rows, capacity, heads, shared, size, limits, scale: scale ?? size ** -0.5 },
    args: [device, q.gpu, keys.gpu, values.gpu, given.gpu, size],
    options: causal ? { sequences, scale } : { causal, scale },
  };
}

async function check(device, random, sizes, causal, Type) {
  const { make, tensors, grad, problem, args, options } = draw(device, random, sizes, causal, Type);
  const [inputs, label] = [tensors.map(({ values }) => values), `${sizes}, causal: ${causal}`];
  const [out, ...sums] = [inputs[0], ...inputs].map((table) => make.randomMatrix(table.length, table[0].length));
  await nn.attention(...args, out.gpu, options);
  await out.expect(output(problem, ...inputs), 1e-5, 2, label);
  if (Type) return;
  await nn.attentionBackward(...args, grad.gpu, ...sums.map(({ gpu }) => gpu), options);
  for (const [at, change] of gradients(problem, ...inputs, grad.values).entries()) {
    const expected = each(sums[at].values, (before, i, j) => before + change[i][j]);
    await sums[at].expect(expected, 1e-5, 4, `gradient ${at} of ${label}`);
  }
}

// Sequences, the rows of q and of the keys in each, the heads of q and of the keys, and the size of a head.
const SIZES = [
  [1, 1, 1, 1, 1, 4],
  [3, 5, 5, 2, 2, 12],
  [2, 70, 70, 2, 2, 32],
  [3, 37, 131, 6, 2, 64],
  [2, 67, 9, 1, 1, 80],
  [2, 19, 66, 2, 1, 256],
];

for (const causal of [true, false]) {
  test(`attention and its gradients match the oracle over padded sequences, with causal: ${causal}`, async () => {
    const random = seeded(`causal ${causal}`);
    for (const [at, sizes] of SIZES.entries()) {
      // Each size of a head compiles several long shaders, so the two tests share them out.
      if (WITH_SLOW || causal === (at === 0 || at === 2 || at === 3))
        await check(await Object.values(DEVICES)[at % 2](), random, sizes, causal);
    }
    await check(await init(), random, SIZES[2], causal, HalfArray);
  });
}

test("long sequences go in pieces, with the loops written out or not", async () => {
  const [device, random] = [await ownDevice(), seeded("pieces")];
  force(device, "longest.run", 256);
  for (const causal of [true, false]) {
    force(device, "unroll", Number(causal));
    await check(device, random, [2, 75, 300, 2, 1, 8], causal);
  }
  device.destroy();
});

test("thousands of keys, or of queries, all count", async () => {
  const [device, random] = [await init(), seeded("long")];
  await check(device, random, [1, 2, 4500, 1, 1, 128], false);
  await check(device, random, [1, 4500, 70, 1, 1, 16], false);
});

test("the gradients are the slopes of the output", async () => {
  const { make, tensors, grad, problem, args, options } = draw(
    await init(),
    seeded("slopes"),
    [1, 3, 4, 2, 1, 4],
    true,
  );
  const inputs = tensors.map(({ values }) => values);
  const sums = inputs.map((table) => make.matrix(each(table, () => 0)));
  await nn.attentionBackward(...args, grad.gpu, ...sums.map(({ gpu }) => gpu), options);
  const loss = (tables) => total(output(problem, ...tables).map((row, i) => inner(row, grad.values[i])));
  for (const [at, table] of inputs.entries()) {
    const slopes = table.map((row, i) => gradient((moved) => loss(inputs.with(at, table.with(i, moved))), row));
    await sums[at].expect(slopes, 1e-5, 1);
  }
});

test("a length of 0, or one for none, gives NaN in that sequence alone", async () => {
  const device = await init();
  const make = tensorsOn(device, seeded("lengths"));
  const [q, keys, values, out] = [0, 1, 2, 3].map(() => make.randomMatrix(3, 4));
  const args = [device, q.gpu, keys.gpu, values.gpu, make.vector([0, 1, 2 ** 32 - 1], Uint32Array).gpu, 4];
  const [nothing, zeros] = [NaN, 0].map((value) => new Array(4).fill(value));
  await nn.attention(...args, out.gpu, { causal: false });
  await out.expect([nothing, values.values[1], nothing], 2 ** -21);
  const sums = [0, 1, 2].map(() => make.matrix([zeros, zeros, zeros]));
  await nn.attentionBackward(...args, q.gpu, ...sums.map(({ gpu }) => gpu), { causal: false });
  await sums[0].expect([nothing, zeros, nothing], 1e-6, 1);
  await sums[2].expect([zeros, q.values[1], zeros], 2 ** -21);
});

test("no keys give NaN, and no queries nothing", async () => {
  const device = await init();
  const make = tensorsOn(device, seeded("empty"));
  const [[q, sums], none] = [[0, 1].map(() => make.randomMatrix(1, 4)), () => GpuMatrix.zeros(0, 4)];
  const integers = (length) => GpuVector.zeros(length, Uint32Array);
  await nn.attentionBackward(
    device,
    none(),
    q.gpu,
    q.gpu,
    integers(0),
    4,
    none(),
    none(),
    sums.gpu,
    GpuMatrix.zeros(1, 4),
  );
  await sums.expect(sums.values);
  await nn.attentionBackward(device, q.gpu, none(), none(), integers(1), 4, q.gpu, sums.gpu, none(), none(), {
    causal: false,
  });
  await sums.expect([[NaN, NaN, NaN, NaN]]);
  await nn.attentionBackward(device, q.gpu, none(), none(), integers(1), 4, q.gpu, sums.gpu, none(), none());
  await rejects(sums.gpu.read(), "attention: the position 0 is out of range", "OUT_OF_RANGE");
});

test("rows that are not whole sequences are refused", async () => {
  const device = await init();
  const attend = (keyRows, length, options) => {
    const [q, keys, out] = [6, keyRows, 6].map((rows) => GpuMatrix.zeros(rows, 4));
    return nn.attention(device, q, keys, keys, GpuVector.zeros(length, Uint32Array), 4, out, options);
  };
  await rejects(attend(6, 4, { causal: false }), "q must have as many rows for each of 4 sequences; received 6 rows");
  await rejects(attend(7, 6, { sequences: 2 }), "keys must have as many rows for each of 2 sequences; received 7");
  await rejects(attend(6, 6, { sequences: 0 }), "each of 0 sequences");
  await rejects(attend(6, 3, { causal: false, sequences: 2 }), "must be a GpuVector of 2, to match sequences");
  await rejects(attend(6, 2, { sequences: 2 }), "positions must be a GpuVector of 6, to match q");
});
