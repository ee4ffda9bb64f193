// Builds and serves the site, and drives its pages. Screenshots go to target/site.

import assert from "node:assert";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { context } from "esbuild";
import { ROOT, run } from "../../scripts/shell.js";
import { writePages } from "../../scripts/site-pages.js";
import { launch, visit } from "../support/browser.js";

export const [OUT, BUILT] = ["target/site", "www/dist"].map((path) => join(ROOT, path));
mkdirSync(join(OUT, "pictures"), { recursive: true });
await writePages();
run("npx", ["vitepress", "build", "www"]);

const [server, browser] = [await context({}), await launch()];
export const SITE = `http://127.0.0.1:${(await server.serve({ host: "127.0.0.1", port: 0, servedir: BUILT })).port}/`;
after(() => Promise.all([browser.close(), server.dispose()]));

export const [PHONE, LAPTOP] = [
  { width: 360, height: 640 },
  { width: 1200, height: 800 },
];

/** The page must log no error, but for those that match `allowed`. */
export async function open(t, path, { prepare, site = SITE, allowed = /^$/ } = {}) {
  const { page, errors } = await visit(browser, site + path, async (page) => {
    await page.setViewport(LAPTOP);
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
    /** On a phone in the dark, and on a laptop in the light. `selector` is the part for the gallery. */
    async photograph(label = name, selector) {
      for (const [look, value, viewport] of [
        ["phone", "dark", PHONE],
        ["light", "light", LAPTOP],
      ]) {
        await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
        await page.setViewport(viewport);
        await page.waitForSelector(value === "dark" ? "html.dark" : "html:not(.dark)");
        const width = await page.evaluate(() => document.documentElement.scrollWidth);
        assert.strictEqual(width, viewport.width, "it scrolls sideways");
        await page.evaluate(() => scrollTo(0, 0));
        await page.screenshot({ path: join(OUT, `${label}-${look}.png`), fullPage: true });
      }
      if (selector)
        await (await page.$(selector)).screenshot({ path: join(OUT, `pictures/${name}.webp`), quality: 60 });
    },
  };
}

/** For `prepare`: requests whose address matches fail, as they would without a network. */
export const withoutAccessTo = (pattern) => async (page) => {
  await page.setRequestInterception(true);
  page.on("request", (request) => (pattern.test(request.url()) ? request.abort() : request.continue()));
};
export const FAILED_REQUEST = /Failed to load resource/;
