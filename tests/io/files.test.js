// Files that NumPy writes load, and NumPy loads ours.

import assert from "node:assert";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { BFloat16Array, Complex32Array, Complex64Array, GpuMatrix, HalfArray, init } from "ferroblas";
import { load, save } from "ferroblas/io";
import { arange, array, astype, expr, zeros } from "ferroblas/math";
import { openWeights } from "ferroblas/weights";
import { count, holds, rejects } from "../support/expect.js";
import { folder, withNumpy } from "../support/numpy.js";

const device = await init();
const CLASSES = {
  ...{ f2: HalfArray, f4: Float32Array, f8: Float64Array, c8: Complex32Array, c16: Complex64Array },
  ...{ u1: Uint8Array, i2: Int16Array, i4: Int32Array, u4: Uint32Array },
};
const CONVERTED = { "?": Uint8Array, i1: Float32Array, u2: Float32Array, i8: Float64Array, u8: Float64Array };
const numbersOf = async (x) =>
  (await x.toArray()).flat(8).flatMap((one) => (typeof one === "number" ? one : [one.re, one.im]));
const written = async (name, blob) => writeFileSync(join(folder, name), new Uint8Array(await blob.arrayBuffer()));

/** Python that makes an array of each type, with negative and imaginary numbers where it can have them. */
const SAMPLE = `
def sample(code):
    x = (np.arange(120).reshape(2, 3, 4, 5) * 7) % 113 - (0 if code[0] in "u?" else 50)
    return (x * (1 + 2j) if code[0] == "c" else x).astype(code)
def numbers(x):
    return (np.stack([x.real, x.imag], -1) if x.dtype.kind == "c" else x).astype(float).ravel().tolist()
`;

test(".npy loads in every type, version, byte order and order of axes", async () => {
  const types = { ...CLASSES, ...CONVERTED };
  const files = withNumpy(`${SAMPLE}
files = []
for code in ${JSON.stringify(Object.keys(types))}:
    for version, byte_order, order in [(1, "<", "C"), (2, ">", "C"), (3, "<", "F"), (1, ">", "F")]:
        name = f"{len(files)}.npy"
        with open(name, "wb") as file:
            np.lib.format.write_array(file, sample(code).astype(np.dtype(code).newbyteorder(byte_order), order=order), (version, 0))
        files.append([name, code, numbers(sample(code))])
print(json.dumps(files))`);
  assert.strictEqual(files.length, 56);
  for (const [name, code, numbers] of files) {
    const x = await load(join(folder, name));
    assert.deepStrictEqual(
      [x.shape, x.strides, x.dtype, await numbersOf(x)],
      [[2, 3, 4, 5], [60, 20, 5, 1], types[code], numbers],
      name,
    );
  }
});

test(".npz loads, compressed or not, whole or by names", async () => {
  withNumpy(`
arrays = {"a": np.arange(6.0).reshape(2, 3).T, "wörld/b": np.float32(0.5), "none": np.zeros((0, 2), "u1"), "__proto__": np.array([2**53 + 2, -2**63])}
np.savez("plain.npz", **arrays)
np.savez_compressed("packed.npz", **arrays)
np.savez("mixed.npz", np.arange(3), labels=np.array(["cat"]))
np.savez("empty.npz")`);
  for (const name of ["plain.npz", "packed.npz"]) {
    const found = await Promise.all(
      Object.entries(await load(join(folder, name))).map(async ([key, x]) => [key, x.shape, await numbersOf(x)]),
    );
    assert.deepStrictEqual(found, [
      ["a", [3, 2], [0, 3, 1, 4, 2, 5]],
      ["wörld/b", [1], [0.5]],
      ["none", [0, 2], []],
      ["__proto__", [2], [2 ** 53 + 2, -(2 ** 63)]],
    ]);
  }
  assert.deepStrictEqual(await load(join(folder, "empty.npz")), {});
  const mixed = join(folder, "mixed.npz");
  await rejects(load(mixed), `load: "labels" in ${mixed} holds text`, "BAD_FILE");
  await holds((await load(mixed, { names: ["arr_0"] })).arr_0, [0, 1, 2]);
  await rejects(load(mixed, { names: ["b"] }), "has no array 'b'", "INVALID_ARGUMENT");
});

