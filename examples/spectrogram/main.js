// node examples/spectrogram/main.js: a rising whistle over a hum, before and after a filter takes the hum out.

import { cleanup, init } from "ferroblas";
import { arange, astype, expr, max, signal, sum } from "ferroblas/math";

const [RATE, SECONDS, HUM] = [8000, 2, 500];
/** The filter passes what is above this many hertz. More taps make its edge sharper. */
const [CUTOFF, TAPS] = [1000, 201];
/** From silent to loud, over this many decibels. */
const [SHADES, RANGE] = [" .:+#", 40];

/** Takes the low frequencies out of a single pulse. */
function highPass() {
  const angles = expr`2 * PI * ${CUTOFF / RATE} * (${arange(TAPS, { dtype: Float32Array })} - ${TAPS >> 1})`;
  const lowPass = expr`(${angles} == 0 ? 1 : sin(${angles}) / ${angles}) * ${signal.hamming(TAPS)}`;
  return expr`(col == ${TAPS >> 1}) - ${lowPass} / ${sum(lowPass)}`;
}

/** @type {(title: string, sound: import("ferroblas").GpuVector) => Promise<void>} */
async function show(title, sound) {
  const { f, Zxx } = signal.stft(sound, { fs: RATE, nperseg: 512, noverlap: 256 });
  // A line of text has the loudest of 16 frequencies.
  const bands = expr.max({ axis: -1 })`abs(${Zxx.windows(16, { step: 16, axis: 0 })})`;
  const levels = expr`round(max(1 + 20 * log10(${bands} / ${max(bands)}) / ${RANGE}, 0) * ${SHADES.length - 1})`;
  const [rows, hertz] = await Promise.all([levels.toArray(), f.slice`::16`.read()]);
  const lines = /** @type {number[][]} */ (rows).map(
    (row, at) => `${String(hertz[at]).padStart(4)} Hz |${row.map((level) => SHADES[level]).join("")}`,
  );
  console.log([title, ...lines.reverse(), ""].join("\n"));
}

await init();
// Times and phases are in f64, since f32 would be a click out after some minutes.
const time = arange(0, SECONDS, 1 / RATE);
const sound = astype(
  expr`sin(2 * PI * ${time} * (1500 + 500 * ${time})) + sin(2 * PI * ${HUM} * ${time})`,
  Float32Array,
);
await show("Before", sound);
await show("After", signal.convolve(sound, highPass(), { mode: "same" }));
cleanup();
