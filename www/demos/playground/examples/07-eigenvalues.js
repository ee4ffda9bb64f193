// The tones of a string, as eigenvalues
import { init } from "ferroblas";
import { expr, linalg, zeros } from "ferroblas/math";

await init();
// Each of 50 beads is pulled by its two neighbours.
const pulls = expr.into(zeros([50, 50]))`row == col ? 2 : -(abs(row - col) == 1)`;

const tones = await expr`sqrt(${linalg.eigvalsh(pulls)})`.toArray();
console.log(tones.slice(0, 4).map((tone) => (tone / tones[0]).toFixed(1))); // → [1.0, 2.0, 3.0, 4.0]
