import assert from "node:assert";

export const f32 = (...values) => Float32Array.from(values);
export const f64 = (...values) => Float64Array.from(values);
export const u32 = (...values) => Uint32Array.from(values);
/** The option for an array of plain numbers in single precision. */
export const SINGLE = { dtype: Float32Array };
export const count = (n, Type = Float32Array) => Type.from({ length: n }, (_, i) => i);

/** Element for element, telling -0 from 0 and NaN from a number. */
export function same(actual, expected, label = "") {
  assert.strictEqual(actual.length, expected.length, `${label} length`);
  for (let i = 0; i < expected.length; i++) {
    if (!Object.is(actual[i], expected[i])) assert.fail(`${label} [${i}] is ${actual[i]}, not ${expected[i]}`);
  }
}

export const holds = async (array, expected) => same(await array.read(), expected);

const hasPhrase = (phrase, code) => (error) => {
  assert.strictEqual(Object.getPrototypeOf(error), Error.prototype, `${error} is not a plain Error`);
  assert.ok(error.message.includes(phrase), `"${error.message}" lacks "${phrase}"`);
  if (code) assert.strictEqual(error.code, code);
  return true;
};

export const rejects = (promise, phrase, code) => assert.rejects(promise, hasPhrase(phrase, code));
export const throws = (action, phrase, code) => assert.throws(action, hasPhrase(phrase, code));
