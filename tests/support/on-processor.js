// Loaded before a file of tests, it puts the processor in the place of the GPU. Every device that the file asks for is then one
// of `ferroblas/cpu`, after a `cleanup` too, so no test can slip back to a GPU.

import { newProcessor } from "../../dist/cpu/engine.js";

const adapter = { features: new Set(), limits: {}, info: {}, requestDevice: () => newProcessor() };

const value = { userAgent: globalThis.navigator?.userAgent, gpu: { requestAdapter: async () => adapter } };

Object.defineProperty(globalThis, "navigator", { value });
process.env.FERROBLAS_ON_PROCESSOR = "1";
