// Runs the benchmark, on a software adapter if there is no other.

import { setUpBrowsers, softwareAdapter } from "./setup.js";
import { run } from "./shell.js";

const args = process.argv.slice(2);
run("node", ["bench/main.js", ...args], args.includes("--browser") ? setUpBrowsers() : softwareAdapter());
