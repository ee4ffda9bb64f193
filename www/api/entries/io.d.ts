/** @module ferroblas/io */
export * from "../../../dist/io/index.js";
