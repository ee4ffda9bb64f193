// Starts the wasm for the processor, and makes the object that stands where a `GPUDevice` would.

import { gpuNeeded, startFailure } from "../errors.js";
import start, { Context } from "../generated/cpu/core.js";
import * as packed from "../generated/cpu/wasm.js";
import { pause } from "../pause.js";
import { OPEN_PROCESSOR } from "../processor-key.js";
import { unpacked } from "../wasm-unpacking.js";

/** Wasm has 4 GiB of memory, of which one allocation may take just under half. */
const LARGEST_ARRAY = 2 ** 31 - 2 ** 20;
/** What a canvas may have in every browser. */
const LONGEST_SIDE = 16384;

/** The methods of a `GPUDevice`. */
const OF_WEBGPU = [
  ...["Buffer", "Texture", "Sampler", "BindGroup", "BindGroupLayout", "PipelineLayout", "ShaderModule", "QuerySet"],
  ...["ComputePipeline", "ComputePipelineAsync", "RenderPipeline", "RenderPipelineAsync"],
  ...["CommandEncoder", "RenderBundleEncoder"],
]
  .map((kind) => `create${kind}`)
  .concat("importExternalTexture", "pushErrorScope", "popErrorScope");

class ProcessorContext extends Context {
  /** Its arrays have none. */
  gpuBuffer() {}

  /** Its kernels have no variants to choose from. */
  force() {}
}

class Processor extends EventTarget {
  static name = "Processor";

  label = "";
  destroy = () => {};
  features = new Set();
  limits = {
    maxBufferSize: LARGEST_ARRAY,
    maxStorageBufferBindingSize: LARGEST_ARRAY,
    maxTextureDimension2D: LONGEST_SIDE,
  };
  adapterInfo = { vendor: "", architecture: "wasm", device: "cpu", description: "the processor" };

  /** @param {() => void} onDestroy */
  constructor(onDestroy) {
    super();
    this.lost = new Promise((resolve) => {
      let isLost = false;
      this.destroy = () => {
        if (!isLost) onDestroy();
        isLost = true;
        resolve({ reason: "destroyed", message: "it was destroyed" });
      };
    });
  }

  get queue() {
    throw gpuNeeded("device.queue");
  }

  [OPEN_PROCESSOR]() {
    return new ProcessorContext(this.limits.maxBufferSize, (/** @type {() => void} */ resume) => pause().then(resume));
  }
}

for (const name of OF_WEBGPU) {
  Reflect.set(Processor.prototype, name, () => {
    throw gpuNeeded(`device.${name}`);
  });
}

/** @type {Promise<unknown> | undefined} */
let started;

/** @returns {Promise<GPUDevice>} */
export async function newProcessor(onDestroy = () => {}) {
  started ??= start({ module_or_path: unpacked(packed) }).catch((cause) => {
    throw startFailure(cause);
  });
  await started;
  return /** @type {any} */ (new Processor(onDestroy));
}
