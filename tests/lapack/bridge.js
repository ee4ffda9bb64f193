// Runs one of LAPACK's test programs, unmodified, with its calls of our routines answered by the public API.

import assert from "node:assert";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { force } from "../../dist/internals.js";
import { SMALL_BLOCKS } from "../support/factorisations.js";
import { filesOf, memoryOf } from "../support/fortran.js";
import { forward, NAMES } from "./conventions.js";

const installed = filesOf("liblapack-test");

/**
 * Returns what the program reports, and the routines that it called. The programs' sizes are small and their block size
 * never reaches us, so small blocks are forced. Without a device, the reference answers everything.
 */
export async function runProgram(device, { program, input }) {
  for (const [choice, value] of Object.entries(device ? SMALL_BLOCKS : {})) force(device, choice, value);
  const folder = mkdtempSync(join(tmpdir(), "ferroblas-lapack-"));
  writeFileSync(join(folder, "routines.inc"), NAMES.map((name) => `ROUTINE(${name})\n`).join(""));
  const source = fileURLToPath(new URL("forward.c", import.meta.url));
  execFileSync("cc", ["-shared", "-fPIC", "-I.", "-o", "forward.so", source, "-ldl"], { cwd: folder });
  // The reference LAPACK lies beside the programs.
  const env = { LD_PRELOAD: join(folder, "forward.so"), LD_LIBRARY_PATH: dirname(installed(program)) };
  // The complex programs keep more on the stack than the usual limit allows.
  const command = ["-c", 'ulimit -s unlimited && exec "$0"', installed(program)];
  const child = spawn("/bin/sh", command, { cwd: folder, env, stdio: ["pipe", "pipe", "inherit", "pipe"] });
  const [printed, closed, called] = [text(child.stdout), once(child, "exit"), new Set()];
  child.stdin.end(input);
  let memory;
  try {
    for await (const call of child.stdio[3]) {
      memory ??= memoryOf(child.pid);
      const name = call.toString("latin1", 0, call.indexOf(0));
      const addresses = Array.from({ length: 18 }, (_, at) => call.readBigUInt64LE(16 + 8 * at));
      const isAnswered = device !== undefined && (await forward(name, device, memory, addresses));
      if (isAnswered) called.add(name);
      child.stdio[3].write(Uint8Array.of(Number(isAnswered)));
    }
    assert.deepStrictEqual(await closed, [0, null]);
    return { report: await printed, called };
  } finally {
    child.kill();
    memory?.close();
    rmSync(folder, { recursive: true });
  }
}
