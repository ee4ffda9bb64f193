// Every export, called rightly but for one or two wild arguments, gives a result or a clear refusal.

import assert from "node:assert";
import { test } from "node:test";
import * as ferroblas from "ferroblas";
import { spy } from "../support/devices.js";
import { ON_PROCESSOR } from "../support/engine.js";
import { count, f32, holds } from "../support/expect.js";
import { PRECISIONS } from "../support/placement.js";
import { seeded } from "../support/random.js";
import { ROUTINES } from "../support/routines.js";
import { isArray, isScalar, isVector } from "../support/settings.js";

const { BFloat16Array, Complex32, Complex64, GpuMatrix, GpuVector, init, nn, QuantizedMatrix } = ferroblas;
const REFUSALS = ["INVALID_ARGUMENT", "TOO_LARGE", "DESTROYED", "UNSUPPORTED", "NOT_INITIALIZED"];
const [N, U32] = ["no-transpose", Uint32Array];
const v = (length, Type) => GpuVector.zeros(length, Type);
const m = (rows, cols, Type) => GpuMatrix.zeros(rows, cols, Type);

function wildValues() {
  const destroyed = v(4);
  destroyed.destroy();
  const numbers = [2 ** 32, 2 ** 32 + 2, 2 ** 53, -(2 ** 53), -1, 0, 1.5, NaN, Infinity, 2n];
  return [
    ...numbers,
    undefined,
    null,
    true,
    "2",
    Symbol("wild"),
    {},
    Object.create(null),
    [],
    [1],
    () => {},
    f32(),
    new Int8Array(4),
    v(0),
    v(3, U32),
    m(0, 2),
    v(4).asBatch(1, 2, 2),
    v(0).asBatch(0, 2, 2),
    destroyed,
  ];
}

/** Options are spoiled one at a time, as arguments are. */
function spoil(args, random, wild) {
  const at = random.word() % (args.length + 1);
  const keys = args[at]?.constructor === Object ? Object.keys(args[at]) : [];
  const value = random.pick(wild);
  return Object.assign([...args], {
    [at]: keys.length > 0 && random.word() % 4 ? { ...args[at], [random.pick(keys)]: value } : value,
  });
}

const covered = new Set();

/** `calls` gives each function's name, the function, and arguments that are right for it. */
function survives(title, rounds, calls) {
  test(title, async () => {
    const [device, random] = [await init(), seeded(title)];
    const [wild, uncaptured] = [wildValues(), []];
    const listener = ({ error }) => uncaptured.push(error.message);
    device.addEventListener("uncapturederror", listener);
    const { createBuffer } = await spy(device, ["createBuffer"], async () => {
      for (const [name, call, args] of calls(device)) {
        covered.add(name.split(".")[0]);
        const attempt = async (given) => call(...given);
        const attempts = Array.from({ length: rounds }, (_, round) => {
          const given = spoil(round % 3 ? args : spoil(args, random, wild), random, wild);
          return attempt(given).catch((error) =>
            assert.ok(REFUSALS.includes(error.code), `${name}, round ${round}: ${error.stack}`),
          );
        });
        await Promise.all([attempt(args), ...attempts]);
      }
    });
    assert.ok(
      createBuffer.every(([{ size }]) => size <= 1 << 20),
      "an absurd size was allocated",
    );
    await holds(GpuVector.from(f32(7)), [7]);
    device.removeEventListener("uncapturederror", listener);
    assert.deepStrictEqual(uncaptured, []);
  });
}

function validArguments({ args, precision, storage, reals, level }, onGpu) {
  const { Host, Complex } = PRECISIONS[precision];
  const words = {
    uplo: "lower",
    diag: "unit",
    side: "left",
    trans: N,
    transA: N,
    transB: N,
    k: 1,
    kl: 0,
    ku: 1,
    param: new Host(5),
  };
  const given = args.flatMap((arg) => {
    if (isScalar(arg)) return Complex && !reals?.includes(arg) ? new Complex(2, 1) : 2;
    if (!isArray(arg)) return [words[arg] ?? 2];
    const isPacked = arg === "A" && storage === "packed";
    const array = onGpu ? (isVector(arg) || isPacked ? v(4, Host) : m(2, 2, Host)) : new Host(4);
    return isPacked ? [array] : [array, isVector(arg) ? 1 : 2];
  });
  return level > 1 ? [...given, "row-major"] : given;
}

