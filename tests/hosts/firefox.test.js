import { WITH_SLOW } from "../support/slow.js";
import { API_FILES, testApiIn } from "./api-in-browser.js";

/** Every kernel through Firefox's own compiler, the arithmetic that must be exact, and what its timing, its messages and its canvases can change. */
const SLICE = /^(self-test|binary64|arrays|compiling|failures|own-kernels|pictures|sparse|spoiling|submits)\./;

await testApiIn(
  "Firefox",
  API_FILES.filter((file) => WITH_SLOW || SLICE.test(file)),
  2,
);
