// Reactive state, such as Vue's `ref()`, hands back a Proxy of the object that it was given. Private
// fields, WeakMaps and WebGPU all refuse a Proxy, so the objects that we know carry a way back to
// themselves. The language forbids a Proxy to lie about a property that cannot be changed.

const SELF = Symbol("ferroblas.self");

/** @param {object} object */
export function markOriginal(object) {
  Reflect.defineProperty(object, SELF, { value: object });
}

/**
 * The marked object behind any number of proxies, or else the value itself.
 * @template T
 * @param {T} value
 * @returns {T}
 */
export function original(value) {
  return (typeof value === "object" && value && Object.getOwnPropertyDescriptor(value, SELF)?.value) || value;
}
