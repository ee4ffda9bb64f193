// A classic script from another origin may not import by a relative path, so this starts from the script's own address.

const script = /** @type {HTMLScriptElement | undefined} */ (globalThis.document?.currentScript);
const address = script?.src ? new URL("cpu/engine.js", script.src).href : "./cpu/engine.js";

export const loadEngine = () => import(address);
