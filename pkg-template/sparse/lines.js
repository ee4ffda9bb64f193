// Reads a text file a piece at a time, so that its size does not count towards the memory.

import { badFile, bytesOf, damaged } from "../weights/files.js";

/** @import { ModelFile } from "../weights/files.js" */

const PIECE = 1 << 18;
/** No line of numbers is near this long, and without a limit a file with no line ends would have to be held whole. */
const LONGEST_LINE = 1 << 20;

/** @type {(file: ModelFile) => ReadableStream<BufferSource>} */
function streamOf(file) {
  let at = 0;
  return new ReadableStream({
    async pull(controller) {
      if (at >= file.size) return controller.close();
      controller.enqueue(await bytesOf(file, at, PIECE));
      at += PIECE;
    },
  });
}

/** @type {(file: ModelFile, isCompressed: boolean) => AsyncGenerator<string[]>} Lines may end in LF, CR LF or CR. */
export async function* linesIn(file, isCompressed) {
  const bytes = isCompressed ? streamOf(file).pipeThrough(new DecompressionStream("gzip")) : streamOf(file);
  const reader = bytes.pipeThrough(new TextDecoderStream()).getReader();
  const next = () => reader.read().catch(damaged(file));
  let [rest, count] = ["", 0];
  try {
    for (let piece = await next(); !piece.done; piece = await next()) {
      // A CR at the end of a piece waits for the next, which may start with its LF.
      const lines = (rest + piece.value).split(/\r?\n|\r(?!$)/);
      rest = String(lines.pop());
      count += lines.length;
      yield lines;
      if (rest.length > LONGEST_LINE)
        throw badFile(file, `has more than ${LONGEST_LINE} characters in line ${count + 1}`);
    }
    if (rest) yield [rest];
  } finally {
    reader.cancel().catch(() => {});
  }
}
