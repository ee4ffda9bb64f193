// What a function may do while it is being differentiated, what is refused, and what becomes of the memory.

import assert from "node:assert";
import { before, test } from "node:test";
import { GpuMatrix, GpuVector, init, nn, record, saxpy, sscal } from "ferroblas";
import { customGrad, grad, hessian, jacobian, stopGradient, valueAndGrad } from "ferroblas/grad";
import {
  argmax,
  array,
  expr,
  filter,
  iterate,
  keep,
  linalg,
  matmul,
  random,
  scope,
  sum,
  take,
  zeros,
} from "ferroblas/math";
import { countBuffers } from "../../bench/count-buffers.js";
import { ownDevice, spy } from "../support/devices.js";
import { gpuTest } from "../support/engine.js";
import { f32, holds, rejects, throws, u32 } from "../support/expect.js";
import { near } from "./differences.js";

let device;
before(async () => {
  device = await init();
});

const dot = (a, b) => expr.sum`${a} * ${b}`;
const isFreed = (x) => rejects(x.read(), "destroyed", "DESTROYED");

test("a Gaussian process's misfit, whose gradient has a closed form at two points", async () => {
  const [t, y] = [array([0, 1]), array([1, -1])];
  const misfit = ({ width, noise }) => {
    const K = expr`exp(-(((${t.slice`:, None`} - ${t}) / ${width}) ** 2)) + (row == col ? ${noise} : 0)`;
    const L = linalg.cholesky(K);
    return expr`${matmul(y, linalg.choleskySolve(L, y))} / 2 + ${expr.sum()`log(${L.diagonal()})`}`;
  };
  const { value, grad } = valueAndGrad(misfit)({ width: array([1]), noise: array([0.1]) });
  // The eigenvalues of K, of which y has only the first's vector.
  const [low, high] = [1.1 - Math.exp(-1), 1.1 + Math.exp(-1)];
  const [byLow, byHigh] = [0.5 / low - 1 / low ** 2, 0.5 / high];
  await near(
    [value, grad.width, grad.noise],
    [1 / low + Math.log(low * high) / 2, (byHigh - byLow) * 2 * Math.exp(-1), byLow + byHigh],
    1e-14,
  );
});

test("only the argument varies, even where other arrays are the same memory", async () => {
  const x = array(f32(1, 2, 3));
  await near(grad((own) => dot(own, x))(x), [1, 2, 3]);
  const found = grad(
    ({ a, b, views, unused }, scale) =>
      expr`${scale} * ${dot(a, b)} + ${dot(...views)} + 0 * ${stopGradient(unused).at(0)}`,
  )({ a: x, b: x, views: [x.slice`1:`, x.slice`::-2`], unused: x }, 10);
  await near([found.a, found.b, ...found.views, found.unused], [10, 20, 30, 10, 20, 30, 3, 1, 2, 3, 0, 0, 0]);
  const byColumns = GpuMatrix.from(device, f32(1, 2, 3, 4), 2, 2, 2, "column-major");
  await near(grad((own) => dot(own.asVector(), array(f32(1, 2, 3, 4))))(byColumns), [1, 3, 2, 4]);
  // Each gradient has memory of its own.
  const [first, second] = grad(([a, b]) => sum(expr`${a} + ${b}`))([x, x]);
  first.write(f32(7, 7, 7));
  first.destroy();
  await holds(second, [1, 1, 1]);
  await near(Object.values(valueAndGrad((own) => own.at(1))(x)), [2, 0, 1, 0]);
  await near(grad((own) => dot(own, stopGradient({ own }).own))(x), [1, 2, 3]);
  await near(grad((own) => take(own, argmax(own)))(x), [0, 0, 1]);
  await near(grad((a) => dot(a, grad((b) => dot(expr`${a} * ${b}`, b))(a)))(x), [6, 24, 54]);
});

