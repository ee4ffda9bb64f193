// The failures that the reference lists do happen, with the codes that it gives.

import assert from "node:assert";
import { after, test } from "node:test";
import * as root from "ferroblas";
import { adam, customGrad, grad, hessian, jacobian, minimize } from "ferroblas/grad";
import { load, save } from "ferroblas/io";
import * as layers from "ferroblas/layers";
import * as sparse from "ferroblas/sparse";
import { readReference } from "../../www/reference/read.js";

const { math, nn } = root;
const { array, expr, fft, linalg, ones, signal, zeros } = math;
const device = await root.init();
after(() => root.cleanup());

const u32 = (...values) => array(Uint32Array.from(values));
const f32 = (length) => new Float32Array(length);
const complex = () => zeros(4, { dtype: root.Complex32Array });
const diagonal = (...values) => sparse.diags(values);
/** For a call that writes to its last array. */
const into = (out, call) => call(out).then(() => out);

/** By code, and then by the page that lists it: what brings that failure about. */
const CAUSES = {
  INVALID_ARGUMENT: {
    "GpuArray.transpose": () => zeros([2, 2]).transpose([0, 0]),
    "GpuArray.windows": () => zeros(2).windows(3),
    "GpuArray.slice": () => zeros(2).slice`2`,
    "GpuArray.at": () => zeros(2).at(2),
    "GpuArray.write": () => zeros(1).broadcastTo([2]).write(f32(2)),
    "GpuArray.item": () => zeros(2).item(),
    "GpuMatrix.block": () => zeros([2, 2]).block(1, 1, 2, 2),
    "GpuMatrix.row": () => zeros([2, 2]).row(2),
    "GpuVector.from": () => root.GpuVector.from([1]),
    flush: () => root.record(device, () => root.flush(device)),
    prepare: () => root.prepare(device, async () => {}),
    record: () => root.record(device, () => void root.sscal(device, 1, 2, f32(1), 1).catch(() => {})),
    dequantize: () => root.dequantize(new Uint8Array(34).fill(255), "Q8_0"),
    quantize: () => root.quantize(f32(32).fill(1e30), "Q8_0"),
    srotm: () => root.srotm(device, 1, f32(1), 1, f32(1), 1, f32(5).fill(3)),
    srotg: () => root.srotg(Number.NaN, 1),
    sorgqr: () => root.sorgqr(device, 1, 2, 1, f32(2), 2, f32(1)),
    sgesvd: () => root.sgesvd(device, "overwrite", "overwrite", 1, 1, f32(1), 1, f32(1), undefined, 1, undefined, 1),
    "nn.crossEntropyBackward": () => nn.crossEntropyBackward(device, ones(1), ones(1), ones(1)),
    "nn.argmax": () => nn.argmax(device, zeros(0), u32(0)),
    "nn.sample": () => nn.sample(device, zeros(0), u32(1), u32(0)),
    pad: () => math.pad(zeros(0), 1, { mode: "edge" }),
    "expr.min": () => expr.min`${complex()}`,
    astype: () => math.astype(complex(), Float32Array),
    histogram: () => math.histogram(zeros(2), { bins: [2, 1] }),
    searchsorted: () => math.searchsorted(array([2, 1]), array([1])),
    iterate: () => math.iterate(zeros(1), (x) => x),
    arange: () => math.arange(0, 1, 0),
    full: () => math.full(1, 300, { dtype: Uint8Array }),
    linspace: () => math.linspace(0, Number.POSITIVE_INFINITY, 2),
    norm: () => math.norm(zeros(2), { ord: 1, skipNaN: true }),
    toImageData: () => math.toImageData(zeros([0, 2])),
    argmax: () => math.argmax(zeros(0)),
    "fft.dct": () => fft.dct(zeros(1), { type: 1 }),
    "fft.irfft": () => fft.irfft(zeros(1)),
    "fft.rfft2": () => fft.rfft2(zeros(4)),
    "signal.convolve": () => signal.convolve(zeros([9, 3]), zeros(2)),
    customGrad: () => grad(customGrad(math.sum, () => zeros(3)))(zeros(2)),
    "Optimiser.update": () => adam().update(zeros(2), zeros(3), adam().init(zeros(2))),
    attention: () => layers.attention(zeros([3, 1, 4]), zeros([2, 1, 4]), zeros([2, 1, 4])),
    conv1d: () => layers.conv1d(zeros([2, 1]), zeros([1, 1, 3])),
    convTranspose2d: () => layers.convTranspose2d(zeros([2, 2, 1]), zeros([1, 1, 1, 1]), null, { outputPadding: 1 }),
    batchNorm: () => layers.batchNorm(zeros([1, 2]), null, null, null, null, { training: true }),
    avgPool2d: () => layers.avgPool2d(zeros([2, 2, 1]), 3),
    resize: () => layers.resize(zeros([2, 2, 1])),
    save: () => save(zeros(1), "npy", { compress: true }),
    fromDense: () => sparse.fromDense(zeros(2)),
    eigsh: () => sparse.eigsh(diagonal(1, 2, 3), 1, { preconditioner: "jacobi" }),
    multigrid: () => sparse.multigrid(ones([2, 2])),
  },
  OUT_OF_RANGE: {
    "nn.linear": () =>
      into(zeros([1, 1]), (cache) => nn.linear(device, ones(1), ones([1, 1]), [], { cache, positions: u32(1) })),
    "nn.gather": () => into(zeros(1), (out) => nn.gather(device, ones(1), u32(1), out)),
    "nn.attention": () =>
      into(zeros([1, 4]), (out) => nn.attention(device, ones([1, 4]), ones([1, 4]), ones([1, 4]), u32(1), 4, out)),
    bincount: () => math.bincount(array([0.5]), { length: 2 }),
    segmentSum: () => math.segmentSum(ones(1), u32(2), 2),
    crossEntropy: () => layers.crossEntropy(zeros([1, 2]), u32(2)),
    "linalg.expm": () => linalg.expm(array([[1e10]])),
    fromCsr: () => sparse.fromCsr([0, 1], [5], [1], [1, 1]),
  },
  TOO_LARGE: {
    "GpuArray.toArray": () =>
      zeros(1)
        .broadcastTo([2 ** 26])
        .toArray(),
    expr: () => expr(["1+".repeat(600), ""], ones(1)),
    hessian: () => hessian(math.sum)(zeros(5000)),
    jacobian: () => jacobian((x) => x)(zeros(5000)),
    resize: () => layers.resize(zeros([1, 1, 1]), [1, 2 ** 23]),
    "SparseMatrix.toDense": () => sparse.fromCoo([0], [0], [1], [1e5, 1e5]).toDense(),
  },
  SINGULAR: {
    "linalg.choleskySolve": () => linalg.choleskySolve(zeros([1, 1]), ones(1)),
    "signal.istft": () => signal.istft(ones([3, 2]), { noverlap: 0, boundary: null }),
    gmres: () => sparse.gmres(diagonal(0, 1), [1, 1], { preconditioner: "jacobi" }),
    multigrid: () => sparse.multigrid(diagonal(0, 1)),
  },
  NOT_FINITE: {
    "linalg.cond": () => linalg.cond(array([[Number.NaN]])),
    minimize: () => minimize((x) => expr.sum`sqrt(${x})`, array([-1])),
    cg: () => sparse.cg(diagonal(1), [Number.NaN]),
  },
  NOT_DIFFERENTIABLE: {
    grad: () => grad(() => math.sum(ones(1)))(ones(1)),
    customGrad: () =>
      grad((x) =>
        customGrad(
          () => math.sum(x),
          (slope) => slope,
        )(ones(1)),
      )(ones(1)),
  },
  BAD_FILE: { load: () => load(new Uint8Array(20)) },
};

const all = readReference();
for (const [code, causes] of Object.entries(CAUSES)) {
  test(code, async () => {
    const found = {};
    for (const [name, cause] of Object.entries(causes)) {
      const isListed = all.some((item) => item.name === name && item.throws.some((text) => text.includes(code)));
      try {
        await (await cause()).read?.();
      } catch (error) {
        if (isListed && error.code === code) continue;
        found[name] = `${error.code}: ${error.message}`;
      }
      found[name] ??= "it did not fail";
    }
    assert.deepStrictEqual(found, {});
  });
}
