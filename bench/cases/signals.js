// Fourier transforms and convolutions. Every contender allocates its result in each call.

import { conv2d } from "ferroblas/layers";
import { fft, scope, signal } from "ferroblas/math";
import { AHEAD_OF_WEB_PEERS, c32, cell, f32, POSITIVE, partsOf, sum, times } from "./case.js";

/** @import { Case, Operand, Target } from "./case.js" */

/** @type {(x: (at: number) => number, isComplex: boolean, first: number, n: number, k: number) => number[]} */
function term(x, isComplex, first, n, k) {
  const total = [0, 0];
  for (let j = 0; j < n; j++) {
    const angle = (-2 * Math.PI * ((j * k) % n)) / n;
    const [re, im] = times(partsOf(x, first + j, isComplex), [Math.cos(angle), Math.sin(angle)]);
    total[0] += re;
    total[1] += im;
  }
  return total;
}

/** jax-js cannot compile a transform of this length. */
const LARGE_PRIME = 1_000_003;

/** @type {(count: number) => string} */
const shown = (count) => (count === 2 ** 22 ? "2²²" : count.toLocaleString("en"));

/** @type {(lines: number, n: number, dtype: Operand["dtype"], targets?: Target[]) => Case} */
export function transforms(lines, n, dtype, targets = []) {
  const [isReal, isDouble] = [dtype === "f32", dtype === "c64"];
  const [name, kept] = isReal ? /** @type {const} */ (["rfft", n / 2 + 1]) : /** @type {const} */ (["fft", n]);
  return {
    name: `${name} ${isDouble ? "f64" : "f32"}: ${lines === 1 ? "one" : shown(lines)} of ${shown(n)}`,
    ...{ unit: "µs", work: 1, targets, output: "result" },
    operands: { x: { shape: [lines, n], dtype }, result: { shape: [lines, kept], dtype: isReal ? "c32" : dtype } },
    expected(at, { x }) {
      const [line, k] = cell(at >> 1, kept);
      return term(x, !isReal, line * n, n, k)[at % 2];
    },
    ferroblas: (_, { x }) => (isReal ? fft.rfft(x) : fft.fft(x)),
    torch: `torch.fft.${name}(x)`,
    ...(isDouble && { numpy: "np.fft.fft(x)" }),
    ...(!isDouble && n !== LARGE_PRIME && { jax: ({ numpy }, { x }) => numpy.fft[name](x) }),
  };
}

const ofCufft = (/** @type {number} */ least) => [{ least, of: "torch" }];
const SIDE = 4096;

/** @type {Case} */
const PLANE = {
  name: `fft2 f32: ${SIDE} × ${SIDE}`,
  ...{ unit: "µs", work: 1, targets: ofCufft(0.5), output: "result" },
  operands: { x: c32(SIDE, SIDE), result: c32(SIDE, SIDE) },
  expected(at, { x }) {
    const [row, col] = cell(at >> 1, SIDE);
    const ofRows = Array.from({ length: SIDE }, (_, i) => term(x, true, i * SIDE, SIDE, col)).flat();
    return term((place) => ofRows[place], true, 0, SIDE, row)[at % 2];
  },
  ferroblas: (_, { x }) => fft.fft2(x),
  jax: ({ numpy }, { x }) => numpy.fft.fft2(x),
  torch: "torch.fft.fft2(x)",
};

/**
 * Each peer gets the pictures in the order that it prefers.
 * @type {(layer: { side: number, channels: number, outputs?: number, taps?: number, stride?: number, groups?: number },
 *   least?: number) => Case}
 */
