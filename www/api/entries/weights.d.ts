/** @module ferroblas/weights */
export * from "../../../dist/weights/index.js";
