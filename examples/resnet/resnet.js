// ResNet-18 (He, Zhang, Ren and Sun, 2015), with the names of timm's and torchvision's checkpoints.

import { batchNorm, conv2d, linear, maxPool2d, relu, resize } from "ferroblas/layers";
import { array, expr, mean, scope } from "ferroblas/math";

/** @import { GpuArray } from "ferroblas" */

export const DEFAULT_MODEL = "timm/resnet18.a1_in1k";
const [STAGES, BLOCKS] = [4, 2];

/** @param {Awaited<ReturnType<typeof import("ferroblas/weights").openWeights>>} weights */
export async function openResnet(weights) {
  const { architecture, pretrained_cfg: settings } = await weights.json("config.json");
  if (architecture !== "resnet18") throw new Error(`The model must be a resnet18, and this is a ${architecture}`);
  // The counts of batches serve only training.
  const tensors = await weights.load(
    [...weights.tensors.keys()].filter((name) => !name.endsWith("num_batches_tracked")),
  );
  /** @type {(name: string) => GpuArray} A tensor is loaded as a matrix, so this gives it its axes again. */
  const tensor = (name) => /** @type {GpuArray} */ (tensors.get(name)).reshape(weights.tensors.get(name)?.shape ?? []);

  /** @type {(x: GpuArray, filter: string, norm: string, stride?: number) => GpuArray} */
  function convolved(x, filter, norm, stride = 1) {
    const weight = tensor(`${filter}.weight`);
    const [centre, variance, gain, bias] = ["running_mean", "running_var", "weight", "bias"].map((part) =>
      tensor(`${norm}.${part}`),
    );
    return batchNorm(conv2d(x, weight, { stride, padding: weight.shape[2] >> 1 }), centre, variance, gain, bias);
  }

  /** @type {(x: GpuArray, name: string) => GpuArray} */
  function block(x, name) {
    const halves = tensors.has(`${name}.downsample.0.weight`);
    const hidden = relu(convolved(x, `${name}.conv1`, `${name}.bn1`, halves ? 2 : 1));
    const shortcut = halves ? convolved(x, `${name}.downsample.0`, `${name}.downsample.1`, 2) : x;
    return expr`max(${convolved(hidden, `${name}.conv2`, `${name}.bn2`)} + ${shortcut}, 0)`;
  }

  /** @param {GpuArray} picture Scales its shorter side, cuts the middle out, and standardises the colours, as in its training. */
  function prepared(picture) {
    const [side, { device }] = [settings.input_size[1], picture];
    const scale = Math.floor(side / settings.crop_pct) / Math.min(...picture.shape.slice(0, 2));
    const size = picture.shape.slice(0, 2).map((length) => Math.round(length * scale));
    const [top, left] = size.map((length) => (length - side) >> 1);
    const scaled = resize(picture.slice`..., :3`, size, { mode: settings.interpolation, antialias: true });
    const [centre, spread] = [settings.mean, settings.std].map((numbers) =>
      array(numbers, { dtype: Float32Array, device }),
    );
    return expr`(${scaled.slice`${top}:${top + side}, ${left}:${left + side}`} - ${centre}) / ${spread}`;
  }

  return {
    /**
     * The score of each of ImageNet's classes.
     * @param {GpuArray} picture As `fromImage` gives it.
     */
    logitsOf: (picture) =>
      scope(() => {
        /** @type {GpuArray} */
        let x = maxPool2d(relu(convolved(prepared(picture), "conv1", "bn1", 2)), 3, { stride: 2, padding: 1 });
        for (let at = 0; at < STAGES * BLOCKS; at++) x = block(x, `layer${1 + Math.floor(at / BLOCKS)}.${at % BLOCKS}`);
        return linear(mean(x, { axis: [0, 1] }), tensor("fc.weight"), tensor("fc.bias"));
      }),
    destroy() {
      for (const array of tensors.values()) array.destroy();
    },
  };
}
