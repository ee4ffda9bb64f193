// What browser.js can call in its pages.

import { blurFrames } from "./frames.js";
import { openRunner } from "./runner.js";
import * as visits from "./visits.js";

Object.assign(globalThis, {
  calls: {
    ...visits,
    blurFrames,
    /** @param {Parameters<typeof openRunner>[0]} options */
    async openRunner(options) {
      const { calls, askPython } = /** @type {any} */ (globalThis);
      Object.assign(calls, await openRunner(options, askPython));
    },
  },
});
