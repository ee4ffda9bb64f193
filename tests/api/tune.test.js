// `tune`, and the profiles that `init` takes. What is fast is for the benchmark to say.

import assert from "node:assert";
import { test } from "node:test";
import { cleanup, GpuVector, init, record, saxpy, tune } from "ferroblas";
import { force, profileOf, useProfile } from "../../dist/internals.js";
import { checkRoutine } from "../support/check-routine.js";
import { ownDevice, patched } from "../support/devices.js";
import { f32, holds, rejects } from "../support/expect.js";
import { seeded } from "../support/random.js";
import { routine } from "../support/routines.js";
import { slowTest } from "../support/slow.js";
import FIRST_VERSION from "../values/profile_1.json" with { type: "json" };

/** A profile with nothing measured. */
const untuned = async () => tune(await init(), { seconds: 1e-9 });

async function warningsOf(action) {
  const warnings = [];
  await patched(console, "warn", (_, text) => warnings.push(text), action);
  return warnings;
}

slowTest("tune replaces bad numbers, leaves results right, and its profile serves a later visit", async () => {
  let device = await init();
  // A software adapter would take a minute to compile the loops that are written out.
  force(device, "unroll", 0);
  const bad = {
    ...profileOf(device),
    operations_per_core: 99_999,
    second_pass_bytes_per_ns: 99_999,
    digits_from_side: 1,
  };
  useProfile(device, bad);
  const steps = [];
  const onProgress = (progress) => {
    steps.push(progress);
    assert.deepStrictEqual(profileOf(device), bad, "the application met a trial profile");
  };
  const profile = await tune(device, { seconds: 600, onProgress });
  const names = ["reductions", "tiles", "f64 digits", "cores"];
  assert.deepStrictEqual(
    steps,
    names.map((name, at) => ({ done: at + 1, total: 4, name })),
  );
  const { version, gpu, ...fields } = profile;
  assert.deepStrictEqual([version, gpu.vendor], [2, device.adapterInfo.vendor]);
  assert.deepStrictEqual(profileOf(device), fields);
  for (const name of ["operations_per_core", "second_pass_bytes_per_ns", "digits_from_side"])
    assert.notStrictEqual(fields[name], bad[name], name);

  cleanup();
  const stored = JSON.parse(JSON.stringify(profile));
  assert.deepStrictEqual(await warningsOf(async () => (device = await init({ profile: stored }))), []);
  assert.deepStrictEqual(profileOf(device), fields);
  force(device, "unroll", 0);
  for (const name of ["sgemv", "sgemm", "dgemm"]) {
    const sizes = { m: 131, n: 137, k: 150, alpha: [0.5, 0], beta: [-2, 0] };
    await checkRoutine(device, routine(name), seeded(name), {
      onGpu: true,
      gpuScalars: false,
      layout: "row-major",
      ...sizes,
    });
  }
  cleanup();
});

test("when its time is up, tune resolves without waiting for a shader", async () => {
  const device = await ownDevice();
  const before = profileOf(device);
  const never = (compile, descriptor) =>
    descriptor.label.includes("along") ? new Promise(() => {}) : compile(descriptor);
  const { version, gpu, ...fields } = await patched(device, "createComputePipelineAsync", never, () =>
    tune(device, { seconds: 0.2 }),
  );
  assert.deepStrictEqual(fields, before);
  const [x, y] = [2, 1].map((value) => GpuVector.from(device, f32(value)));
  await saxpy(device, 1, 3, x, 1, y, 1);
  await holds(y, [7]);
  device.destroy();
});

test("a stopped tune rejects with the signal's reason, and changes nothing", async () => {
  const device = await ownDevice();
  const before = { ...profileOf(device), second_pass_bytes_per_ns: 99_999 };
  useProfile(device, before);
  for (const when of ["before", "during", "between steps"]) {
    const [stopper, reason] = [new AbortController(), new Error(when)];
    const stop = () => stopper.abort(reason);
    if (when === "before") stop();
    if (when === "during") setTimeout(stop, 10);
    await assert.rejects(
      tune(device, { seconds: 600, signal: stopper.signal, onProgress: stop }),
      (error) => error === reason,
    );
    assert.deepStrictEqual(profileOf(device), before);
  }
  const tuning = tune(device);
  device.destroy();
  await rejects(tuning, "tune: ", "DEVICE_LOST");
});

test("tune names what is wrong with its arguments", async () => {
  const device = await init();
  await rejects(tune({}), "tune: device must be a GPUDevice", "INVALID_ARGUMENT");
  for (const seconds of [0, -1, 601, Number.NaN, "5"])
    await rejects(tune(device, { seconds }), "tune: seconds must be");
  await rejects(tune(device, 5), "options must be an object");
  await rejects(tune(device, { second: 5 }), "there is no option 'second'; it has seconds, onProgress, signal");
  await rejects(tune(device, { onProgress: 1 }), "onProgress must be a function");
  await rejects(
    record(device, () => void tune(device).catch(() => {})),
    "tune needs the host",
  );
});

test("a profile of another GPU or a later version is ignored with a warning, and none at all without one", async () => {
  const good = await untuned();
  const before = profileOf(await init());
  for (const [profile, phrase] of [
    [{ ...good, cores: 77, gpu: { ...good.gpu, architecture: "other" } }, "another GPU"],
    [{ version: 3, cores: "many" }, "its version is 3"],
    [null],
  ]) {
    const warnings = await warningsOf(() => init({ profile }));
    assert.deepStrictEqual(
      warnings.map((text) => text.includes(phrase)),
      phrase ? [true] : [],
    );
    assert.deepStrictEqual(profileOf(await init()), before);
  }
  assert.strictEqual(await init({ profile: { ...good, cores: 77 } }), await init());
  assert.strictEqual(profileOf(await init()).cores, 77);
  cleanup();
});

test("a profile of version 1 keeps all that was measured", async () => {
  const { gpu } = await untuned();
  const { version, repack_from_elements, repack_from_uses, ...fields } = FIRST_VERSION;
  for (const [stored, wanted] of [
    [64, 16],
    [2 ** 32 - 1, 2 ** 32 - 1],
  ]) {
    const profile = { ...FIRST_VERSION, gpu, digits_from_side: stored };
    assert.deepStrictEqual(await warningsOf(() => init({ profile })), []);
    assert.deepStrictEqual(profileOf(await init()), { ...fields, digits_from_side: wanted, digits_from_depth: 16 });
  }
  cleanup();
});

test("a malformed profile is refused by the name of its fault, and changes nothing", async () => {
  const good = await untuned();
  const before = profileOf(await init());
  const faults = [
    [JSON.stringify(good), "parse stored text with JSON.parse"],
    [[], "profile must be an object"],
    [false, "profile must be an object"],
    ...[undefined, "1", 0, 1.5].map((version) => [{ ...good, version }, "profile.version must be a positive integer"]),
    ...[undefined, null, "fast", { vendor: 1 }].map((gpu) => [{ ...good, gpu }, "profile.gpu.vendor must be a string"]),
    ...[undefined, "4", 0, 1.5, -1, 2 ** 32 + 4, Number.NaN].map((cores) => [
      { ...good, unrolls: 1 - good.unrolls, cores },
      "init: profile.cores must be an integer from 1 to 4096",
    ]),
  ];
  for (const [profile, phrase] of faults) await rejects(init({ profile }), phrase, "INVALID_ARGUMENT");
  assert.deepStrictEqual(profileOf(await init()), before);
});
