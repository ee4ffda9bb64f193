// Solve equations
import { init } from "ferroblas";
import { array, linalg } from "ferroblas/math";

await init();
// 2x + y = 5 and 4x + 4y = 16
const A = array([2, 1, 4, 4], { shape: [2, 2] });
console.log(await linalg.solve(A, array([5, 16])).toArray()); // → [1, 3]

// A matrix with no inverse gives an error, and not wrong numbers.
const flat = array([1, 2, 2, 4], { shape: [2, 2] });
const answer = linalg.solve(flat, array([1, 1])).toArray();
console.log(await answer.catch((error) => error.code)); // → SINGULAR
