import { GpuMatrix, GpuVector, init, nn, saxpy } from "ferroblas";
import { selfTest } from "ferroblas/check";
import { openWeights } from "ferroblas/weights";

const device = await init();
const x = GpuVector.from(device, new Float32Array(4));
await nn.relu(device, x);

/** What `Blob`, `fetch` and `crypto` take. */
const unshared = (_: ArrayBufferView<ArrayBuffer>) => {};
unshared(await x.read());
unshared(await GpuMatrix.zeros(2, 2, Float64Array).read());
unshared((await saxpy(device, 1, 1, new Float32Array(1), 1, new Float32Array(1), 1)).y);

export const passed: boolean = (await selfTest(device)).passed;

export const shape: number[] | undefined = (await openWeights(device, "model.gguf")).tensors.get("a")?.shape;

// @ts-expect-error: an array is no device
await nn.relu(x, x);
