// Rebuilds a picture from the largest singular values of each of its colours.

import { array, expr, linalg, matmul, norm, scope } from "ferroblas/math";
import { rounded } from "../dom.js";
import { latest } from "../work.js";
import { drawLandscape, paint, readPicture } from "./picture.js";

/** @param {import("./picture.js").Picture} picture */
function decompose(picture) {
  const whole = array(picture.planes, { shape: [3, picture.rows, picture.cols] });
  return { picture, arrays: { whole, ...linalg.svd(whole) } };
}

/** @type {(arrays: ReturnType<typeof decompose>["arrays"], rank: number) => [import("ferroblas").GpuBatch, import("ferroblas").GpuVector]} */
const rebuild = ({ whole, U, S, Vh }, rank) =>
  scope(() => {
    // Each colour's singular values, as a row that scales the columns of its U.
    const scales = S.asVector().asBatch(3, 1, S.cols);
    const rebuilt = matmul(expr`col < ${rank} ? ${U} * ${scales} : 0`, Vh);
    return [rebuilt, norm(expr`${rebuilt} - ${whole}`)];
  });

/** @type {import("../dom.js").Start} */
export function start({ form, fields, status }) {
  const [original, compressed] = form.querySelectorAll("canvas");
  let current = decompose(drawLandscape());
  paint(original, current.picture);

  form.oninput = latest(status, async () => {
    const [file] = fields.file.files;
    if (file) {
      fields.file.value = "";
      const picture = await readPicture(file);
      for (const old of Object.values(current.arrays)) old.destroy();
      current = decompose(picture);
    }
    const { rows, cols, planes } = current.picture;
    fields.rank.max = Math.min(rows, cols);
    const rank = fields.rank.valueAsNumber;
    const [rebuilt, distance] = rebuild(current.arrays, rank);
    const [found, error] = await Promise.all([rebuilt.read(), distance.item()]).finally(() => {
      for (const done of [rebuilt, distance]) done.destroy();
    });
    paint(original, current.picture);
    paint(compressed, { rows, cols, planes: found });
    const [share, typical] = [(100 * rank * (rows + cols)) / (rows * cols), error / Math.sqrt(planes.length)];
    return `Rank ${rank} takes ${rounded(share)} % of the numbers. A pixel is typically off by ${rounded(typical)} of 255.`;
  });
  form.dispatchEvent(new Event("input"));
}
