// What the playground's code may import.

import * as library from "ferroblas";
import { cpu } from "ferroblas/cpu";
import wasmAddress from "ferroblas/ferroblas.wasm?url";

/** Here every `init` falls back on the processor, so that any example runs for anyone. @type {typeof library.init} */
const init = (options) => library.init(options?.device ? options : { fallback: cpu, ...options });
const root = { ...library, init };

/** The classic script exports nothing, and defines two globals. */
function defineGlobals() {
  const ferroblas = { ...root, cpu };
  Object.assign(globalThis, { ferroblas, wgblas: ferroblas });
  return {};
}

/** @type {Map<string, () => object | Promise<object>>} */
const MODULES = new Map(
  Object.entries({
    ferroblas: () => root,
    "ferroblas/browser": defineGlobals,
    "ferroblas/check": () => import("ferroblas/check"),
    "ferroblas/cpu": () => ({ cpu }),
    "ferroblas/ferroblas.wasm": () => ({ default: new URL(wasmAddress, location.href).href }),
    "ferroblas/grad": () => import("ferroblas/grad"),
    "ferroblas/io": () => import("ferroblas/io"),
    "ferroblas/layers": () => import("ferroblas/layers"),
    "ferroblas/math": () => library.math,
    "ferroblas/nn": () => library.nn,
    "ferroblas/random": () => import("ferroblas/random"),
    "ferroblas/slim": () => import("ferroblas/slim"),
    "ferroblas/sparse": () => import("ferroblas/sparse"),
    "ferroblas/weights": () => import("ferroblas/weights"),
    playground: () => import("./show.js"),
  }),
);

/** Undefined if there is no such module. @param {string} specifier */
export async function exportsOf(specifier) {
  const load = MODULES.get(specifier.replace(/\?url$/, ""));
  if (load) return load();
  // Each other subpath has one routine, or one class.
  const [, isClass, name] = /^ferroblas\/(classes\/)?(\w+)$/.exec(specifier) ?? [];
  const found = Object.entries(root).filter(([own]) => own === name || (isClass && own === `${name}Array`));
  return found.length > 0 ? Object.fromEntries(found) : undefined;
}
