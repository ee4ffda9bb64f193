/** @module ferroblas/nn */
export * from "../../../dist/generated/nn.js";
