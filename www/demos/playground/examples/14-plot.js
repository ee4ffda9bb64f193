// Plot a sound's spectrum
import { init } from "ferroblas";
import { argmax, expr, fft, linspace, random } from "ferroblas/math";
import { plot } from "playground";

await init();
// A second of a tone at 50 Hz, which the noise hides.
const time = linspace(0, 0.999, 1000, { dtype: Float32Array });
const sound = expr`sin(2 * PI * 50 * ${time}) + ${random.normal(1000, { seed: 1 })}`;

/** @type {import("ferroblas").GpuVector} */
const strength = expr`abs(${fft.rfft(sound)})`;
console.log(await argmax(strength).item(), "Hz"); // → 50 Hz
await plot(fft.rfftfreq(1000, { d: 0.001 }), strength);
