// Subpaths share their state and classes with the root.

import { cleanup, init, sgemv } from "ferroblas";
import { GpuVector } from "ferroblas/classes/GpuVector";
import { ddot } from "ferroblas/ddot";
import * as nn from "ferroblas/nn";
import { compute } from "./compute.js";

globalThis.report = await compute({ cleanup, ddot, GpuVector, init, nn, sgemv });
console.log(JSON.stringify(globalThis.report));
