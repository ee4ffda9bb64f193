// `signal` beside SciPy.

import assert from "node:assert";
import { before, test } from "node:test";
import { init, record } from "ferroblas";
import { array, expr, full, ones, signal, zeros } from "ferroblas/math";
import { checkGradient, complex, near, numbersOf, real } from "../grad/differences.js";
import { dispatchesOf } from "../support/devices.js";
import { ON_PROCESSOR } from "../support/engine.js";
import { f32, holds, rejects, SINGLE, throws } from "../support/expect.js";
import { slowTest } from "../support/slow.js";
import { checkBesideScipy, PRECISIONS } from "./scipy.js";

const { convolve, correlate, istft, stft } = signal;
const [MODES, METHODS] = [
  ["full", "same", "valid"],
  ["direct", "fft"],
];

before(() => init());

const convolutions = (name, shapes, kinds, methods = METHODS) =>
  MODES.flatMap((mode) =>
    methods.map((method) => [
      ({ x, h }) => signal[name](x, h, { mode, method }),
      `signal.${name}(x, h, "${mode}", "direct") # by ${method}`,
      { x: [kinds[0], ...shapes[0]], h: [kinds.at(-1), ...shapes[1]] },
    ]),
  );

for (const [name, { real, complex, epsilon, dtype }] of Object.entries(PRECISIONS)) {
  (name === "f32" ? test : slowTest)(`in ${name}, convolve and correlate are SciPy's, by either method`, () =>
    checkBesideScipy(
      [
        ...[
          [[101], [6]],
          [[6], [37]],
          [
            [9, 23],
            [4, 5],
          ],
          [
            [9, 11, 3],
            [3, 2, 1],
          ],
        ].flatMap((shapes) => convolutions("convolve", shapes, [real])),
        ...convolutions("correlate", [[33], [4]], [real, complex]),
        ...convolutions(
          "correlate",
          [
            [5, 2, 9],
            [3, 1, 2],
          ],
          [real],
          ["direct"],
        ),
        [({ x, h }) => convolve(x, h), "signal.convolve(x, h[None])", { x: [real, 3, 20], h: [real, 5] }],
        [
          ({ x, h }) => convolve(x, h, { axes: [1, 0] }),
          "signal.convolve(x, h.T[..., None])",
          { x: [real, 7, 9, 4], h: [real, 2, 3] },
        ],
        [
          ({ x, h }) => convolve(x.flip(0), h, { axes: 0 }),
          "signal.convolve(x[::-1], h[:, None])",
          { x: [real, 9, 2], h: [real, 3] },
        ],
      ],
      8 * epsilon,
    ),
  );

  (name === "f32" ? test : slowTest)(`in ${name}, stft and istft are SciPy's`, () => {
    const x = { x: [real, 2, 301] };
    const forth = (options, text, inputs = x) => [
      (given) => stft(given.x, { window: given.w, ...options }).Zxx,
      `signal.stft(x, ${text})[2]`,
      inputs,
    ];
    const back = (options, text, ...shape) => [
      ({ Z }) => istft(Z, options),
      `signal.istft(Z, ${text})[1]`,
      { Z: [complex, ...shape] },
    ];
    return checkBesideScipy(
      [
        forth({}, ""),
        forth(
          { nperseg: 21, noverlap: 15, nfft: 32, boundary: "odd", window: "hamming" },
          "1, 'hamming', 21, 15, 32, boundary='odd'",
        ),
        forth(
          { nperseg: 16, boundary: null, padded: false, scaling: "psd", fs: 8 },
          "8, nperseg=16, boundary=None, padded=False, scaling='psd'",
        ),
        forth({ nperseg: 9, boundary: "even", axis: 0 }, "nperseg=9, boundary='even', axis=0", { x: [real, 40, 2] }),
        forth({ boundary: "constant" }, "window=w + 0, nperseg=6, boundary='constant', return_onesided=False", {
          x: [complex, 20],
          w: [real, 6],
        }),
        back({}, "", 2, 9, 7),
        back({ nperseg: 7, noverlap: 5, nfft: 10, scaling: "psd", fs: 3 }, "3, 'hann', 7, 5, 10, scaling='psd'", 6, 5),
        back(
          { inputOnesided: false, window: "boxcar", boundary: null, freqAxis: 0 },
          "1, 'boxcar', input_onesided=False, boundary=False, freq_axis=0",
          5,
          2,
          4,
        ),
      ],
      16 * epsilon,
    );
  });

  test(`in ${name}, the windows are SciPy's`, () => {
    const plain = ["hann", "hamming", "blackman", "blackmanHarris", "bartlett", "boxcar"].map((one) => [one]);
    const cases = [...plain, ["gaussian", 1.5], ["kaiser", 14], ["tukey", 0.6]].flatMap(([window, ...rest]) =>
      [
        [1, true],
        [8, true],
        [8, false],
        [9, false],
      ].map(([n, sym]) => [
        () => signal[window](n, ...rest, { sym, dtype }),
        `windows.${window.toLowerCase()}(${[n, ...rest]}, sym=${Number(sym)})`,
        {},
      ]),
    );
    return checkBesideScipy(cases, 8 * epsilon);
  });
}

