// Puts entries in the order of their rows and columns, on the host. Time and memory are linear in the entries, whatever the shape.
//
// One pass deals them into *buckets* of neighbouring rows. Each of those fits in the processor's cache, where the rest is sorted.

/** A pass sorts by at most this many bits, so that the places where it writes stay in the cache too. */
const MOST_BITS = 11;
/** About the entries of a bucket, as a power of two. */
const BUCKET_BITS = 15;
/** Rows of up to so many entries are sorted quickest by insertion. */
const SHORT_ROW = 48;

/** @typedef {{ rows: Uint32Array, cols: Uint32Array, numbers: Float64Array }} Numbered A number goes along with each entry. */

/** @type {(count: number) => number} The bits of the numbers below it. */
const bitsFor = (count) => 32 - Math.clz32(Math.max(count - 1, 0));

/** @type {(count: number) => Numbered} */
const roomFor = (count) => ({
  rows: new Uint32Array(count),
  cols: new Uint32Array(count),
  numbers: new Float64Array(count),
});

/** @type {(entries: Numbered, first: number, end: number) => Numbered} */
const part = ({ rows, cols, numbers }, first, end) => ({
  rows: rows.subarray(first, end),
  cols: cols.subarray(first, end),
  numbers: numbers.subarray(first, end),
});

/** @param {number} length */
export function counting(length) {
  const result = new Float64Array(length);
  for (let at = 0; at < length; at++) result[at] = at;
  return result;
}

/**
 * Where each key would start if they were sorted, and where the last would end. Only the bits from `shift` on that are in
 * `mask` count.
 * @type {(keys: Uint32Array, count: number, shift?: number, mask?: number) => Uint32Array<ArrayBuffer>}
 */
export function startsOf(keys, count, shift = 0, mask = -1) {
  const starts = new Uint32Array(count + 1);
  for (let at = 0; at < keys.length; at++) starts[((keys[at] >> shift) & mask) + 1]++;
  for (let key = 0; key < count; key++) starts[key + 1] += starts[key];
  return starts;
}

/** @type {(starts: Uint32Array) => Uint32Array<ArrayBuffer>} The sorted keys that have these starts. */
export function keysOf(starts) {
  const keys = new Uint32Array(starts[starts.length - 1]);
  for (let key = 0; key + 1 < starts.length; key++) {
    for (let at = starts[key]; at < starts[key + 1]; at++) keys[at] = key;
  }
  return keys;
}

/** @type {(rows: Uint32Array, cols: Uint32Array) => boolean} */
function isSorted(rows, cols) {
  for (let at = 1; at < rows.length; at++) {
    if (rows[at] < rows[at - 1] || (rows[at] === rows[at - 1] && cols[at] < cols[at - 1])) return false;
  }
  return true;
}

/**
 * Moves entries by some bits of their rows or columns, and keeps the order of those that tie. Gives where each group ends.
 * @type {(from: Numbered, to: Numbered, side: "rows" | "cols", shift: number, bits: number) => Uint32Array}
 */
function deal(from, to, side, shift, bits) {
  const [keys, mask] = [from[side], (1 << bits) - 1];
  const next = startsOf(keys, mask + 1, shift, mask);
  const { rows, cols, numbers } = from;
  const { rows: newRows, cols: newCols, numbers: newNumbers } = to;
  for (let at = 0; at < keys.length; at++) {
    const place = next[(keys[at] >> shift) & mask]++;
    newRows[place] = rows[at];
    newCols[place] = cols[at];
    newNumbers[place] = numbers[at];
  }
  return next;
}

/** @type {(bucket: Numbered, spare: Numbered, widths: { rows: number, cols: number }) => Numbered} By so many low bits of each. */
function byDigits(bucket, spare, widths) {
  let [from, to] = [bucket, spare];
  for (const side of /** @type {const} */ (["cols", "rows"])) {
    if (isSorted(from[side], from[side])) continue;
    const bits = Math.ceil(widths[side] / Math.ceil(widths[side] / MOST_BITS));
    for (let shift = 0; shift < widths[side]; shift += bits) {
      deal(from, to, side, shift, bits);
      [from, to] = [to, from];
    }
  }
  return from;
}

