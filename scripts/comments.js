// Writes the doc comment of an export of BLAS, LAPACK or `nn`: its own text in src/, and what its declaration can tell.
// All the precisions of a routine get the same, by which the reference knows that they share a page.

import { meaningsFor } from "./meanings.js";
import { commentWith, partsOf, quoted } from "./tooltips.js";

/** @import { ElementType, Parameter, Signature } from "./signatures.js" */

const ARRAYS = ["vector", "matrix", "array"];

/** @type {(items: string[], word?: string) => string} */
const listed = (items, word = "or") => [items.slice(0, -1).join(", "), items.at(-1)].filter(Boolean).join(` ${word} `);

/** @param {Signature} signature */
const arrayTypeOf = ({ params }) => params.find(({ kind }) => ARRAYS.includes(kind))?.values[0] ?? "";

/** @param {Signature[]} family */
function aboutArrays(family) {
  const types = family.map((one) => `${quoted(arrayTypeOf(one))} for ${quoted(one.name)}`);
  const scalars = family.some((one) => arrayTypeOf(one).startsWith("Complex"))
    ? " A complex scalar is a `Complex32` or a `Complex64`."
    : "";
  return `The element type is ${listed(types, "and")}.${scalars} The arrays are all typed arrays, or all on the GPU.`;
}

/**
 * What values it takes. `alike` is the same parameter in each precision.
 * @type {(alike: Parameter[], isRoutine: boolean, elementTypes: ElementType[]) => string}
 */
function aboutValues(alike, isRoutine, elementTypes) {
  const [{ kind, values, written, optional, named }] = alike;
  if (kind === "choice")
    return `${listed([...new Set(alike.flatMap((one) => one.values))].map((word) => `\`"${word}"\``))}.`;
  if (kind === "scalar") return "It may be in a GPU vector of one element.";
  if (!ARRAYS.includes(kind)) return "";
  if (isRoutine) {
    const integers = values[0] === "Uint32Array" ? "In `Uint32Array`. " : "";
    return `${integers}On the GPU it is a ${kind === "matrix" ? "`GpuMatrix`" : "`GpuVector`"}.`;
  }
  const types = elementTypes.filter(({ name }) => values.includes(name));
  const names = types.map(({ name, shortName, block }) =>
    block ? "a `QuantizedMatrix`" : name === "Uint32Array" ? quoted(name) : shortName,
  );
  return `In ${listed([...new Set(names)])}.${written && optional && !named ? " By default x is overwritten." : ""}`;
}

/** @param {Signature} signature */
function aboutResult({ level, params }) {
  const written = params.filter(({ written, result }) => written && !result).map(({ name }) => name);
  if (level === 0)
    return `A promise that resolves once the work is queued. The result is in ${listed(written.map(quoted), "and")}.`;
  const numbers = params.flatMap(({ result }) => result ?? []);
  const onHost = `A promise of \`{ ${[...written, ...numbers].join(", ")} }\`.`;
  if (written.length === 0) return `${onHost} That is one number, in the host's memory.`;
  return `${onHost} Your typed arrays are left as they are, and these are new ones of the same length and type. GPU arrays are updated in place, and are not returned.`;
}

/** @type {(signature: Signature, all: Signature[], elementTypes: ElementType[]) => string} */
export function commentOf(signature, all, elementTypes) {
  const family = all.filter(({ doc }) => doc === signature.doc);
  const [{ doc, level, params }] = family;
  const [text, ...tags] = partsOf(doc);
  const [meanings, isRoutine] = [meaningsFor(signature), level > 0];
  /** @type {(start: string) => string[]} The text of the tags that start so. */
  const own = (start) => tags.filter((tag) => tag.startsWith(`${start} `)).map((tag) => tag.slice(start.length + 1));

  /** @type {(param: Parameter, at: number) => string} */
  function tagOf({ name, kind, named, optional, result }, at) {
    if (result)
      return `@param [${name}] With GPU arrays, a GPU vector of one element that takes \`${result}\`, so that nothing is read back. By default it is returned.`;
    const tag = named ? "@option" : "@param";
    const [meaning = meanings[name]] = own(`${tag} ${name}`);
    const isLast = params.slice(at).every((later) => later.optional);
    const alike = family.map((one) => one.params[at]);
    const rest =
      kind === "flag" && !/default/.test(meaning ?? "")
        ? "By default false."
        : aboutValues(alike, isRoutine, elementTypes);
    const about = kind === "choice" ? [rest, meaning] : [meaning, rest];
    return [tag, optional && !named && isLast ? `[${name}]` : name, ...(meaning ? about : [])].join(" ").trim();
  }
  const refusal = isRoutine
    ? "an array is too short for its sizes and steps, has another type, or is written and overlaps another"
    : "an array's shape does not go with the others', or its type is not among those above";
  return commentWith([
    isRoutine ? `${text}\n\n${aboutArrays(family)}` : text,
    "@param device What `init` resolved to.",
    ...params.map(tagOf),
    `@returns ${[aboutResult(signature), ...own("@returns")].join(" ")}`,
    `@throws \`INVALID_ARGUMENT\` if ${refusal}.`,
    ...tags.filter((tag) => !/^@(param|option|returns)\b/.test(tag)),
  ]);
}
