// Forces each kernel variant in turn, and checks by the pipelines' labels that it really ran.

import assert from "node:assert";
import { test } from "node:test";
import { force } from "../../dist/internals.js";
import { checkRoutine } from "../support/check-routine.js";
import { ownDevice, spy } from "../support/devices.js";
import { seeded } from "../support/random.js";
import { routine } from "../support/routines.js";

const GENERAL = { onGpu: true, gpuScalars: false, alpha: [0.5, 0], beta: [-2, 0], layout: "row-major" };
const TRANS = ["no-transpose", "transpose"];

async function variantsOf(action) {
  const device = await ownDevice();
  const calls = await spy(device, ["createComputePipeline"], () => action(device, seeded("variants")));
  device.destroy();
  return [...new Set(calls.createComputePipeline.map(([{ label }]) => label.replace(/ \w+Array.*/, "")))].sort();
}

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

for (const [tile, size] of ["128x128", "64x64", "32x32"].entries()) {
  test(`gemm: tiles of ${size}, in each transposition, with whole and ragged tiles`, async () => {
    const edge = Number.parseInt(size, 10);
    const variants = await variantsOf(async (device, random) => {
      force(device, "gemm.tile", tile);
      for (const [index, aligned] of [true, false, false, true].entries()) {
        const setting = { ...GENERAL, aligned, transA: TRANS[index >> 1], transB: TRANS[index & 1] };
        await checkRoutine(device, routine("sgemm"), random, { ...setting, m: edge + 1, n: 2 * edge - 1, k: 67 });
      }
    });
    assert.deepStrictEqual(variants, [`gemm ${size}`]);
  });
}
