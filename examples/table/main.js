// node examples/table/main.js: summarises a million readings of five weather stations, some of which are missing.

import { cleanup, init } from "ferroblas";
import { arange, bincount, countNonzero, expr, filter, histogram, quantile, segmentSum, stack } from "ferroblas/math";

await init();
const [id, stations] = [arange(1_000_000), 5];
// A row for each reading: its station and its temperature. With `ferroblas/io`, this could be `await load("readings.npy")`.
const made = expr`${id} % 97 ? 8 + 2 * (${id} % ${stations}) + 9 * sin(${id}) * cos(${id} / 1000) : NaN`;
const table = stack([expr`${id} % ${stations}`, made], { axis: 1 });

const known = await filter(table, expr`!isNaN(${table.slice`:, 1`})`);
const [station, degrees] = [known.slice`:, 0`, known.slice`:, 1`];
const means = expr`${segmentSum(degrees, station, stations)} / ${await bincount(station)}`;

console.log("Readings:", known.shape[0]);
console.log("Frosts:", await countNonzero(expr`${degrees} < 0`).item());
console.log("Mean of each station:", ...(await means.toArray()));
console.log("Quartiles:", ...(await quantile(degrees, [0.25, 0.5, 0.75]).toArray()));
console.log("In steps of 5° from −5°:", ...(await histogram(degrees, { bins: 6, range: [-5, 25] }).counts.toArray()));
cleanup();
