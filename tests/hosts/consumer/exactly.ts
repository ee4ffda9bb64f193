type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

/** Compiles only if the argument has just this type, and not `any` or a wider union. */
export const exactly =
  <Wanted>() =>
  <Found>(_: Found & (Same<Found, Wanted> extends true ? unknown : never)) => {};
