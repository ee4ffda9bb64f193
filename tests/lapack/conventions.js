// Turns a call of Fortran's LAPACK into one of the public API. It translates conventions, and computes nothing.

import assert from "node:assert";
import * as ferroblas from "ferroblas";
import { flatten, PRECISIONS, realOf } from "../support/placement.js";

/**
 * Fortran's arguments. A matrix has its number of columns after a colon, and its leading dimension follows it. A vector
 * has its length. Workspace is in brackets, of which complex routines may have more.
 */
const FAMILIES = {
  potrf: "uplo n A:n",
  potrs: "uplo n nrhs A:n B:nrhs",
  potri: "uplo n A:n",
  posv: "uplo n nrhs A:n B:nrhs",
  getrf: "m n A:n ipiv:least",
  getrs: "trans n nrhs A:n ipiv:n B:nrhs",
  getri: "n A:n ipiv:n [work] [lwork]",
  gesv: "n nrhs A:n ipiv:n B:nrhs",
  geqrf: "m n A:n tau:least [work] [lwork]",
  "orgqr ungqr": "m n k A:n tau:k [work] [lwork]",
  "ormqr unmqr": "side trans m n k A:k tau:k C:n [work] [lwork]",
  gels: "trans m n nrhs A:n B:nrhs [work] [lwork]",
  "syevd heevd": "jobz uplo n A:n w:n [work] [lwork] [complex] [complex] [iwork] [liwork]",
  gesvd: "jobu jobvt m n A:n S:least U:left VT:right [work] [lwork] [complex]",
};

const ARGUMENTS = new Map([
  ...Object.entries(FAMILIES).flatMap(([names, args]) =>
    [..."sdcz"].map((letter, at) => {
      const [real, complex = real] = names.split(" ");
      return at < 2 ? [letter + real, args.replaceAll(" [complex]", "")] : [letter + complex, args];
    }),
  ),
  ["dsgesv", "n nrhs A:n ipiv:n B:nrhs X:nrhs [work] [swork] [iter]"],
  ["dsposv", "uplo n nrhs A:n B:nrhs X:nrhs [work] [swork] [iter]"],
]);

export const NAMES = [...ARGUMENTS.keys()];

const JOBS = { A: "all", S: "thin", O: "overwrite", N: "no-vectors" };
const WORDS = {
  uplo: { L: "lower", U: "upper" },
  side: { L: "left", R: "right" },
  trans: { N: "no-transpose", T: "transpose", C: "conjugate-transpose" },
  jobz: { V: "vectors", N: "no-vectors" },
  jobu: JOBS,
  jobvt: JOBS,
};
const VECTORS = ["ipiv", "tau", "w", "S"];

function countOf(name, given) {
  const least = Math.min(given.m, given.n);
  const left = { all: given.m, thin: least }[given.jobu] ?? 0;
  return { ...given, least, left, right: ["all", "thin"].includes(given.jobvt) ? given.n : 0 }[name];
}

/** Resolves to false for a query of the workspace, which only the reference has. */
export async function forward(name, device, memory, addresses) {
  const [given, arrays, others, args] = [{}, {}, {}, []];
  const integer = (address) => memory.read(address, Int32Array, 1)[0];
  for (const [key, count] of ARGUMENTS.get(name)
    .split(" ")
    .map((arg) => arg.split(":"))) {
    const address = addresses.shift();
    if (key.startsWith("[")) others[key] = address;
    else if (count) {
      const precision = ["w", "S"].includes(key) ? realOf(name[0]) : PRECISIONS[name[0]];
      const step = VECTORS.includes(key) ? [] : [integer(addresses.shift())];
      const length = countOf(count, given) * (step[0] ?? 1);
      const read = () => memory.read(address, precision.Flat, length * precision.parts);
      arrays[key] = { address, precision, read, length, at: args.length };
      args.push(undefined, ...step);
    } else {
      const letter = WORDS[key] && String.fromCharCode(...memory.read(address, Uint8Array, 1)).toUpperCase();
      given[key] = letter ? WORDS[key][letter === "C" && "sd".includes(name[0]) ? "T" : letter] : integer(address);
      args.push(given[key]);
    }
  }
  if (others["[lwork]"] && integer(others["[lwork]"]) === -1) return false;
  for (const [key, { address, precision, read, length, at }] of Object.entries(arrays)) {
    if (key === "ipiv") args[at] = Uint32Array.from(memory.read(address, Int32Array, length), (row) => row - 1);
    else args[at] = precision.parts === 1 ? read() : new precision.Host(read());
  }

  const { info, iter, ipiv, ...results } = await ferroblas[name](device, ...args, "column-major");
  for (const [key, value] of Object.entries(results)) {
    const [before, after] = [arrays[key].read(), flatten(value, arrays[key].precision)];
    // LAPACK's programs would let NaN pass. An array's padding may have held anything.
    const isSound = after.every((number, at) => Number.isFinite(number) || Object.is(number, before[at]));
    assert.ok(isSound || info > 0, `${name} gave a ${key} that is not finite, for ${JSON.stringify(given)}`);
    memory.write(arrays[key].address, after);
  }
  if (ipiv)
    memory.write(
      arrays.ipiv.address,
      Int32Array.from(ipiv, (row) => row + 1),
    );
  if (iter !== undefined) memory.write(others["[iter]"], Int32Array.of(iter));
  memory.write(addresses.shift(), Int32Array.of(info));
  return true;
}
