// `ferroblas/layers`: the parts of a neural network, as functions that return their result and have gradients. They mean what
// PyTorch's do, but channels come last.

export { gelu, logSoftmax, relu, silu, softmax } from "./activations.js";
export { attention } from "./attention.js";
export { conv1d, conv2d, convTranspose2d } from "./convolutions.js";
export { dropout } from "./dropout.js";
export { linear } from "./linear.js";
export { crossEntropy } from "./losses.js";
export { batchNorm, layerNorm, rmsNorm } from "./norms.js";
export { avgPool2d, maxPool2d } from "./pools.js";
export { resize } from "./resize.js";
export { rotary } from "./rotary.js";
