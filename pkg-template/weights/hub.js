// A repository on the Hugging Face Hub, pinned to one commit, so that all its files belong together.

import { listFiles, modelInfo } from "@huggingface/hub";
import { invalid, summary } from "../errors.js";
import { downloadFailure } from "./download.js";
import { fetchPatiently, statusText } from "./responses.js";

/**
 * @typedef {{ commit: string, sizes: [path: string, size: number][] }} Listing
 * @typedef {{ hubUrl?: string, accessToken?: string, signal?: AbortSignal }} Access
 */

/** Room for the listing of some ten thousand files. */
const LISTING_BYTES = 1 << 20;

/** `hf://owner/name`, then perhaps `@revision`, then perhaps `/path`. Only a revision under `refs` has slashes. */
const SOURCE = /^hf:\/\/(\w[\w.-]*\/\w[\w.-]*)(?:@(refs\/[^/]+\/[^/]+|[^/]+))?(?:\/(.*[^/]))?\/?$/;

const IF_FORBIDDEN =
  "A gated model needs its licence accepted on its page of the hub, and an accessToken of the account that did so";

/** @type {(access: Access) => Record<string, string> | undefined} */
const headersOf = ({ accessToken }) => (accessToken ? { authorization: `Bearer ${accessToken}` } : undefined);

/** @type {(repo: string, revision: string, options: Access) => Promise<Listing>} */
async function askHub(repo, revision, options) {
  const { hubUrl, signal } = options;
  // The hub's package would refuse a mirror's token, which need not start with hf_, so it is added here.
  /** @type {{ hubUrl?: string, fetch: typeof fetch }} */
  const access = {
    hubUrl,
    fetch: (url, settings) =>
      fetchPatiently(url, { ...settings, signal, headers: { ...settings?.headers, ...headersOf(options) } }),
  };
  const { sha } = await modelInfo({ ...access, name: repo, revision, additionalFields: ["sha"] });
  /** @type {Listing} */
  const listing = { commit: sha, sizes: [] };
  for await (const { type, path, size } of listFiles({ ...access, repo, revision: sha, recursive: true })) {
    if (type === "file") listing.sizes.push([path, size]);
  }
  return listing;
}

/**
 * @param {string} source
 * @param {Access} options
 * @param {import("./cache.js").Store} cache
 * @param {import("./download.js").Downloads} downloads
 * @returns {Promise<import("./files.js").Folder>}
 */
export async function folderOnHub(source, options, cache, downloads) {
  const [, repo, given = "main", named] = source.match(SOURCE) ?? [];
  if (!repo)
    throw invalid(`a model on the hub is named hf://owner/name[@revision][/file]; received ${summary(source)}`);
  const [revision, hubUrl] = [
    given.replace(/%2F/gi, "/"),
    (options.hubUrl ?? "https://huggingface.co").replace(/\/$/, ""),
  ];
  const keyOf = (/** @type {string} */ name) => `${hubUrl}/${repo}?ferroblas=${encodeURIComponent(name)}`;
  /** @type {Listing | undefined} */
  let listing = await cache
    .get(keyOf(revision), new Uint8Array(LISTING_BYTES))
    .then((kept) => kept && JSON.parse(new TextDecoder().decode(kept)))
    .catch(() => undefined);

  // A commit never changes. A branch is looked up each time, but without a network its last known commit serves.
  if (listing?.commit !== revision) {
    try {
      listing = await askHub(repo, revision, { ...options, hubUrl });
      const bytes = new TextEncoder().encode(JSON.stringify(listing));
      for (const name of [revision, listing.commit]) await cache.put(keyOf(name), bytes);
    } catch (/** @type {any} */ cause) {
      options.signal?.throwIfAborted();
      const isRefused = cause.statusCode < 500 && cause.statusCode !== 429;
      const advice = "Check the name and the revision; a private or gated model needs an accessToken";
      const fault = cause.statusCode
        ? `the hub ${statusText(cause.statusCode)}${isRefused ? `. ${advice}` : ""}`
        : `${hubUrl} is out of reach (${cause.message})`;
      if (isRefused || !listing) throw downloadFailure(source, fault, cause);
    }
  }

  const [commit, sizes] = [listing.commit, new Map(listing.sizes)];
  const inFolder = [...sizes.keys()].filter((path) => path.startsWith(`${named}/`));
  const prefix = inFolder.length > 0 ? `${named}/` : "";
  return {
    name: `hf://${repo}${prefix && `/${named}`}`,
    paths: prefix ? inFolder.map((path) => path.slice(prefix.length)) : [...sizes.keys()],
    chosen: prefix ? undefined : named,
    revision: commit,
    async open(within) {
      const path = prefix + within;
      const url = `${hubUrl}/${repo}/resolve/${commit}/${path.split("/").map(encodeURIComponent).join("/")}`;
      const size = sizes.get(path);
      if (size === undefined) return undefined;
      return downloads.file({
        url,
        size,
        version: commit,
        isPinned: true,
        headers: headersOf(options),
        ifForbidden: IF_FORBIDDEN,
      });
    },
  };
}
