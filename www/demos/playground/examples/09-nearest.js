// Find the nearest neighbours
import { init } from "ferroblas";
import { argsort, array, expr, norm } from "ferroblas/math";

await init();
const towns = array([0, 0, 9, 9, 4, 5, 5, 1], { shape: [4, 2] });
const here = array([5, 4]);

// `here` is taken from every row, as NumPy would do it.
const distances = norm(expr`${towns} - ${here}`, { axis: 1 });
console.log(await argsort(distances).subarray(0, 2).toArray()); // → [2, 3]
