// Real double precision
import { init } from "ferroblas";
import { array, expr } from "ferroblas/math";

await init();
for (const dtype of [Float32Array, Float64Array]) {
  const x = array([0.1], { dtype });
  console.log(dtype.name, await expr`${x} + 0.2`.item());
}
// → Float32Array 0.30000001192092896
// → Float64Array 0.30000000000000004
console.log("JavaScript", 0.1 + 0.2); // → JavaScript 0.30000000000000004
