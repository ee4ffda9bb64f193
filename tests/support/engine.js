// Most files of tests run twice: on a GPU, and on the processor. See scripts/runs.js.

import { test } from "node:test";

export const ON_PROCESSOR = Boolean(process.env.FERROBLAS_ON_PROCESSOR);

/** For a test of what only a GPU has, such as buffers, submits and shaders. */
export const gpuTest = ON_PROCESSOR ? () => {} : test;
