/** @module ferroblas/check */
export * from "../../../dist/check/index.js";
