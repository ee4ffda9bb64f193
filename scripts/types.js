// Writes the TypeScript declarations of an export.

/** @import { ElementType, Parameter, Signature } from "./signatures.js" */

export const TYPE_IMPORTS = `import type { BFloat16Array } from "../classes/BFloat16Array.js";
import type { Complex32, Complex32Array } from "../classes/Complex32.js";
import type { Complex64, Complex64Array } from "../classes/Complex64.js";
import type { GpuVector } from "../classes/GpuVector.js";
import type { HalfArray } from "../classes/HalfArray.js";
import type { QuantizedMatrix } from "../classes/QuantizedMatrix.js";
import type { AnyRank, Elements, Matrix, Rows, Vector } from "../classes/types.js";
`;

/** @param {string} arrayClass */
const elementOf = (arrayClass) => (arrayClass.startsWith("Complex") ? arrayClass.replace("Array", "") : "number");

/** @type {(param: Parameter & { takesBatch?: boolean }, onHost: boolean, elementTypes: ElementType[]) => string} */
function typeOf({ kind, values, host, takesBatch }, onHost, elementTypes) {
  const union = (/** @type {string[]} */ types) => [...new Set(types)].join(" | ");
  if (kind === "choice") return union(values.map((value) => `"${value}"`));
  if (kind === "scalar") return union([elementOf(values[0]), ...values.map((array) => `GpuVector<${array}>`)]);
  const plain = { number: "number", flag: "boolean", axis: "number" }[kind];
  if (plain) return plain;
  if (kind === "host" || (host && onHost)) return union(values);
  const form =
    { vector: takesBatch ? "Elements" : "Vector", matrix: takesBatch ? "Rows" : "Matrix" }[kind] ?? "AnyRank";
  const plainTypes = values.filter((array) => !elementTypes.some(({ name, block }) => name === array && block));
  return `${form}<${union(plainTypes)}>${plainTypes.length < values.length ? " | QuantizedMatrix" : ""}`;
}

/**
 * One way to call an export.
 * @typedef {{ onHost: boolean, givesResults: boolean }} Form
 */

/** @type {(params: Parameter[], form: Form) => string[]} */
function returnedFields(params, { onHost, givesResults }) {
  return params.flatMap(({ name, values, written, host, result, optional }) => {
    if (result) return givesResults ? [] : `${result}: ${elementOf(values[0])}`;
    // `Blob` and `fetch` take only arrays that are known not to be shared.
    return written && host && onHost
      ? `${name}${optional ? "?" : ""}: ${values[0].replace(/Float.+/, "$&<ArrayBuffer>")}`
      : [];
  });
}

/**
 * The element types that a call may be in, if there are several and all its arrays must have the same one.
 * @param {Parameter[]} params
 */
function sharedTypes(params) {
  const [{ values, host }] = params;
  const isShared = values.includes("Float64Array") && !values.includes("BFloat16Array") && values.length > 1;
  return isShared && !host ? values : undefined;
}

/** @type {(signature: Signature, form: Form, elementTypes: ElementType[]) => string[]} */
function overloads({ name, level, params }, form, elementTypes) {
  const shared = sharedTypes(params);
  /** @type {(param: Parameter, at: number, list: Parameter[]) => string} */
  const declare = (param, at, list) => {
    // BLAS takes a batch as the vector of its elements, and `nn` as the matrix of its rows.
    const takesBatch = !param.result && param.kind === (level > 0 ? "vector" : "matrix");
    const generic = param.name === params[0].name ? "T" : "NoInfer<T>";
    const values = shared && param.values.length > 1 ? [generic] : param.values;
    const type = typeOf({ ...param, values, takesBatch }, form.onHost, elementTypes);
    const isBeforeRequired = !param.named && list.slice(at).some(({ optional }) => !optional);
    if (param.optional && isBeforeRequired) return `${param.name}: ${type} | undefined`;
    return `${param.name}${param.optional ? "?" : ""}: ${param.listed ? `${type} | readonly (${type})[]` : type}`;
  };
  const taken = params.flatMap((param) =>
    param.result ? (form.givesResults ? { ...param, optional: false } : []) : param,
  );
  const [leading, named] = [false, true].map((wanted) => taken.filter(({ named }) => named === wanted));
  const options = named.length > 0 ? [`options?: { ${named.map(declare).join("; ")} }`] : [];
  // Options may take the place of arguments that are left out.
  const required = leading.filter(({ optional }) => !optional);
  const lists = required.length < leading.length && options.length > 0 ? [leading, required] : [leading];

  const result = [...returnedFields(params, form), "gpuTimeMs?: number"].join("; ");
  const overload = (/** @type {Parameter[]} */ list) => {
    const generics = shared ? `<T extends ${shared.join(" | ")}>` : "";
    const all = ["device: GPUDevice", ...list.map(declare), ...options].join(", ");
    return `export function ${name}${generics}(${all}): Promise<{ ${result} }>;\n`;
  };
  return lists.map(overload);
}

/**
 * Each overload has the whole comment, since an editor shows only that of the one which is being typed.
 * @type {(signature: Signature, comment: string, elementTypes: ElementType[]) => string}
 */
export function typesOf(signature, comment, elementTypes) {
  const { params } = signature;
  const forms = [
    ...(params.some(({ host }) => host) ? [{ onHost: true, givesResults: false }] : []),
    { onHost: false, givesResults: false },
    ...(params.some(({ result }) => result) ? [{ onHost: false, givesResults: true }] : []),
  ];
  return forms
    .flatMap((form) => overloads(signature, form, elementTypes).map((overload) => comment + overload))
    .join("");
}
