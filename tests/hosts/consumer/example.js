import { cleanup, GpuVector, init, sgemv } from "ferroblas";
import { GpuVector as BySubpath } from "ferroblas/classes/GpuVector";
import { randomFloat64Array } from "ferroblas/random";
import { sdot } from "ferroblas/sdot";

const device = await init({ benchmark: true });
const [A, x, y0] = [Float32Array.of(1, 2, 3, 4, 5, 6), Float32Array.of(1, 0, 2), new Float32Array(2)];
const { y, gpuTimeMs } = await sgemv(device, "no-transpose", 2, 3, 1, A, 3, x, 1, 0, y0, 1);
const resident = BySubpath.from(y);
const { dot } = await sdot(device, 2, resident, 1, resident, 1);
cleanup();

const [draw] = randomFloat64Array(1, 0, 1, 1);
globalThis.report = JSON.stringify({ y: [...y], timed: gpuTimeMs >= 0, dot, draw, oneClass: GpuVector === BySubpath });
console.log(globalThis.report);
