// Reads the header of a GGUF file with Hugging Face's parser.

import { GGMLQuantizationType, gguf } from "@huggingface/gguf";
import { badFile, bytesOf, checkLength } from "./files.js";
import { badTensor, MAX_TENSORS, measured } from "./tensors.js";

/** The least that an entry of a header takes. */
const SHORTEST_ENTRY = 13n;

/** @type {(file: import("./files.js").ModelFile) => Promise<import("./tensors.js").Header>} */
export async function readGguf(file) {
  checkLength(file, 24);
  const start = new DataView((await bytesOf(file, 0, 24)).buffer);
  const [version, count, keys] = [start.getUint32(4, true), start.getBigUint64(8, true), start.getBigUint64(16, true)];
  if (version !== 2 && version !== 3)
    throw badFile(file, `is of GGUF version ${version}, or big-endian. Only little-endian 2 and 3 can be read`);
  if (count > MAX_TENSORS)
    throw badFile(file, `is damaged: its header claims ${count} tensors, and may have ${MAX_TENSORS}`);
  checkLength(file, 24n + SHORTEST_ENTRY * (count + keys));

  /** @type {unknown} */
  let failedRead;
  // The parser takes only URLs, so it gets a `fetch` that reads from the file. It takes what lies past the end for zeros, and
  // looks one range ahead, so only the range after that is refused.
  /** @type {typeof fetch} */
  const readRange = async (_, settings) => {
    const [from, to] = (new Headers(settings?.headers).get("range")?.match(/\d+/g) ?? []).map(Number);
    try {
      if (from > file.size + (to - from)) checkLength(file, from);
      return new Response(await bytesOf(file, from, to + 1 - from));
    } catch (error) {
      failedRead = error;
      throw error;
    }
  };
  const { metadata, tensorInfos, tensorDataOffset, tensorInfoByteRange } = await gguf("https://file.invalid", {
    fetch: readRange,
  }).catch((cause) => {
    throw failedRead ?? badFile(file, `is truncated or damaged: its header cannot be read (${cause.message})`, cause);
  });
  checkLength(file, tensorInfoByteRange[1]);

  const alignment = BigInt(Reflect.get(metadata, "general.alignment") ?? 32);
  if (alignment > 2 ** 24 || (alignment & (alignment - 1n)) !== 0n)
    throw badFile(file, `is damaged: its alignment is ${alignment}`);
  const tensors = tensorInfos.map(({ name, dtype, shape, offset }) => {
    if (offset % alignment !== 0n) throw badTensor({ name, file }, "is not aligned");
    const type = GGMLQuantizationType[dtype] ?? `number ${dtype}`;
    return measured({ name, file, type, shape: shape.map(Number).reverse(), start: Number(tensorDataOffset + offset) });
  });
  return { tensors, metadata };
}
