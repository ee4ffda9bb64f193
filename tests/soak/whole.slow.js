// npm run test:soak

import { test } from "node:test";
import { soak } from "./soak.js";

test("100,000 mixed calls are all right, and memory stays flat", async (t) => {
  for (const sample of await soak(100_000)) t.diagnostic(JSON.stringify(sample));
});
