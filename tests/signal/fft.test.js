// `fft` beside SciPy.

import assert from "node:assert";
import { before, test } from "node:test";
import "../support/optimised.js";
import { Complex32Array, Complex64Array, init, prepare, record } from "ferroblas";
import { array, expr, fft, full, iterate, random, zeros } from "ferroblas/math";
import { force, profileOf, useProfile } from "../../dist/internals.js";
import { checkGradient, complex, near, real } from "../grad/differences.js";
import { dispatchesOf, ownDevice, withLimits } from "../support/devices.js";
import { gpuTest, ON_PROCESSOR } from "../support/engine.js";
import { f32, holds, SINGLE, same, throws } from "../support/expect.js";
import { seeded } from "../support/random.js";
import { slowTest } from "../support/slow.js";
import { besideScipy, checkBesideScipy, PRECISIONS, partsOf } from "./scipy.js";

before(() => init());

/** Each radix, Bluestein's method from its shortest, and several passes of either. */
const LENGTHS = [1, 2, 3, 4, 5, 7, 8, 12, 16, 17, 31, 37, 60, 97, 143, 512, 961, 1000, 1009, 1024, 2187, 4099, 44_100];
/** With fewer numbers than this, an error says more about luck than about the method. */
const ENOUGH = 4000;

const inPython = (options) =>
  Object.entries(options).map(([name, value]) => `${name === "shape" ? "s" : name}=${JSON.stringify(value)}`);
const both = (name, form, options = {}) => [
  ({ x }) => fft[name](x, options),
  `fft.${name}(x, ${inPython(options)})`,
  { x: form },
];
const lines = (kind, length) => [kind, Math.ceil(ENOUGH / length), length];

async function checkErrors(t, cases, device) {
  let worst = { ratio: 0 };
  for await (const { label, ours, theirs } of besideScipy(cases, device)) {
    assert.ok(ours <= 3 * theirs, `${label}: the error is ${ours}, and SciPy's ${theirs}`);
    if (ours / theirs > worst.ratio) worst = { label, ratio: ours / theirs };
  }
  t.diagnostic(`The largest error is ${worst.ratio.toFixed(2)} times SciPy's, for ${worst.label}`);
}

const ofEachKind = ({ real, complex }, lengths) =>
  lengths.flatMap((n) => [
    both("fft", lines(complex, n)),
    both("ifft", lines(complex, n)),
    both("rfft", lines(real, n)),
    both("irfft", lines(complex, (n >> 1) + 1), { n }),
  ]);

for (const [name, precision] of Object.entries(PRECISIONS)) {
  const { real, complex, epsilon } = precision;

  test(`in ${name}, the error is within three times SciPy's, for any length`, (t) =>
    checkErrors(t, ofEachKind(precision, LENGTHS)));

  slowTest(`in ${name}, the same for every length up to 130, and for long ones`, (t) => {
    const lengths = [...Array(130).keys(), 4095, 65_536, 48_000 * 3 - 1].map((n) => n + 1);
    return checkErrors(t, [...ofEachKind(precision, lengths), both("fft", [complex, 2 ** 22])]);
  });

  test(`in ${name}, so it is for several axes and for cosines`, (t) =>
    checkErrors(t, [
      both("fftn", [complex, 9, 37, 20]),
      both("rfftn", [real, 9, 37, 21]),
      both("irfft2", [complex, 9, 37, 21]),
      ...[1, 2, 3, 4].flatMap((type) => [100, 257].map((n) => both("dct", lines(real, n), { type }))),
    ]));

  test(`in ${name}, the options and views mean what they do in SciPy`, () => {
    const [x, z] = [real, complex].map((kind) => [kind, 5, 6, 7]);
    return checkBesideScipy(
      [
        ...["backward", "ortho", "forward"].flatMap((norm) => [
          both("fft", z, { norm, axis: 0, n: 8 }),
          both("ifft", x, { norm, axis: 1, n: 4 }),
          both("rfft", x, { norm, n: 41 }),
          both("irfft", z, { norm, axis: -2 }),
          ...[1, 2, 3, 4].flatMap((type) => [
            both("dct", x, { type, norm, n: 9 }),
            both("idct", x, { type, norm, n: 6 }),
          ]),
        ]),
        both("irfft", z, { n: 5 }),
        both("hfft", z),
        both("ihfft", x),
        both("irfft", x, { n: 37 }),
        both("ifftn", z, { shape: [4, 9] }),
        both("fft2", x, { axes: [2, 0] }),
        both("ifft2", z),
        both("rfft2", x, { axes: [1, 0], shape: [3, 7] }),
        both("irfftn", z, { shape: [5, 6, 9], norm: "ortho" }),
        both("dct", z, { axis: 1 }),
        both("fftshift", x),
        both("ifftshift", z, { axes: [0, 1] }),
        [({ x }) => fft.fft(x.transpose([2, 0, 1]).flip(1)), "fft.fft(x.transpose(2, 0, 1)[:, ::-1])", { x: z }],
        [({ x }) => fft.fft(x.T), "fft.fft(x.T)", { x: [complex, 300, 11] }],
        [({ x }) => fft.rfft(x.slice`::-2, 1:`, { axis: 0 }), "fft.rfft(x[::-2, 1:], axis=0)", { x: [real, 6000, 4] }],
        [
          ({ x }) => fft.rfft(x.windows(16, { step: 5 })),
          "fft.rfft([x[at : at + 16] for at in (0, 5, 10)])",
          { x: [real, 30] },
        ],
        [({ x }) => fft.fft(x.broadcastTo([3, 9]), { axis: 0 }), "fft.fft([x, x, x], axis=0)", { x: [complex, 9] }],
      ],
      4 * epsilon,
    );
  });
}

