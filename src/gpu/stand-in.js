// wgpu cannot take an existing device or buffer, and looks for `navigator.gpu` only under a Window
// or worker global. It looks once, synchronously, so for that moment it is shown a stand-in whose
// adapter hands over the object we already have.

/** @type {(() => void)[]} */
const answers = [];

/**
 * A promise that `answerRequests` settles. Answering inside `then` would re-enter wasm's future.
 * @param {unknown} value
 */
const deferred = (value) => ({
  // biome-ignore lint/suspicious/noThenProperty: wgpu subscribes to this as to a promise
  then: (/** @type {(value: unknown) => void} */ resolve) => answers.push(() => resolve(value)),
});

export function answerRequests() {
  for (const answer of answers.splice(0)) answer();
}

/** @type {Map<string, PropertyDescriptor | undefined>} */
const hidden = new Map();

/** @param {object} device */
export function showStandIn(device) {
  const adapter = { requestDevice: () => deferred(device) };
  const globals = { Window: Object, navigator: { gpu: { requestAdapter: () => deferred(adapter) } } };
  for (const [name, value] of Object.entries(globals)) {
    hidden.set(name, Object.getOwnPropertyDescriptor(globalThis, name));
    Object.defineProperty(globalThis, name, { value, configurable: true });
  }
}

export function hideStandIn() {
  for (const [name, original] of hidden) {
    if (original) Object.defineProperty(globalThis, name, original);
    else Reflect.deleteProperty(globalThis, name);
  }
}

/**
 * A device that "creates" the given buffer.
 * @param {GPUBuffer} buffer
 */
export function donorOf(buffer) {
  return { queue: {}, createBuffer: () => buffer };
}

/**
 * wgpu has no asynchronous pipelines. Asked for one, this device starts compiling it; asked again
 * once it is `ready`, it hands it over.
 * @param {GPUDevice} device
 */
export function compilerOn(device) {
  let pipeline = {};
  return {
    queue: {},
    ready: /** @type {Promise<void> | undefined} */ (undefined),
    /** @param {GPUComputePipelineDescriptor} descriptor */
    createComputePipeline(descriptor) {
      this.ready ??= device.createComputePipelineAsync(descriptor).then((compiled) => {
        pipeline = compiled;
      });
      return pipeline;
    },
  };
}
