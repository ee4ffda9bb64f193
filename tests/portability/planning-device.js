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

/** The library sends a receipt up after its parameters, and believes that a submit ran only if that comes back. */
const RECEIPT_BYTES = 16;
const UNIFORM = 0x40;

function writeBuffer(buffer, _, data, start = 0, size) {
  if (!(buffer.usage & UNIFORM)) return;
  const bytes = new Uint8Array(data.buffer ?? data, data.byteOffset, data.byteLength);
  buffer.receipt = bytes.subarray(start, size && start + size).slice(-RECEIPT_BYTES);
}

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
    copyBufferToBuffer(from, _, to, offset) {
      if (from.receipt) to.receipts.set(offset, from.receipt);
    },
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
    queue: { submit: (lists) => seen.submits.push(...lists), writeBuffer },
    createBuffer({ size, usage }) {
      seen.bytes += size;
      seen.mostBytes = Math.max(seen.mostBytes, seen.bytes);
      return {
        size,
        usage,
        receipts: new Map(),
        mapAsync: async () => {},
        getMappedRange(start = 0, bytes = size) {
          const range = new Uint8Array(bytes);
          if (start === 0) for (const [offset, receipt] of this.receipts) range.set(receipt, offset);
          return range.buffer;
        },
        unmap() {
          this.receipts.clear();
        },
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
