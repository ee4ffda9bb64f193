// Forces each kernel variant in turn, and checks by the pipelines' labels that it really ran.

import assert from "node:assert";
import { test } from "node:test";
import { force } from "../../dist/internals.js";
import { checkRoutine } from "../support/check-routine.js";
import { dispatchesOf, ownDevice, spy } from "../support/devices.js";
import { throws } from "../support/expect.js";
import { seeded } from "../support/random.js";
import { routine } from "../support/routines.js";

const GENERAL = { onGpu: true, gpuScalars: false, alpha: [0.5, 0], beta: [-2, 0], layout: "row-major" };
const TRANS = ["no-transpose", "transpose"];

async function variantsOf(action) {
  const device = await ownDevice();
  const calls = await spy(device, ["createComputePipelineAsync"], () => action(device, seeded("variants")));
  device.destroy();
  return [...new Set(calls.createComputePipelineAsync.map(([{ label }]) => label.replace(/ \w+Array.*/, "")))].sort();
}

test("a misspelt choice is refused", async () => {
  const device = await ownDevice();
  throws(() => force(device, "gemm.peal", 1), "there is no choice 'gemm.peal'");
  device.destroy();
});

test("map: adjacent and spaced packs", async () => {
  const variants = await variantsOf(async (device, random) => {
    for (const aligned of [true, false, false]) {
      await checkRoutine(device, routine("saxpy"), random, { ...GENERAL, aligned, n: 2051 });
      await checkRoutine(device, routine("sger"), random, { ...GENERAL, aligned, m: 37, n: 70 });
    }
  });
  assert.deepStrictEqual(variants, ["map adjacent", "map spaced"]);
});

test("reduce: along and across, wide and narrow, with every team size, whole and in pieces", async () => {
  const variants = await variantsOf(async (device, random) => {
    for (const lanes of [1, 2, 4, 8, 16, 32, 64, 128, 256]) {
      force(device, "reduce.lanes", lanes);
      for (const pieces of [1, 3]) {
        force(device, "reduce.pieces", pieces);
        for (const aligned of [true, false]) {
          const setting = { ...GENERAL, aligned };
          await checkRoutine(device, routine("sgemv"), random, {
            ...setting,
            trans: TRANS[0],
            m: 5,
            n: 53 * lanes + 2,
          });
          await checkRoutine(device, routine("sgemv"), random, {
            ...setting,
            trans: TRANS[1],
            m: (6000 / lanes + 1) | 0,
            n: 14,
          });
        }
      }
    }
  });
  assert.deepStrictEqual(variants, ["across", "across wide", "along", "along wide"]);
});

test("reduce: several rows to a thread", async () => {
  const variants = await variantsOf(async (device, random) => {
    force(device, "reduce.totals", 2);
    for (const name of ["sgemv", "cgemv"]) {
      for (const pieces of [1, 3]) {
        force(device, "reduce.pieces", pieces);
        await checkRoutine(device, routine(name), random, {
          ...GENERAL,
          aligned: true,
          trans: TRANS[0],
          m: 7,
          n: 1027,
        });
      }
    }
  });
  assert.ok(variants.includes("along wide"));
});

const TILES = { sgemm: ["128", "64 small team", "64", "32"], cgemm: ["64", "16"] };

for (const [name, sides] of Object.entries(TILES)) {
  for (const [tile, label] of sides.entries()) {
    const side = Number.parseInt(label, 10);
    test(`${name}: tiles of ${label}, in each transposition, whole and ragged, with k whole and in pieces`, async () => {
      const variants = await variantsOf(async (device, random) => {
        force(device, "gemm.tile", tile);
        for (const [index, aligned] of [true, false, false, true, true].entries()) {
          force(device, "gemm.pieces", index === 1 ? 3 : 1);
          // A software adapter takes seconds to compile what a GPU runs, so that is checked once.
          if (index === 4) force(device, "unroll", 1);
          const setting = { ...GENERAL, aligned, transA: TRANS[(index >> 1) & 1], transB: TRANS[index & 1] };
          await checkRoutine(device, routine(name), random, { ...setting, m: side + 1, n: 2 * side - 1, k: 67 });
        }
      });
      assert.deepStrictEqual(
        variants.filter((label) => label.startsWith("gemm")),
        [`gemm ${label}`],
      );
    });
  }
}