survives("the routines of BLAS", 60, (device) => [
  ...ROUTINES.map((routine, at) => [
    routine.name,
    ferroblas[routine.name],
    [device, ...validArguments(routine, at % 3 > 0)],
  ]),
  ...Object.entries(PRECISIONS).map(([letter, { Host, Complex }]) => {
    const [name, one, stack] = [
      `${letter}gemmStridedBatched`,
      Complex ? new Complex(1, 0) : 1,
      () => [v(8, Host), 2, 4],
    ];
    return [name, ferroblas[name], [device, N, N, 2, 2, 2, one, ...stack(), ...stack(), one, ...stack(), 2]];
  }),
]);

// The precisions share their checks, so all but f32 get empty problems, which compile nothing.
survives("the routines of LAPACK", 60, (device) =>
  Object.entries(PRECISIONS).flatMap(([letter, { Host, Complex }], at) => {
    const [n, Real] = [letter === "s" ? 2 : 0, at % 2 ? Float64Array : Float32Array];
    const [A, B, C] = [0, 1, 2].map(() => [m(2, 2, Host), 2]);
    const [pivots, tau, values, info] = [v(2, U32), v(2, Host), v(2, Real), v(1, U32)];
    const table = [
      ["potrf potri", ["lower", n, ...A]],
      ["potrs posv", ["upper", n, n, ...A, ...B]],
      ["getrf", [n, n, ...A, pivots]],
      ["getrs", [N, n, n, ...A, pivots, ...B]],
      ["getri", [n, ...A, pivots]],
      ["gesv", [n, n, ...A, pivots, ...B]],
      ["geqrf", [n, n, ...A, tau]],
      [Complex ? "ungqr" : "orgqr", [n, n, n, ...A, tau]],
      [Complex ? "unmqr" : "ormqr", ["left", N, n, n, n, ...A, tau, ...B]],
      ["gels", [N, n, n, n, ...A, ...B]],
      [Complex ? "heevd" : "syevd", ["vectors", "lower", n, ...A, values]],
      ["gesvd", ["all", "thin", n, n, ...A, values, ...B, ...C]],
    ];
    if (letter === "d")
      table.push(
        ["sgesv", [n, n, ...A, pivots, ...B, ...C, v(1, Real)]],
        ["sposv", ["lower", n, n, ...A, ...B, ...C, v(1, Real)]],
      );
    return table.flatMap(([names, args]) =>
      names.split(" ").map((name) => [letter + name, ferroblas[letter + name], [device, ...args, info, "row-major"]]),
    );
  }),
);

survives("the operations of nn", 60, (device) => {
  const [a, b, c, d, x, y, labels, one] = [m(4, 4), m(4, 4), m(4, 4), m(4, 4), v(4), v(4), v(4, U32), v(1, U32)];
  const table = [
    ["clear", [a]],
    ["relu gelu silu sigmoid copy accumulate padRows", [a, b]],
    [
      "add subtract multiply divide swiglu reluBackward geluBackward siluBackward sigmoidBackward dropoutBackward crossEntropy",
      [a, b, c],
    ],
    ["fill scale", [a, 2]],
    ["rowSum addBias addRowBias addBiasBackward addRowBiasBackward", [a, x]],
    ["matmul", [a, b, c, { transA: true, transB: false, accumulate: true }]],
    ["linear", [x, [a], [y], { bias: v(4), accumulate: false, swiglu: false }]],
    [
      "linear",
      [
        x,
        [a],
        [],
        { rmsNorm: v(4), epsilon: 0.5, rotary: v(2), rotated: 1, interleaved: true, positions: one, cache: [b] },
      ],
    ],
    ["softmax", [a, b, { axis: 0 }]],
    ["softmaxBackward", [a, b, c, { axis: 1 }]],
    ["crossEntropyBackward", [a, b, c, { predictedGrad: d }]],
    ["softmaxCrossEntropy", [a, labels, x, { axis: 1, logitsGrad: b }]],
    ["gather scatter", [a, labels, b]],
    ["argmax", [a, labels, { axis: 0 }]],
    ["topK", [x, y, labels]],
    ["sample", [a, one, labels, { temperature: 1 }]],
    ["sgd", [a, b, 0.1]],
    ["adam", [a, b, c, d, one, 0.1, { beta1: 0.5, beta2: 0.5, epsilon: 1, weightDecay: 0 }]],
    ["rmsNorm", [a, x, b, { epsilon: 1 }]],
    ["layerNorm", [a, x, y, b, { epsilon: 1 }]],
    ["rotary", [a, v(2), labels, b, { interleaved: true }]],
    ["attention", [a, b, c, labels, 4, d, { scale: 1 }]],
    ["attention", [a, b, c, v(2, U32), 4, d, { causal: false, sequences: 2 }]],
    ["attentionBackward", [a, a, a, labels, 4, a, b, c, d, { scale: 1, causal: true, sequences: 2 }]],
    ["gelu", [a, b, { exact: true }]],
    ["swigluBackward", [a, a, b, c, d]],
    ["rmsNormBackward", [a, x, b, c, { weightGrad: y, epsilon: 1 }]],
    ["layerNormBackward", [a, x, b, c, { weightGrad: y, biasGrad: v(4), epsilon: 1 }]],
    ["rotaryBackward", [a, v(2), labels, b, { interleaved: true }]],
    ["sigmoidCrossEntropy", [a, b, c, { logitsGrad: d }]],
    ["dropout", [a, 0.5, one, b, { mask: c }]],
    ["clipByGlobalNorm", [[a, x], 1, { norm: v(1) }]],
  ];
  return table.flatMap(([names, args]) => names.split(" ").map((name) => [name, nn[name], [device, ...args]]));
});

