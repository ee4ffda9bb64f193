// examples/resnet beside PyTorch; see resnet.py.

import assert from "node:assert";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import "../support/optimised.js";
import { init } from "ferroblas";
import { fromImage } from "ferroblas/math";
import { openWeights } from "ferroblas/weights";
import sharp from "sharp";
import { DEFAULT_MODEL, openResnet } from "../../examples/resnet/resnet.js";
import { folderWith } from "../support/folders.js";
import { slowTest } from "../support/slow.js";
import { distance } from "./proof.js";
import expected from "./resnet.json" with { type: "json" };

const [width, height] = [300, 200];
const data = Uint8Array.from({ length: 4 * width * height }, (_, at) => {
  const [row, col, channel] = [Math.floor(at / 4 / width), (at >> 2) % width, at % 4];
  return channel === 3 ? 255 : Math.floor(((row - 90) ** 2 + (col - 170) ** 2) / (40 + 25 * channel)) % 256;
});

test("ResNet-18 gives PyTorch's logits, from its published checkpoint", async (t) => {
  const network = await openResnet(await openWeights(await init(), `hf://${DEFAULT_MODEL}`));
  const logits = await network.logitsOf(fromImage({ data, width, height })).read();
  const error = distance(expected.logits, logits);
  t.diagnostic(`Each logit is within ${error.toExponential(1)}`);
  assert.ok(logits.length === 1000 && error < 2e-5, `a logit is off by ${error}`);
  network.destroy();
});

slowTest("the program names the likeliest classes of a file, and says why it cannot read another", async (t) => {
  const png = await sharp(data, { raw: { width, height, channels: 4 } })
    .png()
    .toBuffer();
  const folder = folderWith(t, { "rings.png": png, "notes.txt": "No picture" });
  const run = (name) => spawnSync("node", ["examples/resnet/main.js", `${folder}/${name}`], { encoding: "utf8" });
  const best = 1 / expected.logits.reduce((sum, logit) => sum + Math.exp(logit - Math.max(...expected.logits)), 0);
  assert.match(run("rings.png").stdout, new RegExp(`^${best.toFixed(3)}\t[a-zA-Z].*\n(.+\n){4}$`));
  assert.match(run("notes.txt").stderr, /unsupported image format/);
});
