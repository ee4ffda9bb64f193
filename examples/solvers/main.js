// node examples/solvers/main.js

import { cleanup, GpuMatrix, init } from "ferroblas";
import { array, linalg } from "ferroblas/math";
import { conjugateGradients } from "./conjugate-gradients.js";
import { createSystem, scaledResidual } from "./system.js";

const n = 512;
const system = createSystem(n);
const A = GpuMatrix.from(await init(), system.A, n, n);

const { x, iterations } = await conjugateGradients(A, system.b);
console.log(
  `Conjugate gradients: scaled residual ${scaledResidual(system, x).toPrecision(2)} after ${iterations} iterations`,
);

const solved = await linalg.choleskySolve(linalg.cholesky(A), array(system.b)).read();
console.log(`Cholesky: scaled residual ${scaledResidual(system, solved).toPrecision(2)}`);
cleanup();
