// What our types need from the host's, so that they compile with any `lib`. TypeScript has WebGPU only
// from version 6, and there @webgpu/types clashes with it. These merge with either, or stand in for both.

/// <reference lib="esnext.disposable" />

interface GPUDevice {
  label: string;
  destroy(): void;
}

interface GPUBuffer {
  label: string;
  unmap(): void;
}

interface AbortSignal {
  throwIfAborted(): void;
}
