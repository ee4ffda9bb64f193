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

/** @type {(() => void)[]} */
const restorers = [];

/** @type {(owner: object, name: string, value: unknown) => void} */
function replace(owner, name, value) {
  const original = Object.getOwnPropertyDescriptor(owner, name);
  Object.defineProperty(owner, name, { value, configurable: original?.configurable ?? true });
  restorers.push(() => (original ? Object.defineProperty(owner, name, original) : Reflect.deleteProperty(owner, name)));
}

/**
 * @param {any} global What wgpu takes for the global object, which in Node may be someone's `window`.
 * @param {object} device
 */
export function showStandIn(global, device) {
  const adapter = { requestDevice: () => deferred(device) };
  if (!global.Window) replace(global, "Window", Object);
  if (!global.navigator) replace(global, "navigator", {});
  replace(global.navigator, "gpu", { requestAdapter: () => deferred(adapter) });
}

export function hideStandIn() {
  for (const restore of restorers.splice(0)) restore();
}

/**
 * A device that "creates" the given buffer.
 * @param {GPUBuffer} buffer
 */
export function deviceThatGives(buffer) {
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
