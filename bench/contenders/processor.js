// How each library is used on the processor, in one thread.

import { cpu } from "ferroblas/cpu";
import { array, expr, scope } from "ferroblas/math";

/**
 * @typedef {Float32Array | Float64Array} Numbers
 * @typedef {(operands: any[]) => any[]} Call Gives the results of one job.
 */

/**
 * @typedef {object} Session
 * @property {(numbers: Numbers, shape: number[]) => any} make
 * @property {(result: any) => Numbers | Promise<Numbers>} read Of complex numbers, only the real parts.
 * @property {(call: Call, operands: any[]) => any[]} once
 * @property {(call: Call, operands: any[], count: number) => unknown} repeat Frees each result, and resolves when all are done.
 * @property {(operands: any[]) => unknown} close
 */

/** @type {(count: number, action: () => unknown) => void} */
function times(count, action) {
  for (let at = 0; at < count; at++) action();
}

/** @type {Record<string, (library: any, canJit: boolean) => Promise<Session>>} */
export const SESSIONS = {
  async ferroblas() {
    const device = await cpu();
    const last = array([0], { device });
    return {
      make: (numbers, shape) => array(numbers, { shape, device }),
      read: (result) => (result.dtype.name.startsWith("Complex") ? expr`re(${result})` : result).read(),
      once: (call, operands) => call(operands),
      repeat(call, operands, count) {
        times(count, () => scope(() => void call(operands)));
        return last.read();
      },
      close: (operands) => [last, ...operands].map((x) => x.destroy()),
    };
  },

  async tfjs(tf) {
    await import("@tensorflow/tfjs-backend-wasm");
    await tf.setBackend("wasm");
    return {
      make: (numbers, shape) => tf.tensor(numbers, shape),
      read: (result) => result.dataSync(),
      once: (call, operands) => tf.tidy(() => call(operands)),
      repeat: (call, operands, count) => times(count, () => tf.tidy(() => void call(operands))),
      close(operands) {
        tf.dispose(operands);
        return tf.setBackend("webgpu");
      },
    };
  },

  async jax(jax, canJit) {
    await jax.init("wasm");
    jax.defaultDevice("wasm");
    /** @type {any} */
    let compiled;
    /** A call consumes its arguments. @type {Session["once"]} */
    const once = (call, operands) => {
      compiled ??= canJit ? jax.jit(call) : call;
      return compiled(jax.tree.ref(operands));
    };
    return {
      make: (numbers, shape) =>
        jax.numpy.array(numbers, { shape, dtype: numbers instanceof Float64Array ? "float64" : "float32" }),
      read: (result) => result.data(),
      once,
      async repeat(call, operands, count) {
        for (let at = 0; at < count; at++) {
          for (const result of once(call, operands)) (await result.blockUntilReady()).dispose();
        }
      },
      close(operands) {
        for (const own of [compiled, ...operands]) own?.dispose?.();
        jax.defaultDevice("webgpu");
      },
    };
  },

  ml: async ({ Matrix }) => ({
    make: (numbers, [rows, cols]) =>
      cols === undefined ? Matrix.rowVector(numbers) : Matrix.from1DArray(rows, cols, numbers),
    read: (result) => Float64Array.from(result.to1DArray?.() ?? [result].flat()),
    once: (call, operands) => call(operands),
    repeat: (call, operands, count) => times(count, () => call(operands)),
    close() {},
  }),

  npts: async (np) => ({
    make: (numbers, shape) =>
      np.array(numbers, numbers instanceof Float64Array ? "float64" : "float32").reshape(...shape),
    read: (result) =>
      typeof result === "number" ? Float64Array.of(result) : np.ascontiguousarray(np.real(result)).data.slice(),
    once: (call, operands) => call(operands),
    repeat: (call, operands, count) => times(count, () => call(operands).map((result) => result.dispose?.())),
    close: (operands) => operands.map((x) => x.dispose()),
  }),
};
