// The entry of the classic script.

import { cpu } from "./cpu/index.js";
import * as root from "./index.js";

const ferroblas = Object.freeze({ ...root, cpu });

Object.assign(globalThis, { ferroblas }, "wgblas" in globalThis ? {} : { wgblas: ferroblas });
