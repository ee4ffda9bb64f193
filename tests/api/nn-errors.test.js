import { test } from "node:test";
import { BFloat16Array, GpuMatrix, GpuVector, init, nn } from "ferroblas";
import { ownDevice } from "../support/devices.js";
import { count, holds, rejects } from "../support/expect.js";

test("a refusal names the operation, the argument, and what was expected and received", async () => {
  const [device, other] = [await init(), await ownDevice()];
  const v = (length, Type) => GpuVector.zeros(device, length, Type);
  const m = (rows, cols, Type) => GpuMatrix.zeros(device, rows, cols, Type);
  const u = (length) => v(length, Uint32Array);
  const out = GpuVector.from(device, count(6));
  const wide = out.asMatrix(2, 3);
  const rows = [
    ["add", [v(6), v(5), out], "b must be a GpuVector of 6, to match a; received a GpuVector of 5"],
    ["add", [m(3, 2), m(3, 2), wide], "out must be a 3 × 2 GpuMatrix, to match a; received a 2 × 3 GpuMatrix"],
    ["add", [v(6, Float64Array), v(6), out], "b must be of Float64Array, to match a; received one of Float32Array"],
    ["add", [v(6), GpuVector.zeros(other, 6), out], "b belongs to a different GPUDevice"],
    [
      "relu",
      [v(6, BFloat16Array), out],
      "x must be a GpuVector or GpuMatrix of Float32Array; received a GpuVector of 6 (BFloat16Array)",
    ],
    ["relu", [count(6), out], "x must be a GpuVector or GpuMatrix of Float32Array; received a Float32Array"],
    ["relu", [out, v(1).broadcastTo(6)], "out cannot be written, since it is a view that repeats elements"],
    ["relu", [out, out, out], "nothing may follow its 2 arguments"],
    ["scale", [out, NaN], "factor must not be NaN"],
    ["fill", [u(1), -1], "value must be an integer from 0 to 4294967295; received -1"],
    ["softmax", [wide, { axis: 2 }], "axis must be an integer from -2 to 1, for shape [2, 3]; received 2"],
    ["softmax", [wide, { dim: 0 }], "there is no option 'dim'; it has axis"],
    ["padRows", [m(2, 4), wide], "out must be a 2 × 4 GpuMatrix, to match x, or wider"],
    ["addRowBias", [wide, v(2)], "bias must be a GpuVector of 3"],
    ["matmul", [m(2, 4), m(5, 3), wide], "b must be a 4 × 3 GpuMatrix, to match a; received a 5 × 3 GpuMatrix"],
    [
      "swigluBackward",
      [v(6), v(6), v(6), out, out],
      "gateGrad and upGrad must not reference the same GPU buffer elements",
    ],
    ["matmul", [m(2, 4), m(4, 3), wide, { transA: 1 }], "transA must be true or false; received 1"],
    ["linear", [v(4), [m(6, 4), m(2, 5)], [out, v(2)]], "weights[1] must be a 2 × 4 GpuMatrix, to match x"],
    ["linear", [v(4), [m(6, 4), m(6, 4)], out], "out must be a list of 2, to match weights; received 1"],
    ["linear", [v(4), m(6, 4), out, { swiglu: true }], "swiglu needs two weights and one out"],
    ["linear", [v(4), m(6, 4), out, { rmsNorm: v(5) }], "rmsNorm must be a GpuVector of 4, to match x"],
    ["linear", [v(4), m(6, 4), out, { rotary: v(3) }], "rotary and cache need positions"],
    ["linear", [v(4), m(6, 4), out, { positions: u(1) }], "positions needs rotary or cache"],
    ["linear", [v(4), m(6, 4), out, { interleaved: true }], "rotated and interleaved need rotary"],
    ...[
      [{ rotary: v(3) }, "rotated must say how many of the 2 projections rotary turns"],
      [{ rotary: v(3), rotated: 3 }, "rotated must be at most 2"],
      [{ rotary: v(2), rotated: 1 }, "weights must have whole heads of 4 rows, to match rotary; received 6"],
      [{ accumulate: true }, "rotary and cache cannot be used with accumulate or swiglu"],
      [{ positions: u(2) }, "positions must be a GpuVector of 1, to match x"],
      [{ cache: m(5, 3) }, "cache[0] must be a 5 × 2 GpuMatrix"],
      [{ cache: [m(5, 2), m(5, 2)] }, "out and cache must have 2 arrays between them"],
    ].map(([options, phrase]) => [
      "linear",
      [v(4), [m(6, 4), m(2, 4)], out, { positions: u(1), cache: m(5, 2), ...options }],
      phrase,
    ]),
    ["crossEntropyBackward", [v(6), v(6), v(6)], "needs the option predictedGrad, expectedGrad or both"],
    ["softmaxCrossEntropy", [m(6, 2), v(6), out], "labels must be a GpuVector of Uint32Array"],
    ["gather", [m(9, 4), u(2), wide], "out must be a 2 × 4 GpuMatrix, to match table and indices"],
    ["adam", [[out, v(2)], v(6), v(6), v(6), u(1), 0.1], "param, grad, m and v must be lists of one length"],
    ["adam", [[out, v(2)], [v(6), v(3)], [v(6), v(2)], [v(6), v(2)], u(1), 0.1], "grad[1] must be"],
    ["adam", [out, v(6), v(6), v(6), u(1), 0.1, { beta2: 1 }], "beta2 must be less than 1"],
    ["argmax", [m(1, 0), u(1)], "x must have elements to choose from"],
    ["topK", [v(5), out, u(6)], "values must be a GpuVector of 5, to match x, or shorter"],
    ["sample", [v(5), u(1), u(1), { temperature: -1 }], "temperature must not be negative"],
    ["rotary", [wide, v(2), u(2)], "x must have whole heads of 4"],
    [
      "attention",
      [wide, m(4, 3), m(4, 3), u(2), 3, m(2, 3)],
      "headSize must be a multiple of 4, up to 256; received 3",
    ],
    ["attention", [m(1, 12), m(4, 8), m(4, 8), u(1), 4, m(1, 12)], "q must have a multiple of 8 in each row"],
  ];
  for (const [name, args, phrase] of rows)
    await rejects(nn[name](device, ...args), `${name}: ${phrase}`, "INVALID_ARGUMENT");
  await holds(out, count(6));
  other.destroy();
});

test("operands with no elements are no error", async () => {
  const device = await init();
  const [none, sums] = [GpuMatrix.zeros(device, 2, 0), GpuVector.from(device, count(2).fill(9))];
  await Promise.all([nn.relu(device, none), nn.softmax(device, none), nn.rowSum(device, none, sums)]);
  await holds(sums, [0, 0]);
  await nn.linear(device, GpuVector.zeros(device, 0), none, sums, { bias: GpuVector.from(device, count(2)) });
  await holds(sums, [0, 1]);
});
