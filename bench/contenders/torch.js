// PyTorch and its cuBLAS, through python.js.

import { startOf } from "../inputs.js";
import { operandsOf } from "./contender.js";

/** @typedef {(job: string, args: object) => Promise<any>} Ask Calls a function of time_torch.py. */

/** @type {(ask: Ask) => import("./contender.js").Contender} */
export const open = (ask) => ({
  library: ask,
  run(task, places, settle) {
    const operands = operandsOf(task, (operand, place) => ({ ...operand, start: startOf(place) }));
    return ask("run", { operands, expression: task.torch, places, settle });
  },
});
