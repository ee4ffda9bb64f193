// Plain JavaScript on the processor. It takes part only in trials.

/** @returns {Promise<import("./contender.js").Contender>} */
export const open = async () => ({
  library: await import("ml-matrix"),
  run: () => Promise.reject(new Error("it has no GPU")),
});
