// The development build of the library, and its hooks; see src/js/gpu/trials.rs.

import * as trials from "../../target/trials/library.js";

export { trials };

/** Makes every view of the array's buffer a batch that repeats in `count` equal parts of it. */
export const makeBatch = (array, count) =>
  trials.contextOf(array.device).makeBatch(trials.Region.of(array).bufferId, count);

/** Makes every call on the device obey a status, or none. */
export function obey(device, status) {
  const args = new trials.Arguments(device, [status]);
  trials.contextOf(device).obey(args, args.numbers);
}

/** A matrix of the first rows of quantised weights, which have no public views. */
export function firstRows(weights, rows) {
  const whole = trials.Region.of(weights);
  return new trials.QuantizedMatrix(whole.view({ ...whole, shape: whole.shape.with(0, rows) }));
}
