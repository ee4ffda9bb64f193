import assert from "node:assert";
import { test } from "node:test";
import { ownDevice, patched } from "../support/devices.js";
import { runProgram } from "./bridge.js";
import { eigen, linear } from "./programs.js";

/** Runs a program with some text of one kernel replaced. */
async function broken(kernel, text, replacement, run) {
  const device = await ownDevice();
  const spoil = (create, { code, label }) =>
    create({ label, code: label.startsWith(kernel) ? code.replace(text, replacement) : code });
  return patched(device, "createShaderModule", spoil, () => runProgram(device, run)).finally(() => device.destroy());
}

test("a kernel that is slightly wrong fails LAPACK's programs", async () => {
  const lu = await broken(
    "lu panel",
    "(value, factor, pivot_lines",
    "(value, factor * 1.001, pivot_lines",
    linear("s", "GE 11", [13]),
  );
  assert.match(lu.report, /SGE: +\d+ out of +\d+ tests failed/);
  const merged = await broken("merge weights", "root_of(weight)", "root_of(weight + 1e-4)", eigen("s", [13]));
  assert.match(merged.report, /\d+ out of +\d+ tests failed/);
});

test("a kernel that gives NaN, which those programs let pass, fails the bridge", () =>
  assert.rejects(
    broken("qr step", "store_tau(done, 0u, h.tau)", "store_tau(done, 0u, not_a_number())", linear("s", "QR 8", [13])),
    /sgeqrf gave a \w+ that is not finite/,
  ));
