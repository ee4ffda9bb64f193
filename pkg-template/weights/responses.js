// Asks a server, and reads what its answer says about itself.

/** What a server answers when it is busy, and would serve later. */
const BUSY = [429, 502, 503, 504];
/** How long to wait before each further try, unless the server says. */
const WAITS_MS = [500, 1000, 2000];
/** A server that asks for more patience than this is not waited for. */
const LONGEST_WAIT_MS = 60_000;

/** @type {(milliseconds: number, signal?: AbortSignal | null) => Promise<void>} */
const wait = (milliseconds, signal) =>
  new Promise((resolve) => {
    const finish = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", finish);
      resolve();
    };
    const timer = setTimeout(finish, signal?.aborted ? 0 : milliseconds);
    signal?.addEventListener("abort", finish);
  });

/**
 * `Retry-After` has seconds, or a date. It gives NaN if there is neither.
 * @param {Response} response
 */
function askedWait({ headers }) {
  const text = headers.get("retry-after") ?? "";
  return /^[\d.]+$/.test(text) ? 1000 * Number(text) : Date.parse(text) - Date.now();
}

/**
 * `fetch`, tried a few times if the server is busy.
 * @type {typeof fetch}
 */
export async function fetchPatiently(url, settings) {
  for (const usual of WAITS_MS) {
    const response = await fetch(url, settings);
    const asked = askedWait(response);
    if (!BUSY.includes(response.status) || asked > LONGEST_WAIT_MS) return response;
    await response.body?.cancel();
    await wait(Number.isNaN(asked) ? usual : asked, settings?.signal);
  }
  return fetch(url, settings);
}

/**
 * For a message about a response that is not what was asked for.
 * @type {(status: number) => string}
 */
export const statusText = (status) =>
  `answered ${status}${BUSY.includes(status) ? ", so it is busy: try again later" : ""}`;

/** @param {Response} response */
export const versionOf = ({ headers }) => headers.get("etag") ?? headers.get("last-modified") ?? undefined;

/**
 * If so, the sizes and places in its headers are those of the compressed bytes, which `fetch` never shows.
 * @param {Response} response
 */
export const isCompressed = ({ headers }) => (headers.get("content-encoding") ?? "identity") !== "identity";

/**
 * Where in the file its body starts. A server may ignore the range that was asked for, or round it.
 * @type {(response: Response, asked: number) => number}
 */
export const startOf = ({ status, headers }, asked) =>
  status === 206 ? Number(headers.get("content-range")?.match(/(\d+)-/)?.[1] ?? asked) : 0;

/**
 * The size of the whole file, if the response tells.
 * @type {(response: Response, asked: number) => number | undefined}
 */
export function sizeOf(response, asked) {
  const { headers } = response;
  const [total, length] = [headers.get("content-range")?.match(/\/(\d+)$/)?.[1], headers.get("content-length")];
  if (isCompressed(response)) return undefined;
  if (total !== undefined) return Number(total);
  return length === null ? undefined : startOf(response, asked) + Number(length);
}
