// Owns or borrows the `GPUBuffer` behind an array, and tells wasm when it is no longer needed.

import { contextOf, liveContextOf, refuseOnProcessor } from "../contexts.js";
import { during, failure, invalid, summary } from "../errors.js";
import { markOriginal, original } from "../proxies.js";

/** The most elements in one array: kernels count in signed 32 bits. */
export const MAX_ELEMENTS = 2 ** 31 - 2 ** 20;
const STORAGE_USAGE = 0x80;

/** If an array is collected without being destroyed, wasm must let go of its `GPUBuffer` too. */
const forgotten = new FinalizationRegistry((/** @type {{ device: GPUDevice, id: number }} */ { device, id }) =>
  liveContextOf(device)?.release(id, false),
);

/**
 * A buffer that is wrapped twice gets the same `Storage`. With two, we could not tell that their arrays overlap.
 * @type {WeakMap<GPUBuffer, WeakRef<Storage>>}
 */
const known = new WeakMap();

/** @param {GPUBuffer} buffer */
function checkBuffer(buffer) {
  let isProxy = false;
  try {
    if (typeof buffer?.mapAsync === "function" && buffer.size >= 0) return;
  } catch {
    // WebGPU's getters throw when they are called on a Proxy.
    isProxy = true;
  }
  throw invalid(`buffer must be a GPUBuffer; received ${summary(buffer)}${isProxy ? " behind a Proxy" : ""}`);
}

/** A `GPUBuffer` and its id in wasm, shared by all its views. */
export class Storage {
  /** How many arrays own it. There are several while a gradient keeps what its function has freed. */
  owners = 1;
  isShared = false;
  isDestroyed = false;
  /**
   * Arrays that are of no use without it, and so are freed with it.
   * @type {{ destroy(): void }[]}
   */
  companions = [];
  #isWatched = false;

  /**
   * @param {GPUDevice} device
   * @param {number} id
   */
  constructor(device, id) {
    this.device = device;
    this.id = id;
    this.buffer = /** @type {GPUBuffer} */ (contextOf(device).gpuBuffer(id));
  }

  /** Has the garbage collector free it. That costs time, so it is not asked for an array that a scope will free. */
  watch() {
    if (this.#isWatched || this.isDestroyed) return;
    this.#isWatched = true;
    forgotten.register(this, { device: this.device, id: this.id }, this);
  }

  /**
   * @param {GPUDevice} device
   * @param {number} count
   * @param {number} elementBytes
   */
  static allocate(device, count, elementBytes) {
    const context = contextOf(device);
    if (count * elementBytes <= device.limits.maxBufferSize) checkElementCount(count);
    return new Storage(
      device,
      during("", () => context.allocate(count * elementBytes)),
    );
  }

  /**
   * @param {GPUDevice} device
   * @param {GPUBuffer} given
   */
  static borrow(device, given) {
    const [context, buffer] = [contextOf(device), original(given)];
    refuseOnProcessor(device, "wrap");
    checkBuffer(buffer);
    if (!(buffer.usage & STORAGE_USAGE)) throw invalid("buffer must have been created with GPUBufferUsage.STORAGE");
    const storage = known.get(buffer)?.deref() ?? new Storage(device, context.borrow(buffer));
    if (storage.device !== device)
      throw invalid("buffer belongs to a different GPUDevice: it cannot be shared across devices");
    storage.watch();
    storage.share();
    return storage;
  }

  /** Hands out the buffer, which may then come back through `wrap`. */
  share() {
    refuseOnProcessor(this.device, "buffer");
    if (!this.isDestroyed) liveContextOf(this.device)?.share(this.id);
    else if (!this.isShared) this.#replaceBuffer();
    this.isShared = true;
    if (!known.get(this.buffer)?.deref()) known.set(this.buffer, new WeakRef(this));
    markOriginal(this.buffer);
    return this.buffer;
  }

  #replaceBuffer() {
    // Its memory may serve another array by now, so the caller gets a buffer that really is destroyed.
    this.buffer = this.device.createBuffer({ size: 0, usage: this.buffer.usage });
    this.buffer.destroy();
  }

  /** Gives up the buffer without freeing it, and returns its id. */
  handOver() {
    this.isDestroyed = true;
    if (this.#isWatched) forgotten.unregister(this);
    return this.id;
  }

  destroy() {
    const id = this.handOver();
    liveContextOf(this.device)?.release(id, true);
    for (const array of this.companions) array.destroy();
  }
}

/** @param {number} count */
export function checkElementCount(count) {
  if (count <= MAX_ELEMENTS) return;
  throw failure("TOO_LARGE", `${count} elements is too large for this device: an array holds at most ${MAX_ELEMENTS}`);
}
