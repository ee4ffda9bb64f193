// What `tune` measures, and which fields of src/tuning/profile.rs each measurement sets.

import { GpuVector } from "../classes/GpuVector.js";
import { dgemm, sdot, sgemm, sgemv } from "../generated/blas.js";
import { fill } from "../generated/nn.js";

/**
 * @import { Job, Stopwatch } from "./stopwatch.js"
 * @import { Fields } from "../profiles.js"
 */

const NEVER = 2 ** 32 - 1;
const TILES = ["speed_of_tile_128", "speed_of_tile_64_small_team", "speed_of_tile_64", "speed_of_tile_32"];

/** @type {(field: string, values: number[]) => Fields[]} */
const each = (field, values) => values.map((value) => ({ [field]: value }));

/** @type {(value: number, most: number) => number} */
const fieldFor = (value, most) => Math.min(most, Math.max(1, Math.round(value)));

/**
 * Zeros would flatter a GPU, and would not count as digits of f64.
 * @type {(stopwatch: Stopwatch, length: number, type?: any) => GpuVector<any>}
 */
function operand(stopwatch, length, type = Float32Array) {
  const { device } = stopwatch;
  if (type === Float64Array) return stopwatch.own(GpuVector.from(device, new Float64Array(length).fill(0.7)));
  const vector = stopwatch.own(GpuVector.zeros(device, length));
  // If this fails, so does the read that ends the next timing.
  fill(device, vector, 0.7).catch(() => {});
  return vector;
}

/** @type {(stopwatch: Stopwatch, side: number, depth?: number, type?: any) => Job} */
function product(stopwatch, side, depth = side, type = Float32Array) {
  const [data, result] = [side * depth, side * side].map((length) => operand(stopwatch, length, type));
  const [A, B, C] = [data.asMatrix(side, depth), data.asMatrix(depth, side), result.asMatrix(side, side)];
  /** @type {Function} */
  const gemm = type === Float32Array ? sgemm : dgemm;
  return () =>
    gemm(stopwatch.device, "no-transpose", "no-transpose", side, side, depth, 1, A, depth, B, side, 0, C, side);
}

/** @param {Stopwatch} stopwatch */
async function reductions(stopwatch) {
  const { device, fields } = stopwatch;
  // The next step's kernels take seconds to compile, so they start now. It meets any failure of theirs itself.
  stopwatch.compile(TILE_SETTINGS, [product(stopwatch, 256)]).catch(() => {});
  let data = operand(stopwatch, 1);
  const total = operand(stopwatch, 1);
  /** @type {(length: number) => Job} */
  const dot = (length) => {
    if (data.length < length) data = operand(stopwatch, length);
    const x = data.subarray(0, length / 2);
    const y = data.subarray(length / 2, length);
    return () => sdot(device, length / 2, x, 1, y, 1, total);
  };
  // At most the 128 MiB that every device can bind, which is more than any GPU's cache.
  const { size } = await stopwatch.grow(2 ** 18, 2 ** 25, dot, { reduce_groups: 256, reduce_loads_each: 8 });
  /** @type {(trans: "transpose" | "no-transpose", rows: number, length?: number) => Job} */
  const gemv = (trans, rows, length = size) => {
    const cols = length / rows;
    const [x, y] = (trans === "transpose" ? [rows, cols] : [cols, rows]).map((count) => operand(stopwatch, count));
    const A = data.subarray(0, length).asMatrix(rows, cols);
    return () => sgemv(device, trans, rows, cols, 1, A, cols, x, 1, 0, y, 1);
  };
  const [side, groups] = [2 ** Math.floor(Math.log2(size) / 2), [4, 16, 64, 256, 512, 1024, 2048]];

  await stopwatch.choose(each("reduce_groups", groups), [dot(size), dot(size / 8), gemv("no-transpose", 64)], 0.3);
  await stopwatch.choose(each("reduce_groups_fewer", groups), [gemv("transpose", side), gemv("transpose", size / 64)]);
  const rows = [side, size / 256, size / 64].map((count) => gemv("no-transpose", count));
  await stopwatch.choose(each("reduce_loads_each", [2, 4, 8, 16, 64]), rows, 0.6);
  await stopwatch.choose(each("share_vector_from", [Math.min(size, 2 ** 22), NEVER]), [rows[0]]);
  // A second pass is short, and reaches about a third of the memory's rate.
  const [[ms]] = await stopwatch.times([{}], [dot(size)]);
  fields.second_pass_bytes_per_ns = fieldFor((4 * size) / (ms * 1e6) / 3, 100_000);
}

