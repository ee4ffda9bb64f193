// `ferroblas/grad`: the derivatives of any function that is written with `ferroblas/math` and `ferroblas/layers`, and ways to
// go down them.

export { adam } from "./adam.js";
export { customGrad, stopGradient } from "./custom.js";
export { grad, valueAndGrad } from "./gradient.js";
export { hessian, jacobian } from "./jacobian.js";
export { minimize } from "./minimize.js";
export { sgd } from "./sgd.js";

/**
 * @template Params
 * @typedef {import("./types.js").Gradient<Params>} Gradient
 */

/**
 * @typedef {import("./types.js").Optimiser} Optimiser
 * @typedef {import("./types.js").OptimiserState} OptimiserState
 */
