// node scripts/site.js dev|build [options of build.js]: builds the package, and then serves or builds the site.

import { run } from "./shell.js";

const [command, ...options] = process.argv.slice(2);
// The optimiser only makes the download smaller.
run("node", ["scripts/build.js", ...(command === "dev" ? ["--quick"] : []), ...options]);
// It needs the packages that the build installs.
await (await import("./site-pages.js")).writePages();
run("npx", ["vitepress", command, "www"]);