survives("the classes and helpers", 150, (device) => {
  const [vector, matrix, blocks] = [v(4), m(2, 2), new Uint8Array(34)];
  const exported = (name, ...args) => [name, ferroblas[name], args];
  const nameOf = (owner) => Object.keys(ferroblas).find((name) => ferroblas[name] === owner) ?? "array";
  const method = (owner, name, ...args) => [`${nameOf(owner)}.${name}`, owner[name].bind(owner), args];
  const constructed = (name) => [name, (...args) => new ferroblas[name](...args), [2]];
  const refused = (name) => [
    name,
    (...args) => assert.rejects(async () => new ferroblas[name](...args).read(), { code: "INVALID_ARGUMENT" }),
    [{}],
  ];
  return [
    method(GpuVector, "from", device, count(4)),
    method(GpuVector, "zeros", device, 4, Float64Array),
    ...(ON_PROCESSOR
      ? []
      : [method(GpuVector, "wrap", device, vector.buffer, 2, { dtype: Float32Array, byteOffset: 4 })]),
    method(GpuMatrix, "from", device, count(4), 2, 2, 2, "row-major"),
    method(GpuMatrix, "zeros", device, 2, 2, Float32Array, "column-major"),
    method(QuantizedMatrix, "from", device, blocks, 1, 32, "Q8_0"),
    ...[BFloat16Array, ferroblas.HalfArray].map((Type) => method(Type, "fromFloats", [1, 2])),
    ...[vector, matrix].flatMap((array) => [method(array, "write", count(4)), method(array, "read", count(4))]),
    method(vector, "subarray", 1, 3),
    method(vector, "asMatrix", 2, 2, "row-major"),
    method(vector, "asBatch", 2, 1, 2, "row-major"),
    method(vector.asBatch(2, 1, 2), "at", 1),
    method(matrix, "block", 1, 1, 1, 1),
    ...["row", "column"].map((name) => method(matrix, name, 1)),
    ...["Complex32Array", "Complex64Array"].map(constructed),
    ...["GpuVector", "GpuMatrix", "GpuBatch", "QuantizedMatrix", "Program"].map(refused),
    exported("quantize", count(32), "Q4_0"),
    exported("dequantize", blocks, "Q8_0"),
    ...["randomFloat32Array", "randomFloat64Array"].map((name) => exported(name, 2, 0, 1, 1)),
    exported("randomTriangularFloat32Array", 2, 2, "upper", 0, 1, 2, 3, "row-major"),
    ...["srotg", "drotg", "srotmg", "drotmg"].map((name) => exported(name, 1, 2, 3, 4)),
    exported("crotg", new Complex32(1, 2), new Complex32(3, 4)),
    exported("zrotg", new Complex64(1, 2), new Complex64(3, 4)),
    exported("record", device, () => nn.relu(device, vector)),
    exported("prepare", device, () => nn.relu(device, vector)),
    // Any `seconds` that it accepted would be spent, so tune.test.js tries that option.
    [
      "tune",
      ON_PROCESSOR
        ? (gpu, options) => assert.rejects(ferroblas.tune(gpu, options))
        : (gpu, options) => ferroblas.tune(gpu, { ...options, seconds: 1e-9 }),
      [device, { onProgress() {}, signal: undefined }],
    ],
    exported("flush", device),
    exported("gpuName", device),
    exported("deviceInfo", device),
    ["cleanup", (value) => ferroblas.cleanup(value ?? null), [null]],
    exported("init", { powerPreference: "high-performance", requiredFeatures: [], profile: null, fallback: undefined }),
  ];
});

test("no export was left out", () => {
  // The complex numbers check nothing, as wgblas's do not. math-arrays.test.js tries the functions of `math`.
  assert.deepStrictEqual(
    Object.keys({ ...ferroblas, ...nn })
      .filter((name) => !covered.has(name))
      .sort(),
    ["Complex32", "Complex64", "GpuArray", "math", "nn"],
  );
});
