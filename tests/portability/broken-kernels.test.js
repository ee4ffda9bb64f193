// selfTest is worth having only if it fails where a driver is wrong. Here shaders are spoiled on their way in.

import assert from "node:assert";
import { test } from "node:test";
import { selfTest } from "ferroblas/check";
import { ownDevice, patched } from "../support/devices.js";
import { SHADER_FILES } from "../support/shader-files.js";

async function reportWith(spoil) {
  const device = await ownDevice();
  const create = (original, descriptor) => original({ ...descriptor, code: spoil(descriptor.code, descriptor.label) });
  const report = await patched(device, "createShaderModule", create, () => selfTest(device));
  device.destroy();
  return report;
}

test("if no kernel does anything, every check fails; and between them they hold every kernel and element type", async () => {
  const codes = [];
  const { passed, failures, checks } = await reportWith((code) => {
    codes.push(code);
    return code.replace("run(group, thread);", "");
  });
  assert.deepStrictEqual([passed, failures.length], [false, checks]);
  const missed = Object.keys(SHADER_FILES).filter((file) => !codes.some((code) => code.includes(`// ${file}\n`)));
  assert.deepStrictEqual(missed, []);
});

test("one broken kernel fails the checks that use it, and no others", async () => {
  const { failures } = await reportWith((code, label) => {
    if (label.startsWith("gemm 128"))
      return code.replace("return fma(a, b, sum);", "return fma(quantizeToF16(a), quantizeToF16(b), sum);");
    if (label.startsWith("rotary")) return code.replace("params.first_group", "typo");
    if (label === "map adjacent Float64Array sum_of") return code.replaceAll("& 31u", "& 15u");
    return code;
  });
  assert.deepStrictEqual(
    failures.map(({ name }) => name),
    ["f64 arithmetic: add", "gemm, tile 0: sgemm", "rotary (f32)", "rotary (bf16)"],
  );
  assert.match(failures[0].message, /^number \d+ of 169 is .+, not /);
  assert.match(failures[2].message, /shaders\/grid.wgsl:11/);
});
