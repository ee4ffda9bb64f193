// node examples/digits/main.js

import { cleanup, init } from "ferroblas";
import { loadDigits } from "./data.js";
import { createNetwork } from "./network.js";

const { training, testing } = await loadDigits();
const network = await createNetwork(await init(), training);
for (let steps = 1; steps <= 500; steps++) {
  await network.step.run();
  if (steps % 50 === 0) console.log(`step ${steps}: loss ${(await network.loss()).toFixed(3)}`);
}
const accuracy = await network.accuracy(testing);
console.log(`${(100 * accuracy).toFixed(1)} % right, of ${testing.labels.length} digits that it did not train on`);
cleanup();
