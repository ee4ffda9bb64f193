// Draws calls of `fft`, `signal` and the layers for pictures.

import { count } from "./draw.js";

/** @import { Draw, Drawer } from "./draw.js" */

/** @type {(d: Draw, isComplex: boolean, fewest?: number) => number[]} Picks the type too. */
function shapeOf(d, isComplex, fewest = 1) {
  d.type = isComplex ? d.pick("c32", "c32", "c64") : d.pick("f32", "f32", "f64");
  return d.sizes(d.pick(fewest, 2, 2, 3)).map((size) => size + 1);
}

/** @type {(isComplex: boolean, axes: number) => Drawer} Along one axis, two, or with 0 all. */
const transforming = (isComplex, axes) => (d) => {
  const shape = shapeOf(d, isComplex, axes || 1);
  const axis = d.pick(shape.length - 1, d.pick(...shape.keys()));
  const length = axes === 1 ? shape[axis] : count(shape.slice(-axes));
  // A complex operation counts as four.
  d.flops = count(shape) * Math.log2(length) * (isComplex ? 5 / 4 : 5 / 2);
  return [d.array(shape, { passes: 2 }), axes === 1 ? { axis } : {}];
};

/** @type {(d: Draw, rank: number) => number[]} */
function picturesOf(d, rank) {
  d.type = d.pick("f32", "f32", "f32", "f64");
  return [d.size(128), ...Array.from({ length: rank }, () => 7 + d.size(2 ** (20 / rank))), d.size(1024)];
}

/** @type {(rank: number, isTransposed?: boolean) => Drawer} */
const layer = (rank, isTransposed) => (d) => {
  const [shape, side, stride] = [picturesOf(d, rank), d.pick(1, 3, 3, 5, 7), d.pick(1, 1, 2)];
  const [channels, taps] = [shape[rank + 1], Array(rank).fill(side)];
  const [groups, outputs] = d.pick([1, d.size(1024)], [1, d.size(1024)], [channels, channels]);
  const pixels = count(shape) / channels / (isTransposed ? 1 : stride ** rank);
  d.result(pixels * outputs * (isTransposed ? stride ** rank : 1));
  d.flops = (2 * pixels * outputs * channels * count(taps)) / groups;
  const filter = isTransposed ? [channels, outputs / groups] : [outputs, channels / groups];
  return [d.array(shape), d.array([...filter, ...taps]), { stride, groups, padding: side >> 1 }];
};

/** @type {Record<string, Drawer>} */
export const SIGNALS = {
  "i?fft|irfft|hfft": transforming(true, 1),
  "rfft|ihfft|i?dct": transforming(false, 1),
  "i?fft2|irfft2": transforming(true, 2),
  rfft2: transforming(false, 2),
  "i?fftn|irfftn": transforming(true, 0),
  rfftn: transforming(false, 0),
  "i?fftshift": (d) => [d.array(shapeOf(d, false), { passes: 2 })],
  "convolve|correlate"(d) {
    const shape = shapeOf(d, false);
    const axes = [...shape.keys()].slice(-d.pick(1, 2));
    const taps = axes.map((axis) => d.size(shape[axis]));
    d.flops = count(shape) * Math.min(2 * count(taps), 5 * Math.log2(count(shape)));
    return [d.array(shape, { passes: 2 }), d.array(taps), { mode: "same", axes }];
  },
  stft(d) {
    const [shape, nperseg] = [shapeOf(d, false), 2 ** (3 + d.size(9))];
    shape[shape.length - 1] += nperseg;
    d.result(2 * count(shape));
    d.flops = 5 * count(shape) * Math.log2(nperseg);
    return [d.array(shape), { nperseg }];
  },
  istft(d) {
    d.type = d.pick("c32", "c32", "c64");
    const shape = [d.size(64), 2 ** (2 + d.size(9)) + 1, 1 + d.size()];
    d.flops = count(shape) * Math.log2(shape[1]);
    return [d.array(shape, { passes: 1.5 })];
  },
  conv1d: layer(1),
  conv2d: layer(2),
  convTranspose2d: layer(2, true),
  "maxPool2d|avgPool2d": (d) => [
    d.array(picturesOf(d, 2), { passes: 1.25 }),
    ...d.pick([2], [3, { stride: 2, padding: 1 }]),
  ],
  resize(d) {
    const [shape, scaleFactor] = [picturesOf(d, 2), d.pick(0.5, 1.5, 2)];
    d.result(count(shape) * scaleFactor ** 2);
    return [d.array(shape), { scaleFactor, mode: d.pick("nearest", "bilinear", "bicubic") }];
  },
};
