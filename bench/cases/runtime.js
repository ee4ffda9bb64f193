// What the library costs apart from its kernels.

import assert from "node:assert";
import { GpuVector, saxpy } from "ferroblas";
import { wasmMemoryBytes } from "../../dist/internals.js";
import { measure } from "../measure.js";
import { BYTES, MIB } from "./case.js";

/** @type {import("./case.js").Trial[]} */
export const RUNTIME = [
  {
    name: "One of 1,000 small calls in a tick",
    unit: "µs",
    targets: [{ most: 12 }],
    figures: {
      async ferroblas(device, settle) {
        const [x, y] = [GpuVector.from(device, new Float32Array(256).fill(1)), GpuVector.zeros(device, 256)];
        let [calls, last] = [0, Promise.resolve({})];
        const tick = () => {
          for (let i = 0; i < 1000; i++, calls++) last = saxpy(device, 256, 1, x, 1, y, 1);
        };
        const seconds = await measure(tick, () => last.then(() => device.queue.onSubmittedWorkDone()), settle);
        assert.deepStrictEqual(await y.read(), new Float32Array(256).fill(calls));
        return seconds * 1000;
      },
    },
  },
  {
    name: "wasm memory after 1 GiB there and back",
    unit: "MiB",
    targets: [{ most: 16 }],
    figures: {
      async ferroblas(device) {
        const data = new Float32Array(BYTES / 4);
        for (let round = 1; round <= 4; round++) {
          const vector = GpuVector.from(device, data.fill(round));
          assert.ok((await vector.read(data.fill(0))).every((value) => value === round));
          vector.destroy();
        }
        return wasmMemoryBytes() / MIB;
      },
    },
  },
];
