import { flush, init } from "ferroblas";
import { findGpu, force } from "../../dist/internals.js";

/** A device made as a caller would, with default limits and no features unless asked. */
export async function ownDevice(descriptor) {
  const adapter = await (await findGpu(false)).requestAdapter();
  return adapter.requestDevice(descriptor);
}

/** Makes a device that has not been used yet report lower limits than it has. */
export function withLimits(device, lower) {
  const limits = {};
  for (const name in device.limits) limits[name] = lower[name] ?? device.limits[name];
  return Object.defineProperty(device, "limits", { value: limits });
}

let plain;

/** A software adapter takes seconds over each unrolled loop, so those are left to the tests of variants. */
function withHardwareChoices(device) {
  force(device, "software", 0);
  force(device, "unroll", 0);
  return device;
}

/** The best that the adapter offers (subgroups too); and the least that WebGPU promises, planned for as a real GPU is. */
export const DEVICES = {
  "init's device": () => init(),
  "a default device": () => {
    plain ??= ownDevice().then(withHardwareChoices);
    return plain;
  },
};

/** Records the arguments of each call of an object's methods while `action` runs. */
export async function spy(object, methods, action) {
  const calls = Object.fromEntries(methods.map((method) => [method, []]));
  for (const method of methods) {
    const original = object[method];
    const value = (...args) => {
      calls[method].push(args);
      return original.apply(object, args);
    };
    Object.defineProperty(object, method, { value, configurable: true });
  }
  try {
    await action();
  } finally {
    for (const method of methods) delete object[method];
  }
  return calls;
}

/** Small calls resolve before they are submitted. */
async function submitting(device, action) {
  const result = await action();
  flush(device);
  return result;
}

/** Makes the submits of `action` invalid, by adding a command that cannot be run. */
export function withFailingSubmits(device, action) {
  const spoil = (submit, commands) => {
    const encoder = device.createCommandEncoder();
    encoder.clearBuffer(device.createBuffer({ size: 4, usage: GPUBufferUsage.STORAGE }));
    submit([...commands, encoder.finish()]);
  };
  flush(device);
  return patched(device.queue, "submit", spoil, () => submitting(device, action));
}

/** The pipeline's label and the grid of each dispatch that `action` submits. */
export async function dispatchesOf(device, action) {
  const dispatches = [];
  const wrap = (object, method, after) => {
    const original = object[method].bind(object);
    return Object.defineProperty(object, method, {
      value: (...args) => after(original(...args), ...args),
      configurable: true,
    });
  };
  const watch = (pass) => {
    let label;
    wrap(pass, "setPipeline", (_, pipeline) => {
      label = pipeline.label;
    });
    return wrap(pass, "dispatchWorkgroups", (_, x, y) => void dispatches.push({ label, x, y }));
  };
  const create = (original, descriptor) => wrap(original(descriptor), "beginComputePass", watch);
  flush(device);
  await patched(device, "createCommandEncoder", create, () => submitting(device, action));
  return dispatches;
}

/** Replaces a method while `action` runs. `replacement` gets the original first. */
export async function patched(object, method, replacement, action) {
  const [original, own] = [object[method].bind(object), Object.getOwnPropertyDescriptor(object, method)];
  Object.defineProperty(object, method, { value: (...args) => replacement(original, ...args), configurable: true });
  try {
    return await action();
  } finally {
    if (own) Object.defineProperty(object, method, own);
    else delete object[method];
  }
}
