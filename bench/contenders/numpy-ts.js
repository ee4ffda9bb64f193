// NumPy's functions in TypeScript and wasm, on the processor. It takes part only in trials.

/** With its default of 256 MiB, large arrays would fall back to JavaScript. */
const MEMORY_BYTES = 2 ** 30;

/** @returns {Promise<import("./contender.js").Contender>} */
export async function open() {
  const library = await import("numpy-ts");
  library.configureWasm({ maxMemory: MEMORY_BYTES });
  return { library, run: () => Promise.reject(new Error("it has no GPU")) };
}
