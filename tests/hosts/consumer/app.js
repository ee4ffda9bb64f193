// Subpaths share their state and classes with the root.

import { cleanup, init, sgemv } from "ferroblas";
import { GpuVector } from "ferroblas/classes/GpuVector";
import { ddot } from "ferroblas/ddot";
import * as nn from "ferroblas/nn";
import { openWeights } from "ferroblas/weights";
import { compute } from "./compute.js";

const header = '{"a":{"dtype":"U32","shape":[1],"data_offsets":[0,4]}}';
const file = new Blob([BigUint64Array.of(BigInt(header.length)), header, Uint32Array.of(7)]);
const loaded = await (await openWeights(await init(), file)).get("a");
if (!(loaded instanceof GpuVector) || (await loaded.item()) !== 7) throw new Error("the weights did not load");
cleanup();

globalThis.report = await compute({ cleanup, ddot, GpuVector, init, nn, sgemv });
console.log(JSON.stringify(globalThis.report));
