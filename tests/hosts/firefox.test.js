import { testApiIn } from "./api-in-browser.js";

await testApiIn("Firefox");
