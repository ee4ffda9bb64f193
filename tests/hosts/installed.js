// A new user's project, outside the checkout, with the package installed in it.

import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { context } from "esbuild";
import { ROOT } from "../../scripts/shell.js";
import { visit } from "../support/browser.js";

export const versionOf = (folder) => JSON.parse(readFileSync(join(ROOT, folder, "package.json"))).version;
/** `npm test` packs it. */
export const TARBALL = join(ROOT, `target/ferroblas-${versionOf(".")}.tgz`);
/** What consumer/compute.js reports. */
export const EXPECTED = { y: [7, 16], timed: true, dot: 1 + 2 ** -40, relu: [0, 2] };

// Under the test runner, a child would report to it in place of printing.
const { NODE_TEST_CONTEXT: _, ...inherited } = process.env;
export const ENV = { ...inherited, NEXT_TELEMETRY_DISABLED: "1" };

export function install(...packages) {
  const folder = mkdtempSync(join(tmpdir(), "ferroblas-app-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  const run = (program, ...args) =>
    execFileSync(program, args, { cwd: folder, env: ENV, encoding: "utf8", stdio: "pipe" });
  cpSync(join(ROOT, "tests/hosts/consumer"), folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  run("npm", "install", "--prefer-offline", "--no-audit", ...packages);
  return {
    folder,
    run,
    addWebgpu: () => symlinkSync(join(ROOT, "node_modules/webgpu"), join(folder, "node_modules/webgpu"), "junction"),
    /** Serves the folder as it is. */
    async serve() {
      const server = await context({});
      const { port } = await server.serve({ host: "127.0.0.1", port: 0, servedir: folder });
      return { url: `http://127.0.0.1:${port}/`, close: () => server.dispose() };
    },
  };
}

/** What a page leaves in `globalThis.report`. It must log no error. */
export async function reportOf(browser, url) {
  const { page, errors } = await visit(browser, url);
  const failed = new Promise((resolve) => page.once("pageerror", resolve));
  const report = page.waitForFunction(() => globalThis.report, { polling: 100 }).then((handle) => handle.jsonValue());
  const outcome = await Promise.race([report, ...(errors.length > 0 ? [errors] : [failed])]);
  await page.close();
  assert.deepStrictEqual(errors, []);
  return outcome;
}
