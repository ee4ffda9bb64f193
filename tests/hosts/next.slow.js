import assert from "node:assert";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { launch } from "../support/browser.js";
import { ENV, EXPECTED, install, reportOf, TARBALL, versionOf } from "./installed.js";

const NEXT = "node_modules/next/dist/bin/next";

test("a Next.js page that is also rendered on the server", async (t) => {
  const { folder, run } = install(
    TARBALL,
    ...["next", "react", "react-dom"].map((name) => `${name}@${versionOf(`node_modules/${name}`)}`),
  );
  run("node", NEXT, "build");
  const server = spawn("node", [NEXT, "start", "--hostname", "127.0.0.1", "--port", "0"], {
    cwd: folder,
    env: ENV,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const browser = await launch();
  t.after(() => Promise.all([server.kill(), browser.close()]));
  let url;
  for await (const line of createInterface({ input: server.stdout })) {
    url ??= /http:\/\/[\d.:]+/.exec(line)?.[0];
    if (line.includes("Ready")) break;
  }
  assert.match(await (await fetch(url)).text(), /<p>0\.6270739405881613/);
  assert.deepStrictEqual(await reportOf(browser, url), EXPECTED);
});
