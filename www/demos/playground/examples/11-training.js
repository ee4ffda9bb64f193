// Train a classifier
import { init } from "ferroblas";
import { grad, sgd } from "ferroblas/grad";
import { crossEntropy, linear } from "ferroblas/layers";
import { argmax, array, iterate, zeros } from "ferroblas/math";

await init();
const samples = array(Float32Array.of(1, 0, 0.9, 0.2, 0, 1, 0.1, 0.8), { shape: [4, 2] });
const labels = array(Uint32Array.of(0, 0, 1, 1));
const slopes = grad((/** @type {typeof samples} */ weights) => crossEntropy(linear(samples, weights), labels));

const [params, optimiser] = [zeros([2, 2]), sgd({ lr: 1 })];
const { state: trained } = await iterate(
  { params, state: optimiser.init(params) },
  ({ params, state }) => optimiser.update(params, slopes(params), state),
  { max: 20 },
);
console.log(await argmax(linear(samples, trained.params), { axis: 1 }).toArray()); // → [0, 0, 1, 1]
