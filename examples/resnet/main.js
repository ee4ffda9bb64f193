// node examples/resnet/main.js PICTURE: says what a photo shows. It downloads 47 MB once.

import { cleanup, init } from "ferroblas";
import { softmax } from "ferroblas/layers";
import { fromImage, topK } from "ferroblas/math";
import { openWeights } from "ferroblas/weights";
import sharp from "sharp";
import { openModel, sourceOf } from "../models.js";
import { DEFAULT_MODEL, openResnet } from "./resnet.js";

/** The checkpoint does not name its classes. This model has the same ones, and only its list is fetched. */
const NAMES = "hf://microsoft/resnet-50";

try {
  const [path] = process.argv.slice(2);
  if (!path) throw new Error("Usage: node examples/resnet/main.js PICTURE");
  // Node has no decoder of its own. In a page, `fromImage` takes the image itself.
  const decoder = sharp(path).autoOrient().toColourspace("srgb").ensureAlpha().raw();
  const { data, info } = await decoder.toBuffer({ resolveWithObject: true });

  const device = await init();
  const network = await openResnet(await openModel(device, sourceOf(DEFAULT_MODEL)));
  const pixels = { data, width: info.width, height: info.height };
  const { values, indices } = topK(softmax(network.logitsOf(fromImage(pixels))), 5);
  const { id2label } = await (await openWeights(device, NAMES)).json("config.json");
  const chances = await values.read();
  for (const [rank, label] of (await indices.read()).entries())
    console.log(`${Number(chances[rank]).toFixed(3)}\t${id2label[label]}`);
} catch (error) {
  console.error(/** @type {Error} */ (error).message);
  process.exitCode = 1;
}
cleanup();
