// Runs a script with NumPy and SciPy, in a folder of its own.

import { execFileSync } from "node:child_process";
import { after } from "node:test";
import { setUpNumpy } from "../../scripts/setup.js";
import { folderWith } from "./folders.js";

const python = setUpNumpy();
export const folder = folderWith({ after });

/** Gives what the script prints, as JSON. It may read `input`. */
export const withNumpy = (script, input) =>
  JSON.parse(
    execFileSync(python, ["-W", "ignore", "-c", `import json, numpy as np\n${script}`], {
      cwd: folder,
      input,
      encoding: "utf8",
      maxBuffer: Infinity,
    }) || "null",
  );
