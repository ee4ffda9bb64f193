// A formula for every element
import { init } from "ferroblas";
import { array, expr } from "ferroblas/math";

await init();
const celsius = array([-40, 0, 37, 100]);

// The whole formula runs as one pass on the GPU.
const fahrenheit = expr`round(${celsius} * 9 / 5 + 32)`;
console.log(await fahrenheit.toArray()); // → [-40, 32, 99, 212]
