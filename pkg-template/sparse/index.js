// `ferroblas/sparse`: sparse matrices, and the solvers that need nothing of a matrix but its products.

export { fromCoo, fromCsr, fromDense } from "./building.js";
export { cg } from "./cg.js";
export { diags } from "./diags.js";
export { eigsh } from "./eigsh.js";
export { gmres } from "./gmres.js";
export { load } from "./load.js";
export { SparseMatrix } from "./matrix.js";
export { multigrid } from "./multigrid.js";

/**
 * @typedef {import("./types.js").Multigrid} Multigrid
 * @typedef {import("./types.js").Progress} Progress
 */
