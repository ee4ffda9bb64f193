// The steps into which scripts/split-wasm.js cuts the wasm, and from which wasm-unpacking.js rebuilds it.
// A step below 256 writes that byte.

/** Copies a counted run of bytes. */
export const RUN = 256;
/** Writes an address of static data. Its stream has the distance from the last one. */
export const ADDRESS = 257;
/** Notes the byte just written, which names the local that points to a function's stack frame. */
export const NOTE_FRAME = 258;
/** Writes that byte again. */
export const FRAME = 259;
/** Starts a function. The bytes just written are blanks for its size. */
export const BEGIN = 260;
/** Ends it, and fills those in. */
export const END = 261;
/** This plus the number of a stream copies one LEB128 number from that stream. */
export const COPY = 262;

/** The stream that says which list of steps comes next. */
export const SHAPES = 0;
/** The one stream that is of bytes. */
export const RUNS = 1;
export const COUNTS = 2;
export const ADDRESSES = 3;

/** Printable characters that need no escape in a string, and cannot end a script element. */
export const LETTERS = " !#%&()*+,-./0123456789:;=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[]^_abcdefghijklmnopqrstuvwxyz{|}~";
/** A number ends with one of this many first letters. The other 32 are its lower digits, which come before. */
export const ENDINGS = 57;
