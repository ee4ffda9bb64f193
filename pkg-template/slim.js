export * from "./index.js";
export { loadWasm } from "./wasm-supplied.js";
