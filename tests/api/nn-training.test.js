// The gradients of a transformer's other parts, and what else training needs. Slopes come from finite differences.

import assert from "node:assert";
import { test } from "node:test";
import { GpuMatrix, GpuVector, init, nn, record } from "ferroblas";
import { f32, holds, rejects, u32 } from "../support/expect.js";
import { exactGelu, gradient, normalCdf, rotated, sigmoid, silu, slope } from "../support/functions.js";
import { seeded } from "../support/random.js";
import { each, inner, SHAPES, tensorsOn, total, turned } from "../support/tensors.js";

const plus = (tensor, change) => each(tensor.values, (before, i, j) => before + change(i, j));

for (const name of ["rmsNorm", "layerNorm"]) {
  test(`${name}Backward adds the slopes for x, the weights and any bias`, async () => {
    const [device, random, isCentred] = [await init(), seeded(name), name === "layerNorm"];
    for (const [rows, cols] of [...SHAPES, [2, 20_001]]) {
      const make = tensorsOn(device, random);
      const [x, grad, xGrad] = [0, 1, 2].map(() => make.randomMatrix(rows, cols, Float32Array, [-1, 3]));
      const [weight, weightGrad, biasGrad] = [0, 1, 2].map(() => make.randomVector(cols));
      const options = { epsilon: 0.125, weightGrad: weightGrad.gpu, ...(isCentred && { biasGrad: biasGrad.gpu }) };
      await nn[`${name}Backward`](device, x.gpu, weight.gpu, grad.gpu, xGrad.gpu, options);
      const normed = (row) => {
        const mean = isCentred ? total(row) / cols : 0;
        const centred = row.map((value) => value - mean);
        const spread = Math.sqrt(inner(centred, centred) / cols + 0.125);
        return centred.map((value) => value / spread);
      };
      const [found, weighted] = [await xGrad.read(), each(grad.values, (value, _, j) => value * weight.values[j])];
      // A slope costs a whole row, so a long row has only some of its elements checked.
      const expected = plus(xGrad, (i, j) =>
        cols > 200 && j % 499 !== 0 && j !== cols - 1
          ? found[i][j] - xGrad.values[i][j]
          : slope((value) => inner(normed(x.values[i].with(j, value)), weighted[i]), x.values[i][j], 1e-4),
      );
      await xGrad.expect(expected, 1e-5, 2, name);
      const [columns, grads] = [turned(x.values.map(normed)), turned(grad.values)];
      await weightGrad.expect(
        weightGrad.values.map((before, j) => before + inner(columns[j], grads[j])),
        2e-6,
        rows + 2,
      );
      await biasGrad.expect(
        biasGrad.values.map((before, j) => before + (isCentred ? total(grads[j]) : 0)),
        2e-6,
        rows + 2,
      );
    }
  });
}

test("rotaryBackward adds the slopes, for both pairings", async () => {
  const [device, random] = [await init(), seeded("rotary")];
  for (const [rows, half, heads, interleaved] of [
    [1, 1, 1, false],
    [7, 5, 3, true],
    [33, 8, 2, false],
  ]) {
    const make = tensorsOn(device, random);
    const [frequencies, positions] = [make.randomVector(half), make.randomVector(rows, Uint32Array, [0, 5000])];
    const [grad, xGrad] = [0, 1].map(() => make.randomMatrix(rows, 2 * half * heads));
    await nn.rotaryBackward(device, grad.gpu, frequencies.gpu, positions.gpu, xGrad.gpu, { interleaved });
    const slopes = grad.values.map((row, i) =>
      gradient((x) => inner(rotated(x, positions.values[i], frequencies.values, interleaved), row), row),
    );
    await xGrad.expect(
      plus(xGrad, (i, j) => slopes[i][j]),
      4e-6,
      2,
    );
  }
});

