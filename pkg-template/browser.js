// The entry of the classic script.

import * as ferroblas from "./index.js";

Object.assign(globalThis, { ferroblas }, "wgblas" in globalThis ? {} : { wgblas: ferroblas });
