// Makes a function of arrays from a user's WGSL.

import { Region } from "../arrays/region.js";
import { countOf, shapeOf, shown } from "../arrays/shapes.js";
import { refuseOnProcessor } from "../contexts.js";
import { during, invalid, summary } from "../errors.js";
import { queuePrimitive } from "../primitives.js";
import { isPlainObject } from "../realms.js";
import { watcher } from "../watching.js";
import { Bridge } from "./bridge.js";
import { operand, withOwnResults } from "./composing.js";
import { deviceOf, optionsOf } from "./compute.js";
import { zeros } from "./making.js";

/**
 * @import { AnyArray } from "./composing.js"
 * @import * as T from "./signal-types.js"
 */

const MAX_CODE = 2 ** 17;

/** @type {(names: unknown[]) => void} They become parts of names in WGSL. */
function checkNames(names) {
  for (const [at, name] of names.entries()) {
    if (typeof name !== "string" || !/^[A-Za-z]\w{0,63}$/.test(name))
      throw invalid(
        `each name of an input or output must be a letter and then letters, digits or _; received ${summary(name)}`,
      );
    if (names.indexOf(name) < at) throw invalid(`the name ${summary(name)} comes twice`);
  }
}

/** @type {(code: unknown) => number} How many indices its `main` takes. */
function countIndices(code) {
  if (typeof code !== "string" || code.length > MAX_CODE)
    throw invalid(`code must be WGSL, as a string of at most ${MAX_CODE} characters; received ${summary(code)}`);
  const list = /\bfn\s+main\s*\(([^)]*)\)/.exec(code.replace(/\/\/.*|\/\*[\s\S]*?(\*\/|$)/g, " "))?.[1];
  const parameters = list?.split(",").filter((parameter) => parameter.trim());
  if (parameters?.every((parameter) => /^[^:@]+:\s*i32\s*$/.test(parameter))) return parameters.length;
  throw invalid(
    "code must have a function main whose parameters are the indices, such as fn main(i: i32, j: i32) { … }",
  );
}

/** @type {(name: string, form: T.Output, args: any[], device: GPUDevice) => AnyArray} */
function outputOf(name, { shape, dtype = Float32Array }, args, device) {
  const first = args.map(Region.of).find(Boolean);
  const sizes = typeof shape === "function" ? shape(...args) : (shape ?? first?.shape);
  if (sizes === undefined) throw invalid(`no input is an array, so ${name} needs a shape`);
  return zeros(shapeOf(sizes), { dtype, device });
}

/**
 * Makes a function of arrays from a few lines of your own WGSL.
 *
 * The code's `main` is called for each index of the first output. It reads an argument `x` with `get_x(i, j)`, writes
 * one with `set_x(i, j, value)`, and has `shape_x(axis)`. It needs a GPU.
 * @usage kernel({ inputs, outputs, code })
 * @param definition An object of three things. `inputs` lists the arguments' names. `outputs` lists the results' names,
 *   or has `{ shape, dtype }` for each; by default one is f32, in the shape of the first array, and `shape` may be a
 *   function of the arguments. `code` is the WGSL, of up to 2¹⁷ characters.
 * @returns A function that takes the inputs in order, each an array or a number, and then `{ device, out }`. It returns
 *   its output at once, or an object of them if there are several. What the code does not write is 0.
 * @throws `INVALID_ARGUMENT` if that function gets an f64 array, since WGSL has no f64.
 * @throws `SHADER` if the code does not compile, with its line.
 * @throws `OUT_OF_RANGE` if the code uses an index that is.
 * @throws `UNSUPPORTED` on the processor.
 * @python none
 * @job custom shader, WGSL, compute shader, numba
 * @example
 * const reverse = kernel({
 *   inputs: ["x"],
 *   outputs: ["y"],
 *   code: "fn main(i: i32) { set_y(i, get_x(shape_x(0) - 1 - i)); }",
 * });
 * console.log(await reverse(array(Float32Array.of(1, 2, 3))).toArray()); // → [3, 2, 1]
 * @type {T.Kernel}
 */
export const kernel = (definition) =>
  during("kernel", () => {
    const { inputs: given, outputs, code } = optionsOf(definition ?? null, "inputs", "outputs", "code");
    if (!Array.isArray(given)) throw invalid(`inputs must be a list of names; received ${summary(given)}`);
    /** @type {[string, T.Output][]} */
    const forms = Array.isArray(outputs)
      ? outputs.map((name) => [name, {}])
      : Object.entries(isPlainObject(outputs) ? outputs : {}).map(([name, form]) => [
          name,
          optionsOf(form, "shape", "dtype"),
        ]);
    if (forms.length === 0)
      throw invalid(
        `outputs must be a list of names, or an object with { shape, dtype } for each; received ${summary(outputs)}`,
      );
    const [inputs, indices] = [[...given], countIndices(code)];
    checkNames([...inputs, ...forms.map(([name]) => name)]);

    /** @type {(args: unknown[], device: GPUDevice) => unknown} */
    function run(args, device) {
      refuseOnProcessor(device, "kernel");
      const results = forms.map(([name, form]) => outputOf(name, form, args, device));
      const { shape } = results[0];
      if (indices > shape.length)
        throw invalid(`main takes ${indices} indices, but ${forms[0][0]} has shape ${shown(shape)}`);
      const bridge = new Bridge(shape.slice(0, indices));
      for (const [at, name] of inputs.entries()) {
        if (typeof args[at] === "number") bridge.addNumber(name, args[at]);
        else bridge.addArray(name, operand(args[at], name), "input");
      }
      for (const [at, [name]] of forms.entries()) bridge.addArray(name, results[at], "output");
      const texts = [bridge.text, code, bridge.subjects.join("\n")].map((text) => ({ text }));
      const { input, output } = bridge.arrays;
      queuePrimitive("guest", device, [...texts, countOf(shape.slice(0, indices)), bridge.words, input, output]);
      return forms.length === 1 ? results[0] : Object.fromEntries(forms.map(([name], at) => [name, results[at]]));
    }

    return (/** @type {any[]} */ ...args) =>
      during("kernel", () => {
        const hasOptions =
          args.length === inputs.length + 1 && (isPlainObject(args.at(-1)) || args.at(-1) === undefined);
        const { out, device } = optionsOf(
          hasOptions ? args.pop() : {},
          "device",
          ...(forms.length === 1 ? ["out"] : []),
        );
        if (args.length !== inputs.length)
          throw invalid(
            `it takes ${inputs.length} arguments (${inputs.join(", ")}) and then options; received ${args.length}`,
          );
        watcher?.call("kernel", args, []);
        return /** @type {any} */ (withOwnResults(() => run(args, deviceOf([...args, out], device)), out));
      });
  });
