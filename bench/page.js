// What browser.js can call in its pages.

import * as frames from "./frames.js";
import { openRunner } from "./runner.js";
import * as visits from "./visits.js";

Object.assign(globalThis, {
  calls: {
    ...visits,
    ...frames,
    /** @param {Parameters<typeof openRunner>[0]} options */
    async openRunner(options) {
      const { calls, askPython } = /** @type {any} */ (globalThis);
      Object.assign(calls, await openRunner(options, askPython));
    },
  },
});
