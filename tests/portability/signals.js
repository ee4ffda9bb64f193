// Calls that reach each form of the kernels of transforms, convolutions, pictures and users' own code.

import { Complex32Array, Complex64Array } from "ferroblas";
import { grad } from "ferroblas/grad";
import { conv2d, maxPool2d, resize } from "ferroblas/layers";
import { fft, fromImage, kernel, signal, sum, zeros } from "ferroblas/math";

const OWN = kernel({
  inputs: ["x", "z", "gain"],
  outputs: { y: {}, bytes: { dtype: Uint8Array }, counts: { dtype: Int32Array } },
  code: "fn main(i: i32) { set_y(i, get_x(i) * get_gain() + get_z(i).x); set_bytes(i, 1); set_counts(i, shape_x(0)); }",
});

/** `isThorough` adds what does not depend on the kind of GPU. */
export function callSignals(device, isThorough) {
  const types = [
    [Float32Array, Complex32Array],
    [Float64Array, Complex64Array],
  ];
  for (const [Real, Complex] of isThorough ? types : types.slice(0, 1)) {
    const [real, complex] = [Real, Complex].map(
      (dtype) =>
        (...shape) =>
          zeros(shape, { dtype, device }),
    );
    for (const n of [1024, 1009, 44_100]) fft.fft(complex(8, n));
    conv2d(real(8, 56, 56, 64), real(64, 64, 3, 3), { padding: 1 });
    if (!isThorough) continue;
    fft.irfft(fft.rfft(real(300, 31), { axis: 0 }), { axis: 0 });
    signal.convolve(real(50, 60, 4), real(3, 3), { axes: [0, 1] });
    fft.dct(real(17));
    signal.convolve(complex(50, 60), real(3, 3));
    const layers = ([x, w]) =>
      sum(resize(maxPool2d(conv2d(x, w, { stride: 2, padding: 1 }), 2), 9, { mode: "bilinear" }));
    grad(layers)([real(4, 31, 31, 3), real(10, 3, 3, 3)]);
  }
  if (!isThorough) return;
  OWN(zeros(3, { device }), zeros(3, { dtype: Complex32Array, device }), 2);
  fromImage({ data: new Uint8ClampedArray(24), width: 3, height: 2 }, { device });
}
