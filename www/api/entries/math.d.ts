/** @module ferroblas/math */
export * from "../../../dist/math/index.js";
