// What the plots share.

import { parseHTML } from "linkedom";

export const { document } = parseHTML("<html></html>");

/**
 * An SVG file. Its white ground keeps it legible on a dark page.
 * @type {(width: number, height: number, parts: string[]) => string}
 */
export const framed = (width, height, parts) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="system-ui, sans-serif" font-size="13"><rect width="100%" height="100%" rx="8" fill="white"/>${parts.join("")}</svg>\n`;
