/** @module ferroblas */
export * from "../../../dist/index.js";
