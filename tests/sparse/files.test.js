// Loads what SciPy saves, and Matrix Market as other programs and people write it.

import assert from "node:assert";
import { readFileSync } from "node:fs";
import { before, test } from "node:test";
import { gzipSync } from "node:zlib";
import { init } from "ferroblas";
import { load as loadDense } from "ferroblas/io";
import { load } from "ferroblas/sparse";
import { near } from "../grad/differences.js";
import { spy } from "../support/devices.js";
import { rejects, SINGLE } from "../support/expect.js";
import { folder } from "../support/numpy.js";
import { withScipy } from "./scipy.js";

before(() => init());

/** Its elements, row after row, from the entries alone. */
async function elementsOf(A) {
  const [{ rows, cols }, values] = [A.indices(), await A.values.read()];
  const all = Array.from({ length: A.shape[0] * A.shape[1] }, () => (typeof values[0] === "object" ? [0, 0] : 0));
  for (const [at, value] of values.entries())
    all[rows[at] * A.shape[1] + cols[at]] = value.re === undefined ? value : [value.re, value.im];
  return all.flat();
}

const loaded = async (text) => elementsOf(await load(Buffer.from(text)));

test("what SciPy saves is what SciPy loads", async () => {
  const files = withScipy(`
A, S = scattered(6, 4, 12).tocsr(), scattered(5, 5, 9).tocsr()
whole = (10 * A).astype(int)
answer = {}
for name, M, options in [
    ("general", A, {}), ("integer", whole, {}), ("pattern", A, {"field": "pattern"}), ("none", sp.coo_matrix((2, 3)), {}),
    ("symmetric", S + S.T, {"symmetry": "symmetric"}), ("skew", S - S.T, {"symmetry": "skew-symmetric"}),
    ("complex", A * (1 + 2j), {}), ("hermitian", S * (1 + 2j) + S.T * (1 - 2j), {"symmetry": "hermitian"}),
    ("dense", A.toarray(), {}), ("dense symmetric", (S + S.T).toarray(), {"symmetry": "symmetric"}),
    ("dense skew", (S - S.T).toarray(), {"symmetry": "skew-symmetric"}),
]:
    scipy.io.mmwrite(name + ".mtx", M, comment="a comment", **options)
    answer[name + ".mtx"] = sp.coo_matrix(scipy.io.mmread(name + ".mtx")).toarray()
for name, M in {
    "csr": A, "csc": A.tocsc(), "coo": scattered(3, 4, 30), "bsr": A.tobsr((3, 2)), "dia": A.todia(), "wide dia": A.T.todia(),
    "f32": A.astype("f4"), "i8": whole, "i1": whole.astype("i1"), "bool": A != 0, "c16": (A * (1 + 2j)).tobsr((2, 2)), "nothing": sp.csr_matrix((2, 3)),
}.items():
    sp.save_npz(name, M, compressed=name != "csc")
    answer[name + ".npz"] = M.toarray()
B = A.tocoo()
np.savez("coords", format="coo", shape=B.shape, data=B.data, coords=np.array([B.row, B.col], "i8"))
answer["coords.npz"] = B.toarray()`);
  for (const [name, { shape, data }] of Object.entries(files)) {
    const A = await load(`${folder}/${name}`);
    assert.deepStrictEqual([A.shape, A.dtype === Float32Array], [shape, name === "f32.npz"], name);
    const found = await elementsOf(A);
    assert.ok(
      found.length === data.length && data.every((one, at) => Math.abs(found[at] - one) <= 1e-15 * Math.abs(one)),
      name,
    );
  }
  assert.strictEqual((await load(`${folder}/general.mtx`, SINGLE)).dtype, Float32Array);
});

const CLEAN = "%%MatrixMarket matrix coordinate real general\n% a comment\n2 3 3\n1 1 1.5\n2 3 -2e3\n1 2 4\n";
const ELEMENTS = [1.5, 4, 0, 0, 0, -2000];

