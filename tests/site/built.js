// The pages as they were built, without a browser.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseHTML } from "linkedom";
import { BUILT } from "./driver.js";

export const PAGES = new Map(
  readdirSync(BUILT, { recursive: true })
    .filter((name) => name.endsWith(".html") && name !== "404.html")
    .map((name) => [name, parseHTML(readFileSync(join(BUILT, name), "utf8")).document]),
);
export const textOf = (name) => PAGES.get(name).querySelector(".VPContent").textContent;
