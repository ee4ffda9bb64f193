import { hostArray } from "../inputs.js";
import { measure } from "../measure.js";
import { operandsOf } from "./contender.js";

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
      // It runs nothing until a result is asked for.
      /** @type {Promise<unknown>[]} */
      const running = [];
      const start = () =>
        running.push(
          call()
            .blockUntilReady()
            .then((/** @type {any} */ result) => result.dispose()),
        );
      const finish = () => Promise.all(running.splice(0)).then(() => jax.getWebGPUDevice().queue.onSubmittedWorkDone());
      const seconds = await measure(start, finish, settle);
      for (const array of [compiled, ...Object.values(operands)]) array.dispose();
      return { seconds, found: places.map((place) => data[place]) };
    },
  };
}