test("letter case, line ends, spacing, comments and the spelling of numbers change nothing", async () => {
  const variants = [
    CLEAN.toUpperCase(),
    CLEAN.toLowerCase(),
    CLEAN.trimEnd(),
    `\ufeff${CLEAN}`,
    `\n% first\n${CLEAN}\n\n% last`,
    CLEAN.slice(1),
    CLEAN.replace("real", "double"),
    ...["\r\n", "\r", "\r\r\n", "\n\n", " \t\n  ", "\n% between\n"].map((end) => CLEAN.replaceAll("\n", end)),
    ...["\t", "   "].map((gap) => CLEAN.replaceAll(" ", gap)),
    CLEAN.replace("1 1 1.5", "1.000e+00 01 +.15D+01 % by hand"),
    Buffer.from(CLEAN.replace("comment", "commentaire de Noël"), "latin1"),
    gzipSync(CLEAN),
  ];
  for (const text of variants) assert.deepStrictEqual(await loaded(text), ELEMENTS, String(text));
  await near((await load(new Blob([CLEAN]))).values, [1.5, 4, -2000], 0);
  assert.deepStrictEqual(await loaded(CLEAN.replace("1.5", "-Inf").replace("-2e3", "nan")), [
    -Infinity,
    4,
    0,
    0,
    0,
    Number.NaN,
  ]);
  // Either triangle may be listed, or some of each.
  const mixed = "%%MatrixMarket matrix coordinate integer symmetric\n3 3 4\n1 2 5\n3 1 7\n2 2 1\n3 1 1\n";
  assert.deepStrictEqual(await loaded(mixed), [0, 5, 8, 5, 1, 0, 8, 0, 0]);
});

test("a fault names its line", async () => {
  const symmetric = (kind, lines) => `%%MatrixMarket matrix coordinate real ${kind}\n${lines}`;
  for (const [text, phrase] of [
    [CLEAN.replace("2 3 -", "3 3 -"), "line 5: the row is 3, and must be an integer from 1 to 2"],
    [
      CLEAN.replace("1 1 1", "1 0 1").replaceAll("\n", "\r\n"),
      "line 4: the column is 0, and must be an integer from 1 to 3",
    ],
    [CLEAN.replace("1 1 1", "1.5 1 1"), "line 4: the row is 1.5"],
    [CLEAN.replace("1.5", "1,5"), "line 4: '1,5' is not a number"],
    [CLEAN.replace("1.5", "0x10"), "line 4: '0x10' is not a number"],
    [CLEAN.replace("1.5", "1e999"), "line 4: '1e999' is too large for f64"],
    [CLEAN.replace("2 3 3", "2 3 2"), "line 6: it is entry 3, but line 3 says that there are 2"],
    [
      CLEAN.replace("2 3 3", "2 3 4"),
      "is truncated: it ends at line 6, after entry 3, but line 3 says that there are 4",
    ],
    [CLEAN.slice(0, -3), "line 6: an entry of this real matrix has 3 numbers, but the line is '1 2'"],
    [CLEAN.replace("real", "pattern"), "line 4: an entry of this pattern matrix has 2 numbers"],
    [CLEAN.replace("real", "integer"), "line 4: '1.5' is no integer"],
    [CLEAN.replace("real", "integer").replace("1.5", "9007199254740993"), "no integer that f64 holds exactly"],
    [CLEAN.replace("2 3 3", "2 -3 3"), "line 3: it needs the numbers of rows, columns and entries"],
    [CLEAN.replace("general", "banded"), "line 1: the banner has 'banded' where it needs general or symmetric"],
    [CLEAN.replace("general", "symmetric"), "line 3: a symmetric matrix cannot be 2 × 3"],
    [CLEAN.slice(0, 55), "before the line of sizes"],
    [CLEAN.slice(46), "line 2: a Matrix Market file starts with %%MatrixMarket"],
    [symmetric("symmetric", "2 2 2\n2 1 5\n1 2 5\n"), "has both the entries 1 2 and 2 1, but is called symmetric"],
    [symmetric("skew-symmetric", "2 2 1\n1 1 5\n"), "line 3: a skew-symmetric matrix has only zeros on its diagonal"],
    [`${CLEAN}%${"x".repeat(2 ** 21)}`, "characters in line 7"],
    [gzipSync(CLEAN).subarray(0, -9), "is truncated or damaged"],
    [gzipSync(`a.mtx${"\0".repeat(500)}${CLEAN}`), "such as .tar.gz, unpack it first"],
    [Buffer.from(`\ufeff${CLEAN}`, "utf16le"), "is text in UTF-16"],
    ["<!doctype html>", "is a web page"],
    ["version https://git-lfs.github.com/spec/v1", "Git LFS pointer"],
    ["", "is empty"],
  ])
    await rejects(load(Buffer.from(text)), phrase, "BAD_FILE");
  await rejects(loadDense(Buffer.from(CLEAN)), "Load it with ferroblas/sparse", "BAD_FILE");
});

