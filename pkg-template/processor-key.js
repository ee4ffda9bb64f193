/**
 * Under this key, a device of `ferroblas/cpu` has the function that makes its context. Any copy of the library can so use it,
 * the slim entry and the classic script too.
 */
export const OPEN_PROCESSOR = Symbol.for("ferroblas.openProcessor");
