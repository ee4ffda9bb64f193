// The tarball's files in a browser, with no bundler.

import assert from "node:assert";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, visit } from "../support/browser.js";
import { EXPECTED, install, reportOf, TARBALL } from "./installed.js";

const [{ folder, serve }, browser] = [install(TARBALL), await launch()];
const files = await serve();
after(() => Promise.all([browser.close(), files.close()]));

const DIST = "./node_modules/ferroblas/dist";
const COMPUTE = "globalThis.report = await compute(ferroblas).catch(({ code, message }) => [code, message].join());";
const MODULE = `import * as ferroblas from "${DIST}/index.js"; ${COMPUTE}`;

function pageWith(name, script, head = "") {
  writeFileSync(join(folder, `${name}.js`), `import { compute } from "./compute.js"; ${script}`);
  writeFileSync(
    join(folder, `${name}.html`),
    `<!doctype html><link rel="icon" href="data:,">${head}<script type="module" src="${name}.js"></script>`,
  );
  return `${files.url}${name}.html`;
}
const works = async (...page) => assert.deepStrictEqual(await reportOf(browser, pageWith(...page)), EXPECTED);
const policy = (sources) => `<meta http-equiv="Content-Security-Policy" content="script-src ${sources}">`;

test("a module script", () => works("module", MODULE));

test("the classic script, by either name, defines its globals at once and fetches nothing", async () => {
  for (const name of ["ferroblas", "wgblas"]) {
    const script =
      'globalThis.report = { ...(await compute(wgblas)), same, files: performance.getEntriesByType("resource").length };';
    const head = `<script src="${DIST}/${name}.browser.js"></script><script>const same = ferroblas === wgblas;</script>`;
    assert.deepStrictEqual(await reportOf(browser, pageWith(name, script, head)), {
      ...EXPECTED,
      same: true,
      files: 3,
    });
  }
});

test("an iframe's arrays, and a device behind a Proxy", async () => {
  const script = `import { GpuVector, init, sdot } from "${DIST}/index.js";
    const x = document.body.appendChild(document.createElement("iframe")).contentWindow.Float32Array.of(1, 2);
    const device = new Proxy(await init(), {});
    globalThis.report = [(await sdot(device, 2, x, 1, x, 1)).dot, ...(await GpuVector.from(device, x).read())];`;
  assert.deepStrictEqual(await reportOf(browser, pageWith("iframe", script)), [5, 1, 2]);
});

const LISTEN = "onmessage = ({ data }) => { globalThis.report = data; };";

test("a web worker", () =>
  works("web", `const worker = new Worker("worker.js", { type: "module" }); worker.${LISTEN} worker.postMessage(0);`));

test("a service worker", () =>
  works(
    "service",
    `const { serviceWorker } = navigator; serviceWorker.${LISTEN} await serviceWorker.register("worker.js", { type: "module" }); (await serviceWorker.ready).active.postMessage(0);`,
  ));

test("a strict policy works if it allows wasm, and else the error names the directive", async () => {
  await works("allowed", MODULE, policy("'self' 'wasm-unsafe-eval'"));
  const { page } = await visit(browser, pageWith("refused", MODULE, policy("'self'")));
  const report = await page.waitForFunction(() => globalThis.report, { polling: 100 });
  assert.match(await report.jsonValue(), /^UNSUPPORTED,.*needs 'wasm-unsafe-eval' in script-src/s);
});

test("the slim entry has no wasm, and takes the caller's", async () => {
  const slim = `import * as ferroblas from "${DIST}/slim.js";`;
  const [script, wasm] = ["slim.js", "ferroblas.wasm"].map((name) => readFileSync(join(folder, DIST, name)).length);
  assert.ok(script < wasm / 2);
  assert.match(await reportOf(browser, pageWith("bare", slim + COMPUTE)), /^NOT_INITIALIZED,.*loadWasm/);
  await works("slim", `${slim} await ferroblas.loadWasm("${DIST}/ferroblas.wasm"); ${COMPUTE}`);
});
