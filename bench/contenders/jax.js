import { countOf, hostArray } from "../inputs.js";
import { measureBatches } from "../measure.js";
import { operandsOf } from "./contender.js";

/**
 * jax-js runs nothing until a result is asked for, and each result holds its memory until then.
 * @param {any} jax
 * @param {() => any} call Returns an array, which this consumes.
 * @param {number} inFlight The most results to wait for at once.
 * @param {number} settle
 */
export function measureJax(jax, call, inFlight, settle) {
  /** @type {Promise<unknown>[]} */
  const running = [];
  const batch = async (/** @type {number} */ count) => {
    for (let at = 0; at < count; at++) {
      const result = call();
      running.push(result.blockUntilReady().then(() => result.dispose()));
      if (running.length > inFlight) await running.shift();
    }
  };
  const finish = () => Promise.all(running.splice(0)).then(() => jax.getWebGPUDevice().queue.onSubmittedWorkDone());
  return measureBatches(batch, finish, settle);
}

/** @returns {Promise<import("./contender.js").Contender>} */
export async function open() {
  const jax = await import("@jax-js/jax");
  await jax.init("webgpu");
  jax.defaultDevice("webgpu");
  return {
    library: jax,
    async run(task, places, settle) {
      const operands = operandsOf(task, (operand, place) =>
        jax.numpy.array(hostArray(operand, place), { shape: operand.shape }),
      );
      /** @type {any} */
      const compiled = jax.jit((/** @type {any} */ given) => task.jax?.(jax, given));
      // A call consumes its arguments.
      const call = () =>
        compiled(Object.fromEntries(Object.entries(operands).map(([name, array]) => [name, array.ref])));
      const data = await call().data();
      const inFlight = Math.min(256, 2 ** 31 / countOf(task.operands[task.output]));
      const seconds = await measureJax(jax, call, inFlight, settle);
      for (const array of [compiled, ...Object.values(operands)]) array.dispose();
      return { seconds, found: places.map((place) => data[place]) };
    },
  };
}
