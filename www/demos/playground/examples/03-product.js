// Multiply matrices
import { init } from "ferroblas";
import { arange, matmul } from "ferroblas/math";

await init();
const A = arange(6).reshape([2, 3]);
console.log(await A.toArray()); // → [[0, 1, 2], [3, 4, 5]]

// A.T is the transpose, and copies nothing.
console.log(await matmul(A, A.T).toArray()); // → [[5, 14], [14, 50]]
