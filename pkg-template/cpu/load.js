// In the classic script, the build puts load-classic.js in this file's place.

export const loadEngine = () => import("./engine.js");
