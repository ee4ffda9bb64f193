// NumPy's basic indexing: reads its text, and works out the view.

import { invalid, summary } from "../errors.js";
import { checkRank, shown } from "./shapes.js";

/** @import { Geometry } from "./views.js" */

export const [NEW_AXIS, ELLIPSIS] = /** @type {const} */ (["None", "..."]);

/**
 * @typedef {[start?: number, stop?: number, step?: number]} Range
 * @typedef {number | Range | typeof NEW_AXIS | typeof ELLIPSIS} Index
 */

/** What stands for each hole while the text is read, and in messages. */
const [PLACEHOLDER, SHOWN] = ["\0", `\${…}`];
const NONE = /^(None|(np\.|numpy\.)?newaxis)$/;
/** Whole numbers and holes, added and subtracted. */
const SUM = /^[+-]?\s*(\d+|\0)(\s*[+-]\s*(\d+|\0))*$/;

/** @type {(text: any, holes: unknown[]) => Index[]} */
export function parseIndices(text, holes) {
  if (!Array.isArray(text) || text.length !== holes.length + 1)
    throw invalid(`it is a template tag, written without brackets: x.slice\`1:-1, \${i}\`; received ${summary(text)}`);
  const values = holes.values();
  const integerOf = (/** @type {string} */ digits) => {
    const value = digits === PLACEHOLDER ? values.next().value : Number(digits);
    if (Number.isInteger(value)) return Number(value);
    const advice = typeof value === "object" ? ". For a list of indices use take, and for a mask filter" : "";
    throw invalid(`${SHOWN} must hold an integer; received ${summary(value)}${advice}`);
  };
  const numberOf = (/** @type {string} */ part) => {
    if (!SUM.test(part)) {
      const advice = part.includes("[") ? "For a list of indices, use take" : `For a variable of yours, write ${SHOWN}`;
      throw invalid(
        `${summary(part.replaceAll(PLACEHOLDER, SHOWN))} is not an integer, a range, None or '...'. ${advice}`,
      );
    }
    const terms = [...part.matchAll(/(-?)\s*(\d+|\0)/g)];
    return terms.reduce((sum, [, sign, digits]) => sum + (sign ? -1 : 1) * integerOf(digits), 0);
  };
  const items = Array.from(Reflect.get(text, "raw") ?? text, String)
    .join(PLACEHOLDER)
    .replace(/,\s*$/, "")
    .split(",");
  return items.map((item) => {
    const parts = item.split(":").map((part) => part.trim());
    if (parts.length > 3)
      throw invalid(`a range is start:stop:step, with two colons at most; received ${summary(item.trim())}`);
    if (parts.length > 1)
      return /** @type {Range} */ (parts.map((part) => (!part || part === "None" ? undefined : numberOf(part))));
    if (NONE.test(parts[0])) return NEW_AXIS;
    return parts[0] === ELLIPSIS ? ELLIPSIS : numberOf(parts[0]);
  });
}

/**
 * Where a range starts and how many elements it has. As in Python, ends that lie outside are moved in.
 * @type {(range: Range, size: number) => { first: number, count: number, step: number }}
 */
function within([start, stop, step = 1], size) {
  if (step === 0) throw invalid("a step must not be 0");
  const [low, high] = step > 0 ? [0, size] : [-1, size - 1];
  /** @type {(end: number | undefined, otherwise: number) => number} */
  const placed = (end, otherwise) =>
    end === undefined ? otherwise : Math.min(Math.max(end < 0 ? end + size : end, low), high);
  const first = placed(start, step > 0 ? low : high);
  const count = Math.max(Math.ceil((placed(stop, step > 0 ? high : low) - first) / step), 0);
  return { first: count > 0 ? first : 0, count, step: count > 1 ? step : 1 };
}

/** @type {(geometry: Geometry, indices: Index[]) => Geometry} */
export function indexed({ origin, shape: own, strides: steps }, indices) {
  const used = indices.filter((index) => typeof index !== "string").length;
  if (used > own.length) throw invalid(`${used} indices are too many for shape ${shown(own)}`);
  const gap = indices.includes(ELLIPSIS) ? indices.indexOf(ELLIPSIS) : indices.length;
  if (indices.includes(ELLIPSIS, gap + 1))
    throw invalid(`only one '...' may stand for the other axes of shape ${shown(own)}`);
  const view = { origin, shape: /** @type {number[]} */ ([]), strides: /** @type {number[]} */ ([]) };
  let axis = 0;
  for (const index of indices.toSpliced(gap, 1, ...Array(own.length - used).fill([]))) {
    const [size, stride] = index === NEW_AXIS ? [1, 0] : [own[axis], steps[axis++]];
    if (typeof index === "number") {
      if (index < -size || index >= size)
        throw invalid(`index ${index} is out of range for axis ${axis - 1} of shape ${shown(own)}`);
      view.origin += ((index + size) % size) * stride;
      continue;
    }
    const { first, count, step } = within(typeof index === "string" ? [] : index, size);
    view.origin += first * stride;
    view.shape.push(count);
    view.strides.push(step * stride);
  }
  checkRank(view.shape);
  // A single number is a vector of one element.
  return view.shape.length > 0 ? view : { origin: view.origin, shape: [1], strides: [1] };
}
