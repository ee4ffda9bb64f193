// The types of transforms, pictures and own kernels follow from those of their arguments.

import type { Complex32Array, Complex64Array } from "ferroblas";
import { conv2d, maxPool2d, resize } from "ferroblas/layers";
import type { GpuArray, GpuBatch, GpuMatrix, GpuVector } from "ferroblas/math";
import { array, draw, fft, fromImage, kernel, signal, toImageData, zeros } from "ferroblas/math";
import { exactly } from "./exactly.js";

const [sound, table] = [zeros(512), array([[1, 2]])];
exactly<GpuVector<Complex32Array>>()(fft.rfft(sound, { n: 8, norm: "ortho" }));
exactly<GpuMatrix<Complex64Array>>()(fft.fftn(table, { axes: [0, 1] }));
exactly<GpuMatrix<Float64Array>>()(fft.irfft(fft.rfft(table)));
exactly<GpuVector<Float64Array>>()(fft.rfftfreq(8, { d: 0.5 }));
// @ts-expect-error: it needs real numbers
fft.rfft(fft.fft(sound));
exactly<GpuVector>()(signal.convolve(sound, signal.kaiser(9, 5), { mode: "same" }));
exactly<GpuVector>()(signal.istft(signal.stft(sound, { window: "hamming" }).Zxx));

const canvas = document.createElement("canvas");
const picture = fromImage(new Image());
exactly<GpuBatch>()(resize(maxPool2d(conv2d(picture, zeros([3, 4, 1, 1]), { stride: 2 }), 2), { scaleFactor: 2 }));
exactly<GpuBatch<Uint8Array>>()(fromImage(canvas, { dtype: Uint8Array }));
await draw(picture, canvas);
canvas.getContext("2d")?.putImageData(await toImageData(picture), 0, 0);

exactly<GpuArray<Float32Array>>()(kernel({ inputs: ["x", "gain"], outputs: ["y"], code: "" })(sound, 2));
const split = kernel({
  inputs: ["x"],
  outputs: { y: {}, counts: { shape: (x) => x.size, dtype: Uint32Array } },
  code: "",
});
exactly<GpuArray<Uint32Array>>()(split(sound).counts);
// @ts-expect-error: it takes one array
split();