/**
 * Has every product use one tile. One core and no waiting leave a planner only the speeds to weigh.
 * @type {(chosen: string) => Fields}
 */
const onlyTile = (chosen) => ({
  ...{ cores: 1, operations_per_core: 1000, strip_latency_ns: 0 },
  ...Object.fromEntries(TILES.map((tile) => [tile, tile === chosen ? 100 : 1])),
});

/** Each tile, with its loops rolled and written out. */
const TILE_SETTINGS = [0, 1].flatMap((unrolls) => TILES.map((tile) => ({ ...onlyTile(tile), unrolls })));

/** @param {Stopwatch} stopwatch */
async function tiles(stopwatch) {
  const [{ fields }, settings] = [stopwatch, TILE_SETTINGS];
  const { size } = await stopwatch.grow(256, 4096, (side) => product(stopwatch, side), onlyTile("speed_of_tile_32"));
  const times = (await stopwatch.times(settings, [product(stopwatch, size)], 0.8)).flat();
  const least = Math.min(...times);
  fields.unrolls = settings[times.indexOf(least)].unrolls;
  const ofTiles = times.filter((_, at) => settings[at].unrolls === fields.unrolls);
  for (const [at, tile] of TILES.entries()) fields[tile] = fieldFor((100 * least) / ofTiles[at], 100);
  fields.operations_per_core = fieldFor((2 * size ** 3) / (least * 1e6) / fields.cores, 100_000);
}

/**
 * No browser tells how many cores a GPU has. The count that plans middling products best stands for it.
 * @param {Stopwatch} stopwatch
 */
async function cores(stopwatch) {
  const rate = stopwatch.fields.cores * stopwatch.fields.operations_per_core;
  const settings = [2, 4, 8, 16, 32, 64, 128, 256].map((count) => ({
    cores: count,
    operations_per_core: fieldFor(rate / count, 100_000),
  }));
  // The side, in whole tiles, of a product that takes about 50 µs.
  const side = 128 * fieldFor(Math.cbrt(rate * 25_000) / 128, 8);
  const jobs = [side / 4, side / 2, side, 1.5 * side].map((length) => product(stopwatch, length));
  await stopwatch.choose(settings, [...jobs, product(stopwatch, 64, 64 * side)], 0.8);
}

/** @param {Stopwatch} stopwatch */
async function digits(stopwatch) {
  const { fields } = stopwatch;
  /** @type {(side: number) => Fields} */
  const from = (side) => ({
    digits_from_side: Math.min(side, 16),
    digits_from_depth: Math.min(side, 16),
    digits_from_terms: side ** 3,
  });
  const never = { digits_from_side: NEVER };
  const jobOf = (/** @type {number} */ side) => product(stopwatch, side, side, Float64Array);
  // The smallest tile compiles in a quarter of the time of the others, and suits the sizes where digits begin to pay.
  const kinds = [0, 1].map((packs) => ({ ...onlyTile("speed_of_tile_32"), ...from(1), packs_digits: packs }));
  const settings = [{ ...kinds[0], ...never }, ...kinds];
  await stopwatch.compile(settings, [jobOf(256)]);
  const { size } = await stopwatch.grow(256, 1024, jobOf, settings[0]);
  const sides = [size / 4, size / 2, size];
  const [emulated, wide, packed] = await stopwatch.times(settings, sides.map(jobOf), 0.8);
  fields.packs_digits = Number(packed[2] < wide[2]);
  const shares = (fields.packs_digits ? packed : wide).map((time, at) => time / emulated[at]);
  // Cutting into digits costs the less, the larger the product. So a narrow loss at the largest size is a win at the next.
  const firstWin = [...sides, 2 * size][shares.findLastIndex((share) => share >= 1) + 1];
  Object.assign(fields, shares[2] < 1.5 ? from(firstWin) : never);
}

/** In order of what they gain for their time, and each after those whose fields it needs. */
export const STEPS = [
  { name: "reductions", measure: reductions },
  { name: "tiles", measure: tiles },
  { name: "f64 digits", measure: digits },
  { name: "cores", measure: cores },
];
