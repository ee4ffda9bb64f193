// A device that runs nothing and remembers what it is asked for. It can pose as any GPU, with
// arrays of any size, so tests see what the library would do on hardware that is not here.

const MiB = 2 ** 20;

const DEFAULT_LIMITS = {
  maxBufferSize: 256 * MiB,
  maxStorageBufferBindingSize: 128 * MiB,
  maxStorageBuffersPerShaderStage: 8,
  maxComputeWorkgroupStorageSize: 16_384,
  maxComputeInvocationsPerWorkgroup: 256,
  maxComputeWorkgroupSizeX: 256,
};
const LARGE_LIMITS = {
  maxBufferSize: 4096 * MiB,
  maxStorageBufferBindingSize: 2048 * MiB,
  maxStorageBuffersPerShaderStage: 10,
  maxComputeWorkgroupStorageSize: 32_768,
  maxComputeInvocationsPerWorkgroup: 1024,
  maxComputeWorkgroupSizeX: 1024,
};

export const GPUS = {
  desktop: { vendor: "nvidia", architecture: "ampere", limits: LARGE_LIMITS },
  apple: { vendor: "apple", architecture: "metal-3", limits: LARGE_LIMITS },
  phone: { vendor: "qualcomm", architecture: "adreno-7xx", limits: DEFAULT_LIMITS },
  compatibility: {
    vendor: "arm",
    architecture: "bifrost",
    limits: { ...DEFAULT_LIMITS, maxComputeInvocationsPerWorkgroup: 128, maxComputeWorkgroupSizeX: 128 },
  },
};

// Every browser lists this, whatever its GPU can do.
const gpu = { wgslLanguageFeatures: new Set(["packed_4x8_integer_dot_product"]) };
Object.defineProperty(globalThis, "navigator", { value: { gpu }, configurable: true });

const nothing = () => {};

function encoder() {
  const dispatches = [];
  let pipeline;
  const pass = {
    setPipeline(given) {
      pipeline = given;
    },
    setBindGroup: nothing,
    dispatchWorkgroups: (x, y) => dispatches.push({ label: pipeline.label, groups: x * y }),
    end: nothing,
  };
  return {
    label: "",
    beginComputePass: () => pass,
    copyBufferToBuffer: nothing,
    clearBuffer: nothing,
    finish: () => dispatches,
  };
}

/** `seen` has each shader module, the dispatches of each submit, and the most memory held at once. */
export function planningDevice({ vendor, architecture, limits }) {
  const seen = { modules: [], submits: [], bytes: 0, mostBytes: 0 };
  return {
    seen,
    limits,
    adapterInfo: { vendor, architecture, isFallbackAdapter: false },
    features: new Set(),
    lost: new Promise(nothing),
    queue: { submit: (lists) => seen.submits.push(...lists), writeBuffer: nothing },
    createBuffer({ size, usage }) {
      seen.bytes += size;
      seen.mostBytes = Math.max(seen.mostBytes, seen.bytes);
      return {
        size,
        usage,
        mapAsync: async () => {},
        getMappedRange: (_, bytes = size) => new ArrayBuffer(bytes),
        unmap: nothing,
        destroy() {
          seen.bytes -= size;
        },
      };
    },
    createShaderModule({ label, code }) {
      seen.modules.push({ label, code });
      return {};
    },
    createComputePipeline: ({ label }) => ({ label }),
    createComputePipelineAsync: async ({ label }) => ({ label }),
    createBindGroupLayout: () => ({}),
    createPipelineLayout: () => ({}),
    createBindGroup: () => ({}),
    createCommandEncoder: encoder,
    pushErrorScope: nothing,
    popErrorScope: async () => null,
  };
}
