import { API_FILES, testApiIn } from "./api-in-browser.js";

await testApiIn("Firefox", API_FILES, 2);
