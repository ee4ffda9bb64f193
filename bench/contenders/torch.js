// PyTorch and its cuBLAS, in a Python process that answers one line with another.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { periodOf } from "../inputs.js";
import { operandsOf } from "./contender.js";

/** @returns {Promise<import("./contender.js").Contender | undefined>} Nothing without PyTorch and CUDA. */
export async function open() {
  const python = spawn("python3", ["bench/contenders/time_torch.py"], { stdio: ["pipe", "pipe", "ignore"] });
  python.on("error", () => {});
  const lines = createInterface({ input: python.stdout })[Symbol.asyncIterator]();
  if ((await lines.next()).value !== "ready") return undefined;
  return {
    library: undefined,
    async run(task, places, settle) {
      const operands = operandsOf(task, (operand, place) => {
        const period = Buffer.from(Float64Array.from(periodOf(operand, place)).buffer).toString("base64");
        return { ...operand, period };
      });
      python.stdin.write(`${JSON.stringify({ operands, expression: task.torch, places, settle })}\n`);
      const answer = JSON.parse((await lines.next()).value);
      if (answer.error) throw new Error(answer.error);
      return answer;
    },
    close: () => python.stdin.end(),
  };
}
