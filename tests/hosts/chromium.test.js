// Node has the same WebGPU as Chromium, so by default only what a page can change is run again.
// With the slow tests, the site runs the self-test, which stands for the kernels.
// FERROBLAS_API_IN_CHROMIUM=1 runs every file, which suits a real GPU.

import { API_FILES, testApiIn } from "./api-in-browser.js";

const ABOUT_THE_HOST =
  /^(arrays|compiling|failures|host-arrays|lifecycle|messages|pictures|programs|runtime|sparse|submits|temporaries|weights)\./;

await testApiIn(
  "Chromium",
  API_FILES.filter((file) => process.env.FERROBLAS_API_IN_CHROMIUM || ABOUT_THE_HOST.test(file)),
  1,
);
