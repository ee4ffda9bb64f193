// A tuning profile changes how calls are planned, and never whether they are right.

import assert from "node:assert";
import { test } from "node:test";
import { GpuMatrix, sgemm } from "ferroblas";
import { force, profileOf, useProfile } from "../../dist/internals.js";
import { checkRoutine } from "../support/check-routine.js";
import { dispatchesOf, ownDevice } from "../support/devices.js";
import { seeded } from "../support/random.js";
import { routine } from "../support/routines.js";
import { SIGNATURES } from "../support/signatures.js";

const profileWith = (pick) =>
  Object.fromEntries(SIGNATURES.profileFields.map(([name, least, most]) => [name, pick(least, most)]));

test("a profile survives JSON, and a call that is repeated follows the new one", async () => {
  const device = await ownDevice();
  const [A, C] = [0, 1].map(() => GpuMatrix.zeros(device, 40, 40));
  const call = () => sgemm(device, "no-transpose", "no-transpose", 40, 40, 40, 1, A, 40, A, 40, 0, C, 40);
  const slow = {
    ...profileOf(device),
    unrolls: 0,
    strip_latency_ns: 0,
    speed_of_tile_128: 1,
    speed_of_tile_64_small_team: 1,
  };
  for (const [label, small, large] of [
    ["gemm 32 ", 100, 1],
    ["gemm 64 Float", 1, 100],
  ]) {
    const profile = { ...slow, speed_of_tile_32: small, speed_of_tile_64: large };
    useProfile(device, JSON.parse(JSON.stringify(profile)));
    assert.deepStrictEqual(profileOf(device), profile);
    const [dispatch] = await dispatchesOf(device, call);
    assert.ok(dispatch.label.startsWith(label), dispatch.label);
  }
  device.destroy();
});

test("results are right under the extreme profiles, and under random ones", async () => {
  const [device, random] = [await ownDevice(), seeded("profiles")];
  const anywhere = (least, most) => Math.floor(least + (most - least + 1) ** random.between(0, 1)) - 1;
  force(device, "unroll", 0);
  for (const pick of [(least) => least, (_, most) => most, anywhere, anywhere]) {
    useProfile(device, profileWith(pick));
    for (const name of ["sgemv", "ssymv", "sgemm", "dgemm", "strsv", "strsm"]) {
      const isLevel3 = name.endsWith("m");
      await checkRoutine(device, routine(name), random, {
        ...{ onGpu: true, gpuScalars: false, alpha: [0.5, 0], beta: [-2, 0], layout: "row-major" },
        ...(isLevel3 ? { m: 131, n: 37, k: 150 } : { m: 67, n: 530 }),
      });
    }
  }
  device.destroy();
});
