// Every routine of one precision against the oracle, at sizes around the edges of packs, tiles,
// blocks and workgroups.

import { test } from "node:test";
import { checkRoutine } from "./check-routine.js";
import { DEVICES } from "./devices.js";
import { seeded } from "./random.js";
import { ROUTINES } from "./routines.js";

const sizes = (names, text) =>
  text.split(" ").map((size) => Object.fromEntries(size.split("x").map((value, at) => [names[at], Number(value)])));

const VECTORS = sizes("n", "1 2 3 4 5 63 255 256 257 1023 1024 1025 4099 40001");
const MATRICES = sizes("mn", "1x1 1x9 9x1 3x5 4x8 31x33 64x64 65x127 129x63 257x255 2x1031 1031x2");
const SQUARES = sizes("n", "1 2 5 17 63 64 65 128 129 255 257 300");
const PRODUCTS = sizes("mnk", "1x1x1 2x3x0 5x1x7 1x6x33 15x17x16 32x32x32 33x31x35 65x63x15 129x67x17 18x130x64");

function sizesFor({ level, args }) {
  if (level === 2) return args.includes("m") ? MATRICES : SQUARES;
  return level === 1 ? VECTORS : PRODUCTS;
}

/** One size in five runs on a device with the default limits and no features. */
export function sweep(precision) {
  for (const routine of ROUTINES.filter((known) => known.precision === precision)) {
    test(`${routine.name} matches the oracle`, async () => {
      const random = seeded(routine.name);
      const [best, least] = await Promise.all(Object.values(DEVICES).map((get) => get()));
      // All at once, since Firefox answers reads only ten times a second.
      await Promise.all(
        sizesFor(routine).map((fixed, index) => checkRoutine(index % 5 === 4 ? least : best, routine, random, fixed)),
      );
    });
  }
}
