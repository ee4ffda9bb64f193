import { readFileSync } from "node:fs";

/** The fenced code of a Markdown page, by its path in the project. */
export const samplesIn = (page) =>
  [...readFileSync(new URL(`../../${page}`, import.meta.url), "utf8").matchAll(/^```(\w*)\r?\n(.*?)^```/gms)].map(
    ([, language, code]) => ({ language, code }),
  );
