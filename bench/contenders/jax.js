import { countOf, hostArray } from "../inputs.js";
import { measureBatches } from "../measure.js";
import { operandsOf } from "./contender.js";

/**
 * jax-js runs nothing until a result is asked for. Asking for its buffer submits the work, and waits for nothing.
 * @param {any} jax
 * @param {() => any} call Returns an array, which this consumes.
 * @param {number} inFlight The most results to have under way, each of which may hold memory.
 * @param {number} settle
 */
export function measureJax(jax, call, inFlight, settle) {
  const finish = () => jax.getWebGPUDevice().queue.onSubmittedWorkDone();
  const batch = async (/** @type {number} */ count) => {
    let earlier;
    for (let at = 1; at <= count; at++) {
      call().gpuBufferSync();
      if (at % Math.ceil(inFlight / 2) !== 0) continue;
      await earlier;
      earlier = finish();
    }
  };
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
      const inFlight = Math.min(1024, 2 ** 31 / countOf(task.operands[task.output]));
      const seconds = await measureJax(jax, call, inFlight, settle);
      for (const array of [compiled, ...Object.values(operands)]) array.dispose();
      return { seconds, found: places.map((place) => data[place]) };
    },
  };
}
