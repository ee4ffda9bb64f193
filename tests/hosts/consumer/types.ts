import { Complex32, Complex32Array, cscal, daxpy, GpuMatrix, GpuVector, init, nn, record, sgemv } from "ferroblas";
import { relu } from "ferroblas/nn";
import { sdot } from "ferroblas/sdot";
import { sgesvd } from "ferroblas/sgesvd";
import { loadWasm } from "ferroblas/slim";
import { exactly } from "./exactly.js";

await loadWasm(new URL("ferroblas.wasm", import.meta.url));
const device = await init({ benchmark: true });
const host = new Float32Array(4);
const [x, A] = [GpuVector.from(host), GpuMatrix.from(device, host, 2, 2)];

exactly<GPUDevice>()(device);
exactly<GpuVector<Float32Array>>()(GpuVector.zeros(device, 4));
exactly<GpuMatrix<Float32Array>>()(A.transposed());
exactly<{ y: Float32Array<ArrayBuffer>; gpuTimeMs?: number }>()(
  await sgemv(device, "transpose", 2, 2, 1, host, 2, host, 1, 0, host, 1),
);
exactly<{ gpuTimeMs?: number }>()(await sgemv(device, "transpose", 2, 2, 1, A, 2, x, 1, 0, x, 1));
exactly<{ dot: number; gpuTimeMs?: number }>()(await sdot(device, 4, x, 1, A.asVector(), 1));
const values = await sgesvd(device, "no-vectors", "no-vectors", 2, 2, host, 2, host, undefined, 1, undefined, 1);
exactly<number>()(values.info);
exactly<Float32Array<ArrayBuffer>>()(values.S);
const doubles = await GpuVector.zeros(4, Float64Array).subarray(1).read();
exactly<Float64Array<ArrayBuffer>>()(doubles);
new Blob([doubles]);
exactly<Float32Array>()(await x.read(host as Float32Array));
exactly<Complex32Array>()((await cscal(device, 1, new Complex32(0, 1), new Complex32Array(1), 1)).x);
exactly<{ gpuTimeMs?: number }>()(await (await record(device, () => relu(device, x))).run());

// @ts-expect-error: the wrong precision
await daxpy(device, 4, 1, x, 1, x, 1);
// @ts-expect-error: host and GPU operands mixed
await sdot(device, 4, x, 1, host, 1);
// @ts-expect-error: an axis is a number
await nn.softmax(device, A, { axis: "rows" });