test("the kernels that are compiled for one length, within the least limits, and lines that go a few at a time", async (t) => {
  const device = await ownDevice();
  force(device, "fourier.unroll", 1);
  force(device, "fourier.scratch", 16);
  const sizes = [
    [7, 1000],
    [5, 1009],
    [3, 12_288],
    [401, 13],
  ];
  const cases = [...sizes.map((shape) => both("fft", ["c8", ...shape])), both("rfft", ["f4", 2, 600, 19], { axis: 1 })];
  await checkErrors(t, cases, device);
  device.destroy();
});

slowTest("random shapes, axes and lengths", async () => {
  const [draws, device] = [seeded("transforms"), await init()];
  const cases = Array.from({ length: 150 }, () => {
    const [name, axis] = [draws.pick(["fft", "ifft", "rfft", "irfft"]), draws.word() % 3];
    const shape = [0, 1, 2].map((at) => 2 + (draws.word() % (at === axis ? draws.pick([40, 700, 9000]) : 11)));
    const n = draws.pick([shape[axis], fft.nextFastLen(shape[axis]), 1 + (draws.word() % (2 * shape[axis]))]);
    return both(name, [name === "rfft" ? "f4" : "c8", ...shape], { axis, n });
  });
  force(device, "fourier.unroll", 1);
  await checkBesideScipy(cases, 4 * PRECISIONS.f32.epsilon).finally(() => force(device, "fourier.unroll"));
});

async function checkFirstCall(transform, shape) {
  const device = await ownDevice();
  // A slow adapter would wait for the unrolled kernel.
  useProfile(device, { ...profileOf(device), unrolls: 1, cores: 132, operationsPerCore: 300 });
  const x = random.normal(shape, { seed: 1, device });
  const spectra = [];
  const call = async () => spectra.push(await partsOf(transform(x)));
  const isUnrolled = async () => (await dispatchesOf(device, call)).some(({ label }) => label.includes("unrolled"));
  assert.ok(!(await isUnrolled()));
  await prepare(device, () => void transform(x));
  assert.ok(await isUnrolled());
  assert.ok(spectra[0].some((part) => part > 1));
  same(...spectra, `${shape}`);
  device.destroy();
}

gpuTest("a first call runs on the kernel for all lengths, and gives the same bits as later ones", () =>
  checkFirstCall(fft.fft, [70, 60]),
);

for (const length of [37, 81, 143, 1000, 1009, 1024, 12_288, 44_100]) {
  if (!ON_PROCESSOR)
    slowTest(`a first call gives the same bits at a length of ${length}`, async () => {
      await checkFirstCall(fft.rfft, [70, length]);
      await checkFirstCall((x) => fft.ifft(fft.fft(x)), [70, length]);
    });
}

