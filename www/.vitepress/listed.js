// The reference's pages, as www/reference/write.js has listed them.

import { readFileSync } from "node:fs";

/** @type {import("../reference/write.js").Listed[]} */
export const LISTED = JSON.parse(readFileSync(new URL("../generated/reference.json", import.meta.url), "utf8"));

/** The one whose page is in this file, if any is. @param {string} file */
export const listedAt = (file) => LISTED.find(({ path }) => `/${file}`.endsWith(`${path}.md`));
