import { API_FILES, testApiIn } from "./api-in-browser.js";

// Firefox answers reads only ten times a second, so several pages wait together.
await testApiIn("Firefox", API_FILES, 4);
