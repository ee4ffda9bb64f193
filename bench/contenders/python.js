// Runs time_torch.py, which answers one line with another.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { TABLE } from "../inputs.js";

/** Gives nothing without PyTorch and CUDA. */
export async function startPython() {
  // NumPy gets the four cores of a laptop.
  const env = { ...process.env, OPENBLAS_NUM_THREADS: "4", MKL_NUM_THREADS: "4" };
  const python = spawn("python3", ["-B", "bench/contenders/time_torch.py"], { env, stdio: ["pipe", "pipe", "ignore"] });
  python.on("error", () => {});
  const lines = createInterface({ input: python.stdout })[Symbol.asyncIterator]();
  if ((await lines.next()).value !== "ready") return undefined;
  python.stdin.write(`${Buffer.from(TABLE.buffer).toString("base64")}\n`);
  /** @type {import("./torch.js").Ask} */
  const ask = async (job, args) => {
    python.stdin.write(`${JSON.stringify([job, args])}\n`);
    const answer = JSON.parse((await lines.next()).value);
    if (answer.error) throw new Error(answer.error);
    return answer;
  };
  return { ask, close: () => python.stdin.end() };
}
