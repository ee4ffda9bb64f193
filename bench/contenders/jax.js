import { countOf, hostArray } from "../inputs.js";
import { measureBatches } from "../measure.js";
import { operandsOf } from "./contender.js";

/** It keeps a complex array as two. */
const partsOf = (/** @type {any} */ array) => ("imag" in array ? [array.real, array.imag] : [array]);

/**
 * jax-js runs nothing until a result is asked for. Asking for its buffer submits the work, and waits for nothing.
 * @param {any} jax
 * @param {() => any} call Returns an array, or the two parts of a complex one, which this consumes.
 * @param {number} inFlight The most results to have under way, each of which may hold memory.
 * @param {number} settle
 */
export function measureJax(jax, call, inFlight, settle) {
  const finish = () => jax.getWebGPUDevice().queue.onSubmittedWorkDone();
  const batch = async (/** @type {number} */ count) => {
    let earlier;
    for (let at = 1; at <= count; at++) {
      for (const part of partsOf(call())) part.gpuBufferSync();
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
      const operands = operandsOf(task, (operand, place) => {
        const [numbers, { shape }] = [hostArray(operand, place), operand];
        if (operand.dtype !== "c32") return jax.numpy.array(numbers, { shape });
        const [real, imag] = [0, 1].map((part) =>
          jax.numpy.array(
            numbers.filter((_, at) => at % 2 === part),
            { shape },
          ),
        );
        return { real, imag };
      });
      /** @type {any} */
      const compiled = jax.jit((/** @type {any} */ given) => task.jax?.(jax, given));
      // A call consumes its arguments.
      const call = () => compiled(jax.tree.ref(operands));
      const parts = await Promise.all(partsOf(call()).map((part) => part.data()));
      const inFlight = Math.min(1024, 2 ** 31 / countOf(task.operands[task.output]));
      const seconds = await measureJax(jax, call, inFlight, settle);
      for (const array of [compiled, ...Object.values(operands).flatMap(partsOf)]) array.dispose();
      return { seconds, found: places.map((place) => parts[place % parts.length][Math.floor(place / parts.length)]) };
    },
  };
}
