import assert from "node:assert";
import { test } from "node:test";
import { ownDevice, patched } from "../support/devices.js";
import { runProgram } from "./bridge.js";

test("a kernel that is slightly wrong fails Netlib's programs", async () => {
  const device = await ownDevice();
  const spoil = (create, descriptor) =>
    create({
      ...descriptor,
      code: descriptor.code.replace("return fma(a, b, sum);", "return fma(a, b * 1.001, sum);"),
    });
  await patched(device, "createShaderModule", spoil, async () => {
    assert.match(await runProgram(device, 1, "s"), /SDOT\s+FAIL/);
    assert.match(await runProgram(device, 2, "s"), /SGEMV +FAILED/);
  });
  device.destroy();
});