test("an operand that is overwritten or destroyed afterwards counts as it was", async () => {
  const x = array(f32(1, 1));
  const target = zeros(2);
  const changes = [
    (c) => c.write(f32(9, 9)),
    (c) => expr.into(c.slice`1:`)`9`,
    (c) => random.uniform(2, { out: c }),
    (c) => sscal(device, 2, 9, c, 1),
    (c) => nn.fill(device, c, 9),
    () => program.run(),
    (c) => {
      c.destroy();
      for (let at = 0; at < 40; at++) expr`${x} * 9`;
    },
  ];
  const program = await record(device, () => nn.fill(device, target, 9));
  for (const change of changes) {
    target.write(f32(2, 3));
    const fn = (x) => {
      const result = scope(() => dot(expr`${x} * ${target}`, x));
      change(target);
      return result;
    };
    await near(grad(fn)(x), [4, 6], 0, String(change));
  }
  const picking = (x) => {
    const indices = array(u32(1));
    const picked = take(x, indices);
    indices.write(u32(0));
    return picked;
  };
  await near(grad(picking)(x), [0, 1]);
});

gpuTest("what no gradient can follow is refused, with the call and the cause", async () => {
  const [x, other] = [array(f32(1, 2)), zeros(2)];
  const [wrapped, program] = [
    GpuVector.wrap(device, other.buffer, 2),
    await record(device, () => nn.scale(device, other, 2)),
  ];
  const doubled = (x) => expr`2 * ${x}`;
  const caught = (promise) => promise.catch(() => {});
  const refusals = [
    [(x) => saxpy(device, 2, 1, x, 1, other, 1), "saxpy: it has no gradient, and an operand depends on the argument"],
    [(x) => nn.relu(device, doubled(x)), "relu: it has no gradient"],
    [(x) => nn.linear(device, other, zeros([2, 2]), zeros(2), { bias: x }), "linear: it has no gradient"],
    [(x) => nn.clear(device, stopGradient(doubled(x))), "clear: it would overwrite an array that depends on"],
    [(x) => expr.into(other)`${x}` && program.run(), "run: it has no gradient"],
    [(x) => expr.into(x)`0`, "expr: it would overwrite the argument"],
    [() => x.write(f32(0, 0)), "write: it would overwrite the argument"],
    [(x) => expr.into(stopGradient(doubled(x)))`0`, "by another name"],
    [(x) => expr.into(other)`${x}` && sum(wrapped), "sum: an operand wraps the buffer of another array"],
    [(x) => sum(x).item() > 0, "item: the array depends on the argument"],
    [(x) => x.toArray(), "no gradient can follow it off the GPU"],
    [(x) => doubled(x).buffer, "buffer: the array depends on"],
    [
      (x) => sum(caught(filter(x, other))),
      "filter: it has no gradient, since the size of what it keeps depends on the data",
    ],
    [(x) => caught(iterate(x, doubled, { max: 2 })), "record and iterate cannot be used"],
    [
      (x) =>
        customGrad(
          (y) => dot(x, y),
          () => null,
        )(other),
      "customGrad: forward uses an array that varies",
    ],
  ];
  for (const [action, phrase] of refusals)
    throws(() => grad((own) => [action(own), sum(own)][1])(x), phrase, "NOT_DIFFERENTIABLE");
  throws(() => grad(() => sum(x))(x), "grad: the function does not use its first argument", "NOT_DIFFERENTIABLE");
  await holds(x, [1, 2]);

  let seen;
  const looking = (x) => {
    seen = stopGradient(doubled(x)).toArray();
    return sum(x);
  };
  await near(grad(looking)(x), [1, 1]);
  assert.deepStrictEqual(await seen, [2, 4]);
});

test("mistakes in the function, its argument and its result", () => {
  const [x, gone] = [zeros(2), zeros(2)];
  gone.destroy();
  const mistakes = [
    [() => grad(3), "grad: expected a function; received 3"],
    [() => valueAndGrad(async (x) => sum(x)), "valueAndGrad: the function must not be async"],
    [() => grad((x) => Promise.resolve(sum(x)))(x), "must not be async or return a promise"],
    [() => grad((x) => x)(x), "grad: the function must return one real number, in a GPU array; received shape [2]"],
    [
      () => hessian((x) => void sum(x))(x),
      "hessian: the function must return one real number, in a GPU array; received undefined",
    ],
    [() => grad((x) => expr.sum`${x} * I`)(x), "received a complex one"],
    [() => grad(argmax)(x), "the function's result must have floats"],
    [() => grad(sum)([1, 2]), "grad: params[0] must be a GPU array"],
    [() => grad(sum)({}), "params must have at least one GPU array"],
    [() => grad(sum)({ ids: array(u32(1)) }), "params.ids must have floats"],
    [() => jacobian((x) => expr`${x} * I`)(x), "jacobian: what is differentiated must be real"],
    [() => grad((x) => sum(x, { axis: 4 }))(x), "sum: axis must be"],
    [() => grad(customGrad(sum, (grad) => grad))(x), "backward must give an array of shape [2] for argument 1"],
  ];
  for (const [mistake, phrase] of mistakes) throws(mistake, phrase, "INVALID_ARGUMENT");
  throws(() => grad(sum)(gone), "grad: params has been destroyed", "DESTROYED");
  const long = (x) => expr(["const a = ", `; ${"lgamma(".repeat(200)}a${")".repeat(200)}`], x);
  throws(() => grad(long)(zeros(1)), "the derivative of an expression has more than 8000 terms", "TOO_LARGE");
  throws(() => hessian(sum)(zeros(5000)), "5000 results and 5000 parameters are too many", "TOO_LARGE");
});