test("safetensors loads in every type", async () => {
  const { single, empty, ...arrays } = await load(new URL("../values/arrays.safetensors", import.meta.url));
  assert.deepStrictEqual([await single.toArray(), empty.shape, Object.keys(arrays).length], [[2.5], [0, 3], 13]);
  for (const [code, x] of Object.entries(arrays)) {
    const numbers = [...count(24)].flatMap((n) => (code === "c8" ? [n, 0] : code === "?" ? Math.min(n, 1) : n));
    assert.deepStrictEqual(
      [x.shape, x.dtype, await numbersOf(x)],
      [[1, 2, 3, 4], CLASSES[code] ?? CONVERTED[code], numbers],
      code,
    );
  }
});

test("NumPy loads what is saved, of any view, as it was at the call", async () => {
  const x = expr`${arange(120).reshape([5, 4, 3, 2]).transpose().flip(1)} * 2`.transpose().transpose();
  const arrays = Object.fromEntries(
    Object.entries(CLASSES).map(([code, Class]) => [code, astype(x, Class).slice`:, ::-1, 1:`]),
  );
  arrays.bf16 = array([1.5], { dtype: BFloat16Array });
  arrays.clamped = array(Uint8ClampedArray.of(7));
  arrays.columns = GpuMatrix.from(count(6), 2, 3, 2, "column-major");
  const expected = {};
  for (const [name, one] of Object.entries(arrays)) expected[name] = [one.shape, await numbersOf(one)];
  const blobs = [save(arrays), save(arrays, "npz", { compress: true }), save(arrays.f8)];
  expr.into(arrays.f8)`0`;
  const [plain, packed, alone] = await Promise.all(blobs);
  assert.ok(packed.size < plain.size);
  for (const [name, blob] of Object.entries({ "a.npz": plain, "b.npz": packed, "c.npy": alone }))
    await written(name, blob);
  const [a, b, c, types] = withNumpy(`${SAMPLE}
told = lambda x: [x.shape, numbers(x)]
print(json.dumps([*({key: told(x) for key, x in np.load(name).items()} for name in ["a.npz", "b.npz"]), told(np.load("c.npy")),
    [x.dtype.str[1:] for x in np.load("a.npz").values()]]))`);
  assert.deepStrictEqual([a, b, c], [expected, expected, expected.f8]);
  assert.deepStrictEqual(types, [...Object.keys(CLASSES), "f4", "u1", "f4"]);
});

test("saved safetensors has every bit, for load and for openWeights", async () => {
  const arrays = {
    bytes: array(Uint8Array.of(1, 2, 3)),
    wide: array([[0.1, -0, NaN]]).T,
    short: array([1.5], { dtype: BFloat16Array }),
  };
  const blob = await save(arrays, "safetensors");
  const loaded = await load(blob);
  for (const [name, x] of Object.entries(arrays))
    assert.deepStrictEqual([loaded[name].shape, await loaded[name].read()], [x.shape, await x.read()]);
  await holds(await (await openWeights(device, blob)).get("wide"), [0.1, -0, NaN]);
  await rejects(
    save({ z: zeros(1, { dtype: Complex64Array }) }, "safetensors"),
    "'z' is of Complex64Array, which safetensors lacks",
  );
});

test("a source is bytes, a Blob, a URL or a path", async () => {
  await written("source.npy", await save(array([1, 2])));
  const path = join(folder, "source.npy");
  const bytes = readFileSync(path);
  const server = createServer((request, response) =>
    response.writeHead(request.url === "/x.npy" ? 200 : 404).end(bytes),
  );
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const site = `http://127.0.0.1:${server.address().port}`;
  try {
    const inset = Uint8Array.of(9, ...bytes).subarray(1);
    for (const source of [
      bytes,
      inset,
      inset.slice().buffer,
      new Blob([bytes]),
      path,
      pathToFileURL(path),
      `${site}/x.npy`,
      new URL("x.npy", site),
    ])
      await holds(await load(source), [1, 2]);
    await rejects(
      load(`${site}/y.npy?key=secret`),
      `${site}/y.npy could not be fetched: the server answered 404`,
      "DOWNLOAD_FAILED",
    );
    await assert.rejects(load(`${site}/x.npy`, { signal: AbortSignal.abort() }), { name: "AbortError" });
  } finally {
    server.close();
    server.closeAllConnections();
  }
  await rejects(load(join(folder, "missing.npy")), "does not exist", "BAD_FILE");
  await rejects(load(folder), "is not a file", "BAD_FILE");
  await rejects(load(7), "load: source must be bytes, a Blob, a URL or a path; received 7");
  await rejects(save([1, 2]), "save: expected a GPU array, or an object of them");
  await rejects(save({ a: zeros(1) }, "npy"), "a .npy file holds one array");
  await rejects(save(zeros(1), "csv"), "format must be 'npy', 'npz' or 'safetensors'");
});
