// The entry without the embedded wasm. The application loads that file itself.

export * from "./index.js";
export { loadWasm } from "./wasm-supplied.js";
