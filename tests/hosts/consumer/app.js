// Subpaths share their state and classes with the root.

import { cleanup, init, sgemv } from "ferroblas";
import { selfTest } from "ferroblas/check";
import { GpuVector } from "ferroblas/classes/GpuVector";
import { ddot } from "ferroblas/ddot";
import { grad } from "ferroblas/grad";
import { load, save } from "ferroblas/io";
import { softmax } from "ferroblas/layers";
import { expr, linalg, zeros } from "ferroblas/math";
import * as nn from "ferroblas/nn";
import * as sparse from "ferroblas/sparse";
import { openWeights } from "ferroblas/weights";
import { compute } from "./compute.js";

const header = '{"a":{"dtype":"U32","shape":[1],"data_offsets":[0,4]}}';
const file = new Blob([BigUint64Array.of(BigInt(header.length)), header, Uint32Array.of(7)]);
const loaded = await (await openWeights(await init(), file)).get("a");
if (!(loaded instanceof GpuVector) || (await loaded.item()) !== 7) throw new Error("the weights did not load");
const half = linalg.solve(expr`${loaded} * 2`.asMatrix(1, 1), loaded);
const unzipped = await load(await save({ half }, "npz", { compress: true }));
if ((await unzipped.half.item()) !== 0.5) throw new Error("math or io gave a wrong answer");
const slopes = await grad((x) => softmax(x).at(0))(zeros(2)).toArray();
if (String(slopes) !== "0.25,-0.25") throw new Error("grad or layers gave a wrong answer");
const A = await sparse.load(new Blob(["%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 2\n2 1 1\n2 2 2"]), {
  dtype: Float32Array,
});
const [first] = await (await sparse.cg(A, Float32Array.of(3, 0), { preconditioner: "multigrid" })).x.read();
if (!(Math.abs(first - 2) < 1e-3)) throw new Error("sparse gave a wrong answer");
// The whole self-test takes minutes on a software adapter, so it is stopped after its first check.
const stopping = new AbortController();
const stopped = selfTest(await init(), { signal: stopping.signal, onProgress: () => stopping.abort("begun") });
if ((await stopped.catch((reason) => reason)) !== "begun") throw new Error("the self-test did not begin");
cleanup();

globalThis.report = await compute({ cleanup, ddot, GpuVector, init, nn, sgemv });
console.log(JSON.stringify(globalThis.report));
