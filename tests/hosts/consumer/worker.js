// A web worker, or a service worker.

import { compute } from "./compute.js";
import * as ferroblas from "./node_modules/ferroblas/dist/index.js";

addEventListener("message", async ({ source }) => (source ?? self).postMessage(await compute(ferroblas).catch(String)));
