// Arrays in a safetensors file. Its header is read as `ferroblas/weights` reads it.

import { invalid, summary } from "../errors.js";
import { badFile } from "../weights/files.js";
import { readSafetensors } from "../weights/safetensors.js";
import { badTensor, checkPlaces } from "../weights/tensors.js";
import { bytesIn, TYPES } from "./elements.js";

/**
 * @import { ModelFile } from "../weights/files.js"
 * @import { Downloaded, Stored } from "./elements.js"
 */

/** The header is padded to a multiple of this, which is also the size of its length. */
const ALIGNMENT = 8;
const RESERVED_NAME = "__metadata__";

/** @type {(file: ModelFile, names?: string[]) => Promise<Map<string, Stored>>} */
export async function readTensors(file, names) {
  const tensors = (await readSafetensors(file)).tensors.map((tensor) => ({
    ...tensor,
    bytes: Number(tensor.end) - tensor.start,
  }));
  checkPlaces(tensors);
  const contents = new Map();
  for (const tensor of tensors.filter(({ name }) => names?.includes(name) ?? true)) {
    const [{ shape, start, bytes }, type] = [tensor, TYPES.find(({ safetensors }) => safetensors === tensor.type)];
    const name = `${JSON.stringify(tensor.name.slice(0, 200))} in ${file.name}`;
    if (!type) throw badFile({ name }, `has the type ${summary(tensor.type)}, which no GPU array has`);
    if (bytesIn({ type, shape }) !== bytes)
      throw badTensor(tensor, `has ${bytes} bytes, where its shape and type need ${bytesIn({ type, shape })}`);
    contents.set(tensor.name, { name, file, start, type, shape });
  }
  return contents;
}

/** @param {Downloaded[]} arrays */
export function writeTensors(arrays) {
  // With the widest elements first, each array starts at a multiple of its element's size.
  const ordered = arrays.toSorted((a, b) => b.data.BYTES_PER_ELEMENT - a.data.BYTES_PER_ELEMENT);
  let end = 0;
  const entries = ordered.map(({ name, shape, Class, data }) => {
    const dtype = TYPES.find((type) => type.Class === Class)?.safetensors;
    if (!dtype) throw invalid(`${summary(name)} is of ${Class.name}, which safetensors lacks. Use the format 'npz'`);
    if (name === RESERVED_NAME) throw invalid(`safetensors keeps the name '${RESERVED_NAME}' for itself`);
    end += data.byteLength;
    return [name, { dtype, shape, data_offsets: [end - data.byteLength, end] }];
  });
  const header = new TextEncoder().encode(JSON.stringify(Object.fromEntries(entries)));
  const length = ALIGNMENT * Math.ceil(header.length / ALIGNMENT);
  return new Blob([
    BigUint64Array.of(BigInt(length)),
    header,
    " ".repeat(length - header.length),
    ...ordered.map(({ data }) => data),
  ]);
}
