// Builds and serves the site, and drives its pages. Screenshots go to target/site.

import assert from "node:assert";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import axe from "axe-core";
import { context } from "esbuild";
import { ROOT, run } from "../../scripts/shell.js";
import { writePages } from "../../scripts/site-pages.js";
import { launch, visit } from "../support/browser.js";
import { slowTest } from "../support/slow.js";

export const [OUT, BUILT] = ["target/site", "www/dist"].map((path) => join(ROOT, path));
mkdirSync(join(OUT, "pictures"), { recursive: true });
await writePages();
run("npx", ["vitepress", "build", "www"]);

const server = await context({});
const [withGpu, withoutGpu] = await Promise.all([
  launch("Chromium", { hasCanvases: true }),
  launch("Chromium", { hasGpu: false }),
]);
export const SITE = `http://127.0.0.1:${(await server.serve({ host: "127.0.0.1", port: 0, servedir: BUILT })).port}/`;
after(() => Promise.all([withGpu.close(), withoutGpu.close(), server.dispose()]));

const STILL = { name: "prefers-reduced-motion", value: "reduce" };
export const [PHONE, LAPTOP] = [
  { width: 360, height: 640 },
  { width: 1200, height: 800 },
];

/** What is wider than the screen, or than its own box. */
function cutOff() {
  const boxes = [document.documentElement, ...document.querySelectorAll(".VPContent :is(table, pre)")];
  const isCut = (box) => box.scrollWidth > box.clientWidth + 1 || box.getBoundingClientRect().right > innerWidth;
  return boxes.filter(isCut).map((box) => `${location.pathname} at ${innerWidth}: ${box.textContent.slice(0, 60)}`);
}

async function axeFindings(page) {
  if (!(await page.evaluate(() => "axe" in globalThis))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 150)} ${nodes[0].failureSummary}`);
}

/** The page must log no error, but for those that match `allowed`. Without `hasGpu`, the browser has no WebGPU. */
export async function open(t, path, { prepare, site = SITE, allowed = /^$/, hasGpu = false } = {}) {
  const { page, errors } = await visit(hasGpu ? withGpu : withoutGpu, site + path, async (page) => {
    await page.setViewport(LAPTOP);
    // Or a colour might be judged halfway through its change.
    await page.emulateMediaFeatures([STILL]);
    await prepare?.(page);
  });
  t.after(async () => {
    await page.close();
    assert.deepStrictEqual(
      errors.filter((error) => !allowed.test(error)),
      [],
    );
  });
  const name = path.replace(/\.html.*/, "").replaceAll("/", "-");
  const field = (name) => page.waitForSelector(`.demo [name=${name}]:enabled`);
  async function show(look, viewport) {
    await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: look }, STILL]);
    await page.setViewport(viewport);
    await page.waitForSelector(look === "dark" ? "html.dark" : "html:not(.dark)");
    await page.evaluate(() => scrollTo(0, 0));
  }
  return {
    page,
    field,
    press: async (label) =>
      (await page.waitForSelector(`.demo button:enabled:not([aria-disabled=true])::-p-text(${label})`)).click(),
    texts: (selector) => page.$$eval(`.demo ${selector}`, (all) => all.map((one) => one.textContent)),
    focused: () => page.evaluate(() => document.activeElement.name ?? document.activeElement.tagName),
    /** Waits for the status line to match, and returns it. */
    async status(pattern) {
      const matches = (source) =>
        new RegExp(source).exec(document.querySelector(".demo [role=status]")?.textContent)?.input;
      return (await page.waitForFunction(matches, { polling: 50 }, pattern.source)).jsonValue();
    },
    /** Returns what gives every text that the status line has had since. */
    async watchStatus() {
      await page.$eval(".demo [role=status]", (line) => {
        globalThis.said = [];
        const note = (changes) => said.push(...changes.map(({ addedNodes }) => addedNodes[0]?.textContent));
        new MutationObserver(note).observe(line, { childList: true });
      });
      return () => page.evaluate("said");
    },
    cutOff: () => page.evaluate(cutOff),
    /** On a phone in the dark and on a laptop in the light, nothing is cut off and axe-core finds nothing. */
    async inspect(label = name) {
      for (const [look, viewport] of Object.entries({ dark: PHONE, light: LAPTOP })) {
        await show(look, viewport);
        await page.screenshot({ path: join(OUT, `${label}-${look}.png`), fullPage: true });
        assert.deepStrictEqual(
          [...(await page.evaluate(cutOff)), ...(await axeFindings(page))],
          [],
          `${label}, ${look}`,
        );
      }
    },
    /** Takes this part's pictures for the gallery. */
    async photograph(selector) {
      for (const look of ["dark", "light"]) {
        await show(look, LAPTOP);
        await (await page.$(selector)).screenshot({ path: join(OUT, `pictures/${name}-${look}.webp`), quality: 60 });
      }
    },
  };
}

/** Declares a demo's test twice. A software adapter takes long over the demos, so `npm test` has only the processor. */
export function onBothDevices(title, body) {
  test(`${title}, on the processor`, (t) => body(t, { hasGpu: false }));
  slowTest(`${title}, on a GPU`, (t) => body(t, { hasGpu: true }));
}

/** For `prepare`: requests whose address matches fail, as they would without a network. */
export const withoutAccessTo = (pattern) => async (page) => {
  await page.setRequestInterception(true);
  page.on("request", (request) => (pattern.test(request.url()) ? request.abort() : request.continue()));
};
export const FAILED_REQUEST = /Failed to load resource/;