test("customGrad may use nn, pass a gradient straight through, and have a derivative itself", async () => {
  const sigmoid = customGrad(
    (x) => {
      const out = zeros(x.shape);
      nn.sigmoid(device, x, out);
      return out;
    },
    (grad, _, y) => expr.into(grad)`${grad} * ${y} * (1 - ${y})`,
  );
  const x = array(f32(0, Math.log(3)));
  await near(grad((x) => sum(expr`${sigmoid(x)} + ${x}`))(x), [1.25, 1.1875], 1e-6);
  await near(hessian((x) => sum(sigmoid(x)))(x), [0, 0, 0, -3 / 32], 1e-6);
  const rounded = customGrad(
    (step, x, y) => ({ whole: expr`round(${x} / ${step})`, same: y }),
    ({ whole }, [step]) => [null, expr`${whole} / ${step}`, null],
  );
  await near(grad((x) => dot(...Object.values(rounded(0.5, x, x))))(array(f32(1, 2))), [2, 4]);
});

test("it frees all but its results and what is kept, also when the function throws", async () => {
  const [x, made] = [array(f32(1, 2)), []];
  let kept;
  const fn = (x, fails) => {
    made.push(expr`${x} * ${x}`);
    kept = keep(expr`${made.at(-1)} + 1`);
    if (fails) throw new RangeError("mine");
    return dot(made.at(-1), kept);
  };
  scope(() => void made.push(...Object.values(valueAndGrad(fn)(x))));
  assert.throws(() => grad(fn)(x, true), RangeError);
  for (const one of made) await isFreed(one);
  await holds(kept, [2, 5]);

  const spectral = (A) =>
    (({ values, vectors }) => dot(expr`${vectors} * ${vectors}`, values))(linalg.eigh(matmul(A, A.T)));
  const A = array([f32(1, 2), f32(3, 5)]);
  const round = async () => {
    for (let at = 0; at < 40; at++) scope(() => void [grad(spectral)(A), hessian(fn)(x), kept.destroy()]);
    await x.read();
  };
  for (const _ of [0, 1, 2]) await round();
  const calls = await spy(device, ["createBuffer"], round);
  assert.ok(calls.createBuffer.length < 30, `${calls.createBuffer.length} buffers`);
});

gpuTest("a program reuses the memory of what it has freed, and gives it all back", async () => {
  const own = await ownDevice();
  const [bytes, size, depth] = [countBuffers(own), 2 ** 16, 12];
  const x = expr`${zeros(size, { device: own })} + 1`;
  const chain = (x) =>
    sum(
      Array(depth)
        .fill()
        .reduce((y) => scope(() => expr`${expr`${y} * ${y}`} * 1 + 0`), x),
    );
  await grad(chain)(x).read();
  const before = { ...bytes };
  let found;
  const program = await record(own, () => {
    found = grad(chain)(x);
  });
  // One array for each square's operand, and a few for the rest.
  assert.ok(bytes.ever - before.ever <= (depth + 4) * 4 * size, `${(bytes.ever - before.ever) / 4 / size} arrays`);
  for (const _ of [0, 1]) await program.run().then(() => holds(found, Array(size).fill(2 ** depth)));
  const live = bytes.live;
  program.destroy();
  await isFreed(found);
  await x.read();
  assert.ok(live - bytes.live >= depth * 4 * size, `${live - bytes.live} bytes were freed`);
  own.destroy();
});
