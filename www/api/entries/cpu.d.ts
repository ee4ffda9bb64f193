/** @module ferroblas/cpu */
export * from "../../../dist/cpu/index.js";
