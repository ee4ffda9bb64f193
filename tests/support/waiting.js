// Loaded into every Node process of the tests, where the processor stands in for the GPU. While Node's WebGPU waits for
// anything, it asks again and again through `setImmediate`, which keeps a whole core from the adapter. A short sleep before
// each time gives that core back.

const SLEEP_MS = 0.3;
/** How its callback prints. Those written in JavaScript are left alone. */
const NATIVE = "function () { [native code] }";

const neverSignalled = new Int32Array(new SharedArrayBuffer(4));

const afterSleep =
  (callback) =>
  (...args) => {
    Atomics.wait(neverSignalled, 0, 0, SLEEP_MS);
    callback(...args);
  };

globalThis.setImmediate = new Proxy(setImmediate, {
  apply: (schedule, _, [callback, ...args]) =>
    schedule(String(callback) === NATIVE ? afterSleep(callback) : callback, ...args),
});