/** @type {(bucket: Numbered, spare: Numbered, starts: Uint32Array) => Numbered} `starts` are by the low bits of the rows. */
function byInsertion({ rows, cols, numbers }, spare, starts) {
  const { rows: newRows, cols: newCols, numbers: newNumbers } = spare;
  const [next, mask] = [starts.slice(), starts.length - 2];
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at];
    const col = cols[at];
    const first = starts[row & mask];
    let place = next[row & mask]++;
    newRows[place] = row;
    for (; place > first && newCols[place - 1] > col; place--) {
      newCols[place] = newCols[place - 1];
      newNumbers[place] = newNumbers[place - 1];
    }
    newCols[place] = col;
    newNumbers[place] = numbers[at];
  }
  return spare;
}

/** @type {typeof byDigits} Gives the bucket or the spare, whichever ends up with the entries. */
function sortBucket(bucket, spare, widths) {
  const count = 2 ** widths.rows;
  // A counter for each row must not cost more than the entries do.
  if (count > 2 * bucket.rows.length) return byDigits(bucket, spare, widths);
  const starts = startsOf(bucket.rows, count, 0, count - 1);
  const areShort = starts.every((start, row) => row === 0 || start - starts[row - 1] <= SHORT_ROW);
  return areShort ? byInsertion(bucket, spare, starts) : byDigits(bucket, spare, widths);
}

/** @type {(entries: Numbered, shape: number[]) => Numbered} A copy, by row and then by column. Ties keep their order. */
export function sorted(entries, shape) {
  const [count, rowBits] = [entries.rows.length, bitsFor(shape[0])];
  const bits = Math.min(Math.max(bitsFor(count) - BUCKET_BITS, 0), MOST_BITS, rowBits);
  const [result, widths] = [roomFor(count), { rows: rowBits - bits, cols: bitsFor(shape[1]) }];
  let [first, spare] = [0, roomFor(0)];
  for (const end of deal(entries, result, "rows", widths.rows, bits)) {
    const bucket = part(result, first, end);
    first = end;
    if (isSorted(bucket.rows, bucket.cols)) continue;
    if (spare.rows.length < bucket.rows.length) spare = roomFor(Math.min(2 * bucket.rows.length, count));
    const { rows, cols, numbers } = sortBucket(bucket, part(spare, 0, bucket.rows.length), widths);
    bucket.rows.set(rows);
    bucket.cols.set(cols);
    bucket.numbers.set(numbers);
  }
  return result;
}

/**
 * Leaves one of each run of equal entries, with the sum of their numbers. If there are `slots`, each number is a place in that,
 * which is told where its entry ends up.
 * @type {(entries: Numbered, slots?: Uint32Array) => Numbered}
 */
export function merged(entries, slots) {
  const { rows, cols, numbers } = entries;
  let last = -1;
  for (let at = 0; at < rows.length; at++) {
    const number = numbers[at];
    if (last >= 0 && rows[at] === rows[last] && cols[at] === cols[last]) numbers[last] += number;
    else {
      rows[++last] = rows[at];
      cols[last] = cols[at];
      numbers[last] = number;
    }
    if (slots) slots[number] = last;
  }
  const kept = part(entries, 0, last + 1);
  // A matrix holds on to its rows and columns, so they should not have much memory beyond their end.
  return 2 * kept.rows.length > rows.length ? kept : { ...kept, rows: kept.rows.slice(), cols: kept.cols.slice() };
}

/**
 * The distinct entries in order; and for each of those given, which of them it is.
 * @type {(rows: Uint32Array, cols: Uint32Array, shape: number[]) => { rows: Uint32Array, cols: Uint32Array, slots: Uint32Array }}
 */
export function distinct(givenRows, givenCols, shape) {
  const slots = new Uint32Array(givenRows.length);
  const { rows, cols } = merged(
    sorted({ rows: givenRows, cols: givenCols, numbers: counting(slots.length) }, shape),
    slots,
  );
  return { rows, cols, slots };
}
