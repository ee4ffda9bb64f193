// Reactive state, such as Vue's `ref()`, hands back a Proxy of the object that it was given. Private
// fields, WeakMaps and WebGPU all refuse a Proxy, so each object that we know gets a read-only
// property that points to itself. A Proxy may not wrap the value of such a property, so it leads to the original.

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
