// Calls of `nn` whose arguments must agree in too many ways to be drawn by chance.

import { BFloat16Array, GpuMatrix, GpuVector, nn } from "ferroblas";

export async function callNn(device) {
  const matrix = (rows, cols, Type) => GpuMatrix.zeros(device, rows, cols, Type);
  const vector = (length, Type) => GpuVector.zeros(device, length, Type);
  for (const [tokens, Type] of [
    [1, Float32Array],
    [1, BFloat16Array],
    [4, Float32Array],
    [16, BFloat16Array],
  ]) {
    const [weights, cache] = [[0, 1, 2].map(() => matrix(64, 512, Type)), [0, 1].map(() => matrix(9, 64, Type))];
    const [x, out, rmsNorm] = [matrix(tokens, 512), matrix(tokens, 64), vector(512, Type)];
    const placed = { rotary: vector(16), rotated: 2, positions: vector(tokens, Uint32Array), cache };
    await nn.linear(device, x, weights, out, { rmsNorm, ...placed });
    await nn.linear(device, x, weights.slice(1), out, { rmsNorm, swiglu: true });
    await nn.linear(device, x, weights[0], out, { accumulate: true });
  }
  const [q, keys, ...grads] = [0, 1, 2, 3, 4].map(() => matrix(96, 512));
  for (const size of [32, 64, 256])
    await nn.attentionBackward(device, q, keys, keys, vector(3, Uint32Array), size, q, ...grads, { causal: false });
  for (const exact of [true, false])
    await Promise.all([nn.gelu(device, q, { exact }), nn.geluBackward(device, q, q, keys, { exact })]);
  await nn.dropout(device, q, 0.5, vector(1, Uint32Array), { mask: keys });
  await nn.dropout(device, q, 0.5, vector(1, Uint32Array));
  await nn.sigmoidCrossEntropy(device, q, q, q, { logitsGrad: keys });
  for (const x of [matrix(3, 200_000), matrix(200_000, 3).transposed()])
    await nn.topK(device, x, matrix(3, 5), matrix(3, 5, Uint32Array));
}
