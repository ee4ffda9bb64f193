// For a test that only `npm run test:all` runs, in a file that `npm test` runs too. A file of nothing else ends in .slow.js.

import { test } from "node:test";

export const WITH_SLOW = Boolean(process.env.FERROBLAS_SLOW);

export const slowTest = WITH_SLOW ? test : () => {};
