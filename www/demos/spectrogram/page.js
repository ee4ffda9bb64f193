// Filters a sound, plays it, and draws its spectrogram around the place that is being played.

import { array, draw, expr, fft, pad, scope, signal, zeros } from "ferroblas/math";
import { find } from "../dom.js";
import { latest } from "../work.js";
import { createEdge } from "./edge.js";
import { makeTune, Player, RATE, readSound } from "./sound.js";

/** In samples: what one column of the picture is made from, the step to the next, and all that the picture shows. */
const [SEGMENT, HOP, SPAN] = [512, 256, 256 * 320];
/** The loudness that is black, and the range up to white. */
const [QUIETEST_DB, RANGE_DB] = [-85, 70];
/** The filter's edges fade over some tens of Hz, since sharp ones would ring. */
const EDGE_HZ = 20;

/** @import { GpuArray } from "ferroblas" */

/** The sound, padded with silence to a length that transforms quickly. @param {Float32Array} samples */
function analyse(samples) {
  const n = fft.nextFastLen(Math.max(samples.length, SPAN));
  return scope(() => ({ n, spectrum: fft.rfft(array(samples), { n }) }));
}

/**
 * What lies between two frequencies, and its share of the energy.
 * @type {(sound: ReturnType<typeof analyse>, low: number, high: number) => { samples: GpuArray, share: GpuArray }}
 */
const filtered = ({ n, spectrum }, low, high) =>
  scope(() => {
    const hertz = fft.rfftfreq(n, { d: 1 / RATE, dtype: Float32Array });
    const gain = expr`sigmoid((${hertz} - ${low}) / ${EDGE_HZ}) * sigmoid((${high} - ${hertz}) / ${EDGE_HZ})`;
    const kept = expr`${spectrum} * ${gain}`;
    const [part, whole] = [kept, spectrum].map((terms) => expr.sum`abs(${terms}) ** 2`);
    return { samples: fft.irfft(kept, { n }), share: expr`${whole} > 0 ? ${part} / ${whole} : 1` };
  });

/** High frequencies are at the top. As it gets louder, first red rises, then green, then blue. @param {GpuArray} samples */
const pictureOf = (samples) =>
  scope(() => {
    const { Zxx } = signal.stft(samples, { nperseg: SEGMENT, noverlap: SEGMENT - HOP, boundary: null });
    const size = expr`abs(${Zxx})`;
    const level = expr`(20 * log10(${size}) - ${QUIETEST_DB}) / ${RANGE_DB}`;
    return expr.into(zeros([...level.shape, 3]))`3 * ${level.slice`::-1, :, None`} - col`;
  });

/** @type {import("../dom.js").Start} */
export function start({ form, fields, status, leaving }) {
  const [canvas, player] = [find(form, "canvas"), new Player()];
  let [sound, isStale, isPlaying, summary] = [analyse(makeTune()), true, false, ""];
  let nextFrame = 0;
  /** The filtered sound, with its own end before it and its start after it. @type {GpuArray | undefined} */
  let looped;

  async function filter() {
    isStale = false;
    const [low, high] = edges.map((frequency) => frequency()).sort((a, b) => a - b);
    const { samples, share } = filtered(sound, low, high);
    looped?.destroy();
    looped = pad(samples, SPAN / 2, { mode: "wrap" });
    const [heard, kept] = await Promise.all([samples.read(), share.item()]).finally(() => {
      for (const done of [samples, share]) done.destroy();
    });
    player.load(/** @type {Float32Array} */ (heard));
    const band = [low, high].map((hertz) => hertz.toLocaleString("en")).join(" to ");
    summary = `The filter keeps ${band} Hz, which has ${(100 * Number(kept)).toFixed(1)} % of the sound's energy.`;
  }

  const redraw = latest(status, async () => {
    if (isStale) await filter();
    // Whole steps, or the picture would shimmer as it moves.
    const from = HOP * Math.floor(player.place / HOP);
    const picture = pictureOf(/** @type {GpuArray} */ (looped).slice`${from}:${from + SPAN}`);
    await draw(picture, canvas).finally(() => picture.destroy());
    cancelAnimationFrame(nextFrame);
    if (isPlaying && !leaving.aborted) nextFrame = requestAnimationFrame(redraw);
    return summary;
  });
  function refilter() {
    isStale = true;
    redraw();
  }
  const edges = [...form.querySelectorAll("div[role=slider]")].map((handle) =>
    createEdge(/** @type {HTMLElement} */ (handle), refilter),
  );

  fields.play.onclick = () => {
    isPlaying = !isPlaying;
    fields.play.textContent = isPlaying ? "Pause" : "Play";
    if (isPlaying) player.play();
    else player.pause();
    redraw();
  };
  // With a line of its own, which the frames do not overwrite.
  fields.file.onchange = latest(fields.chosen, async () => {
    const [file] = fields.file.files;
    fields.file.value = "";
    if (!file) return fields.chosen.value;
    const samples = await readSound(file);
    sound.spectrum.destroy();
    sound = analyse(samples);
    player.rewind();
    refilter();
    return `${(samples.length / RATE).toFixed(1)} s of ${file.name}`;
  });
  leaving.addEventListener("abort", player.close);
  redraw();
}
