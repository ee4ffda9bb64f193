import assert from "node:assert";
import { test } from "node:test";
import { GpuVector, init } from "ferroblas";
import { soak } from "./soak.js";

test("5,000 mixed calls are all right, and memory stays flat", () => soak(5000));

// A software adapter's memory is this process's, so this sees what the driver really holds.
test("creating and destroying 64 MiB a thousand times leaves memory flat", async () => {
  const [device, before] = [await init(), process.memoryUsage.rss()];
  for (let i = 0; i < 1000; i++) {
    GpuVector.zeros(device, 2 ** 24).destroy();
    assert.ok(process.memoryUsage.rss() < before + 2 ** 30, `a gigabyte was still held after ${i} rounds`);
  }
});
