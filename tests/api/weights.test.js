// Weights from files that a page holds. tests/weights has folders, servers and damaged files.

import assert from "node:assert";
import { test } from "node:test";
import {
  BFloat16Array,
  dequantize,
  GpuMatrix,
  GpuVector,
  HalfArray,
  init,
  math,
  QuantizedMatrix,
  quantize,
} from "ferroblas";
import { openWeights } from "ferroblas/weights";
import { madeUpBlocks } from "../../pkg-template/check/blocks.js";
import { spy } from "../support/devices.js";
import { count, f32, holds, rejects, same, u32 } from "../support/expect.js";
import { asFiles, gguf, safetensors } from "../support/model-files.js";

const valuesOf = async (array) => (await math.astype(array, Float32Array).read()).map((value) => value + 0);

test("every type and rank of safetensors arrives whole, however it is aligned", async () => {
  const tensors = [
    ["odd", "F16", [3], HalfArray.fromFloats([1.5, -2, 6e-8])],
    ["matrix", "F32", [2, 3], count(6)],
    ["scalar", "F64", [], Float64Array.of(0.1)],
    ["kernel", "BF16", [2, 2, 5], BFloat16Array.fromFloats(count(20))],
    ["empty", "F32", [0, 4], f32()],
    ["__proto__", "U32", [1], u32(2 ** 32 - 1)],
    // More than one piece.
    ["long", "F16", [1_100_001], HalfArray.from({ length: 1_100_001 }, (_, at) => at % 30_011)],
  ];
  const ids = ["ids", "I64", [1, 2], BigInt64Array.of(7n, 2n ** 31n)];
  const weights = await openWeights(await init(), new Blob([safetensors([...tensors, ids], { format: "pt" })]));
  assert.deepStrictEqual([weights.format, weights.metadata], ["safetensors", { format: "pt" }]);
  assert.deepStrictEqual(weights.tensors.get("kernel"), { type: "BF16", shape: [2, 2, 5] });
  const arrays = await weights.load();
  for (const [name, , shape, data] of tensors) {
    assert.ok(arrays.get(name) instanceof (shape.length > 1 ? GpuMatrix : GpuVector));
    assert.strictEqual(arrays.get(name).dtype, data.constructor);
    await holds(arrays.get(name), data);
  }
  assert.deepStrictEqual([arrays.get("kernel").shape, await arrays.get("ids").toArray()], [[4, 5], [[7, 2 ** 31]]]);
});

test("a GGUF file's shapes are turned round, and its blocks arrive whole", async () => {
  const blocks = [
    ["Q5_0", 3, 96],
    ["Q4_K", 2, 512],
    ["Q6_K", 3500, 768],
  ].map(([type, rows, cols]) => [type, type, [rows, cols], madeUpBlocks(type, rows * cols)]);
  const url = URL.createObjectURL(
    new Blob([gguf([["norm", "F32", [5], count(5)], ...blocks], { "general.name": "naïve" })]),
  );
  const weights = await openWeights(await init(), url);
  assert.deepStrictEqual([weights.format, weights.metadata["general.name"]], ["gguf", "naïve"]);
  const arrays = await Promise.all(blocks.map(([name]) => weights.get(name)));
  for (const [at, [, type, shape, bytes]] of blocks.entries()) {
    assert.deepStrictEqual([arrays[at] instanceof QuantizedMatrix, arrays[at].shape], [true, shape]);
    same(
      await valuesOf(arrays[at]),
      dequantize(bytes, type).map((value) => value + 0),
    );
  }
  await holds(await weights.get("norm"), count(5));
});

test("`quantize` converts the matrices that it can, as the function of that name does", async () => {
  const values = BFloat16Array.fromFloats(count(20_000 * 64).map(Math.sin));
  const file = safetensors([
    ["a", "BF16", [20_000, 64], values],
    ["b", "F32", [2, 3], count(6)],
    ["c", "F32", [32], count(32)],
  ]);
  const arrays = await (await openWeights(await init(), new Blob([file]))).load(undefined, { quantize: "Q4_0" });
  assert.deepStrictEqual(
    [...arrays.values()].map(({ format }) => format),
    ["Q4_0", undefined, undefined],
  );
  same(
    await valuesOf(arrays.get("a")),
    dequantize(quantize(values, "Q4_0"), "Q4_0").map((value) => value + 0),
  );
});