test("frequencies, types, out, and a batch of none", async () => {
  await holds(fft.fftfreq(4, { d: 0.5 }), [0, 0.5, -1, -0.5]);
  await near([fft.fftfreq(5), fft.rfftfreq(5, SINGLE)], [0, 0.2, 0.4, -0.4, -0.2, 0, 0.2, 0.4], 1e-7);
  assert.deepStrictEqual([1, 11, 1009, 44_101].map(fft.nextFastLen), [1, 12, 1024, 49_152]);
  const sound = fft.rfft(array(Int16Array.of(30_000, -2, 5, 1)));
  await near(sound, [30_004, 0, 29_995, 3, 30_006, 0], 0);
  assert.deepStrictEqual([sound.dtype, fft.fft(array([1])).dtype], [Complex32Array, Complex64Array]);
  const around = full(6, 7, SINGLE);
  fft.irfft(sound, { out: around.slice`1:5` });
  await holds(around, [7, 30_000, -2, 5, 1, 7]);
  await near(fft.ifft(fft.fft(sound, { out: sound }), { out: sound }), [30_004, 0, 29_995, 3, 30_006, 0], 3e-7);
  assert.deepStrictEqual(fft.rfft(zeros([0, 8])).shape, [0, 5]);
});

test("a real signal's first and middle terms are real, and a NaN spoils only its own line", async () => {
  const x = array(
    [0, 1].map((row) => Array.from({ length: 74 }, (_, at) => (row && at === 9 ? Number.NaN : Math.sin(at)))),
    SINGLE,
  );
  const [good, bad] = await fft.rfft(x).toArray();
  assert.ok(good.every(({ re, im }) => Number.isFinite(re + im)) && bad.every(({ re }) => Number.isNaN(re)));
  assert.deepStrictEqual([good[0].im, good[37].im].map(Math.abs), [0, 0]);
});

test("gradients, and their gradients", async () => {
  await checkGradient((x) => fft.fft(x, { n: 7, axis: 0, norm: "ortho" }), [complex([5, 2])], { single: true });
  await checkGradient((x) => fft.ifft(x, { n: 3 }), [real([2, 5])]);
  await checkGradient((x) => expr`abs(${fft.rfft(x)})`, [real([2, 6])], { second: true });
  for (const n of [3, 4, 9, 12]) await checkGradient((x) => fft.irfft(x, { n }), [complex([2, 5])]);
  await checkGradient((x) => fft.dct(x, { norm: "ortho" }), [real([2, 5])]);
});

test("they can be recorded, and iterate stops them", async () => {
  const x = array(f32(1, 2, 3, 4));
  const twice = (x) => fft.irfft(expr`2 * ${fft.rfft(x)}`);
  const program = await record(x.device, () => void expr.into(x)`${twice(x)}`);
  await Promise.all([program.run(), program.run()]);
  await holds(x, [4, 8, 12, 16]);
  await holds((await iterate(x, twice, { max: 50, until: (x) => expr.max`${x} > 100` })).state, [32, 64, 96, 128]);
});

test("mistakes name their cause", async () => {
  const x = zeros([2, 1]);
  const mistakes = [
    [() => fft.fft(zeros([3, 0])), "fft: x has a length of 0 along axis 1"],
    [() => fft.dct(zeros(0)), "dct: x has a length of 0"],
    [() => fft.rfft(x, { n: 0 }), "rfft: n must be an integer from 1"],
    [() => fft.fft(x, 8), "options must be an object"],
    [() => fft.rfft(expr`${x} * I`), "x must be real"],
    [() => fft.irfft(x), "a spectrum of one term would give a length of 0"],
    [() => fft.fft(x, { norm: "unit" }), "norm must be 'backward' or 'ortho' or 'forward'"],
    [() => fft.fftn(x, { axes: [0, 0] }), "twice"],
    [() => fft.fftn(x, { axes: [0], shape: [2, 2] }), "shape must have a size for each of the axes"],
    [() => fft.fft2(zeros(3)), "it transforms 2 axes"],
    [() => fft.dct(x, { type: 1 }), "type 1 needs a length of at least 2"],
    [() => fft.fftfreq(4, { d: 0 }), "d must be a finite number that is not 0"],
    [() => fft.fft([1, 2]), "Use array(…)"],
  ];
  for (const [mistake, phrase] of mistakes) throws(mistake, phrase, "INVALID_ARGUMENT");
  throws(() => fft.fft(x, { n: 2 ** 30 }), "the most is 268435456", "TOO_LARGE");
  if (ON_PROCESSOR) return;
  const device = withLimits(await ownDevice(), { maxStorageBufferBindingSize: 2 ** 16 });
  throws(() => fft.fft(zeros(4099, { device })), "a line needs 81920 bytes", "TOO_LARGE");
  device.destroy();
});
