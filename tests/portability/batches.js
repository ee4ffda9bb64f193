// Runs a tool over thousands of files, on every core.

import { execFile } from "node:child_process";
import { availableParallelism } from "node:os";
import { promisify } from "node:util";

export const execute = (program, args, options) =>
  promisify(execFile)(program, args, { maxBuffer: 2 ** 28, ...options });

/** What a tool says if it rejects its input. A tool that is missing or killed throws instead. */
export const complaintOf = (...command) =>
  execute(...command).then(
    () => undefined,
    (error) => (typeof error.code === "number" ? error.stdout + error.stderr || error.message : Promise.reject(error)),
  );

/** Gives `action` the items `size` at a time, and joins the lists that it returns. */
export async function inBatches(items, size, action) {
  const [waiting, results] = [[...items], []];
  const work = async () => {
    while (waiting.length > 0) results.push(await action(waiting.splice(0, size)));
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return results.flat();
}
