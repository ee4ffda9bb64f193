// Cuts the wasm into streams of like things: its instructions, the locals that they name, their offsets and so on. Brotli
// makes those a ninth smaller than it makes the wasm. It knows only the instructions that Rust uses, so the build checks the result.

import * as STEP from "../pkg-template/wasm-steps.js";

const [LOCALS, OFFSETS, ADDENDS, CONSTANTS, CALLS, BRANCHES, OTHERS] = [4, 5, 6, 7, 8, 9, 10];
/** In place of a stream: the number is part of the instruction's shape. */
const IN_SHAPE = -1;

const CODE_SECTION = 10;
const OPCODES = {
  brTable: 0x0e,
  localGet: 0x20,
  localTee: 0x22,
  globalGet: 0x23,
  constant: 0x41,
  add: 0x6a,
  prefix: 0xfc,
  simd: 0xfd,
};
/** For a range of opcodes, the stream of each number that follows. @type {[number, number, number[]][]} */
const OPERANDS = [
  [0x02, 0x04, [IN_SHAPE]], // block, loop, if
  [0x0c, 0x0d, [BRANCHES]],
  [0x10, 0x10, [CALLS]],
  [0x11, 0x11, [OTHERS, IN_SHAPE]], // call_indirect
  [0x20, 0x22, [LOCALS]],
  [0x23, 0x26, [IN_SHAPE]], // globals and tables
  [0x28, 0x3e, [IN_SHAPE, OFFSETS]], // loads and stores
  [0x42, 0x42, [OTHERS]], // i64.const
];
/** The bytes that follow f32.const and f64.const, and the numbers that follow memory.copy and memory.fill. */
const [FLOAT_BYTES, MEMORY_NUMBERS] = /** @type {Record<number, number>[]} */ ([
  { 67: 4, 68: 8 },
  { 10: 2, 11: 1 },
]);

/** The same for the number after the prefix of SIMD. A lane's number is a byte that reads as a LEB128 one. @type {typeof OPERANDS} */
const SIMD_OPERANDS = [
  [0x00, 0x0b, [IN_SHAPE, OFFSETS]], // loads and the store
  [0x15, 0x22, [IN_SHAPE]], // extracting and replacing a lane
  [0x54, 0x5b, [IN_SHAPE, OFFSETS, IN_SHAPE]], // loading and storing one
  [0x5c, 0x5d, [IN_SHAPE, OFFSETS]], // loads with zeros
];
/** v128.const and i8x16.shuffle, and the bytes that follow them. */
const [WITH_VECTOR, VECTOR_BYTES] = [[0x0c, 0x0d], 16];

/** Rust's static data starts after a stack of 1 MiB. */
const isAddress = (/** @type {number} */ value) => value >= 2 ** 20 && value < 2 ** 21;

/**
 * Returns the streams, and the steps of each *shape*: an instruction less the numbers that went into streams.
 * @param {Uint8Array} wasm
 */
export function splitWasm(wasm) {
  const streams = Array.from({ length: OTHERS + 1 }, () => /** @type {number[]} */ ([]));
  const [shapes, steps] = [/** @type {string[]} */ ([]), /** @type {number[]} */ ([])];
  let [at, address] = [0, 0];
  const endShape = () => shapes.push(steps.splice(0).join());

  /** A LEB128 number, and where it ends. */
  function peek(from = at) {
    let [value, end] = [0, from];
    do value += (wasm[end] & 127) * 128 ** (end - from);
    while (wasm[end++] > 127);
    return { value, end };
  }

  function takeNumber(/** @type {number} */ stream) {
    const { value, end } = peek();
    if (stream === IN_SHAPE) steps.push(...wasm.subarray(at, end));
    else if (end > at + 4) takeRun(end);
    else {
      // The bits that say "more follows" are counted in, so each way to write a number keeps a value of its own.
      streams[stream].push(wasm.subarray(at, end).reduceRight((rest, byte) => 128 * rest + byte, 0));
      steps.push(STEP.COPY + stream);
    }
    at = end;
    return value;
  }

  function takeRun(/** @type {number} */ end) {
    streams[STEP.COUNTS].push(end - at);
    while (at < end) streams[STEP.RUNS].push(wasm[at++]);
    steps.push(STEP.RUN);
  }

  function takeOperands(/** @type {number} */ opcode) {
    const { value, end } = peek();
    if (opcode === OPCODES.constant && isAddress(value) && end === at + 4) {
      streams[STEP.ADDRESSES].push(((value - address) << 1) ^ ((value - address) >> 31));
      steps.push(STEP.ADDRESS);
      [address, at] = [value, end];
    } else if (opcode === OPCODES.constant) takeNumber(wasm[end] === OPCODES.add ? ADDENDS : CONSTANTS);
    else if (opcode === OPCODES.brTable) {
      for (let left = takeNumber(BRANCHES); left >= 0; left--) {
        endShape();
        takeNumber(BRANCHES);
      }
    } else if (opcode === OPCODES.prefix) {
      for (let left = MEMORY_NUMBERS[takeNumber(IN_SHAPE)] ?? 0; left > 0; left--) takeNumber(IN_SHAPE);
    } else if (opcode === OPCODES.simd) {
      takeListed(SIMD_OPERANDS, takeNumber(IN_SHAPE));
      for (let left = WITH_VECTOR.includes(value) ? VECTOR_BYTES : 0; left > 0; left--) steps.push(wasm[at++]);
    } else if (opcode in FLOAT_BYTES) takeRun(at + FLOAT_BYTES[opcode]);
    else takeListed(OPERANDS, opcode);
  }

  /** @type {(table: typeof OPERANDS, opcode: number) => void} */
  function takeListed(table, opcode) {
    table.find(([first, last]) => opcode >= first && opcode <= last)?.[2].forEach(takeNumber);
  }

  function takeFunction() {
    const { value: size, end: start } = peek();
    for (; at < start; at++) steps.push(wasm[at] & 128);
    steps.push(STEP.BEGIN);
    for (let kinds = takeNumber(IN_SHAPE); kinds > 0; kinds--) [OTHERS, IN_SHAPE].forEach(takeNumber);
    // A function reads the stack's pointer from a global, and keeps it in the local that it names most often.
    let [frame, hasReadStack] = [-1, false];
    while (at < start + size) {
      endShape();
      const [opcode, next] = [wasm[at++], wasm[at]];
      steps.push(opcode);
      if (opcode === OPCODES.localGet && next === frame) {
        steps.push(STEP.FRAME);
        at++;
      } else takeOperands(opcode);
      hasReadStack ||= opcode === OPCODES.globalGet;
      if (opcode === OPCODES.localTee && hasReadStack && frame < 0 && next < 128) {
        steps.push(STEP.NOTE_FRAME);
        frame = next;
      }
    }
    steps.push(STEP.END);
    endShape();
  }

  let section = 8;
  while (wasm[section] !== CODE_SECTION) section = peek(section + 1).end + peek(section + 1).value;
  const { value: functions, end: first } = peek(peek(section + 1).end);
  takeRun(first);
  for (let left = functions; left > 0; left--) takeFunction();
  takeRun(wasm.length);
  endShape();

  const counts = new Map();
  for (const shape of shapes) counts.set(shape, (counts.get(shape) ?? 0) + 1);
  const byCount = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
  const numbers = new Map(byCount.map((shape, number) => [shape, number]));
  streams[STEP.SHAPES] = shapes.map((shape) => Number(numbers.get(shape)));
  return { steps: byCount.map((shape) => JSON.parse(`[${shape}]`)), streams };
}