test("swigluBackward adds both slopes", async () => {
  const [device, random] = [await init(), seeded("swiglu")];
  for (const [rows, cols] of SHAPES.slice(3, 6)) {
    const make = tensorsOn(device, random);
    const all = [0, 1, 2, 3, 4].map(() => make.randomMatrix(rows, cols, Float32Array, [-5, 5]));
    await nn.swigluBackward(device, ...all.map(({ gpu }) => gpu));
    const [gate, up, grad] = all.map(({ values }) => values);
    await all[3].expect(
      plus(all[3], (i, j) => slope(silu, gate[i][j]) * up[i][j] * grad[i][j]),
      4e-6,
      5,
    );
    await all[4].expect(
      plus(all[4], (i, j) => silu(gate[i][j]) * grad[i][j]),
      4e-6,
      5,
    );
  }
});

test("the exact GELU is x · Φ(x), also far into its tail, and has that slope", async () => {
  const device = await init();
  const make = tensorsOn(device, seeded("gelu"));
  assert.ok(Math.abs(normalCdf(-1) - 0.15865525393145707) < 1e-13);
  const x = make.vector(Array.from({ length: 1601 }, (_, at) => (at - 800) / 67));
  const [out, grad, xGrad] = [0, 1, 2].map(() => make.randomVector(1601));
  await nn.gelu(device, x.gpu, out.gpu, { exact: true });
  // Beside the value itself, the error is that of the exponential's argument, which grows as x².
  await out.expect(x.values.map(exactGelu), 3e-5);
  await out.expect(x.values.map(exactGelu), 5e-7, 1);
  await nn.geluBackward(device, x.gpu, grad.gpu, xGrad.gpu, { exact: true });
  await xGrad.expect(
    xGrad.values.map((before, at) => before + grad.values[at] * slope(exactGelu, x.values[at], 1e-4)),
    2e-6,
    1,
  );

  const far = make.vector([-Infinity, -3e38, -20, 20, 3e38, Infinity, NaN]);
  const [ones, slopes] = [1, 0].map((value) => make.vector(far.values.map(() => value)));
  await nn.geluBackward(device, far.gpu, ones.gpu, slopes.gpu, { exact: true });
  await slopes.expect([0, 0, 0, 1, 1, 1, NaN]);
  await nn.gelu(device, far.gpu, { exact: true });
  await far.expect(far.values.map((value) => Math.max(value, 0)));
});

test("sigmoidCrossEntropy gives the loss and adds its slope, for any logit", async () => {
  const device = await init();
  const make = tensorsOn(device, seeded("logistic"));
  const [logits, expected, loss, grad] = [
    [-12, 12],
    [0, 1],
    [0, 1],
    [0, 1],
  ].map((range) => make.randomMatrix(33, 17, Float32Array, range));
  await nn.sigmoidCrossEntropy(device, logits.gpu, expected.gpu, loss.gpu, { logitsGrad: grad.gpu });
  const lossAt = (z, y) => -y * Math.log(sigmoid(z)) - (1 - y) * Math.log(sigmoid(-z));
  await loss.expect(
    each(logits.values, (z, i, j) => lossAt(z, expected.values[i][j])),
    4e-6,
  );
  await grad.expect(
    plus(grad, (i, j) => slope((z) => lossAt(z, expected.values[i][j]), logits.values[i][j])),
    2e-6,
    1,
  );

  const far = make.vector([30, -30, 1e30, Infinity, -Infinity, Infinity, NaN]);
  await nn.sigmoidCrossEntropy(device, far.gpu, make.vector([1, 0, 0, 1, 0, 0, 1]).gpu, far.gpu);
  await far.expect([Math.exp(-30), Math.exp(-30), 1e30, 0, 0, Infinity, NaN], 1e-5);
});

