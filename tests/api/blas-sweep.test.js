// Every routine against the oracle, at sizes around the edges of packs, tiles and workgroups.

import { test } from "node:test";
import { checkRoutine } from "../support/check-routine.js";
import { DEVICES } from "../support/devices.js";
import { seeded } from "../support/random.js";
import { ROUTINES } from "../support/routines.js";

const VECTORS = [1, 2, 3, 4, 5, 63, 255, 256, 257, 1023, 1024, 1025, 4099, 40_001].map((n) => ({ n }));
const MATRICES = [
  [1, 1],
  [1, 9],
  [9, 1],
  [3, 5],
  [4, 8],
  [31, 33],
  [64, 64],
  [65, 127],
  [129, 63],
  [257, 255],
  [2, 1031],
  [1031, 2],
].map(([m, n]) => ({ m, n }));
const PRODUCTS = [
  [1, 1, 1],
  [2, 3, 0],
  [5, 1, 7],
  [1, 6, 33],
  [15, 17, 16],
  [32, 32, 32],
  [33, 31, 35],
  [64, 45, 128],
  [65, 63, 15],
  [129, 67, 17],
].map(([m, n, k]) => ({ m, n, k }));

function sizesFor({ args }) {
  if (!args.includes("A")) return VECTORS;
  return args.includes("x") ? MATRICES : PRODUCTS;
}

for (const [deviceName, getDevice] of Object.entries(DEVICES)) {
  for (const routine of ROUTINES) {
    test(`${routine.name} matches the oracle on ${deviceName}`, async () => {
      const [device, random] = [await getDevice(), seeded(routine.name + deviceName)];
      for (const sizes of sizesFor(routine)) await checkRoutine(device, routine, random, sizes);
    });
  }
}