test("shards of both formats are joined, and the files beside them can be read", async () => {
  const [a, b] = [
    ["a", "F32", [1], f32(1)],
    ["b", "F32", [1], f32(2)],
  ];
  const sets = [
    {
      "model.safetensors.index.json": JSON.stringify({ weight_map: { a: "one.safetensors", b: "two.safetensors" } }),
      "one.safetensors": safetensors([a]),
      "two.safetensors": safetensors([b]),
    },
    { "m-00002-of-00002.gguf": gguf([b]), "m-00001-of-00002.gguf": gguf([a], { "split.count": 2 }) },
  ];
  for (const files of sets) {
    const weights = await openWeights(await init(), asFiles({ ...files, "config.json": '\ufeff{ "size": 3 }' }));
    const arrays = await weights.load(["b", "a"]);
    assert.deepStrictEqual([await arrays.get("a").item(), await arrays.get("b").item()], [1, 2]);
    assert.deepStrictEqual([await weights.json("config.json"), await weights.has("other.json")], [{ size: 3 }, false]);
  }
});

/** In a browser, the origin's own file system. Node has none, so there it is an object with the same methods. */
async function handleWith(files) {
  const root = await globalThis.navigator?.storage?.getDirectory();
  for (const [name, bytes] of Object.entries(root ? files : {}))
    await new Blob([bytes]).stream().pipeTo(await (await root.getFileHandle(name, { create: true })).createWritable());
  const missing = () => Promise.reject(new DOMException("", "NotFoundError"));
  const getFileHandle = async (name) => (files[name] ? { getFile: async () => new Blob([files[name]]) } : missing());
  return root ?? { kind: "directory", keys: () => Object.keys(files), getFileHandle, getDirectoryHandle: missing };
}

test("a folder's handle gives its only file of weights", async () => {
  const handle = await handleWith({ "m.gguf": gguf([["a", "F32", [3], count(3)]]), "note.txt": "naïve" });
  const weights = await openWeights(await init(), handle);
  await holds(await weights.get("a"), count(3));
  assert.deepStrictEqual([await weights.text("note.txt"), await weights.has("no/such.json")], ["naïve", false]);
});

test("progress counts bytes up to the total, and stopping frees what was loaded", async () => {
  const [device, controller, reports] = [await init(), new AbortController(), []];
  const files = asFiles({
    "m.safetensors": safetensors(["a", "b"].map((name) => [name, "F32", [1 << 20], count(1 << 20)])),
  });
  const weights = await openWeights(device, files[0], {
    signal: controller.signal,
    onProgress: (report) => reports.push(report),
  });
  await weights.load();
  assert.deepStrictEqual(
    reports,
    [2, 4, 6, 8].map((done) => ({ file: "m.safetensors", loaded: done << 20, total: 8 << 20 })),
  );

  const [reason, destroyed, { destroy }] = [new Error("enough"), [], GpuVector.prototype];
  reports.push = () => controller.abort(reason);
  GpuVector.prototype.destroy = function () {
    destroyed.push(destroy.call(this));
  };
  await assert.rejects(weights.load(), (error) => error === reason).finally(() => delete GpuVector.prototype.destroy);
  assert.strictEqual(destroyed.length, 2);
  const { createBuffer } = await spy(device, ["createBuffer"], () => assert.rejects(weights.get("a"), /enough/));
  assert.strictEqual(createBuffer.length, 0);
});

test("bad arguments are refused by name", async () => {
  const [device, blob] = [await init(), new Blob([safetensors([["a", "F32", [1], f32(1)]])])];
  const refused = (promise, phrase) => rejects(promise, phrase, "INVALID_ARGUMENT");
  await refused(openWeights(blob), "openWeights: device must be a GPUDevice");
  for (const source of [undefined, "", 3, {}, [1]]) await refused(openWeights(device, source), "source must be a URL");
  await refused(openWeights(device, []), "no files");
  await refused(openWeights(device, "hf://name"), "hf://owner/name");
  await refused(openWeights(device, blob, { revision: "main" }), "there is no option 'revision'");
  await refused(openWeights(device, blob, { cache: 1 }), "cache must be a string, true or false");
  const weights = await openWeights(device, blob);
  await refused(weights.get("b"), "has no tensor 'b'");
  await refused(weights.load("a"), "names must be a list");
  await refused(weights.get("a", { quantize: "Q4_K" }), "'Q8_0' or 'Q4_0'");
  await refused(weights.text("../secret"), "within the model's folder");
  await holds(await weights.get("a"), [1]);
});
