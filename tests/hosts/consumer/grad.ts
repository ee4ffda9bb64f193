// The types of gradients, optimisers and layers follow from those of the parameters.

import { adam, customGrad, grad, hessian, jacobian, minimize, stopGradient, valueAndGrad } from "ferroblas/grad";
import { attention, batchNorm, crossEntropy, dropout, layerNorm, linear, rotary, softmax } from "ferroblas/layers";
import { array, expr, type GpuBatch, type GpuMatrix, type GpuVector, iterate, sum, zeros } from "ferroblas/math";
import { exactly } from "./exactly.js";

const params = { weight: zeros([3, 2]), rest: [array([1, 2])] };
const loss = ({ weight, rest }: typeof params, scale = 1) => expr.sum`${weight} * ${rest[0]} * ${scale}`;

exactly<GpuMatrix>()(grad(loss)(params).weight);
exactly<GpuVector<Float64Array>>()(valueAndGrad(loss)(params, 2).grad.rest[0]);
exactly<GpuVector<Float64Array>>()(valueAndGrad(loss)(params).value);
exactly<GpuMatrix<Float64Array>>()(hessian(loss)(params).rest[0].rest[0]);
exactly<GpuMatrix>()(jacobian((x: GpuVector) => ({ twice: expr`2 * ${x}` }))(zeros(2)).twice);
exactly<typeof params>()(stopGradient(params));
exactly<GpuVector>()(
  customGrad(
    (x: GpuVector) => expr`round(${x})`,
    (grad) => grad,
  )(zeros(2)),
);

const found = await minimize(loss, params, { max: 9, onProgress: ({ value }) => value.toFixed() });
exactly<GpuMatrix>()(found.params.weight);
exactly<boolean>()(found.converged);

const optimiser = adam({ lr: 0.1, betas: [0.9, 0.99], weightDecay: ({ ndim }) => ndim - 1 });
const trained = await iterate(
  { params, state: optimiser.init(params) },
  (out) => optimiser.update(out.params, grad(loss)(out.params), out.state, { out }),
  { max: 9 },
);
exactly<GpuMatrix>()(trained.state.params.weight);

const [x, gain] = [zeros([2, 5, 2]), zeros(2)];
exactly<GpuBatch>()(softmax(linear(x, params.weight, zeros(3)), { axis: 1 }));
exactly<GpuBatch<Float64Array>>()(linear(x, array([[1, 2]])));
exactly<GpuBatch>()(layerNorm(batchNorm(x, null, null, gain, { training: true }), gain, { eps: 1e-6 }));
exactly<GpuBatch>()(dropout(attention(rotary(x), rotary(x, { base: 50 }), x, { isCausal: true }), 0.1, { seed: 1 }));
exactly<GpuVector>()(crossEntropy(params.weight, [0, 1, 1]));

// @ts-expect-error: async
grad(async (x: GpuVector) => sum(x));
// @ts-expect-error: other parameters
grad(loss)(x);
// @ts-expect-error: no such option
adam({ learningRate: 1 });
// @ts-expect-error: no such reduction
crossEntropy(x, [0], { reduction: "max" });