// The kernel; the transpositions; m, n and k; and whether the operands are aligned.
const NARROW = [
  "tiny NN 301 3 3",
  "tiny TN 2 530 1",
  "tiny NN 9 4 8 aligned",
  "tiny NT 5 7 70 aligned",
  "thin NN 261 3 131",
  "thin NN 7 70 200 aligned",
  "thin TT 5 2 3001",
  "thin TN 19 35 9",
  "thin NT 70 13 384 aligned",
  "thin NT 6 257 192 aligned",
];

for (const name of ["sgemm", "cgemm", "dgemm"]) {
  test(`${name}: the kernels for tiny and for thin products, whole and in pieces`, async () => {
    const variants = await variantsOf(async (device, random) => {
      for (const [index, row] of NARROW.entries()) {
        const [kernel, form, m, n, k, aligned] = row.split(" ");
        const [transA, transB] = [...form].map((letter) => TRANS[Number(letter === "T")]);
        force(device, "gemm.kernel", kernel === "tiny" ? 1 : 2);
        force(device, "gemm.pieces", index % 2 ? 1 : 3);
        force(device, "unroll", Number(index === NARROW.length - 1));
        const sizes = { m: Number(m), n: Number(n), k: Number(k) };
        await checkRoutine(device, routine(name), random, {
          ...GENERAL,
          ...sizes,
          transA,
          transB,
          aligned: Boolean(aligned),
        });
      }
    });
    assert.deepStrictEqual(
      variants.filter((label) => label.startsWith("gemm")),
      ["gemm thin", "gemm tiny"],
    );
  });
}

test("gemm: a triangle of a thin product, whole and in pieces", async () => {
  const variants = await variantsOf(async (device, random) => {
    for (const [index, [m, n]] of [
      [3, 70],
      [70, 3],
      [7, 7],
      [1, 9],
    ].entries()) {
      force(device, "gemm.pieces", index % 2 ? 1 : 3);
      for (const uplo of ["lower", "upper"])
        await checkRoutine(device, routine("sgemmtr"), random, { ...GENERAL, uplo, m, n, k: 300 });
    }
  });
  assert.ok(variants.includes("gemm thin"));
});

test("gemm: the short strips of many small tiles", async () => {
  const variants = await variantsOf(async (device, random) => {
    force(device, "software", 1);
    force(device, "gemm.tile", 1);
    await checkRoutine(device, routine("sgemm"), random, { ...GENERAL, m: 64 * 17, n: 37, k: 41 });
  });
  assert.ok(variants.includes("gemm 64 small team"));
});

test("gemm: thin edges cut off", async () => {
  const device = await ownDevice();
  force(device, "gemm.kernel", 0);
  force(device, "gemm.peel", 128);
  force(device, "gemm.pieces", 1);
  for (const name of ["sgemm", "cgemm"]) {
    const dispatches = await dispatchesOf(device, () =>
      checkRoutine(device, routine(name), seeded(name), { ...GENERAL, m: 129, n: 131, k: 9 }),
    );
    // The body, two edges and their corner.
    assert.strictEqual(dispatches.filter(({ label }) => label.startsWith("gemm")).length, 4);
  }
  device.destroy();
});

test("gemm: triangles in every tile, and in pieces", async () => {
  const variants = await variantsOf(async (device, random) => {
    for (const tile of TILES.sgemm.keys()) {
      force(device, "gemm.tile", tile);
      force(device, "gemm.pieces", 1 + tile);
      for (const name of ["ssyrk", "strmm"]) {
        await checkRoutine(device, routine(name), random, { ...GENERAL, m: 133, n: 135, k: 150 });
      }
    }
  });
  assert.strictEqual(variants.filter((label) => label.startsWith("gemm")).length, TILES.sgemm.length);
});

test("symv: tiles that are read once", async () => {
  const variants = await variantsOf(async (device, random) => {
    force(device, "symv.tiled", 1);
    for (const n of [1, 127, 128, 129, 385]) {
      for (const name of ["ssymv", "sspmv"]) await checkRoutine(device, routine(name), random, { n });
    }
  });
  assert.ok(variants.includes("symv"));
});

test("solves: many levels of halving", async () => {
  const variants = await variantsOf(async (device, random) => {
    force(device, "substitute.steps", 2);
    for (const name of ["strsv", "stbsv", "stpsv", "strsm", "dtrsm", "ctrsm"]) {
      await checkRoutine(device, routine(name), random, { ...GENERAL, m: 37, n: 29, k: 5 });
    }
  });
  assert.ok(variants.includes("substitute"));
});
