// What the plots share.

import { parseHTML } from "linkedom";

export const { document } = parseHTML("<html></html>");

/** Narrow enough for a phone. */
export const WIDTH = 330;

/** It follows the page's theme where the browser allows, and else the system's. So it needs a ground of its own. */
const STYLE = ":root{color:#222;--ground:#fff}@media(prefers-color-scheme:dark){:root{color:#dfdfd6;--ground:#202127}}";

/** An SVG file. @type {(height: number, chart: Element) => string} */
export const framed = (height, chart) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}"><style>${STYLE}</style><rect width="100%" height="100%" rx="8" style="fill:var(--ground)"/>${chart.outerHTML}</svg>\n`;
