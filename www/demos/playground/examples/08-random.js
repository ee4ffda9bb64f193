// Estimate π from a million random points
import { init } from "ferroblas";
import { expr, mean, random } from "ferroblas/math";

await init();
const x = random.uniform(1_000_000, { seed: 1 });
const y = random.uniform(1_000_000, { seed: 2 });

// Only one number comes back from the GPU.
const inside = await mean(expr`${x} ** 2 + ${y} ** 2 < 1`).item();
console.log((4 * inside).toFixed(2)); // → 3.14
