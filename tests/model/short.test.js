import { test } from "node:test";
import { open, prove } from "./proof.js";

test("SmolLM2 gives the logits and the first greedy tokens that transformers does", async () => {
  await prove(await open(), 0, 3);
});
