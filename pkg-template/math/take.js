// Picks elements by their indices, which may be on the GPU or on the host.

import { dtypeOfClass } from "../arrays/dtypes.js";
import { Region } from "../arrays/region.js";
import { during } from "../errors.js";
import { compute, deviceOf, optionsOf } from "./compute.js";
import { flatten } from "./lists.js";
import { upload } from "./making.js";

/** @import * as T from "./types.js" */

/**
 * Picks along `axis`, or from the whole array, row after row. The indices are a list or an array of whole numbers, and
 * negative ones count from the end. One that is out of range spoils the result.
 * @function
 * @type {<A extends T.Operand, const Indices extends T.NdArray<T.RealArray> | T.Data,
 *   Along extends T.Axis<T.RankOf<A>> | undefined = undefined>(
 *   x: A, indices: Indices, options?: { axis?: Along } & T.Into<T.Taken<A, Indices, Along>>
 * ) => T.Taken<A, Indices, Along>}
 */
export const take = (x, indices, options) =>
  during("take", () => {
    const { out, axis } = optionsOf(options, "axis");
    if (Region.of(indices)) return compute("take", [out, x, indices, axis]);
    const { flat, shape, dtype } = flatten(indices, dtypeOfClass(Float64Array), "indices");
    const uploaded = upload({ shape, dtype, device: deviceOf([x]) }, flat);
    try {
      return compute("take", [out, x, uploaded, axis]);
    } finally {
      uploaded.destroy();
    }
  });
