// The wasm for WebGPU, which is part of the JavaScript.

import { LENGTH, SPELLINGS, STEPS, STREAMS } from "./generated/wasm.js";
import { unpacked } from "./wasm-unpacking.js";

export const wasmBytes = () => unpacked({ LENGTH, STEPS, SPELLINGS, STREAMS });
