// Draw an array as a picture
import { init } from "ferroblas";
import { expr, linspace, meshgrid } from "ferroblas/math";
import { picture } from "playground";

await init();
const side = linspace(-20, 20, 256, { dtype: Float32Array });
const [x, y] = meshgrid(side, side);

// Two stones fall into a pond.
const waves = expr`sin(2 * hypot(${x} - 6, ${y})) + sin(2 * hypot(${x} + 6, ${y}))`;
console.log(waves.shape); // → [256, 256]
await picture(waves);
