// A whole program for a visitor who has no WebGPU. cases/first-visits.js times its import.

import { init } from "ferroblas";
import { cpu } from "ferroblas/cpu";
import { array, linalg } from "ferroblas/math";

await init({ fallback: cpu });
const rows = array([30, 50, 70, 90].map((area) => [1, area]));
export const fit = await linalg.lstsq(rows, array([112, 148, 188, 232])).read();
