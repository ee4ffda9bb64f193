// Real double precision
import { ddot, init, sdot } from "ferroblas";

const device = await init();
const terms = [1, 2 ** -50];
const [x32, x64] = [Float32Array.from(terms), Float64Array.from(terms)];

const single = await sdot(device, 2, x32, 1, Float32Array.of(1, 1), 1);
const double = await ddot(device, 2, x64, 1, Float64Array.of(1, 1), 1);
console.log("f32:", single.dot);
console.log("f64:", double.dot);
console.log("JavaScript:", terms[0] + terms[1]);
