// A repository on the Hugging Face Hub, pinned to one commit, so that all its files belong together.

import { listFiles, modelInfo } from "@huggingface/hub";
import { invalid, summary } from "../errors.js";
import { downloadFailure } from "./download.js";

/**
 * @typedef {{ commit: string, sizes: [path: string, size: number][] }} Listing
 * @typedef {{ hubUrl?: string, accessToken?: string, signal?: AbortSignal }} Access
 */

/** Room for the listing of some ten thousand files. */
const LISTING_BYTES = 1 << 20;

/** @type {(repo: string, revision: string, access: Access) => Promise<Listing>} */
async function askHub(repo, revision, { hubUrl, accessToken, signal }) {
  /** @type {{ hubUrl?: string, accessToken?: string, fetch: typeof fetch }} */
  const access = { hubUrl, accessToken, fetch: (url, settings) => fetch(url, { ...settings, signal }) };
  const { sha } = await modelInfo({ ...access, name: repo, revision, additionalFields: ["sha"] });
  /** @type {Listing} */
  const listing = { commit: sha, sizes: [] };
  for await (const { type, path, size } of listFiles({ ...access, repo, revision: sha, recursive: true })) {
    if (type === "file") listing.sizes.push([path, size]);
  }
  return listing;
}

/**
 * @param {string} source `hf://owner/name`, then perhaps `@revision`, then perhaps `/file`.
 * @param {Access} options
 * @param {import("./cache.js").Store} cache
 * @param {import("./download.js").Downloads} downloads
 * @returns {Promise<import("./files.js").Folder>}
 */
export async function folderOnHub(source, options, cache, downloads) {
  const [, repo, given = "main", chosen] =
    source.match(/^hf:\/\/(\w[\w.-]*\/\w[\w.-]*)(?:@([^/]+))?(?:\/(.+)|\/)?$/) ?? [];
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
      const fault = isRefused
        ? `the hub answered ${cause.statusCode}. ${advice}`
        : `${hubUrl} is out of reach (${cause.message})`;
      if (isRefused || !listing) throw downloadFailure(source, fault, cause);
    }
  }

  const [commit, sizes] = [listing.commit, new Map(listing.sizes)];
  const headers = options.accessToken ? { authorization: `Bearer ${options.accessToken}` } : undefined;
  return {
    name: `hf://${repo}`,
    paths: [...sizes.keys()],
    chosen,
    revision: commit,
    async open(path) {
      const url = `${hubUrl}/${repo}/resolve/${commit}/${path.split("/").map(encodeURIComponent).join("/")}`;
      const size = sizes.get(path);
      return size === undefined ? undefined : downloads.file({ url, size, version: commit, isPinned: true, headers });
    },
  };
}
