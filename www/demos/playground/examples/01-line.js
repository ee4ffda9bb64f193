// Fit a line to data
import { init } from "ferroblas";
import { array, linalg } from "ferroblas/math";

await init();
// price = base + rate × area, for four flats
const rows = [30, 50, 70, 90].map((area) => [1, area]);
const prices = array([112, 148, 188, 232]);

const fit = linalg.lstsq(array(rows), prices);
const [base, rate] = await fit.toArray();
console.log(base.toFixed(1), rate.toFixed(1)); // → 50.0 2.0
