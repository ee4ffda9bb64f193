/** @module ferroblas/layers */
export * from "../../../dist/layers/index.js";
