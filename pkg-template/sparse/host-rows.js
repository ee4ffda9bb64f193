// Sparse matrices on the host, for setting up a multigrid. That takes seconds for a large one, so it pauses now and then.

import { pause } from "../pause.js";
import { startsOf } from "./ordering.js";

/**
 * @typedef {{ starts: Uint32Array, cols: Uint32Array, values: Float64Array, width: number }} Rows
 *   Row i has the entries from starts[i] up to starts[i + 1], in any order.
 */

/** It lets other work run after this long, and looks at the clock after so many rows. */
const [SLICE_MS, ROWS_AT_A_TIME] = [40, 4096];

/** Goes through rows, and pauses when it is time to. */
export class Pacer {
  #signal;
  #due = performance.now() + SLICE_MS;

  /** @param {AbortSignal} [signal] */
  constructor(signal) {
    this.#signal = signal;
  }

  /**
   * It stops, and resolves to false, if `visit` returns that.
   * @type {(count: number, visit: (row: number) => boolean | void) => Promise<boolean>}
   */
  async each(count, visit) {
    for (let first = 0; first < count; first += ROWS_AT_A_TIME) {
      for (let row = first, end = Math.min(first + ROWS_AT_A_TIME, count); row < end; row++) {
        if (visit(row) === false) return false;
      }
      if (performance.now() < this.#due) continue;
      await pause();
      this.#signal?.throwIfAborted();
      this.#due = performance.now() + SLICE_MS;
    }
    return true;
  }
}

/** Makes a matrix row after row, from terms in any order. */
export class RowBuilder {
  /** The entries so far, and those before the open row. */
  count = 0;
  #first = 0;
  #rows = 0;
  /** For each column, its latest entry plus 1. That is of the open row if it is past the first. */
  #latest;

  /**
   * @param {number} rows
   * @param {number} width
   * @param {number} room The most entries that it will get. Memory that is never written costs nothing.
   */
  constructor(rows, width, room) {
    this.starts = new Uint32Array(rows + 1);
    this.cols = new Uint32Array(room);
    this.values = new Float64Array(room);
    this.#latest = new Uint32Array(width);
  }

  /** @type {(col: number, term: number) => void} */
  add(col, term) {
    const known = this.#latest[col];
    if (known > this.#first) {
      this.values[known - 1] += term;
      return;
    }
    this.cols[this.count] = col;
    this.values[this.count] = term;
    this.#latest[col] = ++this.count;
  }

  /** @type {(matrix: Rows, row: number, factor: number) => number} Gives the number of terms. */
  addRow({ starts, cols, values }, row, factor) {
    const [first, end] = [starts[row], starts[row + 1]];
    for (let at = first; at < end; at++) this.add(cols[at], factor * values[at]);
    return end - first;
  }

  endRow() {
    this.#first = this.count;
    this.starts[++this.#rows] = this.count;
  }

  /** For one that only ever has an open row: empties that. */
  clear() {
    for (let at = 0; at < this.count; at++) this.#latest[this.cols[at]] = 0;
    this.count = 0;
  }

  /** @returns {Rows} */
  finish() {
    const [cols, values] = [this.cols.subarray(0, this.count), this.values.subarray(0, this.count)];
    return { starts: this.starts, cols, values, width: this.#latest.length };
  }
}

/** @type {(matrix: Rows, pacer: Pacer) => Promise<Rows>} */
export async function transposed({ starts, cols, values, width }, pacer) {
  const own = startsOf(cols, width);
  const [next, rows, moved] = [own.slice(), new Uint32Array(cols.length), new Float64Array(cols.length)];
  await pacer.each(starts.length - 1, (row) => {
    for (let at = starts[row]; at < starts[row + 1]; at++) {
      const place = next[cols[at]]++;
      rows[place] = row;
      moved[place] = values[at];
    }
  });
  return { starts: own, cols: rows, values: moved, width: starts.length - 1 };
}

/**
 * R·A·P, a row at a time, so that no product of two is stored. It gives up past so many entries or terms.
 * @type {(factors: Rows[], most: { entries: number, terms: number }, pacer: Pacer) => Promise<Rows | undefined>}
 */
export async function tripleProduct([R, A, P], most, pacer) {
  const rows = R.starts.length - 1;
  const [line, result] = [new RowBuilder(1, A.width, A.width), new RowBuilder(rows, P.width, most.entries + P.width)];
  let terms = 0;
  const isWhole = await pacer.each(rows, (row) => {
    for (let at = R.starts[row]; at < R.starts[row + 1]; at++) terms += line.addRow(A, R.cols[at], R.values[at]);
    for (let at = 0; at < line.count; at++) terms += result.addRow(P, line.cols[at], line.values[at]);
    line.clear();
    result.endRow();
    return result.count <= most.entries && terms <= most.terms;
  });
  return isWhole ? result.finish() : undefined;
}
