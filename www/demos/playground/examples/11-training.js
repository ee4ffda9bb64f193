// Train a classifier
import { init, nn, record } from "ferroblas";
import { argmax, array, zeros } from "ferroblas/math";

const device = await init();
const samples = array(Float32Array.of(1, 0, 0.9, 0.2, 0, 1, 0.1, 0.8), { shape: [4, 2] });
const labels = array(Uint32Array.of(0, 0, 1, 1));
const [weights, grad] = [zeros([2, 2]), zeros([2, 2])];
const [logits, logitsGrad, losses] = [zeros([4, 2]), zeros([4, 2]), zeros(4)];

const step = await record(device, () => {
  nn.linear(device, samples, weights, logits);
  nn.clear(device, logitsGrad);
  nn.softmaxCrossEntropy(device, logits, labels, losses, { logitsGrad });
  nn.matmul(device, logitsGrad, samples, grad, { transA: true });
  nn.sgd(device, weights, grad, 0.5);
});
for (let i = 0; i < 20; i++) step.run();
console.log(await argmax(logits, { axis: 1 }).toArray()); // → [0, 0, 1, 1]
