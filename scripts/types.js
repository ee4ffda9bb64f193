// Writes the TypeScript declarations of an export.

/** @import { ElementType, Parameter, Signature } from "./signatures.js" */

export const TYPE_IMPORTS = `import type { BFloat16Array } from "../classes/BFloat16Array.js";
import type { Complex32, Complex32Array } from "../classes/Complex32.js";
import type { Complex64, Complex64Array } from "../classes/Complex64.js";
import type { GpuBatch } from "../classes/GpuBatch.js";
import type { GpuMatrix } from "../classes/GpuMatrix.js";
import type { GpuVector } from "../classes/GpuVector.js";
import type { HalfArray } from "../classes/HalfArray.js";
import type { QuantizedMatrix } from "../classes/QuantizedMatrix.js";
import type { OfUnknownRank } from "../math/types.js";
`;

/** For someone who meets BLAS's names in an editor. @type {[RegExp, string][]} */
const MEANINGS = [
  [/^inc(.)$/, "The step between elements of $1: 1 to take them all."],
  [
    /^ld(.+)$/,
    "The distance between the starts of that matrix's rows, or columns if column-major. Without padding, their length.",
  ],
  [/^trans.?$/, "Whether the matrix is transposed first, which is what op() stands for."],
  [/^alpha$/, "α, a factor: 1 for none."],
  [/^beta$/, "β, the factor of what the output held before: 0 to overwrite it."],
  [/^uplo$/, "Which triangle of the matrix is used."],
  [/^diag$/, 'With "unit", the diagonal counts as ones.'],
  [/^side$/, "Which side of the other matrix A stands on."],
  [/^nrhs$/, "The number of right-hand sides, which are the columns of B."],
];

/** @param {string} name */
function meaningOf(name) {
  const found = MEANINGS.find(([pattern]) => pattern.test(name));
  return found ? `\n * @param ${name} ${name.replace(...found)}` : "";
}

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
  const classes = { vector: ["GpuVector"], matrix: ["GpuMatrix"] }[kind] ?? ["GpuVector", "GpuMatrix"];
  if (takesBatch) classes.push("GpuBatch");
  classes.push("OfUnknownRank");
  const isQuantised = (/** @type {string} */ array) => elementTypes.some(({ name, block }) => name === array && block);
  return union(
    values.flatMap((array) => (isQuantised(array) ? "QuantizedMatrix" : classes.map((name) => `${name}<${array}>`))),
  );
}

/**
 * One way to call an export.
 * @typedef {{ onHost: boolean, givesResults: boolean }} Form
 */

/** @type {(params: Parameter[], form: Form) => string} */
function noteOn(params, { onHost, givesResults }) {
  if (givesResults) {
    const names = params.filter(({ result }) => result).map(({ name }) => `\`${name}\``);
    const what = names.length === 1 ? "answer to the one element of" : "results to";
    return `Writes the ${what} ${names.join(" and ")}, so nothing is read back.`;
  }
  if (!params.some(({ host }) => host)) return "";
  const written = params.filter(({ written, result }) => written && !result);
  const names = written.map(({ name }) => `\`${name}\``).join(" and ");
  if (onHost) return `Host arrays are left as they are${names && `; the result holds the new ${names}`}.`;
  return names ? `Updates ${names} in place on the GPU.` : "Reads arrays on the GPU.";
}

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

/** @type {(signature: Signature, form: Form, elementTypes: ElementType[]) => string} */
function overloads({ name, doc, level, params }, form, elementTypes) {
  const shared = sharedTypes(params);
  /** @type {(param: Parameter, at: number, list: Parameter[]) => string} */
  const declare = (param, at, list) => {
    // BLAS takes a batch as the vector of its elements, and `nn` as the matrix of its rows.
    const takesBatch =
      !param.result && (level > 0 ? param.kind === "vector" : ["matrix", "array"].includes(param.kind));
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

  const meanings = level > 0 ? leading.map(({ name }) => meaningOf(name)).join("") : "";
  const comment = [doc, noteOn(params, form)].filter(Boolean).join("\n *\n * ") + meanings;
  const result = [...returnedFields(params, form), "gpuTimeMs?: number"].join("; ");
  const overload = (/** @type {Parameter[]} */ list) => {
    const generics = shared ? `<T extends ${shared.join(" | ")}>` : "";
    const all = ["device: GPUDevice", ...list.map(declare), ...options].join(", ");
    return `/**\n * ${comment}\n */\nexport function ${name}${generics}(${all}): Promise<{ ${result} }>;\n`;
  };
  return lists.map(overload).join("");
}

/** @type {(signature: Signature, elementTypes: ElementType[]) => string} */
export function typesOf(signature, elementTypes) {
  const { params } = signature;
  const forms = [
    ...(params.some(({ host }) => host) ? [{ onHost: true, givesResults: false }] : []),
    { onHost: false, givesResults: false },
    ...(params.some(({ result }) => result) ? [{ onHost: false, givesResults: true }] : []),
  ];
  return forms.map((form) => overloads(signature, form, elementTypes)).join("");
}