test("dropout drops its share, by the seed and the place alone, and its mask gives the gradient", async () => {
  const [device, random] = [await init(), seeded("dropout")];
  const masks = [];
  for (const [start, aligned] of [
    [7, true],
    [7, false],
    [8, true],
  ]) {
    const [make, seed] = [tensorsOn(device, random, aligned), GpuVector.from(u32(start))];
    const [x, out, mask, xGrad] = [0, 1, 2, 3].map(() => make.randomMatrix(101, 203));
    await nn.dropout(device, x.gpu, 0.75, seed, out.gpu, { mask: mask.gpu });
    const factors = await mask.read();
    masks.push(factors.flat());
    await out.expect(each(x.values, (value, i, j) => value * factors[i][j]));
    await nn.dropoutBackward(device, mask.gpu, x.gpu, xGrad.gpu);
    await xGrad.expect(
      plus(xGrad, (i, j) => factors[i][j] * x.values[i][j]),
      2 ** -23,
    );
    seed.write(u32(start));
    await nn.dropout(device, x.gpu, GpuVector.from(f32(0.75)), seed);
    await x.expect(await out.read());
  }
  assert.deepStrictEqual([new Set(masks[0]), masks[1]], [new Set([0, 4]), masks[0]]);
  // Five standard deviations. Neighbours, and the masks of other seeds, are independent.
  const mean = (values) => total(values) / values.length;
  assert.ok(Math.abs(mean(masks[0]) - 1) < 0.06);
  for (const other of [masks[2], masks[0].slice(1), masks[0].slice(203)])
    assert.ok(Math.abs(mean(other.map((factor, at) => factor * masks[0][at])) - 1) < 0.14);
});

test("each run of a program drops other elements; a rate of 0 drops none, and one of 1 is refused", async () => {
  const device = await init();
  const [ones, out, seed] = [GpuVector.from(new Float32Array(99).fill(1)), GpuVector.zeros(99), GpuVector.from(u32(1))];
  const program = await record(device, () => nn.dropout(device, ones, 0.5, seed, out));
  const draw = () => program.run().then(() => out.read());
  assert.notDeepStrictEqual(await draw(), await draw());
  await nn.dropout(device, ones, 0, seed, out);
  await holds(out, await ones.read());
  await rejects(nn.dropout(device, ones, 1, seed), "rate must be less than 1");
  await nn.dropout(device, ones, GpuVector.from(f32(1.5)), seed, out);
  await holds(out, new Array(99).fill(NaN));
});

test("clipByGlobalNorm scales a whole list by one factor, or leaves it", async () => {
  const [device, random] = [await init(), seeded("clip")];
  for (const [most, size] of [
    [1, 2],
    [1e4, 2],
    [3, 1e30],
  ]) {
    const make = tensorsOn(device, random, false);
    const grads = SHAPES.map(([rows, cols]) => make.randomMatrix(rows, cols, Float32Array, [-size, size]));
    const [vector, norm] = [make.randomVector(77), make.vector([0])];
    await nn.clipByGlobalNorm(device, [vector.gpu, GpuMatrix.zeros(0, 3), ...grads.map(({ gpu }) => gpu)], most, {
      norm: norm.gpu,
    });
    const all = [vector, ...grads].flatMap(({ values }) => values.flat());
    const before = Math.sqrt(inner(all, all));
    const [factor, tolerance] = before > most ? [most / before, 2e-6] : [1, 0];
    await norm.expect([before], 2e-6);
    await vector.expect(
      vector.values.map((value) => value * factor),
      tolerance,
    );
    for (const grad of grads)
      await grad.expect(
        each(grad.values, (value) => value * factor),
        tolerance,
      );
  }
});

test("clipByGlobalNorm takes a model's many gradients, hides no overflow, and refuses a repeat", async () => {
  const device = await init();
  const ones = (length) => Array.from({ length }, () => GpuVector.from(f32(1)));
  const many = ones(256);
  await nn.clipByGlobalNorm(device, many, 4);
  await holds(many[255], [0.25]);
  await nn.clipByGlobalNorm(device, [many[0], GpuVector.from(f32(Infinity))], 1);
  await holds(many[0], [NaN]);
  await rejects(nn.clipByGlobalNorm(device, [many[1], many[1]], 1), "must not reference the same");
  await rejects(nn.clipByGlobalNorm(device, [], 1), "at least one");
  await rejects(nn.clipByGlobalNorm(device, ones(4097), 1), "a list of 4097, which is over the limit of 4096");
});
