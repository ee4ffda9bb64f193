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
 * A function that takes the `inputs`, which are arrays or numbers, and returns the one output or an object of them. It calls the
 * code's `main` for each index of the first output. The code reads with `get_x(i, j)`, writes with `set_y(i, j, value)`, and
 * has `shape_x(axis)`.
 * @function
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
