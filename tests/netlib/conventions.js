// Turns a Fortran call into one of the public API. It translates conventions, and computes nothing.

import assert from "node:assert";
import * as ferroblas from "ferroblas";
import { flatten, PRECISIONS, realOf } from "../support/placement.js";
import { ROUTINES } from "../support/routines.js";
import { isArray, isScalar, isVector } from "../support/settings.js";

const WORDS = {
  uplo: { L: "lower", U: "upper" },
  diag: { U: "unit", N: "non-unit" },
  side: { L: "left", R: "right" },
  trans: { N: "no-transpose", T: "transpose", C: "conjugate-transpose" },
};
const partsOf = (value) => (typeof value === "number" ? [value] : [value.re, value.im]);

function scalarAt(memory, address, { Flat, parts, Complex }) {
  const values = memory.read(address, Flat, parts);
  return Complex ? new Complex(...values) : values[0];
}

/** How many elements the caller's array has, its padding included. */
function lengthOf(routine, name, given, step) {
  const { m = given.n, n } = given;
  if (name === "A" && routine.storage === "packed") return (n * (n + 1)) / 2;
  const [rows, cols] = routine.shapes?.({ ...given, m })[name] ?? (isVector(name) ? [n, 1] : [m, n]);
  if (!isVector(name)) return step * cols;
  return rows > 0 ? (rows - 1) * Math.abs(step) + 1 : 0;
}

async function callRoutine(routine, device, memory, addresses) {
  const precision = PRECISIONS[routine.precision];
  const { Host, Flat, parts } = precision;
  // The reference's triangular products overwrite x, where ours write a separate y.
  const overwritesX = /^.t[rbp]mv$/.test(routine.name);
  const [given, arrays] = [{}, {}];
  const next = () => addresses.shift();
  const integer = () => memory.read(next(), Int32Array, 1)[0];
  const args = routine.args.flatMap((name) => {
    if (isArray(name)) {
      if (name === "y" && overwritesX) arrays.y = arrays.x;
      else {
        const [address, step] = [next(), name === "A" && routine.storage === "packed" ? undefined : integer()];
        const flat = memory.read(address, Flat, lengthOf(routine, name, given, step) * parts);
        arrays[name] = { address, step, host: parts === 1 ? flat : new Host(flat) };
      }
      return [arrays[name].host, arrays[name].step].filter((arg) => arg !== undefined);
    }
    if (name === "param") return [memory.read(next(), Flat, 5)];
    if (isScalar(name))
      return [scalarAt(memory, next(), routine.reals?.includes(name) ? realOf(routine.precision) : precision)];
    const words = WORDS[name.replace(/[AB]$/, "")];
    if (!words) given[name] = integer();
    else
      given[name] =
        words[String.fromCharCode(...memory.read(next(), Uint8Array, 1)).replace("C", parts === 1 ? "T" : "C")];
    return [given[name]];
  });

  const call = ferroblas[routine.name];
  if (routine.name.endsWith("copy") && arrays.x.step === 0) {
    const { host, address, step } = arrays.y;
    for (let i = 0, at = 0; i < given.n; i++, at += Math.abs(step)) {
      const { y } = await call(device, 1, arrays.x.host, 1, host.slice(at, at + 1), 1);
      memory.write(address + BigInt(at * parts * Flat.BYTES_PER_ELEMENT), flatten(y, precision));
    }
    return [];
  }
  const result = await call(device, ...args, routine.level > 1 ? "column-major" : undefined);
  for (const [key, value] of Object.entries(result)) {
    if (key === "index") return Int32Array.of(value + 1);
    const array = arrays[key === "AP" ? "A" : key];
    if (!array) return (routine.answer === "d" ? Float64Array : Flat).from(partsOf(value));
    memory.write(array.address, flatten(value, precision));
  }
  return [];
}

/** The routines that make rotations: their count of inputs, then the result's key for each argument. */
const ROTATIONS = {
  srotg: [2, "a b c s"],
  drotg: [2, "a b c s"],
  srotmg: [4, "d1 d2 x1 - param"],
  drotmg: [4, "d1 d2 x1 - param"],
  crotg: [2, "a - c s"],
  zrotg: [2, "a - c s"],
};

function callRotation(name, memory, addresses) {
  const [[count, keys], precision] = [ROTATIONS[name], PRECISIONS[name[0]]];
  const result = ferroblas[name](...addresses.slice(0, count).map((address) => scalarAt(memory, address, precision)));
  for (const [at, key] of keys.split(" ").entries()) {
    if (key !== "-")
      memory.write(addresses[at], key === "param" ? result.param : precision.Flat.from(partsOf(result[key])));
  }
  return [];
}

const BY_NAME = new Map(ROUTINES.map((routine) => [routine.name, routine]));

/** Resolves to the function's value as a typed array, or to nothing for a subroutine. */
export async function forward(name, device, memory, addresses) {
  if (name in ROTATIONS) return callRotation(name, memory, addresses);
  assert.ok(BY_NAME.has(name), `${name} is not forwarded`);
  return callRoutine(BY_NAME.get(name), device, memory, addresses);
}

/** The C type that each routine returns. A subroutine's caller ignores it. */
export function declarations() {
  const typeOf = ({ name, precision, answer }) => {
    const real = answer === "d" || "dz".includes(precision) ? "double" : "float";
    if (answer === "index") return "int";
    return /dot[uc]/.test(name) ? `complex_${real}` : real;
  };
  const all = [
    ...ROUTINES.map((routine) => [typeOf(routine), routine.name]),
    ...Object.keys(ROTATIONS).map((name) => ["int", name]),
  ];
  return all.map(([type, name]) => `ROUTINE(${type}, ${name})\n`).join("");
}
