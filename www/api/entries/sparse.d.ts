/** @module ferroblas/sparse */
export * from "../../../dist/sparse/index.js";
