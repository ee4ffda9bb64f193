// PyTorch and its cuBLAS, in a Python process that answers one line with another.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { startOf, TABLE } from "../inputs.js";
import { operandsOf } from "./contender.js";

/** @returns {Promise<import("./contender.js").Contender | undefined>} Nothing without PyTorch and CUDA. */
export async function open() {
  const python = spawn("python3", ["-B", "bench/contenders/time_torch.py"], { stdio: ["pipe", "pipe", "ignore"] });
  python.on("error", () => {});
  const lines = createInterface({ input: python.stdout })[Symbol.asyncIterator]();
  if ((await lines.next()).value !== "ready") return undefined;
  python.stdin.write(`${Buffer.from(TABLE.buffer).toString("base64")}\n`);
  /** @type {(job: string, args: object) => Promise<any>} */
  const ask = async (job, args) => {
    python.stdin.write(`${JSON.stringify([job, args])}\n`);
    const answer = JSON.parse((await lines.next()).value);
    if (answer.error) throw new Error(answer.error);
    return answer;
  };
  return {
    library: ask,
    run(task, places, settle) {
      const operands = operandsOf(task, (operand, place) => ({ ...operand, start: startOf(place) }));
      return ask("run", { operands, expression: task.torch, places, settle });
    },
    close: () => python.stdin.end(),
  };
}
