// Triangular, symmetric, Hermitian, band and packed matrices, as the oracle sees them and as they are stored.

import { Dense } from "./dense.js";
import { matrixLayout, vectorLayout } from "./placement.js";

/** How many diagonals below and above the main one are stored. */
function diagonals({ uplo, kl, ku, k }, storage) {
  const reach = storage === "band" ? k : Number.POSITIVE_INFINITY;
  if (uplo === undefined) return [kl, ku];
  return uplo === "lower" ? [reach, 0] : [0, reach];
}

/**
 * Makes a random matrix special. Returns what it then means, and what to store for it, which has
 * rubbish wherever a routine must not look.
 */
export function specialise(random, kind, storage, setting, round, mayHoldRubbish) {
  const [below, above] = diagonals(setting, storage);
  const isStored = (i, j) => i - j <= below && j - i <= above;
  const mirrors = kind === "symmetric" || kind === "hermitian";
  const meant = new Dense(random.rows, random.cols, (i, j) => {
    if (!isStored(i, j) && !(mirrors && isStored(j, i))) return [0, 0];
    const [re, im] = isStored(i, j) ? random.at(i, j) : random.at(j, i);
    if (kind === "hermitian") return [re, i === j ? 0 : isStored(i, j) ? im : -im];
    if (kind !== "triangular") return [re, im];
    // Well conditioned, so that a solve stays finite.
    if (i !== j) return [re, im].map((part) => round(part / Math.sqrt(random.rows)));
    return setting.diag === "unit" ? [1, 0] : [round(re + 2), im];
  });
  const kept = meant.map(([re, im], i, j) => {
    if (i === j && setting.diag === "unit") return [Number.NaN, Number.NaN];
    return [re, i === j && kind === "hermitian" && mayHoldRubbish ? Number.NaN : im];
  });
  return { meant, kept, isStored };
}

/** Where each stored element goes, by the CBLAS manual. */
export function specialLayout({ rows, cols }, isStored, storage, setting, place) {
  const [below, above] = diagonals(setting, storage);
  const byRows = place.layout === "row-major";
  let [base, position] = [matrixLayout(rows, cols, place), (i, j) => [i, j]];
  if (storage === "band") {
    base = byRows ? matrixLayout(rows, below + above + 1, place) : matrixLayout(below + above + 1, cols, place);
    position = (i, j) => (byRows ? [i, below + j - i] : [above + i - j, j]);
  } else if (storage === "packed") {
    base = vectorLayout((rows * (rows + 1)) / 2, { ...place, inc: 1 });
    const growing = byRows === (setting.uplo === "lower");
    const inLine = (line, at) => [at + (growing ? line * (line + 1) : line * (2 * rows - line - 1)) / 2];
    position = (i, j) => (byRows ? inLine(i, j) : inLine(j, i));
  }
  return { ...base, slot: (i, j) => (isStored(i, j) ? base.slot(...position(i, j)) : undefined) };
}
