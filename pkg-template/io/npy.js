// NumPy's .npy: a magic string, a version, a Python dictionary that gives the type, the order and the shape, and the elements.

import { summary } from "../errors.js";
import { badFile, bytesOf, checkLength } from "../weights/files.js";
import { bytesIn, TYPES } from "./elements.js";

/**
 * @import { ModelFile } from "../weights/files.js"
 * @import { Downloaded, Stored } from "./elements.js"
 */

export const NPY_MAGIC = "\x93NUMPY";
/** After the magic string and the version, the header's length takes two bytes in version 1, and four later. */
const LENGTH_AT = NPY_MAGIC.length + 2;
export const MAX_HEADER = 1 << 20;
/** The elements start at a multiple of this. */
const ALIGNMENT = 64;

/** @type {Record<string, string>} By the letter of NumPy's code. */
const NOT_NUMBERS = {
  O: "holds a pickle of Python objects, which only Python can load. Save arrays of numbers, of equal lengths",
  U: "holds text, and no numbers",
  S: "holds text, and no numbers",
  M: "holds dates. Save them as numbers, such as with astype('datetime64[s]').astype(float)",
  m: "holds durations. Save them as numbers, with astype(float)",
};

/** @type {(file: ModelFile, header: string) => Pick<Stored, "type" | "isBigEndian">} */
function typeIn(file, header) {
  if (/['"]descr['"]\s*:\s*\[/.test(header))
    throw badFile(file, "holds records with named fields. Save each field as an array, with np.savez");
  const [, order, code] = /['"]descr['"]\s*:\s*['"]([<>|=]?)([^'"]+)['"]/.exec(header) ?? [];
  if (!code) throw badFile(file, "is damaged: its header names no type");
  const type = TYPES.find(({ npy }) => npy === code);
  if (!type)
    throw badFile(
      file,
      NOT_NUMBERS[code[0]] ??
        `has the type ${summary(code)}, which no GPU array has. Convert it with astype before saving`,
    );
  return { type, isBigEndian: order === ">" };
}

/** @type {(file: ModelFile) => Promise<Stored>} */
export async function readNpy(file) {
  checkLength(file, LENGTH_AT + 4);
  const start = await bytesOf(file, 0, LENGTH_AT + 4);
  if (!String.fromCharCode(...start).startsWith(NPY_MAGIC)) throw badFile(file, "is not .npy");
  const [version, numbers] = [start[NPY_MAGIC.length], new DataView(start.buffer)];
  if (![1, 2, 3].includes(version)) throw badFile(file, `is .npy of version ${version}, and only 1 to 3 are known`);
  const [first, length] =
    version === 1
      ? [LENGTH_AT + 2, numbers.getUint16(LENGTH_AT, true)]
      : [LENGTH_AT + 4, numbers.getUint32(LENGTH_AT, true)];
  if (length > MAX_HEADER)
    throw badFile(file, `is damaged: its header claims ${length} bytes, and may have ${MAX_HEADER}`);
  checkLength(file, first + length);
  const header = new TextDecoder().decode(await bytesOf(file, first, length));

  const { type, isBigEndian } = typeIn(file, header);
  const [, order] = /['"]fortran_order['"]\s*:\s*(True|False)/.exec(header) ?? [];
  const [, sizes] = /['"]shape['"]\s*:\s*\(([^)]*)\)/.exec(header) ?? [];
  // Python 2 wrote an L after each size.
  const shape = sizes?.split(",").flatMap((size) => (size.trim() ? Number(/^\s*(\d+)L?\s*$/.exec(size)?.[1]) : []));
  if (!order || !shape?.every(Number.isSafeInteger))
    throw badFile(file, `is damaged: its header has no valid ${order ? "shape" : "order"}`);
  const stored = {
    name: file.name,
    file,
    start: first + length,
    type,
    shape,
    isBigEndian,
    isFortran: order === "True",
  };
  const extra = file.size - stored.start - bytesIn(stored);
  if (extra > 0)
    throw badFile(
      file,
      `has ${extra} bytes after its array. It is damaged, or several arrays were saved into it: use np.savez`,
    );
  return stored;
}

/**
 * NumPy has no bf16, so that is saved as the f32 that holds it exactly.
 * @param {Downloaded} array
 */
export function writeNpy({ shape, Class, data }) {
  const code = TYPES.find((type) => type.Class === Class)?.npy;
  const fields = `{'descr': '${code === "u1" ? "|" : "<"}${code ?? "f4"}', 'fortran_order': False, 'shape': (${shape.join(", ")},), }`;
  const first = LENGTH_AT + 2;
  const length = ALIGNMENT * Math.ceil((first + fields.length + 1) / ALIGNMENT) - first;
  const start = Uint8Array.from(`${NPY_MAGIC}\x01\0`, (letter) => letter.charCodeAt(0));
  return new Blob([
    start,
    Uint16Array.of(length),
    `${fields.padEnd(length - 1)}\n`,
    code ? data : data.toFloat32Array(),
  ]);
}
