// For running Debian's Fortran test programs against the public API.

import { execFileSync } from "node:child_process";
import { closeSync, openSync, readSync, writeSync } from "node:fs";

/** Returns what finds a file of an installed package by its name. */
export function filesOf(debianPackage) {
  const paths = execFileSync("dpkg", ["--listfiles", debianPackage], { encoding: "utf8" }).split("\n");
  return (name) => paths.find((path) => path.endsWith(`/${name}`));
}

/** That of a child process, which waits while its arguments are read and written. */
export function memoryOf(pid) {
  const file = openSync(`/proc/${pid}/mem`, "r+");
  return {
    read(address, Type, count) {
      const array = new Type(count);
      if (count > 0) readSync(file, array, 0, array.byteLength, address);
      return array;
    },
    write: (address, array) => writeSync(file, array, 0, array.byteLength, Number(address)),
    close: () => closeSync(file),
  };
}