test("stft gives its frequencies and times, and istft gives the signal back", async () => {
  const samples = Array.from({ length: 23 }, (_, at) => Math.sin(at * at));
  const options = { fs: 4, nperseg: 8, noverlap: 5 };
  const { f, t, Zxx } = stft(array(samples), options);
  await near([f, t], [0, 0.5, 1, 1.5, 2, ...Array.from({ length: 9 }, (_, at) => 0.75 * at)], 0);
  await near(istft(Zxx, { ...options, length: 23 }), samples, 1e-15);
  await rejects(istft(Zxx, { noverlap: 0 }).read(), "the windows are 0 at some samples", "SINGULAR");
});

test("it takes transforms only for long filters, and sums of integers are exact either way", async () => {
  const [device, x] = [await init(), ones(40_001)];
  for (const [length, kernel] of [
    [101, "convolution"],
    [2001, "fourier"],
  ]) {
    const sums = convolve(x, ones(length), { mode: "valid" });
    await near(expr.max`abs(${sums} - ${length}) < 0.01 ? 0 : 1`, [0]);
    const labels = (await dispatchesOf(device, () => convolve(x, ones(length), { mode: "valid" }).read())).map(
      ({ label }) => label,
    );
    if (!ON_PROCESSOR) assert.deepStrictEqual([...new Set(labels.join().match(/convolution|fourier/g))], [kernel]);
  }
  await holds(convolve(x, x, { mode: "valid", method: "direct" }), [40_001]);
  const large = array(Int16Array.of(32_767, 1, -32_767));
  for (const method of METHODS)
    await holds(convolve(large, large, { method }), [32_767 ** 2, 65_534, 1 - 2 * 32_767 ** 2, -65_534, 32_767 ** 2]);
});

test("a NaN or an infinity spoils only what it touches in the direct sum", async () => {
  const grid = (rows, cols, faults) =>
    Array.from({ length: rows }, (_, i) =>
      Array.from({ length: cols }, (_, j) => faults[[i, j]] ?? 1 + ((3 * i + j) % 4)),
    );
  for (const [x, h] of [
    [grid(7, 12, { "0,1": Number.NaN, "5,9": Number.POSITIVE_INFINITY }), grid(2, 3, {})],
    [grid(7, 12, {}), grid(2, 3, { "1,2": Number.NaN })],
  ]) {
    const expected = grid(8, 14, {}).map((row, i) =>
      row.map((_, j) =>
        h
          .flatMap((taps, p) => taps.map((tap, q) => (x[i - p]?.[j - q] === undefined ? 0 : tap * x[i - p][j - q])))
          .reduce((a, b) => a + b),
      ),
    );
    for (const method of METHODS) {
      const wanted = expected.map((row) =>
        row.map((sum) => (method === "fft" && !Number.isFinite(sum) ? Number.NaN : sum)),
      );
      const [given, taps] = [array(x, SINGLE), array(h, SINGLE)];
      await near(convolve(given, taps, { method }), wanted, 1e-6, method);
      await near(
        convolve(given, taps, { method, mode: "same" }),
        wanted.slice(0, 7).map((row) => row.slice(1, 13)),
        1e-6,
        method,
      );
    }
  }
});

