// node examples/search/main.js: the ten nearest of 200,000 embeddings, by cosine.

import { cleanup, init } from "ferroblas";
import { random } from "ferroblas/math";
import { search } from "./search.js";

await init();
// The table is in four parts, since on many devices an operand has at most 128 MiB.
const parts = [1, 2, 3, 4].map((seed) => random.normal([50_000, 384], { seed }));
const { places, cosines } = search(parts, random.normal(384, { seed: 0 }), 10);
const scores = await cosines.toArray();
for (const [rank, place] of (await places.toArray()).entries()) console.log(`${place}\t${scores[rank].toFixed(6)}`);
cleanup();
