// PyTorch with its cuBLAS, cuFFT and cuDNN, or else NumPy on the host, through python.js.

import { startOf } from "../inputs.js";
import { operandsOf } from "./contender.js";

/** @typedef {(job: string, args: object) => Promise<any>} Ask Calls a function of time_torch.py. */

/** @type {(ask: Ask, onHost?: boolean) => import("./contender.js").Contender} */
export const open = (ask, onHost = false) => ({
  library: ask,
  run(task, places, settle) {
    const operands = operandsOf(task, (operand, place) => ({ ...operand, start: startOf(place) }));
    return ask("run", { operands, expression: onHost ? task.numpy : task.torch, on_host: onHost, places, settle });
  },
});