function convolution({ side, channels, outputs = channels, taps = 3, stride = 1, groups = 1 }, least) {
  const [count, padding, size, each] = [32, taps >> 1, side / stride, channels / groups];
  /** @type {(isChannelFirst: boolean) => Pick<Case, "operands" | "expected">} */
  function form(isChannelFirst) {
    /** @type {(side: number, channels: number) => number[]} */
    const shape = (side, channels) => (isChannelFirst ? [count, channels, side, side] : [count, side, side, channels]);
    return {
      operands: {
        x: { ...f32(...shape(side, channels)), ...POSITIVE },
        w: { ...f32(outputs, each, taps, taps), ...POSITIVE },
        result: f32(...shape(size, outputs)),
      },
      expected(at, { x, w }) {
        const [picture, rest] = cell(at, size * size * outputs);
        const [pixel, output] = isChannelFirst ? cell(rest, size * size).reverse() : cell(rest, outputs);
        return sum(each * taps * taps, (index) => {
          const [own, tap] = cell(index, taps * taps);
          const [row, col] = cell(pixel, size).map((place, axis) => place * stride + cell(tap, taps)[axis] - padding);
          if (Math.min(row, col) < 0 || Math.max(row, col) >= side) return 0;
          const [channel, from] = [Math.floor((output * groups) / outputs) * each + own, row * side + col];
          const place = isChannelFirst ? channel * side * side + from : from * channels + channel;
          return x(picture * side * side * channels + place) * w(output * each * taps * taps + index);
        });
      },
    };
  }
  const details = `${outputs === channels ? "" : ` to ${outputs}`}${stride > 1 ? `, stride ${stride}` : ""}${groups > 1 ? ", depthwise" : ""}`;
  return {
    name: `conv2d ${taps} × ${taps}: ${count} of ${side} × ${side} × ${channels}${details}`,
    ...{ unit: "µs", work: 1, output: "result", ...form(false) },
    targets: least ? [{ least, of: "torch" }, ...AHEAD_OF_WEB_PEERS, { least: 1, of: "ort" }] : AHEAD_OF_WEB_PEERS,
    ferroblas: (_, { x, w }) => conv2d(x, w, { stride, padding, groups }),
    tfjs: (tf, { x, w }) =>
      groups > 1
        ? tf.depthwiseConv2d(x, tf.transpose(w, [2, 3, 0, 1]), stride, padding)
        : tf.conv2d(x, tf.transpose(w, [2, 3, 1, 0]), stride, padding),
    jax: ({ lax }, { x, w }) =>
      lax.convGeneralDilated(x, w, [stride, stride], Array(2).fill([padding, padding]), { featureGroupCount: groups }),
    torch: `F.conv2d(x, w, None, ${stride}, ${padding}, 1, ${groups})`,
    // It computes with the channels last, so it cancels these transposes.
    ...(stride === 1 && {
      ort: [
        ["Transpose", ["x"], "first", { perm: [0, 3, 1, 2] }],
        ["Conv", ["first", "w"], "sums", { pads: Array(4).fill(padding), group: groups }],
        ["Transpose", ["sums"], "y", { perm: [0, 2, 3, 1] }],
      ],
    }),
    forms: { jax: form(true), torch: form(true) },
  };
}

/** @type {(n: number, taps: number) => Case} */
const filter = (n, taps) => ({
  name: `signal.convolve: ${shown(n)} samples, ${shown(taps)} taps`,
  ...{ unit: "µs", work: 1, targets: [], output: "result" },
  operands: { x: { ...f32(n), ...POSITIVE }, h: { ...f32(taps), ...POSITIVE }, result: f32(n - taps + 1) },
  expected: (at, { x, h }) => sum(taps, (k) => x(at + k) * h(taps - 1 - k)),
  ferroblas: (_, { x, h }) => signal.convolve(x, h, { mode: "valid" }),
  numpy: "scipy.signal.convolve(x, h, 'valid')",
});

const [HEIGHT, WIDTH, TAPS] = [1080, 1920, 9];

/** @type {Case} */
const BLUR = {
  name: "signal.convolve: a blur of 1080p RGBA, by 9 taps down and across",
  ...{ unit: "µs", work: 1, targets: [], output: "result" },
  operands: {
    x: { ...f32(HEIGHT, WIDTH, 4), ...POSITIVE },
    h: { ...f32(TAPS), ...POSITIVE },
    result: f32(HEIGHT - TAPS + 1, WIDTH - TAPS + 1, 4),
  },
  expected(at, { x, h }) {
    const [row, rest] = cell(at, 4 * (WIDTH - TAPS + 1));
    return sum(TAPS, (i) =>
      sum(TAPS, (j) => x(4 * ((row + i) * WIDTH + j) + rest) * h(TAPS - 1 - i) * h(TAPS - 1 - j)),
    );
  },
  ferroblas: (_, { x, h }) =>
    scope(() => [0, 1].reduce((so, axes) => signal.convolve(so, h, { axes, mode: "valid" }), x)),
};

/** @type {Case[]} */
export const SIGNALS = [
  transforms(16_384, 1024, "c32", ofCufft(0.75)),
  transforms(16_384, 1000, "c32", ofCufft(0.6)),
  transforms(16_384, 1009, "c32", ofCufft(0.4)),
  transforms(1, 2 ** 22, "c32", [...ofCufft(0.5), { least: 5, of: "jax" }]),
  PLANE,
  transforms(262_144, 64, "c32"),
  transforms(4096, 4096, "c32"),
  transforms(256, 44_100, "c32"),
  transforms(1, LARGE_PRIME, "c32"),
  transforms(16_384, 1024, "f32"),
  transforms(1, 2 ** 22, "c64", [{ least: 100, of: "numpy" }]),
  transforms(4096, 1000, "c64"),
  convolution({ side: 56, channels: 64 }, 0.6),
  convolution({ side: 14, channels: 256 }, 0.45),
  convolution({ side: 28, channels: 128, taps: 1 }),
  convolution({ side: 224, channels: 3, outputs: 64, taps: 7, stride: 2 }),
  convolution({ side: 56, channels: 128, groups: 128 }),
  ...[33, 10_001].map((taps) => filter(2 ** 22, taps)),
  BLUR,
];
