/** @module ferroblas/grad */
export * from "../../../dist/grad/index.js";
