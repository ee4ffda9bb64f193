// Writes the WGSL through which a user's kernel reaches its arguments. Sizes, strides and numbers are parameters, so only the
// ranks and the element types decide the text. src/kernels/gpu/guest.rs runs it.

import { dtypeOfClass } from "../arrays/dtypes.js";
import { invalid } from "../errors.js";
import { flatten } from "./lists.js";
import { typeOf } from "./promotion.js";

/** @import { AnyArray } from "./composing.js" */

/** As in src/gpu/guest.rs. */
const MAIN = "main_0f_guest";
const WORDS_IN_PARAMETER = 4;
/** @type {Record<string, string>} Any other type that WGSL can hold is loaded as f32. */
const TYPES = { Uint32Array: "u32", Int32Array: "i32", Complex32Array: "vec2f" };

export class Bridge {
  text = "";
  /** @type {number[]} */
  #words = [];
  /**
   * What each check of an index is about, for its message.
   * @type {string[]}
   */
  subjects = [];
  /** @type {Record<"input" | "output", AnyArray[]>} */
  arrays = { input: [], output: [] };

  /** @param {number[]} grid The range of each index of `main`. */
  constructor(grid) {
    const sizes = grid.map((size) => this.#word(size));
    const indices = sizes.map(
      (size, axis) =>
        `i32(number${sizes
          .slice(axis + 1)
          .map((inner) => ` / ${inner}`)
          .join("")} % ${size})`,
    );
    this.text += `fn enter_bridge(number: u32) { ${MAIN}(${indices.join(", ")}); }\n`;
  }

  get words() {
    const count = Math.ceil(this.#words.length / WORDS_IN_PARAMETER) * WORDS_IN_PARAMETER;
    return Array.from({ length: count }, (_, at) => this.#words[at] ?? 0);
  }

  /** @type {(value: number) => string} Negative numbers wrap, as they do in WGSL. */
  #word(value) {
    const at = this.#words.push(value >>> 0) - 1;
    return `params.ingredient${Math.floor(at / WORDS_IN_PARAMETER)}[${at % WORDS_IN_PARAMETER}]`;
  }

  /** @type {(subject: string, index: string, size: string) => string} */
  #check(subject, index, size) {
    return `is_within(${this.subjects.push(subject) - 1}u, ${index}, ${size})`;
  }

  /** @type {(name: string, value: number) => void} */
  addNumber(name, value) {
    flatten(value, dtypeOfClass(Float32Array), name);
    const [bits] = new Uint32Array(Float32Array.of(value).buffer);
    this.text += `fn get_${name}() -> f32 { return bitcast<f32>(${this.#word(bits)}); }\n`;
  }

  /** @type {(name: string, x: AnyArray, role: "input" | "output") => void} */
  addArray(name, x, role) {
    const dtype = typeOf(x);
    if (dtype.Flat === Float64Array)
      throw invalid(
        `${name} is a ${dtype.name}, and WGSL has no f64: use astype, or { dtype: Float32Array } where it is made`,
      );
    const [own, type] = [`${role}${this.arrays[role].push(x) - 1}`, TYPES[dtype.name] ?? "f32"];
    const sizes = x.shape.map((size) => this.#word(size));
    const indices = sizes.map((_, axis) => `i${axis}: i32`).join(", ");
    const isInside = sizes.map((size, axis) => this.#check(`axis ${axis} of ${name}`, `i${axis}`, size)).join(" && ");
    const place = x.strides.map((stride, axis) => `u32(i${axis}) * ${this.#word(stride)}`).join(" + ");
    const hasAxis = this.#check(`the shape of ${name}`, "axis", `${x.ndim}u`);
    this.text +=
      `fn shape_${name}(axis: i32) -> i32 { var sizes = array(${sizes}); if (${hasAxis}) { return i32(sizes[axis]); } return 0; }\n` +
      `fn get_${name}(${indices}) -> ${type} { if (${isInside}) { return ${type}(load_${own}(0u, ${place})); } return ${type}(); }\n`;
    if (role === "input") return;
    const stored = type === "i32" ? "u32(value)" : "value";
    this.text += `fn set_${name}(${indices}, value: ${type}) { if (${isInside}) { store_${own}(0u, ${place}, ${stored}); } }\n`;
  }
}