test("lines are counted across the pieces of a long file, which can be stopped", async () => {
  const count = 70_001;
  // Eleven bytes to a line bring each of them to the end of some piece.
  const lines = `%%MatrixMarket matrix coordinate real general\r\n9 9 ${4 * count}\r\n${"1 2 0.250\r\n".repeat(4 * count - 1)}`;
  await near((await load(Buffer.from(`${lines}1 2 0.25`))).values, [count], 0);
  await rejects(load(Buffer.from(`${lines}1 2 x`)), `line ${4 * count + 2}:`);
  const stopper = new AbortController();
  const loading = load(Buffer.from(lines), { signal: stopper.signal });
  stopper.abort("enough");
  await assert.rejects(loading, (reason) => reason === "enough");
});

test("a header that claims much takes no memory", async () => {
  const claiming = (sizes) =>
    Buffer.from(`%%MatrixMarket matrix coordinate pattern general\n${sizes}\n9999999 1\n1 9999999\n`);
  const start = process.memoryUsage().arrayBuffers;
  const { createBuffer } = await spy(await init(), ["createBuffer"], async () => {
    for (const sizes of ["1e10 1e7 2", "1e7 99999999999999999999 2", "1e7 1e7 1e12"])
      await rejects(load(claiming(sizes)), "by line 2, is too large for this device", "TOO_LARGE");
    await rejects(load(claiming("1e7 1e7 1e7")), "after entry 2", "BAD_FILE");
    assert.strictEqual((await load(claiming("1e7 1e7 2"))).nnz, 2);
  });
  assert.ok(process.memoryUsage().arrayBuffers - start < 2 ** 22 && createBuffer.every(([{ size }]) => size < 2 ** 22));
});

test("a damaged .npz names the member and the entry", async () => {
  const faults = {
    "indices=[0, 5]": "is damaged: indices[1] is 5, and it must be an integer from 0 to 2",
    "indptr=[0, 2]": "is damaged: indptr must have 3 numbers",
    "indptr=[0, 1, 1]": "indptr must run from 0 to the number of entries, 2",
    "data=[1.]": "indices, data must be equally long; they have 2, 1",
    "data=[[1.], [2.]]": "its data has the shape [2, 1]",
    "shape=[6]": "has the shape [6], which is not that of a matrix",
    "shape=[2, 10 ** 12]": "is too large for this device",
    'format=b"lil"': "has the format 'lil'",
    'format="coo"': "it has no member 'row'",
  };
  withScipy(`good = dict(format=b"csr", shape=[2, 3], data=[1., 2], indices=[0, 2], indptr=[0, 1, 2])
${Object.keys(faults)
  .map((change, at) => `np.savez("bad${at}", **(good | dict(${change})))`)
  .join("\n")}
np.savez("arrays", a=[1.]); np.save("array", [[1.]])`);
  for (const [at, phrase] of Object.values(faults).entries()) await rejects(load(`${folder}/bad${at}.npz`), phrase);
  await rejects(load(`${folder}/arrays.npz`), "For dense arrays, use ferroblas/io", "BAD_FILE");
  await rejects(load(`${folder}/array.npy`), "pass that to fromDense", "BAD_FILE");
  await rejects(load(readFileSync(`${folder}/bad0.npz`).subarray(0, 300)), "truncated or damaged", "BAD_FILE");
  await rejects(load(`${folder}/bad0.npz`, { names: [] }), "load: there is no option 'names'");
});
