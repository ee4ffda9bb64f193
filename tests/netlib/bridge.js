// Runs one of Netlib's test programs, unmodified, with every BLAS call answered by the public API.

import assert from "node:assert";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { init } from "ferroblas";
import { filesOf, memoryOf } from "../support/fortran.js";
import { declarations, forward } from "./conventions.js";

const installed = filesOf("libblas-test");

/** Returns what the program reports. */
export async function runProgram(device, level, letter) {
  const folder = mkdtempSync(join(tmpdir(), "ferroblas-netlib-"));
  writeFileSync(join(folder, "routines.inc"), declarations());
  execFileSync(
    "cc",
    ["-shared", "-fPIC", "-I.", "-o", "libblas.so.3", fileURLToPath(new URL("forward.c", import.meta.url))],
    { cwd: folder },
  );
  const env = { LD_LIBRARY_PATH: folder, LD_BIND_NOW: "1" };
  const child = spawn(installed(`xblat${level}${letter}`), {
    cwd: folder,
    env,
    stdio: ["pipe", "pipe", "inherit", "pipe"],
  });
  const [printed, closed] = [text(child.stdout), once(child, "exit")];
  // Our errors are rejections, not calls of XERBLA, so that check alone is turned off.
  const input = level > 1 ? readFileSync(installed(`${letter}blat${level}.in`), "utf8") : "";
  child.stdin.end(input.replace(/^T(?=.*TO TEST ERROR EXITS)/m, "F"));
  let memory;
  try {
    for await (const call of child.stdio[3]) {
      memory ??= memoryOf(child.pid);
      const addresses = Array.from({ length: 13 }, (_, at) => call.readBigUInt64LE(16 + 8 * at));
      const value = await forward(call.toString("latin1", 0, call.indexOf(0)), device, memory, addresses);
      child.stdio[3].write(Buffer.concat([Buffer.from(value.buffer ?? [])], 16));
    }
    assert.deepStrictEqual(await closed, [0, null]);
    const summary = join(folder, `${letter}blat${level}.out`);
    return (await printed) + (existsSync(summary) ? readFileSync(summary, "utf8") : "");
  } finally {
    child.kill();
    memory?.close();
    rmSync(folder, { recursive: true });
  }
}

/** How many routines each level's program tests, for real and complex types. */
const COUNTS = { s: [13, 16, 6], d: [13, 16, 6], c: [10, 17, 9], z: [10, 17, 9] };

export function testPrograms(letter) {
  for (const [index, count] of COUNTS[letter].entries()) {
    test(`xblat${index + 1}${letter}`, async () => {
      const report = await runProgram(await init(), index + 1, letter);
      assert.doesNotMatch(report, /FAIL|FATAL|SUSPECT|NOT TESTED|ABANDONED/);
      assert.strictEqual(report.match(/- PASS -|PASSED THE COMPUTATIONAL TESTS/g)?.length, count, report);
    });
  }
}
