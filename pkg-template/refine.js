// `dsgesv` and `dsposv`. The core tries f32 factors. Only the GPU learns whether those sufficed, so the call waits for
// that before it falls back on f64.

import { routine } from "./call.js";
import { raisedBy } from "./errors.js";
import { isRehearsing, perform, recordingDevice, refuseIfRecording } from "./recording.js";

/** Where B is among the arguments of both. Before it, each has those of its fallback. */
const B = 5;

/**
 * @param {number} id
 * @param {string} name
 * @param {number[]} written
 * @param {(device: GPUDevice, ...args: any[]) => Promise<any>} fallback
 * @param {GPUDevice} device
 * @param {any[]} args
 */
export function refine(id, name, written, fallback, device, args) {
  if (recordingDevice() && !isRehearsing()) return perform(name, device, () => refuseIfRecording(name));
  const [X, ldx, iter, ...last] = args.slice(B + 2);
  // The layout may take the place of `iter`.
  const [counter, rest] = typeof iter === "string" ? [undefined, [iter]] : [iter, last];
  const attempt = routine(id, name, written, device, args);
  if (isRehearsing()) return attempt;
  return attempt.then(async (tried) => {
    try {
      if ((tried.iter ?? (await counter.item())) >= 0) return tried;
      // X now holds B. Host arrays come from the result, since the caller may have changed their own meanwhile.
      const copies = name === "dsgesv" ? { 2: tried.A, 4: tried.ipiv } : { 3: tried.A };
      const leading = args.slice(0, B).map((given, at) => Reflect.get(copies, at) ?? given);
      const { B: solved, ...others } = await fallback(device, ...leading, tried.X ?? X, ldx, ...rest);
      return { ...tried, ...others, ...(solved && { X: solved }) };
    } catch (error) {
      throw raisedBy(name, error);
    }
  });
}
