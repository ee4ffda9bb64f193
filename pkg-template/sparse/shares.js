// Cuts a matrix into the shares of shaders/sparse/shares.wgsl. That is done once, so a product has nothing to search for.

/** The most entries or rows of a share, and the entries of the smallest block, as in the shader. */
const [SHARE, GRAIN] = [1024, 8];
const WORD = 32;
const WORDS_OF_GRAINS = SHARE / GRAIN / WORD;
/** The numbers that the shaders read for each share, and for each long row. */
export const [OF_SHARE, OF_LONG_ROW] = [3 + WORDS_OF_GRAINS, 3];

/** @param {Uint32Array} starts The first entry of each row, and the end of the last. */
export function cutIntoShares(starts) {
  const rows = starts.length - 1;
  /** @type {number[][]} */
  const [shares, longRows] = [[], []];
  /** @type {(row: number, entry: number, part: number) => void} */
  const open = (row, entry, part) => void shares.push(row, entry, part, ...Array(WORDS_OF_GRAINS).fill(0));
  /** @type {(start: number, end: number) => void} Sets a bit for each grain between two entries of the last share. */
  function mark(start, end) {
    for (let grain = Math.ceil(start / GRAIN); (grain + 1) * GRAIN <= end; grain++)
      shares[shares.length - WORDS_OF_GRAINS + Math.floor(grain / WORD)] |= 1 << (grain % WORD);
  }

  let [row, parts] = [0, 0];
  while (row < rows) {
    const [firstRow, first, end] = [row, starts[row], starts[row + 1]];
    if (end - first > SHARE) {
      longRows.push(row, parts, Math.ceil((end - first) / SHARE));
      for (let at = first; at < end; at += SHARE) {
        open(row, at, ++parts);
        mark(0, Math.min(end - at, SHARE));
      }
      row++;
      continue;
    }
    open(row, first, 0);
    for (; row < rows && row - firstRow < SHARE && starts[row + 1] - first <= SHARE; row++) {
      if (starts[row + 1] - starts[row] >= 2 * GRAIN) mark(starts[row] - first, starts[row + 1] - first);
    }
  }
  open(rows, starts[rows], 0);
  return { shares: new Uint32Array(shares), longRows: new Uint32Array(longRows), parts };
}
