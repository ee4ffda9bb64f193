import { hostArray } from "../inputs.js";
import { measure } from "../measure.js";
import { operandsOf } from "./contender.js";

/** @returns {Promise<import("./contender.js").Contender>} */
export async function open() {
  // It looks for navigator.gpu as it loads.
  const core = await import("@tensorflow/tfjs-core");
  await import("@tensorflow/tfjs-backend-webgpu");
  await core.setBackend("webgpu");
  /** @type {any} */
  const backend = core.backend();
  const finish = () => {
    backend.ensureCommandEncoderReady();
    backend.endComputePassEncoder();
    backend.submitQueue();
    return backend.device.queue.onSubmittedWorkDone();
  };
  const tf = { ...core, finish };
  return {
    library: tf,
    async run(task, places, settle) {
      const operands = operandsOf(task, (operand, place) => tf.tensor(hostArray(operand, place), operand.shape));
      const call = () => tf.tidy(() => task.tfjs?.(tf, operands));
      const result = call();
      const data = await result.data();
      const seconds = await measure(() => call().dispose(), finish, settle);
      tf.dispose([result, operands]);
      return { seconds, found: places.map((place) => data[place]) };
    },
  };
}
