// Runs the benchmark, on a software adapter if there is no other.

import { softwareAdapter } from "./setup.js";
import { run } from "./shell.js";

run("node", ["bench/main.js", ...process.argv.slice(2)], softwareAdapter());
