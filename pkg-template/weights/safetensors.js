// Reads the header of a safetensors file: its length, and then JSON. Hugging Face's own reader takes only files on the hub.

import { badFile, bytesOf, checkLength, decode, parseJson } from "./files.js";
import { badTensor, MAX_TENSORS, measured } from "./tensors.js";

const MAX_HEADER = 16 << 20;

/** @type {(file: import("./files.js").ModelFile) => Promise<import("./tensors.js").Header>} */
export async function readSafetensors(file) {
  checkLength(file, 10);
  const length = new DataView((await bytesOf(file, 0, 8)).buffer).getBigUint64(0, true);
  if (length > MAX_HEADER)
    throw badFile(file, `is damaged: its header claims ${length} bytes, and may have ${MAX_HEADER}`);
  const first = 8 + Number(length);
  checkLength(file, first);
  const header = { name: `the header of ${file.name}` };
  const { __metadata__: metadata, ...entries } = parseJson(header, decode(header, await bytesOf(file, 8, first - 8)));
  const count = Object.keys(entries).length;
  if (count > MAX_TENSORS) throw badFile(file, `has ${count} tensors, and may have ${MAX_TENSORS}`);

  let used = 0;
  const tensors = Object.entries(entries).map(([name, entry]) => {
    const [begin, end] = Array.isArray(entry?.data_offsets) ? entry.data_offsets : [];
    if (![begin, end].every(Number.isSafeInteger) || begin < 0 || end < begin)
      throw badTensor({ name, file }, "has no valid place");
    if (typeof entry.dtype !== "string") throw badTensor({ name, file }, "has no type");
    const tensor = measured({ name, file, type: entry.dtype, shape: entry.shape, start: first + begin });
    if ((tensor.bytes ?? end - begin) !== end - begin)
      throw badTensor(tensor, `has ${end - begin} bytes, where its shape and type need ${tensor.bytes}`);
    checkLength(file, first + end);
    used += end - begin;
    return { ...tensor, end: first + end };
  });
  // The format allows no gaps, so any show that the header has lost a tensor, or has the wrong length.
  if (first + used < file.size)
    throw badFile(file, `is damaged: ${file.size - first - used} of its bytes belong to no tensor`);
  return { tensors, metadata: { ...metadata } };
}
