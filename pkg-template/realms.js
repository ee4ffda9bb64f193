// An iframe, a `vm` context and Jest each have built-in classes of their own, which `instanceof`
// does not recognise.

/**
 * @template {(new (length: number) => ArrayBufferView) | { name: string }} Class
 * @param {unknown} value
 * @param {Class} Builtin Or only its name, for a class of floats that the host may lack.
 * @returns {value is Class extends new (length: number) => infer Instance ? Instance : Float32Array}
 */
export const isTypedArray = (value, Builtin) =>
  ArrayBuffer.isView(value) && Reflect.get(value, Symbol.toStringTag) === Builtin.name;

/** @param {unknown} value */
export function isPlainObject(value) {
  const prototype = Object.getPrototypeOf(value ?? 0);
  return prototype !== null && Object.getPrototypeOf(prototype) === null;
}

/**
 * @param {any} value
 * @returns {value is Promise<unknown>}
 */
export const isPromise = (value) => value?.[Symbol.toStringTag] === "Promise";

/**
 * Whether a function is async or a generator, and so may return before its work is done. Only those have a tag.
 * @param {Function} fn
 */
export const isAsyncOrGenerator = (fn) => Boolean(Reflect.get(fn, Symbol.toStringTag));