test("a picture of bytes is blurred in f32, whether or not its pixels are aligned", async () => {
  const bytes = array(Uint8Array.from({ length: 41 }, (_, at) => 5 * at));
  for (const first of [0, 1]) {
    const picture = bytes.subarray(first, first + 40).reshape([1, 10, 4]);
    const expected = Array.from({ length: 36 }, (_, at) => 5 * (at + first + 1));
    await holds(convolve(picture, array(f32(0.25, 0.75)), { axes: 1, mode: "valid" }), expected);
  }
});

test("gradients, by either method", async () => {
  await checkGradient((x, h) => convolve(x, h, { mode: "same" }), [real([2, 5, 6]), real([2, 3])], { second: true });
  await checkGradient((x, h) => convolve(x, h, { method: "fft" }), [real(9), real(4)]);
  await checkGradient((x) => istft(expr`${stft(x, { nperseg: 4 }).Zxx} * row`), [real(9)]);
});

slowTest("gradients of complex correlations", async () => {
  for (const method of METHODS)
    await checkGradient((x, h) => correlate(x, h, { method }), [complex(5), complex(7)], { single: true });
});

test("out, and recording", async () => {
  const [x, around] = [array(f32(1, 2, 3)), full(6, 7, SINGLE)];
  let spectra;
  const program = await record(x.device, () => {
    convolve(x, signal.boxcar(2), { out: around.slice`1:5`, method: "fft" });
    spectra = stft(x, { window: [1, 1], noverlap: 1, boundary: null }).Zxx;
  });
  x.write(f32(4, 0, 2));
  await program.run();
  await holds(around, [7, 4, 4, 2, 2, 7]);
  assert.deepStrictEqual(
    (await numbersOf(spectra)).map((part) => part + 0),
    [2, 0, 1, 0, 2, 0, -1, 0],
  );
});

test("mistakes name their cause", () => {
  const [x, picture] = [zeros(20), zeros([9, 9, 4])];
  const mistakes = [
    [() => convolve(x, zeros(0)), "convolve: h has a length of 0"],
    [() => correlate(zeros(0), x, { axes: 0 }), "correlate: x has a length of 0"],
    [() => convolve(picture, zeros([3, 3])), "If x's last axis has channels, say { axes: [0, 1] }"],
    [() => convolve(picture, zeros([3, 3, 3])), "one or two axes"],
    [() => convolve(x, zeros([3, 3])), "h must not have more axes than x"],
    [() => convolve(picture, x, { axes: [0, 1] }), "axes must name an axis of x for each of h's"],
    [() => convolve(zeros([2, 9]), zeros([3, 3]), { mode: "valid" }), "at least as large"],
    [() => convolve(x, x, { mode: "wrap" }), "mode must be 'full' or 'same' or 'valid'"],
    [() => stft(x), "stft: nperseg is 256, which is more than the signal's length of 20"],
    [() => stft(x, { nperseg: 4, noverlap: 4 }), "noverlap must be an integer from 0 to 3"],
    [() => stft(x, { nperseg: 4, nfft: 3 }), "nfft must be at least nperseg"],
    [() => stft(x, { nperseg: 4, window: [1, 2] }), "window must be a real vector of 4"],
    [() => stft(x, { window: "hanning" }), "window must be 'hann' or"],
    [() => istft(x), "an axis of frequencies"],
    [() => istft(zeros([5, 3]), { nperseg: 4, nfft: 4 }), "Zxx has 5 frequencies"],
    [() => signal.hann(0), "hann: n must be an integer from 1"],
    [() => signal.gaussian(5), "std must be a number"],
  ];
  for (const [mistake, phrase] of mistakes) throws(mistake, phrase, "INVALID_ARGUMENT");
});
